//! Corrections for a host that takes messages. Other hosts get them with their next result.

use querent_answering::{Asker, AskerId};
use querent_store::UnreadCorrection;
use querent_system::OrLog;

use crate::delivery::Ack;
use crate::engine::Engine;
use crate::error::Result;

/// A correction that the host has been given, and has yet to acknowledge.
pub(crate) struct Unacknowledged {
    reader: AskerId,
    ack: Ack,
}

impl Engine {
    /// The corrections that this asker has not been given. Each is read once it is acknowledged.
    pub fn take_corrections(&mut self, asker: &Asker) -> Result<Vec<(UnreadCorrection, Ack)>> {
        let mut taken = Vec::new();
        for correction in self.store()?.unread_corrections(&asker.id)? {
            let ack = Ack::of_all(&correction.record);
            if self.corrections.iter().all(|given| given.ack != ack) {
                self.corrections
                    .push(Unacknowledged { reader: asker.id.clone(), ack: ack.clone() });
                taken.push((correction, ack));
            }
        }
        Ok(taken)
    }

    pub(crate) fn acknowledge_correction(&mut self, ack: &Ack) {
        let Some(position) = self.corrections.iter().position(|it| it.ack == *ack) else { return };
        let Unacknowledged { reader, .. } = self.corrections.remove(position);
        let marked = self
            .store()
            .and_then(|store| Ok(store.mark_read(&ack.interview, &reader, ack.through)?));
        if marked.or_log("mark a correction as read").is_some() {
            tracing::info!(id = %ack.interview, "correction delivered");
        }
    }
}
