//! Records to rows and back. Callers hold the transaction.

use std::sync::Arc;

use querent_core::{Entry, Event, Interview, Millis, State, text};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde_json::{from_str, to_string};

use crate::{Asker, Error, Record, Result};

pub fn load(db: &Connection, id: &str) -> Result<Record> {
    load_where(db, "id = ?", [id])?.pop().ok_or_else(|| not_found(id))
}

/// The interviews that meet a condition, oldest first. It may name `last_event`.
pub fn load_where(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Record>> {
    let mut query = db.prepare_cached(&format!(
        "SELECT *, (SELECT coalesce(max(number), 0) FROM events WHERE interview = interviews.number)
                   AS last_event
         FROM interviews WHERE {condition} ORDER BY number"
    ))?;
    query.query_and_then(values, |row| record(db, row))?.collect()
}

pub fn revision(db: &Connection, id: &str) -> Result<i64> {
    let mut query = db.prepare_cached("SELECT revision FROM interviews WHERE id = ?")?;
    query.query_row([id], |row| row.get(0)).optional()?.ok_or_else(|| not_found(id))
}

pub fn insert(
    db: &Connection,
    asker: &Asker,
    fingerprint: &str,
    interview: Interview,
) -> Result<Record> {
    let mut id = crate::random_id(6);
    while revision(db, &id).is_ok() {
        id = crate::random_id(6);
    }
    let (brief, created_at) = (to_string(&interview.brief)?, interview.active_at);
    let Asker { host, conversation, folder, machine, branch } = asker;
    db.execute(
        "INSERT INTO interviews
             (id, host, conversation, folder, fingerprint, brief, created_at, active_at, machine, branch, note)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8, ?9, ?10)",
        params![id, host, conversation, folder, fingerprint, brief, created_at, machine, branch, interview.note],
    )?;
    let number = db.last_insert_rowid();
    let mut add = db.prepare(
        "INSERT INTO entries (interview, position, question, response) VALUES (?, ?, ?, ?)",
    )?;
    for (position, entry) in (0..).zip(&interview.entries) {
        add.execute(params![
            number,
            position,
            to_string(&entry.question)?,
            to_string(&entry.response)?
        ])?;
    }
    let asker = asker.clone();
    Ok(Record { id, asker, created_at, interview, number, revision: 0, last_event: 0, cursor: 0 })
}

/// Writes what differs between `record` and `after`, and logs the events that led there.
pub fn update(
    db: &Connection,
    mut record: Record,
    after: Interview,
    events: &[Event],
    now: Millis,
) -> Result<Record> {
    let entries = (0..).zip(record.interview.entries.iter().zip(&after.entries));
    for (position, (_, new)) in entries.filter(|(_, (old, new))| old.response != new.response) {
        db.prepare_cached("UPDATE entries SET response = ? WHERE interview = ? AND position = ?")?
            .execute(params![to_string(&new.response)?, record.number, position])?;
    }
    for event in events {
        record.last_event = db
            .prepare_cached("INSERT INTO events (interview, at, event) VALUES (?, ?, ?)")?
            .insert(params![record.number, now, to_string(event)?])?;
    }
    let (state, via) = match after.state {
        State::Open => ("open", None),
        State::Submitted(via) => ("submitted", Some(to_string(&via)?)),
        State::Cancelled => ("cancelled", None),
        State::TimedOut => ("timed_out", None),
    };
    record.revision += 1;
    db.prepare_cached(
        "UPDATE interviews SET note = ?, state = ?, submitted_via = ?, active_at = ?, revision = ?
         WHERE number = ?",
    )?
    .execute(params![
        after.note,
        state,
        via,
        after.active_at,
        record.revision,
        record.number
    ])?;
    Ok(Record { interview: after, ..record })
}

fn record(db: &Connection, row: &Row<'_>) -> Result<Record> {
    let text = |column: &str| row.get::<_, String>(column);
    let number = row.get("number")?;
    let state = match text("state")?.as_str() {
        "open" => State::Open,
        "submitted" => State::Submitted(from_str(&text("submitted_via")?)?),
        "timed_out" => State::TimedOut,
        // Also an ending that only a newer Querent knows: whatever it is, nothing was chosen.
        _ => State::Cancelled,
    };
    Ok(Record {
        id: text("id")?,
        asker: Asker {
            host: text("host")?,
            conversation: text("conversation")?,
            folder: text("folder")?,
            machine: text("machine")?,
            branch: row.get("branch")?,
        },
        created_at: row.get("created_at")?,
        interview: Interview {
            brief: Arc::new(from_str(&text("brief")?)?),
            entries: entries(db, number)?,
            note: text("note")?,
            state,
            active_at: row.get("active_at")?,
        },
        number,
        revision: row.get("revision")?,
        last_event: row.get("last_event")?,
        cursor: row.get("cursor")?,
    })
}

fn entries(db: &Connection, interview: i64) -> Result<Vec<Entry>> {
    let mut query = db.prepare_cached(
        "SELECT question, response FROM entries WHERE interview = ? ORDER BY position",
    )?;
    let entry = |row: &Row<'_>| {
        let (question, response): (String, String) = row.try_into()?;
        Ok(Entry { question: from_str(&question)?, response: from_str(&response)? })
    };
    query.query_and_then([interview], entry)?.collect()
}

fn not_found(id: &str) -> Error {
    Error::NotFound(text::excerpt(id))
}
