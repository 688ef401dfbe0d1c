//! Automatic snapshots and recovery files. The store remembers where they are, so that each is
//! written once and goes when its interview is forgotten.

use std::path::{Path, PathBuf};

use rusqlite::{OptionalExtension, params};

use crate::database::{self, Durability};
use crate::{Record, Result, Store};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Copy {
    Snapshot,
    Recovery,
}

impl Copy {
    fn name(self) -> &'static str {
        match self {
            Copy::Snapshot => "snapshot",
            Copy::Recovery => "recovery",
        }
    }
}

impl Store {
    /// Where this copy of an interview belongs: at `wanted`, unless it was given a place before.
    pub fn place_copy(&self, record: &Record, kind: Copy, wanted: &Path) -> Result<PathBuf> {
        database::write(&self.db, Durability::Crash, |db| {
            let row = params![record.number, kind.name(), wanted.to_string_lossy()];
            Ok(db.execute("INSERT OR IGNORE INTO copies VALUES (?, ?, ?)", row)?)
        })?;
        Ok(self.copy(record, kind)?.unwrap_or_else(|| wanted.to_owned()))
    }

    pub fn copy(&self, record: &Record, kind: Copy) -> Result<Option<PathBuf>> {
        let query = "SELECT path FROM copies WHERE interview = ? AND kind = ?";
        let path = self.db.query_row(query, params![record.number, kind.name()], |row| row.get(0));
        Ok(path.optional()?.map(|path: String| path.into()))
    }
}
