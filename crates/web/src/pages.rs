//! The pages that are open, and the one watch on the store that they share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use querent_answering::{Answering, InterviewId, Role, Subscription};
use tokio::sync::watch;

/// How long a page counts as open after it has gone, so that a reload is not the person leaving.
pub const RELOAD_GRACE: Duration = Duration::from_secs(2);

pub struct Pages {
    /// What askers see while any is open.
    role: Role<'static>,
    /// Each open page holds a receiver.
    changes: watch::Sender<()>,
    watch: Mutex<Option<Subscription>>,
    /// How many pages show each interview.
    viewers: Mutex<HashMap<InterviewId, usize>>,
}

impl Pages {
    pub fn new(role: Role<'static>) -> Self {
        Self {
            role,
            changes: watch::Sender::new(()),
            watch: Mutex::default(),
            viewers: Mutex::default(),
        }
    }

    /// Counts a page in for as long as it keeps the result, which tells it of every change.
    pub fn join(&self, api: &dyn Answering) -> watch::Receiver<()> {
        let (receiver, changes) = (self.changes.subscribe(), self.changes.clone());
        let wake = Arc::new(move || changes.send_replace(()));
        lock(&self.watch).get_or_insert_with(|| api.watch(self.role, wake));
        receiver
    }

    pub fn is_any_open(&self) -> bool {
        !self.changes.is_closed()
    }

    pub fn unwatch_if_empty(&self) {
        lock(&self.watch).take_if(|_| !self.is_any_open());
    }

    pub fn add_viewer(&self, id: &InterviewId) {
        *lock(&self.viewers).entry(id.clone()).or_default() += 1;
    }

    /// Says whether it was the last.
    pub fn remove_viewer(&self, id: &InterviewId) -> bool {
        let mut viewers = lock(&self.viewers);
        let left = viewers.remove(id).unwrap_or(1) - 1;
        if left > 0 {
            viewers.insert(id.clone(), left);
        }
        left == 0
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
