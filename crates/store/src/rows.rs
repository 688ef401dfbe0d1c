//! Records to rows and back. Callers hold the transaction.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use querent_answering::{Asker, AskerId, AskerKind, InterviewId, Listing, Record};
use querent_core::{Entry, Event, EventDetails, EventNumber, Interview, Millis, State};
use querent_system::ids;
use rusqlite::{Connection, OptionalExtension, Params, Row, named_params, params};
use serde_json::{from_str, to_string};

use crate::error::{Error, Result};
use crate::{decisions, events};

const ASKER_KINDS: [(&str, AskerKind); 5] = [
    ("script", AskerKind::Script),
    ("named_script", AskerKind::NamedScript),
    ("mcp", AskerKind::Mcp),
    ("hook", AskerKind::Hook),
    ("extension", AskerKind::Extension),
];

pub fn load(db: &Connection, id: &InterviewId) -> Result<Record> {
    let found = read_where(db, "id = ?", [id.as_str()])?.pop();
    found.unwrap_or_else(|| Err(Error::NotFound(id.clone())))
}

/// The interviews that meet a condition, oldest first. Their table is named `it`.
pub fn list_where(
    db: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Listing<Record>> {
    Error::set_damaged_aside(read_where(db, condition, values)?)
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
    let read = |row: &Row<'_>| {
        record(db, row).or_else(|error| Err(error.within(row.get::<_, String>("id")?.into())))
    };
    Ok(query.query_and_then(values, read)?.collect())
}

pub fn load_asker(db: &Connection, id: &InterviewId) -> Result<Asker> {
    let mut query = db.prepare_cached("SELECT * FROM interviews WHERE id = ?")?;
    let found = query.query_and_then([id.as_str()], asker)?.next();
    found.unwrap_or_else(|| Err(Error::NotFound(id.clone())))
}

/// `record` if it is still current, and otherwise the interview as it now is.
pub fn current(db: &Connection, record: &Record) -> Result<Record> {
    let is_current = revision(db, &record.id)? == record.revision;
    if is_current { Ok(record.clone()) } else { load(db, &record.id) }
}

pub fn revision(db: &Connection, id: &InterviewId) -> Result<i64> {
    integer(db, "SELECT revision FROM interviews WHERE id = ?", id)
}

/// The key that the other tables know an interview by.
pub fn number(db: &Connection, id: &InterviewId) -> Result<i64> {
    integer(db, "SELECT number FROM interviews WHERE id = ?", id)
}

/// The interview that this one corrects.
pub fn original_of(db: &Connection, id: &InterviewId) -> Result<Option<InterviewId>> {
    let query =
        "SELECT id FROM interviews WHERE number = (SELECT corrects FROM interviews WHERE id = ?)";
    let found = db.query_row(query, [id.as_str()], |row| row.get::<_, String>(0)).optional()?;
    Ok(found.map(InterviewId::from))
}

fn integer(db: &Connection, query: &str, id: &InterviewId) -> Result<i64> {
    let found = db.prepare_cached(query)?.query_row([id.as_str()], |row| row.get(0)).optional()?;
    found.ok_or_else(|| Error::NotFound(id.clone()))
}

pub fn insert(
    db: &Connection,
    asker: &Asker,
    fingerprint: &str,
    interview: Interview,
) -> Result<Record> {
    insert_as(db, unused_id(db), asker, fingerprint, interview)
}

pub fn unused_id(db: &Connection) -> InterviewId {
    loop {
        let id = InterviewId::from(ids::random_id(6));
        if revision(db, &id).is_err() {
            return id;
        }
    }
}

pub fn insert_as(
    db: &Connection,
    id: InterviewId,
    asker: &Asker,
    fingerprint: &str,
    interview: Interview,
) -> Result<Record> {
    let created_at = interview.active_at;
    let number = db
        .prepare_cached(
            "INSERT INTO interviews (
                 id, host, asker_kind, conversation, folder, folder_bytes, project, project_name,
                 machine, branch, fingerprint, brief, created_at, active_at)
             VALUES (
                 :id, :host, :kind, :conversation, :folder, :folder_bytes, :project, :project_name,
                 :machine, :branch, :fingerprint, :meta, :now, :now)",
        )?
        .insert(named_params![
            ":id": id.as_str(),
            ":host": asker.id.host,
            ":kind": kind_name(asker.id.kind),
            ":conversation": asker.id.conversation,
            ":folder": asker.folder.to_string_lossy(),
            ":folder_bytes": folder_bytes(&asker.folder),
            ":project": asker.project,
            ":project_name": asker.project_name,
            ":machine": asker.machine,
            ":branch": asker.branch,
            ":fingerprint": fingerprint,
            ":meta": to_string(&interview.meta)?,
            ":now": created_at,
        ])?;
    add_reader(db, number, &asker.id, EventNumber::default())?;
    let empty = Record {
        id,
        asker: asker.clone(),
        created_at,
        interview: Interview { entries: Vec::new(), ..interview.clone() },
        revision: 0,
        last_event: EventNumber::default(),
        read_through: EventNumber::default(),
    };
    update(db, empty, interview, &[], created_at)
}

