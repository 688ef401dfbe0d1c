//! Reading a long document: a line cursor, a selection, search and jumps. Its place is kept as source
//! lines, so it holds at any width. Only what is on screen is laid out.

mod annotations;
mod screen;
mod units;

use std::sync::Arc;

use querent_config::keys::Target;
use querent_core::document::LineRange;
use querent_core::review::{Document, LandmarkKind};

pub(crate) use self::annotations::Annotations;
use self::screen::{Reveal, Spot};
use self::units::Units;
use crate::editor::Editor;

pub(crate) struct Reader {
    pub document: Arc<Document>,
    /// A source line.
    cursor: usize,
    /// The line at the other end of the selection.
    anchor: Option<usize>,
    /// Whether Markdown is shown as it was written.
    pub shows_source: bool,
    /// Set while the words to search for are being typed.
    pub search_field: Option<Editor>,
    query: String,
    /// Whether the query's matches are marked.
    is_searching: bool,
    matches: Vec<usize>,
    units: Units,
    /// The width of the highest line number.
    digits: usize,
    /// The source in a fence, once that has been needed.
    fenced: Option<String>,
    top: Spot,
    reveal: Option<Reveal>,
    /// The rows of the last frame.
    height: usize,
    pan: usize,
}

impl Reader {
    pub fn new(document: Arc<Document>) -> Self {
        let in_files = document.lines.iter().filter_map(|line| line.old.max(line.new)).max();
        Self {
            digits: in_files.unwrap_or(document.lines.len()).to_string().len(),
            units: Units::of_diff(document.clone(), 80),
            document,
            cursor: 1,
            anchor: None,
            shows_source: false,
            search_field: None,
            query: String::new(),
            is_searching: false,
            matches: Vec::new(),
            fenced: None,
            top: Spot::default(),
            reveal: None,
            height: 20,
            pan: 0,
        }
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The width of the text in the last frame.
    pub fn cells(&self) -> usize {
        self.units.cells()
    }

    /// The selected lines, or else those of the cursor.
    pub fn selection(&self) -> LineRange {
        let [one, other] = [self.cursor, self.anchor.unwrap_or(self.cursor)]
            .map(|line| self.units.lines(self.units.index_of(line)));
        LineRange { first: one.first.min(other.first), last: one.last.max(other.last) }
    }

    pub fn is_selecting(&self) -> bool {
        self.anchor.is_some()
    }

    pub fn select(&mut self, is_on: bool) {
        self.anchor = is_on.then(|| self.anchor.unwrap_or(self.cursor));
    }

    /// Drops the selection, or else the marks of a search. Returns whether there was either.
    pub fn dismiss(&mut self) -> bool {
        self.anchor.take().is_some() || std::mem::take(&mut self.is_searching)
    }

    /// The lines of the comment that typing would go into: one that shows at the cursor, or else
    /// a new one on the selection.
    pub fn comment_range(&self, annotations: &Annotations<'_>) -> LineRange {
        let span = self.units.span(self.units.index_of(self.cursor));
        let shown =
            annotations.comments.iter().map(|it| it.lines).rfind(|it| span.contains(it.last));
        shown.filter(|_| self.anchor.is_none()).unwrap_or(self.selection())
    }

    pub fn go_to(&mut self, line: usize) {
        self.cursor = line.clamp(1, self.document.lines.len());
        self.reveal = Some(Reveal::Near);
    }

    /// Like [`Reader::go_to`], and shows what follows the line if it was out of sight.
    fn jump_to(&mut self, line: usize) {
        self.go_to(line);
        self.reveal = Some(Reveal::Far);
    }

    pub fn reveal_cursor(&mut self) {
        self.reveal.get_or_insert(Reveal::Near);
    }

    pub fn can_pan(&self) -> bool {
        self.units.overhang() > 0
    }

    /// Scrolls sideways in steps of a third of the width.
    pub fn pan_by(&mut self, steps: isize) {
        let step = (self.units.cells() / 3).max(1) as isize;
        self.pan = self.pan.saturating_add_signed(steps * step).min(self.units.overhang());
    }

    /// Goes to the first match from the cursor on. With no words it goes on with the last search.
    /// Returns whether there is a match.
    pub fn search(&mut self, words: &str) -> bool {
        if words.is_empty() || words == self.query {
            return self.jump(Target::Match, 1, &Annotations::default());
        }
        (self.query, self.matches) = (words.to_owned(), self.document.matches(words));
        let first = self.units.lines(self.units.index_of(self.cursor)).first;
        let found = self.matches.iter().find(|line| **line >= first).or(self.matches.first());
        let found = found.copied().inspect(|line| self.jump_to(*line));
        self.is_searching = found.is_some();
        self.is_searching
    }

    /// For example `match 2 of 5`, while a search is marked.
    pub fn search_status(&self) -> Option<String> {
        let count = Some(self.matches.len()).filter(|_| self.is_searching)?;
        Some(match self.matches.binary_search(&self.cursor) {
            Ok(at) => format!("match {} of {count}", at + 1),
            Err(_) => format!("{count} {}", if count == 1 { "match" } else { "matches" }),
        })
    }

    /// Goes to the next or the previous target, around the ends. Returns whether there is any.
    pub fn jump(&mut self, target: Target, step: isize, annotations: &Annotations<'_>) -> bool {
        let landmarks = |wanted: &dyn Fn(LandmarkKind) -> bool| {
            Vec::from_iter(
                self.document.outline.iter().filter(|it| wanted(it.kind)).map(|it| it.line),
            )
        };
        let round = annotations.round.into_iter();
        let mut lines = match target {
            Target::Match => self.matches.clone(),
            Target::Section => landmarks(&|kind| kind != LandmarkKind::File),
            Target::File => landmarks(&|kind| kind == LandmarkKind::File),
            Target::Comment => {
                let earlier = round.flat_map(|round| &round.comments).map(|it| it.lines.last);
                annotations.comments.iter().map(|it| it.lines.last).chain(earlier).collect()
            }
            Target::Change => round.flat_map(|round| &round.changes).map(|it| it.line).collect(),
        };
        lines.sort_unstable();
        let here = self.units.index_of(self.cursor);
        let found = match step {
            1.. => lines.iter().find(|it| self.units.index_of(**it) > here).or(lines.first()),
            _ => lines.iter().rfind(|it| self.units.index_of(**it) < here).or(lines.last()),
        };
        self.is_searching |= target == Target::Match && found.is_some();
        found.inspect(|line| self.jump_to(**line)).is_some()
    }
}
