//! The colours of a diff. Where a line replaces another, the words that changed are bold.

use std::ops::Range;

use querent_core::document::{CodeLine, DiffLineKind, changed_words};

use crate::line::{Line, Style, Tone};

/// One line for each of the diff's.
pub fn colour(diff: &[CodeLine]) -> Vec<Line> {
    let partners = DiffLineKind::partners(diff.iter().map(|line| line.diff));
    let coloured = |(it, partner): (&CodeLine, Option<usize>)| {
        line(&it.text, it.diff, partner.map(|at| diff[at].text.as_str()))
    };
    diff.iter().zip(partners).map(coloured).collect()
}

/// `partner` is the line that this one replaces, or that replaces it.
pub fn line(text: &str, kind: Option<DiffLineKind>, partner: Option<&str>) -> Line {
    let line = Line::new(text, style(text, kind));
    let Some(partner) = partner else { return line };
    // The first byte of each is its sign.
    let changed = if kind == Some(DiffLineKind::Removed) {
        let [own, _] = changed_words(&text[1..], &partner[1..]);
        own
    } else {
        let [_, own] = changed_words(&partner[1..], &text[1..]);
        own
    };
    let changed = Vec::from_iter(changed.into_iter().map(|it| it.start + 1..it.end + 1));
    let [own, other] = [text, partner].map(|it| it[1..].split_whitespace());
    if own.eq(other) {
        return with_spaces_shown(text, &changed, style(text, kind));
    }
    line.restyled(&changed, |style| Style { bold: true, ..style })
}

/// Otherwise a line whose spaces have changed would look like its partner.
fn with_spaces_shown(text: &str, changed: &[Range<usize>], style: Style) -> Line {
    let (mut line, mut done) = (Line::default(), 0);
    for part in changed {
        let shown = text[part.clone()].replace('\t', "→").replace(char::is_whitespace, "·");
        line = line.and(&text[done..part.start], style).and(shown, Style { bold: true, ..style });
        done = part.end;
    }
    line.and(&text[done..], style)
}

fn style(text: &str, kind: Option<DiffLineKind>) -> Style {
    let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    match kind {
        // In a file's header the name stands out, and then a new mode or a rename.
        Some(DiffLineKind::FileHeader) if starts_with(&["diff -", "*** ", "Index: "]) => {
            Tone::Text.bold()
        }
        Some(DiffLineKind::FileHeader) if starts_with(&["--- ", "+++ "]) => Tone::Muted.bold(),
        Some(DiffLineKind::FileHeader) if text.contains("index ") => Tone::Muted.into(),
        Some(DiffLineKind::FileHeader) => Tone::Text.into(),
        Some(DiffLineKind::HunkHeader) => Tone::Accent.into(),
        Some(DiffLineKind::Added) => Tone::Added.into(),
        Some(DiffLineKind::Removed) => Tone::Removed.into(),
        Some(DiffLineKind::NoNewline) => Tone::Muted.into(),
        Some(DiffLineKind::Context) | None => Tone::Text.into(),
    }
}
