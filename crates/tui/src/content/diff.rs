//! The colours of a diff. Where a line replaces another, the words that changed are bold.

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
    let line = Line::new(text, style(kind));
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
    line.restyled(&changed, |style| Style { bold: true, ..style })
}

fn style(kind: Option<DiffLineKind>) -> Style {
    match kind {
        Some(DiffLineKind::FileHeader) => Tone::Muted.bold(),
        Some(DiffLineKind::HunkHeader) => Tone::Accent.into(),
        Some(DiffLineKind::Added) => Tone::Added.into(),
        Some(DiffLineKind::Removed) => Tone::Removed.into(),
        Some(DiffLineKind::NoNewline) => Tone::Muted.into(),
        Some(DiffLineKind::Context) | None => Tone::Text.into(),
    }
}
