//! What one agent has yet to hear of a live interview.

use querent_answering::{AskerId, Record};
use querent_core::live::Update;
use querent_core::{EventNumber, Millis};
use querent_store::{Result, Store};

/// Answers made this soon after one another go out together. It leaves time to deliver them
/// within half a second.
const BATCH: Millis = 400;

#[derive(Default)]
pub struct Feed {
    /// How far this process has handed out. The stored cursor follows once the host acknowledges.
    handed: EventNumber,
    /// When the answers that are being held back fall due.
    pub due_at: Option<Millis>,
}

/// Updates that have not been handed out, each with the last event that it covers.
#[derive(Default)]
pub struct Unread {
    pub updates: Vec<(EventNumber, Update)>,
    pub is_due: bool,
}

impl Feed {
    pub fn unread(
        &mut self,
        store: &Store,
        record: &Record,
        reader: &AskerId,
        now: Millis,
    ) -> Result<Unread> {
        if self.handed >= record.last_event {
            return Ok(Unread::default());
        }
        // Taken first, so that a read that fails leaves no time that is always due.
        let due_at = self.due_at.take();
        let from = self.handed.max(store.cursor(record, reader)?);
        let mut updates =
            Update::from_log(&record.id, &record.interview, &store.events(record, from)?);
        let is_due = match &mut updates[..] {
            [] => {
                self.mark_handed(record.last_event);
                false
            }
            [(_, Update::Answers(_))] => now >= *self.due_at.insert(due_at.unwrap_or(now + BATCH)),
            _ => true,
        };
        if let Some((through, _)) = updates.last_mut() {
            *through = record.last_event;
        }
        Ok(Unread { updates, is_due })
    }

    pub fn mark_handed(&mut self, through: EventNumber) {
        (self.handed, self.due_at) = (through, None);
    }
}
