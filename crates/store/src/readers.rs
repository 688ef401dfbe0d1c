//! The event log, and how far each agent has read it.

use querent_core::{Event, Millis};
use rusqlite::{Connection, OptionalExtension, params};

use crate::database::{self, Durability};
use crate::{Asker, Record, Result, Store, rows};

#[derive(Debug, Clone, PartialEq)]
pub struct Logged {
    /// Rises through the log.
    pub number: i64,
    pub at: Millis,
    pub event: Event,
}

impl Store {
    /// The events after the one with this number, as far as `record` reflects them.
    pub fn events(&self, record: &Record, after: i64) -> Result<Vec<Logged>> {
        if after >= record.last_event {
            return Ok(Vec::new());
        }
        let mut query = self.db.prepare_cached(
            "SELECT number, at, event FROM events
             WHERE interview = ? AND number > ? AND number <= ? ORDER BY number",
        )?;
        let logged = |row: &rusqlite::Row<'_>| {
            let (number, at, event): (i64, Millis, String) = row.try_into()?;
            Ok(Logged { number, at, event: serde_json::from_str(&event)? })
        };
        query.query_and_then([record.number, after, record.last_event], logged)?.collect()
    }

    /// What an agent that comes back should pick up, oldest first: open, or ended and not read.
    pub fn outstanding(&self, reader: &Asker) -> Result<Vec<Record>> {
        let condition = "number IN (
            SELECT interview FROM readers AS own JOIN interviews ON number = interview
            WHERE (own.host, own.conversation) = (?, ?) AND (state = 'open'
                OR own.cursor < (SELECT max(number) FROM events WHERE interview = own.interview)))";
        let snapshot = self.db.unchecked_transaction()?;
        Ok(rows::list_where(&snapshot, condition, [&reader.host, &reader.conversation])?.records)
    }

    /// The number of the last event that this agent has read. One that has only just come to a
    /// live interview gets what happens from now on.
    pub fn join(&self, record: &Record, reader: &Asker) -> Result<i64> {
        if let Some(cursor) = cursor(&self.db, record, reader)? {
            return Ok(cursor);
        }
        database::write(&self.db, Durability::Crash, |db| {
            add(db, record, reader, record.last_event)
        })?;
        Ok(record.last_event)
    }

    /// Lets `successor`, which may be the asker in a new process, read on from where the asker has
    /// got to. Each keeps a cursor of its own, since they may as well be two agents.
    pub fn succeed(&self, record: &Record, successor: &Asker) -> Result<()> {
        if cursor(&self.db, record, successor)?.is_some() {
            return Ok(());
        }
        self.change(Durability::Crash, |db| {
            let mut record = rows::load(db, &record.id)?;
            add(db, &record, successor, record.cursor)?;
            hand_over(db, &mut record, successor)?;
            touch(db, &record)?;
            Ok(record)
        })
        .map(drop)
    }

    /// Moves the asker's cursor past everything in `record`, once it has truly been handed over.
    pub fn mark_delivered(&self, record: &Record) -> Result<()> {
        self.mark_read(record, &record.asker, record.last_event)
    }

    pub fn mark_read(&self, record: &Record, reader: &Asker, through: i64) -> Result<()> {
        database::write(&self.db, Durability::Crash, |db| {
            db.execute(
                "UPDATE readers SET cursor = max(cursor, ?)
                 WHERE (interview, host, conversation) = (?, ?, ?)",
                params![through, record.number, reader.host, reader.conversation],
            )?;
            touch(db, record)
        })?;
        self.hall.ring(&record.id);
        Ok(())
    }
}

pub fn add(db: &Connection, record: &Record, reader: &Asker, cursor: i64) -> Result<()> {
    db.prepare_cached("INSERT OR IGNORE INTO readers VALUES (?, ?, ?, ?)")?.execute(params![
        record.number,
        reader.host,
        reader.conversation,
        cursor
    ])?;
    Ok(())
}

/// Makes this agent the interview's asker. Those who read it so far go on reading.
pub fn hand_over(db: &Connection, record: &mut Record, asker: &Asker) -> Result<()> {
    let Asker { host, conversation, machine, branch, .. } = asker;
    db.execute(
        "UPDATE interviews SET host = ?, conversation = ?, machine = ?, branch = ? WHERE number = ?",
        params![host, conversation, machine, branch, record.number],
    )?;
    add(db, record, asker, record.last_event)?;
    record.asker = Asker { folder: record.asker.folder.clone(), ..asker.clone() };
    record.cursor = cursor(db, record, asker)?.unwrap_or(0);
    Ok(())
}

/// Makes every process that holds this record read it again.
fn touch(db: &Connection, record: &Record) -> Result<()> {
    db.execute("UPDATE interviews SET revision = revision + 1 WHERE number = ?", [record.number])?;
    Ok(())
}

fn cursor(db: &Connection, record: &Record, reader: &Asker) -> Result<Option<i64>> {
    let query = "SELECT cursor FROM readers WHERE (interview, host, conversation) = (?, ?, ?)";
    let key = params![record.number, reader.host, reader.conversation];
    Ok(db.query_row(query, key, |row| row.get(0)).optional()?)
}
