//! How far each agent has read an interview's events.

use querent_answering::{Asker, AskerId, InterviewId, Record};
use querent_core::{EventNumber, LoggedEvent};
use rusqlite::{Connection, OptionalExtension, named_params, params};

use crate::error::Result;
use crate::store::Store;
use crate::{events, rows};

/// A condition for [`rows::list_where`]: the reader `:host`, `:conversation` has yet to read an
/// event other than a correction.
pub const IS_UNCOLLECTED: &str = "EXISTS (
    SELECT 1 FROM readers AS own JOIN events ON events.interview = own.interview
    WHERE (own.interview, own.host, own.conversation) = (it.number, :host, :conversation)
        AND events.number > own.cursor AND NOT is_correction)";

impl Store {
    /// The events after the one with this number, as far as `record` reflects them.
    pub fn events(&self, record: &Record, after: EventNumber) -> Result<Vec<LoggedEvent>> {
        if after >= record.last_event {
            return Ok(Vec::new());
        }
        events::after(self.db()?, record, after)
    }

    /// The interview as it now is, if it has an event that `record` does not reflect.
    pub fn newer_than(&self, record: &Record) -> Result<Option<Record>> {
        let (db, query) = (self.db()?, "SELECT 1 FROM events WHERE interview = ? AND number > ?");
        let is_behind = db
            .prepare_cached(query)?
            .exists([rows::number(db, &record.id)?, record.last_event.0])?;
        is_behind.then(|| self.get(&record.id)).transpose()
    }

    /// What an agent that comes back should pick up, oldest first: open, or ended and not read.
    pub fn outstanding(&self, reader: &AskerId) -> Result<Vec<Record>> {
        let condition = format!(
            "number IN (
                 SELECT interview FROM readers WHERE (host, conversation) = (:host, :conversation))
             AND (+state = 'open' OR result_use != 'asked_again' AND {IS_UNCOLLECTED})"
        );
        let key = named_params![":host": reader.host, ":conversation": reader.conversation];
        let snapshot = self.db()?.unchecked_transaction()?;
        Ok(rows::list_where(&snapshot, &condition, key)?.items)
    }

    /// The last event that this agent has read. One that has only just come to a live interview
    /// gets what happens from now on.
    pub fn cursor(&self, record: &Record, reader: &AskerId) -> Result<EventNumber> {
        if let Some(cursor) = cursor(self.db()?, &record.id, reader)? {
            return Ok(cursor);
        }
        self.write(|db| {
            rows::add_reader(db, rows::number(db, &record.id)?, reader, record.last_event)
        })?;
        Ok(record.last_event)
    }

    /// Makes `successor` the interview's asker, and lets it read on from where the last one got to.
    /// That one keeps its own cursor, since the two may as well be different agents.
    pub fn change_asker(&self, id: &InterviewId, successor: &Asker) -> Result<()> {
        let Asker { id: AskerId { host, kind, conversation }, machine, branch, .. } = successor;
        self.write(|db| {
            let number = rows::number(db, id)?;
            rows::add_reader(db, number, &successor.id, rows::load(db, id)?.read_through)?;
            db.execute(
                "UPDATE interviews SET host = ?, asker_kind = ?, conversation = ?, machine = ?,
                     branch = ?, revision = revision + 1
                 WHERE number = ?",
                params![host, rows::kind_name(*kind), conversation, machine, branch, number],
            )?;
            Ok(())
        })?;
        self.presence.wake_watchers(id);
        Ok(())
    }

    pub fn is_reader(&self, id: &InterviewId, reader: &AskerId) -> Result<bool> {
        Ok(cursor(self.db()?, id, reader)?.is_some())
    }

    pub fn mark_read(
        &self,
        id: &InterviewId,
        reader: &AskerId,
        through: EventNumber,
    ) -> Result<()> {
        self.write(|db| {
            let number = rows::number(db, id)?;
            db.execute(
                "UPDATE readers SET cursor = max(cursor, ?)
                 WHERE (interview, host, conversation) = (?, ?, ?)",
                params![through.0, number, reader.host, reader.conversation],
            )?;
            // Surfaces show that it was delivered, so they must read it again.
            db.execute("UPDATE interviews SET revision = revision + 1 WHERE number = ?", [number])?;
            Ok(())
        })?;
        self.presence.wake_watchers(id);
        Ok(())
    }
}

pub fn cursor(db: &Connection, id: &InterviewId, reader: &AskerId) -> Result<Option<EventNumber>> {
    let query = "SELECT cursor FROM readers WHERE (interview, host, conversation) = (?, ?, ?)";
    let key = params![rows::number(db, id)?, reader.host, reader.conversation];
    Ok(db.query_row(query, key, |row| row.get(0).map(EventNumber)).optional()?)
}
