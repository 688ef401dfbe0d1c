//! Records to rows and back. Callers hold the transaction.

use std::sync::Arc;

use querent_core::{Entry, Event, Interview, Millis, State, text};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde_json::{from_str, to_string};

use crate::{Asker, Error, Listing, Record, Result, memory, paths, readers};

pub fn load(db: &Connection, id: &str) -> Result<Record> {
    load_where(db, "id = ?", [id])?.pop().ok_or_else(|| not_found(id))
}

/// The interviews that meet a condition, oldest first. It may name `last_event`, and `cursor`,
/// which is their asker's.
pub fn load_where(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Record>> {
    read_where(db, condition, values)?.into_iter().collect()
}

/// Like [`load_where`], but a damaged interview is only named.
pub fn list_where(db: &Connection, condition: &str, values: impl Params) -> Result<Listing> {
    Listing::of(read_where(db, condition, values)?)
}

fn read_where(
    db: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<Result<Record>>> {
    // The plus keeps SQLite from scanning the whole table to save itself a sort.
    let mut query = db.prepare_cached(&format!(
        "SELECT *,
             (SELECT coalesce(max(number), 0) FROM events WHERE interview = it.number) AS last_event,
             (SELECT cursor FROM readers
              WHERE (interview, host, conversation) = (it.number, it.host, it.conversation)) AS cursor
         FROM interviews AS it WHERE {condition} ORDER BY +number"
    ))?;
    let read = |row: &Row<'_>| record(db, row).or_else(|error| Err(error.within(row.get("id")?)));
    Ok(query.query_and_then(values, read)?.collect())
}

/// `record` if it is still current, and otherwise the interview as it now is.
pub fn current(db: &Connection, record: &Record) -> Result<Record> {
    let is_current = revision(db, &record.id)? == record.revision;
    if is_current { Ok(record.clone()) } else { load(db, &record.id) }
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
    let (brief, created_at) = (to_string(&interview.meta)?, interview.active_at);
    let Asker { host, conversation, folder, machine, branch } = asker;
    let project = paths::project_of(folder.as_ref());
    let number = db
        .prepare_cached(
            "INSERT INTO interviews (id, host, conversation, folder, project, machine, branch,
                                     fingerprint, brief, created_at, active_at)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?10)",
        )?
        .insert(params![
            id,
            host,
            conversation,
            folder,
            project,
            machine,
            branch,
            fingerprint,
            brief,
            created_at
        ])?;
    let empty = Record {
        id,
        asker: asker.clone(),
        project,
        created_at,
        interview: Interview { entries: Vec::new(), ..interview.clone() },
        number,
        revision: 0,
        last_event: 0,
        cursor: 0,
    };
    readers::add(db, &empty, asker, 0)?;
    update(db, empty, interview, &[], created_at)
}

/// Writes what differs between `record` and `after`, and logs the events that led there.
pub fn update(
    db: &Connection,
    mut record: Record,
    mut after: Interview,
    events: &[Event],
    now: Millis,
) -> Result<Record> {
    let (number, before) = (record.number, &record.interview);
    let mut has_new_wording = false;
    for (position, new) in after.entries.iter().enumerate() {
        let (old, row) = (before.entries.get(position), position as i64);
        if old.is_none_or(|old| !Arc::ptr_eq(&old.question, &new.question)) {
            has_new_wording = true;
            db.prepare_cached("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)")?.execute(
                params![number, row, to_string(&new.question)?, to_string(&new.response)?],
            )?;
        } else if old.is_some_and(|old| old.response != new.response) {
            db.prepare_cached(
                "UPDATE entries SET response = ? WHERE interview = ? AND position = ?",
            )?
            .execute(params![to_string(&new.response)?, number, row])?;
        }
    }
    if has_new_wording || after.is_open() != before.is_open() {
        after.previous_answers = memory::previous_answers(db, number, &record.project, &after)?;
    }
    if (has_new_wording || !events.is_empty()) && !record.asker.is_demo() {
        memory::index(db, &record, &after, now)?;
    }
    for event in events {
        record.last_event = db
            .prepare_cached("INSERT INTO events (interview, at, event) VALUES (?, ?, ?)")?
            .insert(params![number, now, to_string(event)?])?;
    }
    let (state, via) = match after.state {
        State::Open => ("open", None),
        State::Submitted(via) => ("submitted", Some(to_string(&via)?)),
        State::Cancelled => ("cancelled", None),
        State::TimedOut => ("timed_out", None),
    };
    let live = after.live.as_ref().map(to_string).transpose()?;
    let (resting, active_at) = (!after.wants_person(), after.active_at);
    record.revision += 1;
    db.prepare_cached(
        "UPDATE interviews
         SET note = ?, live = ?, state = ?, resting = ?, submitted_via = ?, active_at = ?, revision = ?
         WHERE number = ?",
    )?
    .execute(params![after.note, live, state, resting, via, active_at, record.revision, number])?;
    Ok(Record { interview: after, ..record })
}

fn record(db: &Connection, row: &Row<'_>) -> Result<Record> {
    let text = |column: &str| row.get::<_, String>(column);
    let (number, project) = (row.get("number")?, text("project")?);
    let state = match text("state")?.as_str() {
        "open" => State::Open,
        "submitted" => State::Submitted(from_str(&text("submitted_via")?)?),
        "timed_out" => State::TimedOut,
        // Also an ending that only a newer Querent knows: whatever it is, nothing was chosen.
        _ => State::Cancelled,
    };
    let mut interview = Interview {
        meta: Arc::new(from_str(&text("brief")?)?),
        entries: entries(db, number)?,
        note: text("note")?,
        state,
        active_at: row.get("active_at")?,
        live: row.get::<_, Option<String>>("live")?.as_deref().map(from_str).transpose()?,
        previous_answers: Arc::default(),
    };
    interview.previous_answers = memory::previous_answers(db, number, &project, &interview)?;
    Ok(Record {
        id: text("id")?,
        asker: Asker {
            host: text("host")?,
            conversation: text("conversation")?,
            folder: text("folder")?,
            machine: text("machine")?,
            branch: row.get("branch")?,
        },
        project,
        created_at: row.get("created_at")?,
        interview,
        number,
        revision: row.get("revision")?,
        last_event: row.get("last_event")?,
        cursor: row.get::<_, Option<i64>>("cursor")?.unwrap_or(0),
    })
}

fn entries(db: &Connection, interview: i64) -> Result<Vec<Entry>> {
    let mut query = db.prepare_cached(
        "SELECT question, response FROM entries WHERE interview = ? ORDER BY position",
    )?;
    query.query_and_then([interview], entry)?.collect()
}

pub fn entry(row: &Row<'_>) -> Result<Entry> {
    let (question, response): (String, String) = (row.get("question")?, row.get("response")?);
    Ok(Entry { question: from_str(&question)?, response: from_str(&response)? })
}

fn not_found(id: &str) -> Error {
    Error::NotFound(text::excerpt(id))
}
