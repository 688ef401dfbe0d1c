//! A file's text as a reviewer must see it. Elsewhere control characters and hidden text are removed,
//! but here the person would then approve something that they never saw.

use std::collections::HashSet;

use crate::invisible::is_invisible;
use crate::text::{clean, is_unsafe};

const ESCAPE: &str = "\x1b[";

/// `contents` with the same lines, and with each character that cannot be shown spelled out.
pub fn text(contents: &str) -> String {
    let uncoloured = is_coloured(contents).then(|| without_colours(contents));
    let contents = uncoloured.as_deref().unwrap_or(contents);
    let lines: Vec<&str> = contents.split_terminator('\n').collect();
    let changed_without_return: HashSet<&str> =
        lines.iter().filter(|it| !it.ends_with('\r')).filter_map(|it| changed(it)).collect();
    let mut shown = String::with_capacity(contents.len());
    for whole in lines {
        let line = whole.trim_end_matches('\r');
        if clean(line) == line {
            shown += line;
        } else {
            line.chars().for_each(|c| spell(c, &mut shown));
        }
        // Otherwise a change of line ending would look like no change.
        if line != whole && changed(line).is_some_and(|it| changed_without_return.contains(it)) {
            shown.push('␍');
        }
        shown.push('\n');
    }
    shown
}

/// As from `git diff --color=always`. In `git format-patch` the colours start after the message.
fn is_coloured(contents: &str) -> bool {
    let is_hunk = |line: &str| line.starts_with(ESCAPE) && without_colours(line).starts_with("@@ ");
    contents.starts_with(ESCAPE) || contents.lines().any(is_hunk)
}

/// Any other escape sequence stays, to be spelled out.
fn without_colours(text: &str) -> String {
    let mut parts = text.split(ESCAPE);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => kept += rest,
            None => kept.extend([ESCAPE, part]),
        }
    }
    kept
}

fn changed(line: &str) -> Option<&str> {
    line.strip_prefix(['+', '-']).filter(|rest| !rest.is_empty())
}

fn spell(c: char, shown: &mut String) {
    if c != '\t' && (is_unsafe(c) || is_invisible(c) || matches!(c, '\u{2028}' | '\u{2029}')) {
        *shown += &format!("<U+{:04X}>", c as u32);
    } else {
        shown.push(c);
    }
}
