//! An interview's notes on the whole, in the search of past decisions. Credentials are masked.

use querent_core::{Interview, Via, masked_note};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::error::Result;

/// The start of a long note is enough to find it by.
const MOST_CHARS: usize = 2000;

/// `row` has an interview's `note` and `submitted_via`, and the `notes` of a live one.
pub fn read(row: &Row<'_>) -> Result<Vec<String>> {
    if let Some(notes) = row.get::<_, Option<String>>("notes")? {
        let notes: Vec<String> = serde_json::from_str(&notes)?;
        return Ok(notes.iter().map(|note| masked_note(note)).collect());
    }
    let via: Option<String> = row.get("submitted_via")?;
    let via: Option<Via> = via.as_deref().map(serde_json::from_str).transpose()?;
    let note: String = row.get("note")?;
    let is_sent = via.is_some_and(Via::shows_drafts) && !note.trim().is_empty();
    Ok(Vec::from_iter(is_sent.then(|| masked_note(&note))))
}

/// What a search looks in. With two characters after it, a note's last one too starts a trigram.
pub fn words(notes: &[String]) -> String {
    let start = |note: &str| masked_note(note).chars().take(MOST_CHARS).collect::<String>();
    notes.iter().map(|note| start(note).to_lowercase() + "\n\n").collect()
}

/// Adds the notes that are not `known` to the words of the interview's latest decision. One is
/// enough to find a note by, and a live interview can have thousands.
pub fn index(db: &Connection, number: i64, known: &[String], interview: &Interview) -> Result<()> {
    let mut notes = interview.sent_notes();
    notes.retain(|note| !known.contains(note));
    if notes.is_empty() {
        return Ok(());
    }
    // The trigrams follow only a delete and an insert.
    let take_latest = "DELETE FROM decisions
        WHERE number = (SELECT max(number) FROM decisions WHERE interview = ?)
        RETURNING number, position, at, place, gist, words";
    let latest: Option<(i64, i64, i64, String, String, String)> =
        db.query_row(take_latest, [number], |row| row.try_into()).optional()?;
    if let Some((order, position, at, place, gist, before)) = latest {
        db.execute(
            "INSERT INTO decisions (number, interview, position, at, place, gist, words)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![order, number, position, at, place, gist, before + &words(&notes)],
        )?;
    }
    Ok(())
}
