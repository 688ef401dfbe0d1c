//! The asker's side: which interview a call belongs to, and what the asker has yet to read.

use querent_core::{Edit, Interview, Via};
use rusqlite::{Connection, params};

use crate::database::{self, Durability};
use crate::{Asker, Presence, Record, Result, Role, Store, apply, digest, rows};

/// An asker's own: still open, or ended and not read yet.
const OUTSTANDING: &str =
    "host = ?1 AND conversation = ?2 AND (state = 'open' OR cursor < last_event)";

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
        let (record, presence) = database::write(&self.db, Durability::Crash, |db| {
            let own = params![asker.host, asker.conversation, fingerprint];
            let joinable =
                format!("{OUTSTANDING} AND fingerprint = ?3 AND state IN ('open', 'submitted')");
            let own = rows::load_where(db, &joinable, own)?;
            let record = match own.into_iter().next() {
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
            let presence = self.announce(Role::Asker(&record.id), wake);
            Ok((record, presence))
        })?;
        self.hall.ring(&record.id);
        Ok((record, presence))
    }

    /// What an asker that comes back should pick up, oldest first.
    pub fn outstanding(&self, asker: &Asker) -> Result<Vec<Record>> {
        let snapshot = self.db.unchecked_transaction()?;
        rows::load_where(&snapshot, OUTSTANDING, [&asker.host, &asker.conversation])
    }

    /// Moves the asker's cursor past everything in `record`, once it has truly been handed over.
    pub fn mark_delivered(&self, record: &Record) -> Result<()> {
        database::write(&self.db, Durability::Crash, |db| {
            let advance = "UPDATE interviews SET cursor = max(cursor, ?), revision = revision + 1 WHERE number = ?";
            Ok(db.execute(advance, [record.last_event, record.number])?)
        })?;
        self.hall.ring(&record.id);
        Ok(())
    }

    fn abandoned_twin(
        &self,
        db: &Connection,
        asker: &Asker,
        fingerprint: &str,
    ) -> Result<Option<Record>> {
        let condition = "state = 'open' AND folder = ? AND fingerprint = ?";
        let twins = rows::load_where(db, condition, [&asker.folder, fingerprint])?;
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
    db.execute(
        "UPDATE interviews SET host = ?, conversation = ?, brief = ? WHERE number = ?",
        params![asker.host, asker.conversation, serde_json::to_string(&call.brief)?, record.number],
    )?;
    record.asker = asker.clone();
    record.interview.brief = call.brief;
    apply(db, record, &[edit], Via::Terminal, call.active_at)
}

/// Equal for calls that show the person the same thing, however they were spelled.
fn fingerprint(Interview { brief, entries, .. }: &Interview) -> Result<String> {
    let questions: Vec<_> = entries.iter().map(|entry| &entry.question).collect();
    Ok(digest(&serde_json::to_vec(&(&brief.title, &brief.context, questions))?))
}
