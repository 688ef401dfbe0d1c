//! The lines of a block of code: numbered, marked and, in a diff, classified.

use super::tree::{Block, BlockKind, Code, CodeLine, FenceBody, FencedBlock, LineRange, Position};
use super::{diff, unfenced};
use crate::fence::Fence;
use crate::text;

/// The code in `body`, whose first line is line `first_line` of the Markdown.
pub fn read(fence: &Fence, body: &str, first_line: usize) -> Code {
    // Cleaning turns U+2028 and the like into line breaks, which would shift the later lines.
    let texts: Vec<String> = body.lines().map(|it| text::clean(it).replace('\n', " ")).collect();
    let language = language(fence);
    let is_diff = matches!(language.as_str(), "diff" | "patch");
    let diff_kinds = if is_diff { diff::classify(&texts) } else { Vec::new() };
    let marked = fence.highlights(texts.len());
    let lines = texts.into_iter().enumerate().map(|(index, text)| CodeLine {
        line: first_line + index,
        text,
        marked: marked.binary_search(&(index + 1)).is_ok(),
        diff: diff_kinds.get(index).copied(),
    });
    Code {
        language,
        first_number: first_number(fence, is_diff),
        is_text_art: !is_diff && is_text_art(fence, body),
        lines: lines.collect(),
    }
}

/// A drawing or a diff that has no fence, as the block that it would be with one.
pub fn without_fence(lines: &[&str], is_diff: bool, first_line: usize) -> Block {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| unfenced::indent(line)).min().unwrap_or(0);
    let body: String = lines.iter().map(|it| &it[margin.min(unfenced::indent(it))..]).collect();
    let fence = Fence::parse(if is_diff { "diff" } else { "" });
    let mut code = read(&fence, &body, first_line);
    code.is_text_art = !is_diff;
    let body = FenceBody::Code(code);
    let block = FencedBlock { heading: None, caption: None, position: Position::Above, body };
    let lines = LineRange { first: first_line, last: first_line + lines.len() - 1 };
    Block { lines, kind: BlockKind::Fenced(block) }
}

fn language(fence: &Fence) -> String {
    match fence.get("file") {
        Some(file) if fence.language.is_empty() => {
            file.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase()
        }
        _ => fence.language.clone(),
    }
}

/// Code is numbered when something refers to its lines. A diff's lines are not those of its file.
fn first_number(fence: &Fence, is_diff: bool) -> Option<usize> {
    let digits = fence.get("lines").and_then(|it| it.split(|c: char| !c.is_ascii_digit()).next());
    match digits.map(str::parse::<u32>) {
        Some(Ok(first)) => Some(first as usize),
        _ if is_diff => None,
        _ => (fence.get("file").is_some() || fence.get("highlights").is_some()).then_some(1),
    }
}

fn is_text_art(fence: &Fence, body: &str) -> bool {
    let is_plain_text = matches!(
        fence.language.as_str(),
        "" | "text" | "txt" | "plain" | "plaintext" | "ascii" | "tree"
    );
    unfenced::is_text_art(body, is_plain_text)
}
