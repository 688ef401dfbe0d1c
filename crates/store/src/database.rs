//! Opening and writing the SQLite file.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use querent_system::files;

use crate::error::{Error, Result};
use crate::file_system::FileSystem;

/// The newest format that this version knows.
pub const FORMAT: u32 = 2;
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(3);
/// Each start reads the whole log, so it is kept short.
const CHECKPOINT_PAGES: u32 = 128;

/// Tells a file from another that has taken its name.
#[derive(Clone, Copy, PartialEq)]
pub struct FileId(u64, u64);

impl FileId {
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|file| Self(file.dev(), file.ino()))
    }

    /// An open file cannot be deleted or replaced here.
    #[cfg(not(unix))]
    pub fn of(_: &Path) -> Option<Self> {
        None
    }
}

/// What a write must survive once it has returned.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    Crash,
    PowerCut,
}

pub fn open(path: &Path) -> Result<Connection> {
    let journal = match path.parent().map_or(FileSystem::Local, FileSystem::of) {
        FileSystem::Local => "WAL",
        // WAL needs shared memory, which two machines on one network folder do not have.
        FileSystem::Network => "DELETE",
        FileSystem::WithoutSharedLocks(name) => return Err(Error::UnsafeFileSystem(name)),
    };
    // The folder may be one that others can enter. SQLite gives its side files this file's mode.
    match files::private_file().write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    let db = Connection::open(path)?;
    db.busy_timeout(LOCK_TIMEOUT)?;
    // Closing would checkpoint: a write to a store that may be too new, and a wait on every exit.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    check_format(&db)?;
    set_journal(&db, journal)?;
    db.pragma_update(None, "wal_autocheckpoint", CHECKPOINT_PAGES)?;
    db.pragma_update(None, "foreign_keys", true)?;
    Ok(db)
}

pub fn in_memory() -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    db.pragma_update(None, "foreign_keys", true)?;
    Ok(db)
}

/// Runs `change` as one transaction that holds the write lock from its start.
pub fn write<T, E: From<Error>>(
    db: &Connection,
    durability: Durability,
    change: impl FnOnce(&Connection) -> Result<T, E>,
) -> Result<T, E> {
    let transaction = begin(db, durability)?;
    let result = change(&transaction)?;
    transaction.commit().map_err(Error::from)?;
    Ok(result)
}

/// A checkpoint waits for the disk twice. This leaves it to the next write, for one that a first
/// frame waits for.
pub fn without_checkpoint<T>(db: &Connection, write: impl FnOnce() -> Result<T>) -> Result<T> {
    db.pragma_update(None, "wal_autocheckpoint", 0)?;
    let written = write();
    db.pragma_update(None, "wal_autocheckpoint", CHECKPOINT_PAGES)?;
    written
}

fn begin(db: &Connection, durability: Durability) -> Result<Transaction<'_>> {
    let synchronous = match durability {
        Durability::Crash => "NORMAL",
        Durability::PowerCut => "FULL",
    };
    db.pragma_update(None, "synchronous", synchronous)?;
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    // A newer Querent may have migrated the file since it was opened.
    check_format(&transaction)?;
    Ok(transaction)
}

fn check_format(db: &Connection) -> Result<()> {
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        needed if needed > FORMAT => Err(Error::TooNew { needed, known: FORMAT }),
        _ => Ok(()),
    }
}

/// SQLite does not wait for this lock itself, and agents often start together.
fn set_journal(db: &Connection, mode: &str) -> Result<()> {
    let started = Instant::now();
    loop {
        match db.pragma_update(None, "journal_mode", mode) {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < LOCK_TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(fastrand::u64(1..10)));
            }
            other => return Ok(other?),
        }
    }
}
