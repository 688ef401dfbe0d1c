//! The colours of a diff. Where a line replaces another, the words that changed are bold.

use querent_core::document::{CodeLine, DiffLineKind};
use unicode_segmentation::UnicodeSegmentation;

use crate::line::{Line, Style, Tone};

/// One line for each of the diff's.
pub fn colour(diff: &[CodeLine]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut runs = diff.chunk_by(|a, b| a.diff == b.diff).peekable();
    while let Some(run) = runs.next() {
        let replaces_run = |next: &&[CodeLine]| {
            run[0].diff == Some(DiffLineKind::Removed)
                && next[0].diff == Some(DiffLineKind::Added)
                && next.len() == run.len()
        };
        let Some(added) = runs.next_if(replaces_run) else {
            lines.extend(run.iter().map(|line| Line::new(&line.text, style(line))));
            continue;
        };
        for (old, new) in run.iter().zip(added) {
            lines.push(with_changes_in_bold(&old.text, &new.text, Tone::Removed));
        }
        for (old, new) in run.iter().zip(added) {
            lines.push(with_changes_in_bold(&new.text, &old.text, Tone::Added));
        }
    }
    lines
}

fn style(line: &CodeLine) -> Style {
    match line.diff {
        Some(DiffLineKind::FileHeader) => Tone::Muted.bold(),
        Some(DiffLineKind::HunkHeader) => Tone::Accent.into(),
        Some(DiffLineKind::Added) => Tone::Added.into(),
        Some(DiffLineKind::Removed) => Tone::Removed.into(),
        Some(DiffLineKind::NoNewline) => Tone::Muted.into(),
        Some(DiffLineKind::Context) | None => Tone::Text.into(),
    }
}

/// `text`, bold between the words that it starts and ends with in common with `other`. The first
/// byte of each is its sign.
fn with_changes_in_bold(text: &str, other: &str, tone: Tone) -> Line {
    let shared = |(own, other): (&str, &str)| (own == other).then_some(own.len());
    let words = str::split_word_bounds;
    let start = 1 + words(&text[1..]).zip(words(&other[1..])).map_while(shared).sum::<usize>();
    let tails = words(&text[start..]).rev().zip(words(&other[start..]).rev());
    let end = text.len() - tails.map_while(shared).sum::<usize>();
    if text[1..start].trim().is_empty() && end == text.len() {
        return Line::new(text, tone);
    }
    Line::new(&text[..start], tone).and(&text[start..end], tone.bold()).and(&text[end..], tone)
}
