//! What stands between a document's lines: comments, and what the last round had.

use querent_core::document::{LineRange, changed_words};
use querent_core::review::{Change, Comment, Document, Round};
use querent_core::text;

use crate::line::{Line, Tone};

/// More would bury the document that is to be read.
const MOST_REMOVED_LINES: usize = 12;

#[derive(Default)]
pub struct Annotations<'a> {
    pub comments: &'a [Comment],
    pub round: Option<&'a Round>,
    /// The comment that is being typed, as its field draws it.
    pub typing: Option<(LineRange, Vec<Line>)>,
}

/// One row, and the sign that goes in the gutter beside it.
pub type Annotation = (Line, Line);

impl Annotations<'_> {
    /// The sign between these lines and their numbers. It does not rely on colour.
    pub fn sign(&self, lines: LineRange) -> Line {
        let mut commented =
            self.comments.iter().map(|it| it.lines).chain(self.typing.iter().map(|it| it.0));
        if commented.any(|it| it.overlaps(lines)) {
            Line::new("┃", Tone::Accent)
        } else if self.round.is_some_and(|round| round.has_changed(lines)) {
            Line::new("*", Tone::Added)
        } else {
            Line::new("│", Tone::Border)
        }
    }

    /// What was removed right before the lines after `previous`, up to `last`.
    pub fn before(
        &self,
        previous: usize,
        last: usize,
        document: &Document,
        cells: usize,
    ) -> Vec<Annotation> {
        let Some(round) = self.round else { return Vec::new() };
        let mut rows = Vec::new();
        if previous == 0 {
            let whole =
                round.text.iter().map(|text| earlier_label(round, "").and(text, Tone::Text));
            for line in [Line::new(round.in_words(), Tone::Warning)].into_iter().chain(whole) {
                rows.extend(beside(" ", Tone::Text, line.wrap(cells)));
            }
        }
        let changes = round.changes.iter().filter(|it| previous < it.line && it.line <= last);
        rows.extend(changes.flat_map(|change| removed(change, document, cells)));
        rows
    }

    /// The comments that end within `span`. `shown` is the last line of it that has text on screen.
    pub fn after(
        &self,
        span: LineRange,
        shown: usize,
        document: &Document,
        cells: usize,
    ) -> Vec<Annotation> {
        let mut rows = Vec::new();
        if let Some(round) = self.round {
            if span.last == document.lines.len() {
                let at_end = round.changes.iter().filter(|it| it.line > shown);
                rows.extend(at_end.flat_map(|change| removed(change, document, cells)));
            }
            for it in round.comments.iter().filter(|it| span.contains(it.lines.last)) {
                let gone = format!(", on text that is gone, {}", text::excerpt(it.quote.trim()));
                let file = it.other_file.iter().map(|file| format!(", in {file}"));
                let label = earlier_label(
                    round,
                    &String::from_iter(file.chain(it.is_gone.then_some(gone))),
                );
                rows.extend(beside(
                    "╰",
                    Tone::Warning,
                    label.and(&it.text, Tone::Text).wrap(cells),
                ));
            }
        }
        let typed = self.typing.as_ref().filter(|(lines, _)| span.contains(lines.last));
        for Comment { lines, text } in
            self.comments.iter().filter(|it| span.contains(it.lines.last))
        {
            if typed.is_none_or(|(typed, _)| typed != lines) {
                let range = (lines.first < span.first)
                    .then(|| document.place(*lines).lines_in_words() + ": ");
                let comment =
                    Line::new(range.unwrap_or_default(), Tone::Muted).and(text, Tone::Accent);
                rows.extend(beside("┗", Tone::Accent, comment.wrap(cells)));
            }
        }
        rows.extend(
            typed.into_iter().flat_map(|(_, field)| beside("┗", Tone::Accent, field.clone())),
        );
        rows
    }
}

fn earlier_label(round: &Round, detail: &str) -> Line {
    Line::new(format!("You in round {}{detail}: ", round.number - 1), Tone::Warning)
}

/// The words that a line has lost to the one in its place stand out.
fn removed(change: &Change, document: &Document, cells: usize) -> Vec<Annotation> {
    let lines = change.removed.iter().enumerate();
    let lines = Vec::from_iter(lines.filter(|(_, text)| !text.trim().is_empty()));
    let shown = lines.iter().take(MOST_REMOVED_LINES).map(|(nth, text)| {
        let new = document.lines.get(change.line - 1 + nth).filter(|_| *nth < change.added);
        let [lost, _] = new.map(|new| changed_words(text, &new.text)).unwrap_or_default();
        let line = Line::new(*text, Tone::Muted).restyled(&lost, |_| Tone::Removed.bold());
        line.hang(Line::new("was ", Tone::Removed), cells)
    });
    let more = lines.len().checked_sub(MOST_REMOVED_LINES).filter(|more| *more > 0);
    let more = more.map(|more| Line::new(format!("and {more} more"), Tone::Muted));
    shown.flatten().chain(more).map(|row| (Line::new("┆", Tone::Removed), row)).collect()
}

fn beside(sign: &str, tone: Tone, rows: Vec<Line>) -> impl Iterator<Item = Annotation> + use<> {
    [Line::new(sign, tone)].into_iter().chain(std::iter::repeat(Line::blank(1))).zip(rows)
}
