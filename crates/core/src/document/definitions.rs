//! Markdown takes a line such as `[ERROR]: timeout` for a link's definition, and shows nothing.

use super::tree::{Block, BlockKind, Inline, LineRange, ListItem};
use crate::text;

/// The blocks that were `parsed` from `lines`, with a paragraph for each definition between them,
/// and for each inside their quotes and lists.
pub fn shown_among(mut parsed: Vec<Block>, lines: &[&str], first_line: usize) -> Vec<Block> {
    let show_within = |blocks: &mut Vec<Block>, first: usize, last: usize| {
        let own = lines.get(first - first_line..=last - first_line).unwrap_or_default();
        *blocks = shown_among(std::mem::take(blocks), own, first);
    };
    for Block { lines: LineRange { first, last }, kind } in &mut parsed {
        match kind {
            BlockKind::Quote { blocks } => show_within(blocks, *first, *last),
            BlockKind::List { items, .. } => {
                let mut end = *last;
                for ListItem { lines, blocks } in items.iter_mut().rev() {
                    show_within(blocks, lines.first, end);
                    lines.last = blocks.last().map_or(lines.last, |block| block.lines.last);
                    end = lines.first.saturating_sub(1).max(first_line);
                }
            }
            _ => {}
        }
    }
    let (mut blocks, mut next) = (Vec::new(), first_line);
    for block in parsed.into_iter().map(Some).chain([None]) {
        for line in next..block.as_ref().map_or(first_line + lines.len(), |it| it.lines.first) {
            // Before the bracket there are only the marks of its quotes and lists.
            let text = lines.get(line - first_line).copied().unwrap_or_default();
            let text = text[text.find('[').unwrap_or(0)..].trim();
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
