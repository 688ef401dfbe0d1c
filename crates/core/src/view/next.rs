//! Which question comes next.

use crate::Interview;

impl Interview {
    /// The first question after `position` that still needs the person; from the start for `None`.
    /// A live interview has no review at its end, so there the search wraps around.
    pub fn next_open(&self, position: Option<usize>) -> Option<usize> {
        if self.is_live() {
            return next_open_among(&self.open_questions(), position);
        }
        let mut later = self.asked().into_iter().filter(|next| Some(*next) > position);
        later.find(|next| {
            let entry = &self.entries[*next];
            entry.response.decision.is_none() || entry.has_unconfirmed_draft()
        })
    }
}

/// [`Interview::next_open`] for a live interview whose [`Interview::open_questions`] are known, so
/// that asking for every question does not work out the statuses each time.
pub fn next_open_among(open: &[usize], position: Option<usize>) -> Option<usize> {
    let later = open.partition_point(|next| Some(*next) <= position);
    open.get(later).or(open.first()).copied()
}
