//! Markdown takes a line such as `[ERROR]: timeout` for a link's definition, and shows nothing.

use super::tree::{Block, BlockKind, Inline, LineRange};
use crate::text;

/// The blocks that were `parsed` from `lines`, with a paragraph for each definition between them.
pub fn shown_among(parsed: Vec<Block>, lines: &[&str], first_line: usize) -> Vec<Block> {
    let (mut blocks, mut next) = (Vec::new(), first_line);
    for block in parsed.into_iter().map(Some).chain([None]) {
        for line in next..block.as_ref().map_or(first_line + lines.len(), |it| it.lines.first) {
            let text = lines[line - first_line].trim();
            if text.contains("]:") && !text.contains("data:") {
                let content = vec![Inline::Text { text: text::clean(text) }];
                let lines = LineRange { first: line, last: line };
                blocks.push(Block { lines, kind: BlockKind::Paragraph { content } });
            }
        }
        next = block.as_ref().map_or(next, |it| it.lines.last + 1);
        blocks.extend(block);
    }
    blocks
}
