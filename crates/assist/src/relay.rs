//! Borrowing the asking agent's models: an errand goes through the store to its process.

use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use querent_core::assist::Prompt;
use querent_store::{Record, Role, Store};
use serde::{Deserialize, Serialize};

use crate::Listener;

/// How often a silent errand is checked for a cancel, or for its agent's death.
const PULSE: Duration = Duration::from_millis(100);
const LISTING: Duration = Duration::from_secs(3);

/// What the lending agent is asked. Versions run side by side, so fields are only added.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "errand", rename_all = "camelCase")]
pub enum Errand {
    Complete {
        prompt: Prompt,
        /// The model that the person chose for this request.
        chosen: Option<String>,
        /// The model in their settings.
        usual: Option<String>,
    },
    /// The reply names the agent's models, one a line.
    Models { usual: Option<String> },
}

pub fn models(store: &Store, record: &Record, usual: Option<String>) -> Option<Vec<String>> {
    let started = Instant::now();
    let lent = store.is_present(Role::Lender(&record.id));
    let names = lent.then(|| {
        send(store, record, &Errand::Models { usual }, &mut |_| started.elapsed() < LISTING)
    });
    Some(names?.ok()?.lines().map(querent_core::text::clean).collect())
}

pub fn send(
    store: &Store,
    record: &Record,
    errand: &Errand,
    listener: Listener<'_>,
) -> Result<String, String> {
    let trouble = |error| format!("The agent cannot be reached: {error}.");
    let (ring, rung) = channel();
    let _waiting = store.announce(Role::Borrower(&record.id), move || _ = ring.send(()));
    let request = serde_json::to_string(errand).map_err(|error| trouble(error.into()))?;
    let number = store.post_errand(record, &request).map_err(trouble)?;
    let outcome = loop {
        let is_there = store.is_present(Role::Lender(&record.id));
        match store.errand(number).map(Option::unwrap_or_default) {
            Err(error) => break Err(trouble(error)),
            Ok(reply) if reply.is_done => break reply.failure.map_or(Ok(reply.text), Err),
            Ok(_) if !is_there => break Err("The agent went away before its model replied.".into()),
            Ok(reply) if !listener(&reply.text) => break Err("Cancelled.".into()),
            Ok(_) => {}
        }
        if rung.recv_timeout(PULSE) == Err(std::sync::mpsc::RecvTimeoutError::Disconnected) {
            std::thread::sleep(PULSE);
        }
    };
    // Taking the errand away is also what tells the agent to stop.
    let _ = store.drop_errand(record, number);
    outcome
}
