//! Whether a page is open. While one is, askers know that the person has an inbox.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use querent_store::{Presence, Role, Store};
use tokio::sync::watch;

use crate::Server;

/// A reload must not look like the person leaving.
pub const LINGER: Duration = Duration::from_secs(2);
const PULSE: Duration = Duration::from_millis(250);

pub struct Attendance {
    /// Each open page holds a receiver.
    changes: watch::Sender<()>,
    presence: Mutex<Option<Presence>>,
}

impl Attendance {
    pub fn new() -> Self {
        Self { changes: watch::Sender::new(()), presence: Mutex::new(None) }
    }

    /// Counts a page in for as long as it keeps the result, which tells it of every change.
    pub fn join(&self, store: &Store) -> watch::Receiver<()> {
        let receiver = self.changes.subscribe();
        let changes = self.changes.clone();
        let mut presence = self.presence.lock().unwrap_or_else(PoisonError::into_inner);
        presence
            .get_or_insert_with(|| store.announce(Role::Inbox, move || changes.send_replace(())));
        receiver
    }

    fn withdraw_if_empty(&self) {
        let mut presence = self.presence.lock().unwrap_or_else(PoisonError::into_inner);
        presence.take_if(|_| self.changes.is_closed());
    }
}

pub async fn until_unneeded(server: &Arc<Server>) {
    let (mut page_seen, mut needed) = (Instant::now(), Instant::now());
    while (server.config.is_wanted)() {
        tokio::time::sleep(PULSE).await;
        if !server.attendance.changes.is_closed() {
            (page_seen, needed) = (Instant::now(), Instant::now());
        } else if page_seen.elapsed() > LINGER {
            server.attendance.withdraw_if_empty();
        }
        if server.config.idle.is_some_and(|idle| needed.elapsed() > idle) {
            if !server.with_store(has_waiting_asker).await {
                return;
            }
            needed = Instant::now();
        }
    }
}

fn has_waiting_asker(store: &Store) -> bool {
    let awaited = store.awaited();
    store.pending().is_ok_and(|all| all.records.iter().any(|it| awaited.contains(&it.id)))
}