pub fn add_reader(
    db: &Connection,
    interview: i64,
    reader: &AskerId,
    cursor: EventNumber,
) -> Result<()> {
    db.prepare_cached("INSERT OR IGNORE INTO readers VALUES (?, ?, ?, ?)")?.execute(params![
        interview,
        reader.host,
        reader.conversation,
        cursor.0
    ])?;
    Ok(())
}

/// Writes what differs between `record` and `after`, and logs the events that led there.
pub fn update(
    db: &Connection,
    mut record: Record,
    mut after: Interview,
    events: &[(Event, EventDetails)],
    now: Millis,
) -> Result<Record> {
    let number = number(db, &record.id)?;
    let has_new_wording = update_entries(db, number, &record.interview, &after)?;
    if has_new_wording || after.is_open() != record.interview.is_open() {
        after.previous_answers =
            decisions::previous_answers(db, number, &record.asker.project, &after)?;
    }
    // The answers that a correction makes stale are told with it.
    let is_correction = events.iter().any(|(event, _)| matches!(event, Event::Corrected { .. }));
    for (event, details) in events {
        record.last_event = events::append(db, number, event, details, is_correction, now)?;
    }
    if (has_new_wording || !events.is_empty())
        && !record.asker.id.is_demo()
        && !after.is_from_script()
    {
        decisions::index(db, number, &record, &after, now)?;
    }
    let (state, via) = match after.state {
        State::Open => ("open", None),
        State::Submitted(via) => ("submitted", Some(to_string(&via)?)),
        State::Cancelled => ("cancelled", None),
        State::TimedOut => ("timed_out", None),
        State::TakenOver => ("taken_over", None),
    };
    if !Arc::ptr_eq(&record.interview.meta, &after.meta) {
        db.execute(
            "UPDATE interviews SET brief = ? WHERE number = ?",
            params![to_string(&after.meta)?, number],
        )?;
    }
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

/// Says whether a question was added or reworded.
pub fn update_entries(
    db: &Connection,
    number: i64,
    before: &Interview,
    after: &Interview,
) -> Result<bool> {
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
    Ok(has_new_wording)
}

pub fn kind_name(kind: AskerKind) -> &'static str {
    ASKER_KINDS.iter().find(|(_, known)| *known == kind).map_or("", |(name, _)| name)
}

pub fn folder_bytes(folder: &Path) -> Option<&[u8]> {
    folder.to_str().is_none().then_some(folder.as_os_str().as_encoded_bytes())
}

fn record(db: &Connection, row: &Row<'_>) -> Result<Record> {
    let text = |column: &str| row.get::<_, String>(column);
    let (number, asker) = (row.get("number")?, asker(row)?);
    let state = match text("state")?.as_str() {
        "open" => State::Open,
        "submitted" => State::Submitted(from_str(&text("submitted_via")?)?),
        "timed_out" => State::TimedOut,
        "taken_over" => State::TakenOver,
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
    interview.previous_answers =
        decisions::previous_answers(db, number, &asker.project, &interview)?;
    Ok(Record {
        id: text("id")?.into(),
        asker,
        created_at: row.get("created_at")?,
        interview,
        revision: row.get("revision")?,
        last_event: EventNumber(row.get("last_event")?),
        read_through: EventNumber(row.get::<_, Option<i64>>("cursor")?.unwrap_or(0)),
    })
}

fn asker(row: &Row<'_>) -> Result<Asker> {
    let text = |column: &str| row.get::<_, String>(column);
    let (kind, project) = (text("asker_kind")?, text("project")?);
    // A kind that only a newer Querent knows gets the one whose answers nobody else collects.
    let kind =
        ASKER_KINDS.iter().find(|(name, _)| *name == kind).map_or(AskerKind::Hook, |it| it.1);
    let folder: PathBuf = match row.get::<_, Option<Vec<u8>>>("folder_bytes")? {
        #[cfg(unix)]
        Some(bytes) => {
            <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
        }
        _ => text("folder")?.into(),
    };
    let project_name = row.get::<_, Option<String>>("project_name")?;
    Ok(Asker {
        id: AskerId::new(&text("host")?, kind, text("conversation")?),
        project_name: project_name
            .unwrap_or_else(|| Asker::project_name(&folder, Some(project.as_ref()))),
        folder,
        project,
        machine: text("machine")?,
        branch: row.get("branch")?,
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
