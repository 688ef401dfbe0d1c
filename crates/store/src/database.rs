//! Opening, migrating and writing the SQLite file.
//!
//! Agents outlive an upgrade, so versions run side by side. Migrations only add. The table
//! `migrations` lists those applied, and `PRAGMA user_version` names the oldest format that may
//! still write the file.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::{Error, Result};

struct Migration {
    sql: &'static str,
    /// Raise this only when an older Querent would damage what the migration adds.
    oldest_writer: u32,
}

const MIGRATIONS: &[Migration] =
    &[Migration { sql: include_str!("../migrations/0001_interviews.sql"), oldest_writer: 1 }];

pub const FORMAT: u32 = MIGRATIONS.len() as u32;
pub const PATIENCE: Duration = Duration::from_secs(3);

/// What a write must survive once it has returned.
#[derive(Clone, Copy)]
pub enum Durability {
    Crash,
    PowerCut,
}

pub fn open(path: &Path) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(PATIENCE)?;
    // Closing would checkpoint: a write to a store that may be too new, and a wait on every exit.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    check_format(&db)?;
    // WAL needs shared memory, which two machines on one network folder do not have.
    let journal = if path.parent().is_some_and(is_on_network) { "DELETE" } else { "WAL" };
    set_journal(&db, journal)?;
    // Each start reads the whole log, so it is kept short.
    db.pragma_update(None, "wal_autocheckpoint", 128)?;
    migrate(db)
}

pub fn in_memory() -> Result<Connection> {
    migrate(Connection::open_in_memory()?)
}

/// Runs `change` as one transaction that holds the write lock from its start.
pub fn write<T>(
    db: &Connection,
    durability: Durability,
    change: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let synchronous = match durability {
        Durability::Crash => "NORMAL",
        Durability::PowerCut => "FULL",
    };
    db.pragma_update(None, "synchronous", synchronous)?;
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    // A newer Querent may have migrated the file since it was opened.
    check_format(&transaction)?;
    let result = change(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

fn check_format(db: &Connection) -> Result<()> {
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        needed if needed > FORMAT => Err(Error::TooNew(needed)),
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
                    && started.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(fastrand::u64(1..10)));
            }
            other => return Ok(other?),
        }
    }
}

fn migrate(db: Connection) -> Result<Connection> {
    db.pragma_update(None, "foreign_keys", true)?;
    if applied(&db)? < FORMAT {
        write(&db, Durability::Crash, |db| {
            db.execute("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)", ())?;
            for (number, migration) in (1..).zip(MIGRATIONS).skip(applied(db)? as usize) {
                db.execute_batch(migration.sql)?;
                db.execute("INSERT INTO migrations VALUES (?)", [number])?;
                db.pragma_update(None, "user_version", migration.oldest_writer)?;
            }
            Ok(())
        })?;
    }
    Ok(db)
}

fn applied(db: &Connection) -> Result<u32> {
    if !db.table_exists(None, "migrations")? {
        return Ok(0);
    }
    Ok(db.query_row("SELECT count(*) FROM migrations", (), |row| row.get(0))?)
}

#[cfg(target_os = "linux")]
fn is_on_network(folder: &Path) -> bool {
    // From statfs(2): NFS, SMB, CIFS, SMB2, AFS, Ceph, Lustre, and 9P (WSL's Windows drives).
    const REMOTE: [u32; 8] =
        [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x00c36400, 0x0bd00bd0, 0x01021997];
    let stats = nix::sys::statfs::statfs(folder);
    stats.is_ok_and(|stats| REMOTE.contains(&(stats.filesystem_type().0 as u32)))
}

#[cfg(target_os = "macos")]
fn is_on_network(folder: &Path) -> bool {
    const REMOTE: [&str; 4] = ["nfs", "smbfs", "afpfs", "webdav"];
    nix::sys::statfs::statfs(folder)
        .is_ok_and(|stats| REMOTE.contains(&stats.filesystem_type_name()))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_on_network(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|path| path.to_string_lossy().starts_with(r"\\?\UNC\"))
}
