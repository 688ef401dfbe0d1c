//! One SQLite file that every process opens. No daemon owns it: an edit is one transaction,
//! checked by the core, after which the writer wakes whoever is watching.

mod asking;
mod attachments;
pub mod clock;
mod copies;
mod database;
mod errands;
mod error;
mod forget;
mod health;
mod jumps;
mod live;
mod memory;
mod mirror;
pub mod paths;
mod plans;
mod presence;
mod readers;
mod rows;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use querent_core::{Edit, Interview, Millis, Via};
use rusqlite::Connection;

pub use crate::attachments::{Kept, read_image};
pub use crate::clock::now;
pub use crate::copies::Copy;
use crate::database::Durability;
pub use crate::errands::Reply;
pub use crate::error::{Error, Result};
pub use crate::forget::{Forgotten, Scope};
pub use crate::jumps::Jumps;
pub use crate::memory::Remembered;
use crate::presence::Hall;
pub use crate::presence::{Presence, Role, SAFETY_POLL};
pub use crate::readers::Logged;

const DAY: Millis = 24 * 60 * 60 * 1000;

pub struct Store {
    db: Connection,
    /// `None` for a store that lives only as long as this process.
    folder: Option<PathBuf>,
    hall: Hall,
}

/// One conversation of one host.
#[derive(Debug, Clone, PartialEq)]
pub struct Asker {
    pub host: String,
    pub conversation: String,
    pub folder: String,
    pub machine: String,
    pub branch: Option<String>,
}

impl Asker {
    /// The host of sample questions, whose answers are not decisions.
    pub const DEMO_HOST: &str = "demo";

    pub fn is_demo(&self) -> bool {
        self.host == Self::DEMO_HOST
    }
}

/// An interview as it was last read from the store.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub id: String,
    pub asker: Asker,
    /// The root of the asker's repository, or else its folder.
    pub project: String,
    pub created_at: Millis,
    pub interview: Interview,
    /// Rises with every change.
    pub revision: i64,
    number: i64,
    last_event: i64,
    cursor: i64,
}

/// Interviews or their decisions. One that is damaged does not hide the others.
#[derive(Debug)]
pub struct Listing<T = Record> {
    pub records: Vec<T>,
    /// The ids of the interviews that cannot be read.
    pub damaged: Vec<String>,
}

impl<T> Listing<T> {
    fn of(reads: Vec<Result<T>>) -> Result<Self> {
        let (mut records, mut damaged) = (Vec::new(), Vec::new());
        for read in reads {
            match read {
                Err(Error::Damaged { id, .. }) if damaged.contains(&id) => {}
                Err(Error::Damaged { id, .. }) => damaged.push(id),
                read => records.push(read?),
            }
        }
        Ok(Self { records, damaged })
    }

    /// Tells the person which ones were left out.
    pub fn damage_note(&self) -> Option<String> {
        Some(match &self.damaged[..] {
            [] => return None,
            [id] => format!("Interview {id} is damaged; `querent forget {id}` deletes it."),
            ids => format!(
                "Interviews {} are damaged; `querent forget ID` deletes one.",
                ids.join(", ")
            ),
        })
    }
}

impl Record {
    /// The number of the last event that this record reflects.
    pub fn last_event(&self) -> i64 {
        self.last_event
    }

    /// Whether the asker has been handed this interview's ending.
    pub fn is_delivered(&self) -> bool {
        !self.interview.is_open() && self.cursor >= self.last_event
    }
}

