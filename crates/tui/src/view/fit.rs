//! What a question's page leaves out, so that every option's label is on its first screen.

use crate::content::RenderedDocument;
use crate::line::{Line, Tone};
use crate::panel::LONG_LIST;
use querent_core::text;

/// The lines that the context keeps for as long as descriptions can give way instead.
const FEWEST_CONTEXT_LINES: usize = 3;
const FEWEST_HIGHLIGHTED_LINES: usize = 3;

/// The most lines that each part of the page may take.
#[derive(Clone, Copy)]
pub struct Fit {
    /// The interview's context, and the question's.
    pub contexts: [usize; 2],
    /// An option's description and reason. With 0, their start follows its label.
    pub details: usize,
    pub highlighted_details: usize,
    pub has_gap: bool,
}

/// The lines that the parts of a page take when nothing is left out.
#[derive(Default)]
pub struct Needs {
    pub contexts: [usize; 2],
    /// One for each option.
    pub details: Vec<usize>,
    /// Above the list.
    pub gap: usize,
    /// The rows under the options, such as "Something else…".
    pub other_rows: usize,
    /// From the top of the page to the end of the list, or 0 if it has none.
    pub total: usize,
}

impl Fit {
    pub const WHOLE: Self = Self {
        contexts: [usize::MAX; 2],
        details: usize::MAX,
        highlighted_details: usize::MAX,
        has_gap: true,
    };

    /// `None` if the list fits as it is, or if no cut would help. It is the same wherever the
    /// cursor is, so that moving it does not move the list.
    pub fn within(rows: usize, needs: &Needs) -> Option<Self> {
        if needs.total <= rows {
            return None;
        }
        let context: usize = needs.contexts.iter().sum();
        let least_context = context.min(FEWEST_CONTEXT_LINES);
        let fixed = needs.total - context - needs.details.iter().sum::<usize>();
        if fixed - needs.gap - needs.other_rows > rows {
            let helps = needs.details.len() >= LONG_LIST && context > rows / 3;
            return helps.then(|| Self { contexts: needs.share(rows / 3), ..Self::WHOLE });
        }

        let tallest = needs.details.iter().copied().max().unwrap_or(0);
        let wanted = tallest.min(FEWEST_HIGHLIGHTED_LINES.max(rows / 3));
        let cost = |each: usize| {
            needs.details.iter().map(|lines| each.min(*lines)).sum::<usize>()
                + wanted.saturating_sub(each)
        };
        let spare = rows.saturating_sub(fixed);
        let fits = |each: &usize| fixed + cost(*each) + least_context <= rows;
        if let Some(details) = (0..=tallest.min(rows)).rev().find(fits) {
            let (highlighted, left) = (wanted.max(details), spare - cost(details) - least_context);
            let more = left.min(tallest - highlighted);
            let contexts = needs.share(least_context + left - more);
            return Some(Self {
                contexts,
                details,
                highlighted_details: highlighted + more,
                has_gap: true,
            });
        }

        // The gap goes, and if need be the rows under the options scroll out of sight.
        let documents = needs.contexts.iter().filter(|lines| **lines > 0).count();
        let most = rows + needs.gap + needs.other_rows - fixed;
        let spare = most.saturating_sub(needs.other_rows).max(most.min(documents + wanted.min(2)));
        let highlighted_details = wanted.min(spare.saturating_sub(documents));
        let contexts = needs.share(spare - highlighted_details);
        Some(Self { contexts, details: 0, highlighted_details, has_gap: false })
    }
}

impl Needs {
    /// Divides `lines` between the contexts. The question's own gets the larger half.
    fn share(&self, lines: usize) -> [usize; 2] {
        let [whole, own] = self.contexts;
        let whole = whole.min((lines / 2).max(lines.saturating_sub(own)));
        [whole, lines - whole]
    }
}

/// A context from line `first` on, in `lines` that end with how much is left out and the `key` to it.
pub fn context_excerpt(
    document: &RenderedDocument,
    first: usize,
    lines: usize,
    cells: usize,
    key: Option<String>,
) -> Vec<Line> {
    let first = first.min(document.height() - lines);
    let line = |at| document.line(first + at, 0, cells).unwrap_or_default();
    let Some(whole) = lines.checked_sub(1) else { return Vec::new() };
    let left = text::count(document.height() - whole.max(1), "more line");
    let key = key.map(|key| format!(" · {key}")).unwrap_or_default();
    let rest = Line::new(format!("… {left}{key}"), Tone::Muted);
    let start =
        if whole == 0 { line(0).clip(cells.saturating_sub(rest.width())) } else { Line::default() };
    (0..whole).map(line).chain([start.join(rest).clip(cells)]).collect()
}

/// A line after which more was left out.
pub fn with_ellipsis(line: Line, cells: usize) -> Line {
    line.clip(cells.saturating_sub(1)).trim_end().and("…", Tone::Muted)
}
