//! Whether the store is sound.

use rusqlite::ffi;

use crate::error::Result;
use crate::store::Store;

impl Store {
    /// Reads every page, and makes a write that changes nothing.
    pub fn check(&self) -> Result<()> {
        let verdict: String =
            self.db()?.query_row("PRAGMA quick_check(1)", (), |row| row.get(0))?;
        if verdict != "ok" {
            let damage = ffi::Error::new(ffi::SQLITE_CORRUPT);
            return Err(rusqlite::Error::SqliteFailure(damage, Some(verdict)).into());
        }
        self.write(|db| {
            let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok(db.pragma_update(None, "user_version", format)?)
        })
    }
}
