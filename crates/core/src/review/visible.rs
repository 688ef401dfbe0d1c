//! A file's text as a reviewer must see it. Elsewhere control characters and hidden text are removed,
//! but here the person would then approve something that they never saw.

use std::collections::HashSet;

use crate::invisible::is_invisible;
use crate::text::{clean, is_unsafe};

/// `contents` with the same lines, and with each character that cannot be shown spelled out.
pub fn text(contents: &str) -> String {
    // As from `git diff --color=always`.
    let is_coloured = contents.starts_with("\x1b[");
    let lines: Vec<&str> = contents.split_terminator('\n').collect();
    let changed_without_return: HashSet<&str> =
        lines.iter().filter(|it| !it.ends_with('\r')).filter_map(|it| changed(it)).collect();
    let mut shown = String::with_capacity(contents.len());
    for whole in lines {
        let line = whole.trim_end_matches('\r');
        let cleaned = clean(line);
        if cleaned == line || is_coloured && !cleaned.contains('\n') {
            shown += &cleaned;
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
