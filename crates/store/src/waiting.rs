//! Counting what waits for the person, without reading any of it.

use std::path::Path;

use querent_answering::InterviewId;
use querent_core::Millis;
use querent_system::ids;

use crate::error::Result;
use crate::script_questions::SCRIPT_FINGERPRINT;
use crate::store::{FILE_NAME, Store};

/// An interview that has open questions.
pub struct Waiting {
    pub created_at: Millis,
    /// Whether its asker is there to take the answers now.
    pub is_awaited: bool,
}

impl Store {
    /// What waits in the store in this folder. It creates no store where there is none.
    pub fn waiting_in(folder: &Path) -> Result<Vec<Waiting>> {
        if !folder.join(FILE_NAME).exists() {
            return Ok(Vec::new());
        }
        let store = Self::open(folder)?;
        let awaited = store.presence.awaited();
        let mut query = store.db()?.prepare(
            "SELECT id, created_at, fingerprint = ? AND machine = ? FROM interviews
             WHERE state = 'open' AND resting = 0 AND +corrects IS NULL",
        )?;
        let waiting = query.query_map((SCRIPT_FINGERPRINT, ids::machine_name()), |row| {
            let is_awaited = awaited.contains(&InterviewId::from(row.get::<_, String>(0)?));
            let has_lost_its_script = row.get::<_, bool>(2)? && !is_awaited;
            Ok(Some(Waiting { created_at: row.get(1)?, is_awaited })
                .filter(|_| !has_lost_its_script))
        })?;
        Ok(waiting.filter_map(rusqlite::Result::transpose).collect::<rusqlite::Result<_>>()?)
    }
}
