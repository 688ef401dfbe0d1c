//! Recovery files: the questions of an interview that was left, kept for a week.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::{SignedDuration, ZonedDateTime};
use querent_answering::Record;
use querent_store::{Export, Store};
use querent_system::{OrLog, files};

use super::names;
use crate::origin::Origin;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

/// An interview has one recovery file, however often it is left.
pub fn write(store: &Store, record: &Record, folder: &Path) -> Result<()> {
    clean(folder);
    let now = ZonedDateTime::now();
    let wanted = std::path::absolute(folder.join(names::recovery(record, now.datetime())))?;
    let path = store.place_export(&record.id, Export::Recovery, &wanted)?;
    let folder = path.with_file_name("");
    let contents =
        crate::data::recovery(&record.interview, &Origin::of(record, querent_system::now()));
    files::create_private_folders(&folder)
        .and_then(|()| files::write_atomically(&path, contents, None))
        .with_context(|| format!("cannot write a recovery file in {}", folder.display()))
}

/// Once an interview is submitted, there is nothing to recover.
pub fn discard(store: &Store, record: &Record) {
    if let Some(Some(path)) =
        store.export(&record.id, Export::Recovery).or_log("find a recovery file")
    {
        files::remove(&path).or_log("delete a recovery file");
    }
}

/// Deletes the files whose names say that they are recovery files, and past their time.
pub fn clean(folder: &Path) {
    // The folder is missing until the first file is written, and a write reports other failures.
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.filter_map(|entry| entry.or_log("list the recovery files")) {
        let written = names::time_of_recovery(&entry.path());
        let is_old =
            written.is_some_and(|it| ZonedDateTime::now().datetime().duration_since(it) > KEPT_FOR);
        if is_old && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            files::remove(&entry.path()).or_log("delete an old recovery file");
        }
    }
}
