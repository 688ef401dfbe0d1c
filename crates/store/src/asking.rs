//! The asker's side: which interview a call belongs to.

use querent_core::{Edit, Interview, Via};
use rusqlite::{Connection, params};

use crate::database::Durability;
use crate::{Asker, Presence, Record, Result, Role, Store, apply, digest, readers, rows};

impl Store {
    /// Finds or starts the interview for a call, and announces that its asker is waiting.
    ///
    /// A repeated call joins the asker's own outstanding interview. Failing that it takes over an
    /// abandoned twin from the same folder, whose decisions become drafts again.
    pub fn ask(
        &self,
        asker: &Asker,
        interview: Interview,
        wake: impl Fn() + Send + 'static,
    ) -> Result<(Record, Presence)> {
        let fingerprint = fingerprint(&interview)?;
        let mut presence = Presence::default();
        let record = self.change(Durability::Crash, |db| {
            let joinable = "fingerprint = ? AND host = ? AND conversation = ?
                AND (state = 'open' AND NOT resting
                    OR state IN ('open', 'submitted') AND cursor < last_event)";
            let own =
                rows::list_where(db, joinable, [&fingerprint, &asker.host, &asker.conversation])?;
            let record = match own.records.into_iter().next() {
                Some(record) if record.interview.is_open() => {
                    rejoin(db, record, asker, interview, Edit::Touch)?
                }
                Some(submitted) => submitted,
                None => match self.abandoned_twin(db, asker, &fingerprint)? {
                    Some(record) => rejoin(db, record, asker, interview, Edit::TakeOver)?,
                    None => rows::insert(db, asker, &fingerprint, interview)?,
                },
            };
            // Announced under the write lock, so that no twin can find it abandoned.
            presence = self.announce(Role::Asker(&record.id), wake);
            Ok(record)
        })?;
        Ok((record, presence))
    }

    fn abandoned_twin(
        &self,
        db: &Connection,
        asker: &Asker,
        fingerprint: &str,
    ) -> Result<Option<Record>> {
        // An answer in a live interview has been sent, so it must not become a draft again.
        let condition = "+state = 'open' AND folder = ? AND fingerprint = ?
            AND (live IS NULL OR last_event = 0)";
        let twins = rows::list_where(db, condition, [&asker.folder, fingerprint])?.records;
        Ok(twins.into_iter().find(|twin| !self.is_present(Role::Asker(&twin.id))))
    }
}

/// Continues `record` under the asker, settings and repairs of the new call.
fn rejoin(
    db: &Connection,
    mut record: Record,
    asker: &Asker,
    call: Interview,
    edit: Edit,
) -> Result<Record> {
    if edit == Edit::TakeOver {
        db.execute("DELETE FROM readers WHERE interview = ?", [record.number])?;
    }
    readers::hand_over(db, &mut record, asker)?;
    let brief = serde_json::to_string(&call.meta)?;
    db.execute("UPDATE interviews SET brief = ? WHERE number = ?", params![brief, record.number])?;
    record.interview.meta = call.meta;
    apply(db, record, &[edit], Via::Terminal, call.active_at)
}

/// Equal for calls that show the person the same thing, however they were spelled.
fn fingerprint(Interview { meta: brief, entries, live, .. }: &Interview) -> Result<String> {
    let questions: Vec<_> = entries.iter().map(|entry| &entry.question).collect();
    Ok(digest(&serde_json::to_vec(&(&brief.title, &brief.context, live.is_some(), questions))?))
}
