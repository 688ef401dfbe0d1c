//! Recovery files: the questions of an interview that was left, kept for a week.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::{SignedDuration, ZonedDateTime};
use querent_snapshots as snapshot;
use querent_store::{Copy, Record, Store};

use super::{create_folder, names};
use crate::folders;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

/// An interview has one recovery file, however often it is left.
pub fn write(store: &Store, record: &Record, folder: &Path) -> Result<()> {
    clean(folder);
    let now = ZonedDateTime::now();
    let wanted = std::path::absolute(folder.join(names::recovery(record, now.datetime())))?;
    let path = store.place_copy(record, Copy::Recovery, &wanted)?;
    let (folder, name) = path.parent().zip(path.file_name()).context("no place for recovery")?;
    let contents = snapshot::recovery(&record.interview, &record.origin(querent_store::now()));
    create_folder(folder, true)
        .and_then(|()| folders::replace(folder, &name.to_string_lossy(), &contents))
        .with_context(|| format!("cannot write a recovery file in {}", folder.display()))
}

/// Once an interview is submitted, there is nothing to recover.
pub fn discard(store: &Store, record: &Record) {
    if let Ok(Some(path)) = store.copy(record, Copy::Recovery) {
        let _ = fs::remove_file(path);
    }
}

/// Deletes the files whose names say that they are recovery files, and past their time.
pub fn clean(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let written = names::time_of_recovery(&entry.path());
        let is_old =
            written.is_some_and(|it| ZonedDateTime::now().datetime().duration_since(it) > KEPT_FOR);
        if is_old && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
