//! Corrections for a host that takes messages. Other hosts get them with their next result.

use querent_answering::Asker;
use querent_store::UnreadCorrection;
use querent_system::OrLog;

use crate::delivery::Ack;
use crate::engine::Engine;
use crate::error::Result;

impl Engine {
    /// The corrections that this asker has not been given. Each is read once it is acknowledged.
    pub fn take_corrections(&mut self, asker: &Asker) -> Result<Vec<(UnreadCorrection, Ack)>> {
        let mut taken = Vec::new();
        for correction in self.store()?.unread_corrections(&asker.id)? {
            let ack = Ack::of_all(&correction.record);
            if self.corrections.iter().all(|(_, given)| *given != ack) {
                self.corrections.push((asker.id.clone(), ack.clone()));
                taken.push((correction, ack));
            }
        }
        Ok(taken)
    }

    /// Whether the host holds a correction that its model has yet to read.
    pub fn has_unheard_correction(&self) -> bool {
        !self.corrections.is_empty()
    }

    pub(crate) fn acknowledge_correction(&mut self, ack: &Ack) {
        let Some(position) = self.corrections.iter().position(|(_, given)| given == ack) else {
            return;
        };
        let (reader, _) = self.corrections.remove(position);
        let marked = self
            .store()
            .and_then(|store| Ok(store.mark_read(&ack.interview, &reader, ack.through)?));
        if marked.or_log("mark a correction as read").is_some() {
            tracing::info!(id = %ack.interview, "correction delivered");
        }
    }
}
