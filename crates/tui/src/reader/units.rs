//! The document as the cursor meets it. A *unit* is what one stop of the cursor covers: usually one
//! source line, but all the lines of a diagram, and none that rendering leaves out.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use querent_core::document::LineRange;
use querent_core::review::{Document, SourceLine};

use crate::content::{RenderedDocument, diff_rows};
use crate::line::Line;

pub struct Units {
    document: Arc<Document>,
    cells: usize,
    layout: UnitLayout,
}

enum UnitLayout {
    /// Each line is a unit, and is wrapped when it first shows, so a long diff costs nothing to open.
    Diff(HashMap<usize, Vec<Line>>),
    Rendered(Arc<RenderedDocument>, Vec<Unit>),
}

struct Unit {
    lines: LineRange,
    rows: Range<usize>,
    follows_gap: bool,
}

impl Units {
    pub fn of_diff(document: Arc<Document>, cells: usize) -> Self {
        Self { document, cells, layout: UnitLayout::Diff(HashMap::new()) }
    }

    /// `skipped` is how many lines the rendered Markdown has before the document's first.
    pub fn of_rendered(
        document: Arc<Document>,
        (rendered, skipped): (Arc<RenderedDocument>, usize),
        cells: usize,
    ) -> Self {
        let own = |line: usize| line.saturating_sub(skipped).clamp(1, document.lines.len());
        let (mut units, mut follows_gap) = (Vec::<Unit>::new(), false);
        for (row, source) in rendered.sources().iter().enumerate() {
            let Some(source) = source else {
                follows_gap = true;
                continue;
            };
            let lines = LineRange { first: own(source.first), last: own(source.last) };
            match units.last_mut() {
                Some(unit) if lines.first <= unit.lines.last => {
                    (unit.lines.last, unit.rows.end) = (unit.lines.last.max(lines.last), row + 1);
                }
                _ => units.push(Unit { lines, rows: row..row + 1, follows_gap }),
            }
            follows_gap = false;
        }
        if units.is_empty() {
            return Self::of_diff(document, cells);
        }
        Self { document, cells, layout: UnitLayout::Rendered(rendered, units) }
    }

    pub fn is_for(&self, rendered: Option<&Arc<RenderedDocument>>, cells: usize) -> bool {
        self.cells == cells
            && match (&self.layout, rendered) {
                (UnitLayout::Rendered(own, _), Some(other)) => Arc::ptr_eq(own, other),
                (UnitLayout::Diff(_), None) => true,
                _ => false,
            }
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    pub fn last(&self) -> usize {
        match &self.layout {
            UnitLayout::Diff(_) => self.document.lines.len() - 1,
            UnitLayout::Rendered(_, units) => units.len() - 1,
        }
    }

    /// The unit that has this source line, or else the one before it.
    pub fn index_of(&self, line: usize) -> usize {
        match &self.layout {
            UnitLayout::Diff(_) => line.saturating_sub(1).min(self.last()),
            UnitLayout::Rendered(_, units) => {
                units.partition_point(|unit| unit.lines.first <= line).saturating_sub(1)
            }
        }
    }

    pub fn lines(&self, index: usize) -> LineRange {
        match &self.layout {
            UnitLayout::Diff(_) => LineRange::single(index + 1),
            UnitLayout::Rendered(_, units) => units[index].lines,
        }
    }

    /// Its lines, with the hidden ones that [`Units::index_of`] gives to it.
    pub fn span(&self, index: usize) -> LineRange {
        let first = if index == 0 { 1 } else { self.lines(index).first };
        let is_last = index == self.last();
        let last =
            if is_last { self.document.lines.len() } else { self.lines(index + 1).first - 1 };
        LineRange { first, last }
    }

    pub fn follows_gap(&self, index: usize) -> bool {
        match &self.layout {
            UnitLayout::Diff(_) => {
                index > 0 && self.document.file_of(index + 1).is_some_and(|it| it.line == index + 1)
            }
            UnitLayout::Rendered(_, units) => units[index].follows_gap,
        }
    }

    pub fn overhang(&self) -> usize {
        match &self.layout {
            UnitLayout::Diff(_) => 0,
            UnitLayout::Rendered(rendered, _) => rendered.overhang(),
        }
    }

    pub fn height(&mut self, index: usize) -> usize {
        match &mut self.layout {
            UnitLayout::Diff(known) => wrapped(known, &self.document, index, self.cells).len(),
            UnitLayout::Rendered(_, units) => units[index].rows.len(),
        }
    }

    pub fn row(&mut self, index: usize, nth: usize, pan: usize) -> Line {
        match &mut self.layout {
            UnitLayout::Diff(known) => {
                wrapped(known, &self.document, index, self.cells)[nth].clone()
            }
            UnitLayout::Rendered(rendered, units) => {
                rendered.line(units[index].rows.start + nth, pan, self.cells).unwrap_or_default()
            }
        }
    }
}

fn wrapped<'a>(
    known: &'a mut HashMap<usize, Vec<Line>>,
    document: &Document,
    index: usize,
    cells: usize,
) -> &'a [Line] {
    known.entry(index).or_insert_with(|| {
        let SourceLine { text, diff, partner, .. } = &document.lines[index];
        diff_rows(text, *diff, partner.map(|line| document.lines[line - 1].text.as_str()), cells)
    })
}
