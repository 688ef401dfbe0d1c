//! The rounds of a review: finding the earlier ones, and forgetting what later ones quote.

use querent_answering::{Asker, AskerKind, InterviewId};
use querent_core::Interview;
use rusqlite::{Connection, named_params};

use crate::error::Result;
use crate::rows;
use crate::store::Store;

/// An asker may have a few documents under review at once.
const MOST_SEARCHED: u32 = 8;
/// Of a row of `entries`, which may be damaged.
const IS_REVIEW: &str = "CASE WHEN json_valid(question) THEN question ->> '$.type' = 'review' END";

impl Store {
    /// This asker's latest interviews with a review, latest first. Each run of a script without a
    /// name is an asker of its own, so all such runs in one folder count as one here.
    pub fn earlier_reviews(&self, asker: &Asker) -> Result<Vec<Interview>> {
        let condition = format!(
            "number IN (
            SELECT number FROM interviews AS earlier
            WHERE machine = :machine AND folder = :folder AND host = :host AND corrects IS NULL
                AND (conversation = :conversation OR :is_script AND asker_kind = 'script')
                AND (state = 'submitted' OR live IS NOT NULL)
                AND EXISTS (SELECT 1 FROM entries WHERE interview = earlier.number
                    AND {IS_REVIEW})
            ORDER BY number DESC LIMIT :most)"
        );
        let values = named_params![
            ":machine": asker.machine,
            ":folder": asker.folder.to_string_lossy(),
            ":host": asker.id.host,
            ":conversation": asker.id.conversation,
            ":is_script": asker.id.kind == AskerKind::Script,
            ":most": MOST_SEARCHED,
        ];
        let snapshot = self.db()?.unchecked_transaction()?;
        let records = rows::list_where(&snapshot, &condition, values)?.items;
        Ok(records.into_iter().rev().map(|record| record.interview).collect())
    }
}

/// A later round quotes the comments and the text of the one before it, and does not say which
/// that was. So when a review is forgotten, all that may have followed it lose their round.
pub fn forget_later_rounds(db: &Connection, id: &InterviewId) -> Result<()> {
    let mut update = db.prepare_cached(&format!(
        "UPDATE entries SET question = json_remove(question, '$.round')
         WHERE interview IN (
             SELECT later.number FROM interviews AS gone CROSS JOIN interviews AS later USING (machine, folder, host)
             WHERE gone.id = ? AND later.number > gone.number
                 AND EXISTS (SELECT 1 FROM entries WHERE interview = gone.number
                     AND {IS_REVIEW}))
             AND CASE WHEN json_valid(question) THEN question -> '$.round' IS NOT NULL END"
    ))?;
    Ok(update.execute([id.as_str()]).map(drop)?)
}
