//! Automatic snapshots and recovery files. The store remembers where they are, so that each is
//! written once and goes when its interview is forgotten.

use std::path::{Path, PathBuf};

use rusqlite::{OptionalExtension, params};

use querent_answering::InterviewId;

use crate::error::Result;
use crate::rows;
use crate::store::Store;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Export {
    Snapshot,
    Recovery,
}

impl Export {
    fn name(self) -> &'static str {
        match self {
            Export::Snapshot => "snapshot",
            Export::Recovery => "recovery",
        }
    }
}

impl Store {
    /// Where this file of an interview belongs: at `wanted`, unless it was given a place before.
    pub fn place_export(&self, id: &InterviewId, kind: Export, wanted: &Path) -> Result<PathBuf> {
        self.write(|db| {
            let row = params![rows::number(db, id)?, kind.name(), wanted.to_string_lossy()];
            Ok(db.execute("INSERT OR IGNORE INTO copies VALUES (?, ?, ?)", row)?)
        })?;
        Ok(self.export(id, kind)?.unwrap_or_else(|| wanted.to_owned()))
    }

    pub fn export(&self, id: &InterviewId, kind: Export) -> Result<Option<PathBuf>> {
        let (db, query) = (self.db()?, "SELECT path FROM copies WHERE interview = ? AND kind = ?");
        let path =
            db.query_row(query, params![rows::number(db, id)?, kind.name()], |row| row.get(0));
        Ok(path.optional()?.map(|path: String| path.into()))
    }
}
