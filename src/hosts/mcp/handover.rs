//! Results on their way to the model. One counts as read only when the client surely has it.

use querent_core::Millis;
use querent_store::Record;

use super::protocol::CallId;
use crate::live::Bookmark;
use crate::{folders, now};

/// A cancellation may cross a result in the pipes, and then the client throws the result away.
const CROSSING: Millis = 500;

#[derive(Default)]
pub struct Handovers(Vec<Handover>);

struct Handover {
    call: CallId,
    record: Record,
    bookmark: Bookmark,
    /// Set once the result has been written out.
    certain_at: Option<Millis>,
}

impl Handovers {
    pub fn add(&mut self, call: CallId, record: &Record, bookmark: Bookmark) {
        self.0.push(Handover { call, record: record.clone(), bookmark, certain_at: None });
    }

    pub fn sent(&mut self, call: &CallId) {
        let carried = self.0.iter_mut().filter(|it| it.call == *call);
        carried.for_each(|it| it.certain_at = Some(now() + CROSSING));
    }

    pub fn lost(&mut self, call: &CallId) {
        self.0.retain(|it| it.call != *call);
    }

    pub fn next_certain(&self) -> Option<Millis> {
        self.0.iter().filter_map(|it| it.certain_at).min()
    }

    pub fn confirm(&mut self, due_by: Millis) {
        for it in self.0.extract_if(.., |it| it.certain_at.is_some_and(|at| at <= due_by)) {
            let _ = folders::open_store().map(|store| it.bookmark.keep(&store, &it.record));
        }
    }
}
