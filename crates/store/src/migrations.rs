//! Bringing a store up to this version's format.
//!
//! Agents outlive an upgrade, so versions run side by side. The table `migrations` lists those
//! applied, and `PRAGMA user_version` names the oldest format that may still write the file. A
//! process of an older version goes on reading what it has open, so a migration never removes or
//! renames what that reads, and stored JSON only gains fields.

use querent_answering::Record;
use querent_core::{Entry, Event, EventDetails, Interview, LoggedEvent, Response, State, Verdict};
use rusqlite::{Connection, params};
use serde_json::to_string;

use crate::database::{self, Durability, FORMAT};
use crate::error::{Error, Result};
use crate::presence::PresenceDir;
use crate::{events, rows, whole_notes};

struct Migration {
    sql: &'static str,
    /// Runs after the SQL.
    convert: Option<fn(&Connection) -> Result<()>>,
    /// Raise this when an older Querent would drop or misuse what the migration adds.
    oldest_writer: u32,
}

const MIGRATIONS: [Migration; FORMAT as usize] = [
    Migration {
        sql: include_str!("../migrations/0001_interviews.sql"),
        convert: None,
        oldest_writer: 1,
    },
    // Format 1 would drop who made a decision, and give one asker's interview to another.
    Migration {
        sql: include_str!("../migrations/0002_askers_and_events.sql"),
        convert: Some(convert_to_format_2),
        oldest_writer: 2,
    },
];

const FREEZE_EVENTS: &str = "CREATE TRIGGER events_never_change BEFORE UPDATE ON events BEGIN
    SELECT RAISE(ABORT, 'an event never changes');
END";

pub fn run(db: &Connection, presence: &PresenceDir) -> Result<()> {
    if applied(db)? >= FORMAT {
        return Ok(());
    }
    database::write(db, Durability::Crash, |db| {
        db.execute("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)", ())?;
        // Read again, since another process may have migrated it meanwhile.
        let from = applied(db)?;
        if from >= FORMAT {
            return Ok(());
        }
        for (number, migration) in (1..).zip(MIGRATIONS).skip(from as usize) {
            db.execute_batch(migration.sql)?;
            if let Some(convert) = migration.convert {
                convert(db)?;
            }
            db.execute("INSERT INTO migrations VALUES (?)", [number])?;
            db.pragma_update(None, "user_version", migration.oldest_writer)?;
        }
        // An older asker that is waiting will get its result, but can no longer record that.
        for id in presence.awaited() {
            db.execute("UPDATE interviews SET result_use = 'sent' WHERE id = ?", [id.as_str()])?;
        }
        tracing::info!(format = FORMAT, "store created or migrated");
        Ok(())
    })
}

fn applied(db: &Connection) -> Result<u32> {
    if !db.table_exists(None, "migrations")? {
        return Ok(0);
    }
    Ok(db.query_row("SELECT count(*) FROM migrations", (), |row| row.get(0))?)
}

fn convert_to_format_2(db: &Connection) -> Result<()> {
    let mut ids = db.prepare("SELECT id FROM interviews")?;
    for id in ids.query_map((), |row| row.get::<_, String>(0))? {
        match rows::load(db, &id?.into()).and_then(|record| complete_events_of(db, record)) {
            // It stays as it is, and is reported when it is read.
            Err(Error::Damaged { .. }) => {}
            other => other?,
        }
    }
    Ok(db.execute_batch(FREEZE_EVENTS)?)
}

/// Format 1 looked an event's details up when it was read. This writes down all that can still be
/// known of them. It goes from the last event to the first, and undoes in `then` what each is known to have changed.
fn complete_events_of(db: &Connection, record: Record) -> Result<()> {
    let interview = rows::number(db, &record.id)?;
    whole_notes::index(db, interview, &[], &record.interview)?;
    let log = events::all(db, interview)?;
    let (mut then, mut dated) = (record.interview.clone(), record.interview.clone());
    let mut replaced = Vec::new();
    for (age, logged) in log.iter().rev().enumerate() {
        // A damaged row stays as it is, and is reported when it is read.
        let Some(LoggedEvent { number, at, event, .. }) = logged else { continue };
        let position = event.question().and_then(|question| then.position(question));
        let is_replaced = position.is_some_and(|at| replaced.contains(&at));
        let mut details = EventDetails::default();
        match (event, position) {
            (Event::Decided { decision, .. }, Some(position)) => {
                let Response { decision: kept, draft, .. } = &mut dated.entries[position].response;
                if let Some(kept) = kept.as_mut().filter(|it| *it == decision) {
                    (kept.at, kept.question_version) = (Some(*at), draft.question_version);
                }
                // The options of a replaced question are gone, so there is no telling what was chosen.
                if !is_replaced && fits(&then, position, &decision.verdict) {
                    then.entries[position].response.decision = Some(decision.clone());
                    details = EventDetails::of(event, &record.id, &then);
                }
                forget_note(&mut then, position);
            }
            (Event::Noted { .. }, Some(position)) => forget_note(&mut then, position),
            (Event::Added { .. } | Event::Replaced { .. }, Some(position)) if !is_replaced => {
                details = EventDetails::of(event, &record.id, &then);
                replaced.extend(matches!(event, Event::Replaced { .. }).then_some(position));
            }
            _ if age == 0 && then.state != State::Open => {
                details = EventDetails::of(event, &record.id, &then)
            }
            _ => {}
        }
        db.prepare_cached("UPDATE events SET details = ?, question = ? WHERE number = ?")?
            .execute(params![to_string(&details)?, event.question(), number.0])?;
    }
    dated.entries.iter_mut().for_each(give_options_their_text);
    rows::update_entries(db, interview, &record.interview, &dated).map(drop)
}

/// Format 1 kept the words that an option requires as the question's own. A decision stays as it
/// is, since an older asker may be about to read it.
fn give_options_their_text(Entry { question, response }: &mut Entry) {
    response.draft = question.with_text_on_options(std::mem::take(&mut response.draft));
}

fn fits(interview: &Interview, position: usize, verdict: &Verdict) -> bool {
    let question = &interview.entries[position].question;
    match verdict {
        Verdict::Answered(answer) => question.check_selection(&answer.selected).is_ok(),
        Verdict::Skipped | Verdict::Discuss => true,
    }
}

/// Only a question's latest note was kept, and it must not be put with an earlier answer.
fn forget_note(interview: &mut Interview, position: usize) {
    let response = &mut interview.entries[position].response;
    (response.note, response.flags.sent_note) = Default::default();
}