impl Store {
    /// Opens the store in `folder`, creating and migrating it as needed.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("querent.db");
        let opened =
            private_folder(folder).map_err(Error::from).and_then(|()| database::open(&path));
        let db = opened.map_err(|cause| Error::Unusable { path, cause: Box::new(cause) })?;
        Ok(Self { db, folder: Some(folder.to_owned()), hall: Hall::at(folder.join("presence")) })
    }

    /// A store for when the real one cannot be used. No other process sees it.
    pub fn in_memory() -> Result<Self> {
        Ok(Self { db: database::in_memory()?, folder: None, hall: Hall::default() })
    }

    /// A second connection to the same store.
    pub fn another(&self) -> Result<Self> {
        self.folder.as_deref().map_or_else(Self::in_memory, Self::open)
    }

    /// Sets how long a write waits for another process's lock.
    pub fn set_patience(&self, patience: Option<Duration>) -> Result<()> {
        Ok(self.db.busy_timeout(patience.unwrap_or(database::PATIENCE))?)
    }

    pub fn get(&self, id: &str) -> Result<Record> {
        let snapshot = self.db.unchecked_transaction()?;
        rows::load(&snapshot, id)
    }

    /// Fails only if there is no such interview, however damaged it may be.
    pub fn ensure_exists(&self, id: &str) -> Result<()> {
        rows::revision(&self.db, id).map(drop)
    }

    /// Every open interview, oldest first, but for live ones that have rested for a day.
    pub fn pending(&self) -> Result<Listing> {
        let snapshot = self.db.unchecked_transaction()?;
        let condition = "number IN (
            SELECT number FROM interviews WHERE state = 'open' AND resting = 0 UNION ALL
            SELECT number FROM interviews WHERE state = 'open' AND resting = 1 AND active_at > ?)";
        rows::list_where(&snapshot, condition, [now() - DAY])
    }

    /// Brings `record` up to date, and says whether it had fallen behind.
    pub fn refresh(&self, record: &mut Record) -> Result<bool> {
        let behind = rows::revision(&self.db, &record.id)? != record.revision;
        if behind {
            *record = self.get(&record.id)?;
        }
        Ok(behind)
    }

    /// Applies `edits` to the interview as it now is, all or none. On an error `record` stays as
    /// it was.
    pub fn edit(&self, record: &mut Record, edits: &[Edit], via: Via, now: Millis) -> Result<()> {
        let only_drafts = edits.iter().all(Edit::is_draft);
        let durability = if only_drafts { Durability::Crash } else { Durability::PowerCut };
        *record =
            self.change(durability, |db| apply(db, rows::current(db, record)?, edits, via, now))?;
        Ok(())
    }

    /// Announces this process for as long as the result is kept. `wake` is called from another
    /// thread when there may be news for that role.
    pub fn announce(&self, role: Role<'_>, wake: impl Fn() + Send + 'static) -> Presence {
        self.hall.enter(role, Box::new(wake))
    }

    /// Whether any living process has announced itself in this role.
    pub fn is_present(&self, role: Role<'_>) -> bool {
        self.hall.holds(role)
    }

    /// Runs a change to one interview as a transaction, and wakes whoever is watching it.
    fn change(
        &self,
        durability: Durability,
        change: impl FnOnce(&Connection) -> Result<Record>,
    ) -> Result<Record> {
        let record = database::write(&self.db, durability, |db| {
            let record = change(db)?;
            // Mirrors hold no drafts, so they are spared a rewrite for every few keys.
            if matches!(durability, Durability::PowerCut) || record.revision == 1 {
                self.mirror(&record);
            }
            Ok(record)
        })?;
        self.hall.ring(&record.id);
        Ok(record)
    }
}

fn apply(db: &Connection, before: Record, edits: &[Edit], via: Via, now: Millis) -> Result<Record> {
    let mut after = before.interview.clone();
    let mut events = Vec::new();
    for edit in edits {
        events.extend(after.apply(edit, via, now)?);
    }
    rows::update(db, before, after, &events, now)
}

/// Creates a folder that only this user can enter. Answers can be private.
pub fn private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = std::fs::metadata(path)?.permissions().mode();
        // A sticky folder, such as /tmp, is shared on purpose and is not ours to close.
        if mode & 0o077 != 0 && mode & 0o1000 == 0 {
            std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}

/// Short enough to type, with no letters that look alike.
pub fn random_id(length: usize) -> String {
    const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
    (0..length).map(|_| char::from(ALPHABET[fastrand::usize(..ALPHABET.len())])).collect()
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
