//! Whether the store is sound, and what to do when it is not.

use rusqlite::{ErrorCode, ffi};

use crate::database::{self, Durability};
use crate::{Result, Store};

impl Store {
    /// Reads every page, and makes a write that changes nothing.
    pub fn check(&self) -> Result<()> {
        let verdict: String = self.db.query_row("PRAGMA quick_check(1)", (), |row| row.get(0))?;
        if verdict != "ok" {
            let damage = ffi::Error::new(ffi::SQLITE_CORRUPT);
            return Err(rusqlite::Error::SqliteFailure(damage, Some(verdict)).into());
        }
        database::write(&self.db, Durability::Crash, |db| {
            let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok(db.pragma_update(None, "user_version", format)?)
        })
    }
}

/// SQLite's error in words that a person can act on.
pub fn explain(error: &rusqlite::Error) -> String {
    let words = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy) => "the store is locked by another process",
        Some(ErrorCode::DiskFull) => "the store's disk is full",
        Some(ErrorCode::SystemIoFailure) => "the store's disk is full or failing",
        Some(ErrorCode::ReadOnly) => "the store is read-only; mend that, or set QUERENT_HOME",
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            "the store's file, querent.db, is damaged; move it aside to start a new one"
        }
        _ => return error.to_string(),
    };
    words.to_owned()
}
