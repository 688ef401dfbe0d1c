//! The event log's rows.

use querent_answering::Record;
use querent_core::{Event, EventDetails, EventNumber, LoggedEvent, Millis};
use rusqlite::{Connection, Row, params};
use serde_json::{from_str, to_string};

use crate::error::Result;

pub fn append(
    db: &Connection,
    interview: i64,
    event: &Event,
    details: &EventDetails,
    is_correction: bool,
    now: Millis,
) -> Result<EventNumber> {
    let mut insert = db.prepare_cached(
        "INSERT INTO events (interview, at, question, is_correction, event, details)
         VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    let values = params![
        interview,
        now,
        event.question(),
        is_correction,
        to_string(event)?,
        to_string(details)?
    ];
    Ok(EventNumber(insert.insert(values)?))
}

/// The events after the one with this number, as far as `record` reflects them.
pub fn after(db: &Connection, record: &Record, number: EventNumber) -> Result<Vec<LoggedEvent>> {
    let mut query = db.prepare_cached(
        "SELECT number, at, event, details FROM events
         WHERE interview = (SELECT number FROM interviews WHERE id = ?) AND number > ? AND number <= ?
         ORDER BY number",
    )?;
    let values = params![record.id.as_str(), number.0, record.last_event.0];
    let log: Result<_> = query.query_and_then(values, logged)?.collect();
    log.map_err(|error| error.within(record.id.clone()))
}

/// Events in order, with `None` in the place of each damaged row.
pub type Readable = Vec<Option<LoggedEvent>>;

/// The events about one question, or for `None`, those about the whole.
pub fn about(db: &Connection, interview: i64, question: Option<&str>) -> Result<Readable> {
    let mut query = db.prepare_cached(
        "SELECT number, at, event, details FROM events
         WHERE interview = ? AND question IS ? ORDER BY number",
    )?;
    query.query_and_then(params![interview, question], readable)?.collect()
}

pub fn all(db: &Connection, interview: i64) -> Result<Readable> {
    let mut query = db.prepare_cached(
        "SELECT number, at, event, details FROM events WHERE interview = ? ORDER BY number",
    )?;
    query.query_and_then([interview], readable)?.collect()
}

fn readable(row: &Row<'_>) -> Result<Option<LoggedEvent>> {
    match logged(row) {
        Err(error) if error.damage().is_some() => Ok(None),
        read => read.map(Some),
    }
}

fn logged(row: &Row<'_>) -> Result<LoggedEvent> {
    let (number, at, event, details): (i64, Millis, String, String) = row.try_into()?;
    Ok(LoggedEvent {
        number: EventNumber(number),
        at,
        event: from_str(&event)?,
        details: from_str(&details)?,
    })
}
