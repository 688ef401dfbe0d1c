//! Finding the reviews that a new one may be the next round of.

use querent_answering::{Asker, AskerKind};
use querent_core::Interview;
use rusqlite::named_params;

use crate::error::Result;
use crate::rows;
use crate::store::Store;

/// An asker may have a few documents under review at once.
const MOST_SEARCHED: u32 = 8;

impl Store {
    /// This asker's latest interviews with a review, latest first. Each run of a script without a
    /// name is an asker of its own, so all such runs in one folder count as one here.
    pub fn earlier_reviews(&self, asker: &Asker) -> Result<Vec<Interview>> {
        let condition = "number IN (
            SELECT number FROM interviews AS earlier
            WHERE machine = :machine AND folder = :folder AND host = :host AND corrects IS NULL
                AND (conversation = :conversation OR :is_script AND asker_kind = 'script')
                AND (state = 'submitted' OR live IS NOT NULL)
                AND EXISTS (SELECT 1 FROM entries WHERE interview = earlier.number
                    AND CASE WHEN json_valid(question) THEN question ->> '$.type' = 'review' END)
            ORDER BY number DESC LIMIT :most)";
        let values = named_params![
            ":machine": asker.machine,
            ":folder": asker.folder.to_string_lossy(),
            ":host": asker.id.host,
            ":conversation": asker.id.conversation,
            ":is_script": asker.id.kind == AskerKind::Script,
            ":most": MOST_SEARCHED,
        ];
        let snapshot = self.db()?.unchecked_transaction()?;
        let records = rows::list_where(&snapshot, condition, values)?.items;
        Ok(records.into_iter().rev().map(|record| record.interview).collect())
    }
}
