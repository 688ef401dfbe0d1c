//! Questions' names for the sidebar, where there is room for only a few words of each.

use std::sync::Arc;

use querent_core::{Interview, Question, text};

use crate::layout::TAB_CELLS;
use crate::line::{Line, Tone, width};

const WIDEST_NAME: usize = 40;

/// Each question's name, after any id that is shown. They are kept from frame to frame, since each
/// depends on all the others.
#[derive(Default)]
pub(crate) struct ShortNames {
    cells: usize,
    questions: Vec<Arc<Question>>,
    /// Each with its width.
    names: Vec<(String, usize)>,
}

impl ShortNames {
    pub fn update(&mut self, interview: &Interview, screen_cells: usize) {
        // Live questions seldom have short headers, so their names grow with the screen.
        let cells = if interview.is_live() { (screen_cells / 4).saturating_sub(4) } else { 0 };
        let cells = cells.clamp(TAB_CELLS, WIDEST_NAME);
        let questions = interview.entries.iter().map(|entry| &entry.question);
        let is_current = self.cells == cells
            && questions.clone().map(Arc::as_ptr).eq(self.questions.iter().map(Arc::as_ptr));
        if !is_current {
            let names =
                short_names(interview, cells).iter().map(|it| (it.text(), it.width())).collect();
            *self = Self { cells, questions: questions.cloned().collect(), names };
        }
    }

    pub fn get(&self, position: usize) -> &str {
        &self.names[position].0
    }

    pub fn width(&self, position: usize) -> usize {
        self.names[position].1
    }
}

fn short_names(interview: &Interview, cells: usize) -> Vec<Line> {
    let id = |entry| match interview.shown_id(entry) {
        Some(id) => {
            Line::new(text::one_line(id), Tone::Text).shorten(cells / 2).and(" ", Tone::Text)
        }
        None => Line::default(),
    };
    let ids: Vec<Line> = interview.entries.iter().map(id).collect();
    let names = interview.entries.iter().zip(&ids);
    let names: Vec<_> =
        names.map(|(it, id)| (it.question.shown_name(), cells - id.width())).collect();
    let names = ids.into_iter().zip(without_shared_starts(&names));
    names.map(|(id, name)| id.and(name, Tone::Text).shorten(cells)).collect()
}

/// Takes from each name that is wider than its room the first words that another name starts with
/// too. Otherwise every row could read "How should we…".
fn without_shared_starts(names: &[(String, usize)]) -> Vec<String> {
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|at| &names[*at].0);
    let mut shared_words = vec![0; names.len()];
    for pair in order.windows(2) {
        let [one, other] = [pair[0], pair[1]].map(|at| names[at].0.split(' '));
        let count = one.zip(other).take_while(|(one, other)| one == other).count();
        for at in pair {
            shared_words[*at] = shared_words[*at].max(count);
        }
    }
    let shorten = |((name, cells), shared): (&(String, usize), usize)| {
        let mut ends = name.match_indices(' ').take(shared).map(|(at, _)| &name[at + 1..]);
        match ends.clone().last().filter(|_| width(name) > *cells) {
            Some(shortest) => {
                format!("…{}", ends.find(|end| width(end) < *cells).unwrap_or(shortest))
            }
            None => name.clone(),
        }
    };
    names.iter().zip(shared_words).map(shorten).collect()
}
