//! A live interview as files beside the store, for people and scripts to read. Nothing reads them
//! back.

use std::io;
use std::path::Path;

use querent_answering::Record;
use querent_compat::grill_state;
use querent_store::{Error, Store};
use querent_system::{Loggable, OrLog, files, paths};

use crate::origin::Origin;
use crate::page::page;

/// Runs outside the write lock, so two writers may finish out of order. Each therefore looks
/// afterwards whether what it wrote is still current. A failure must not cost an answer.
pub fn write_mirrors(store: &Store, record: &Record) {
    let path = store.mirror_path(&record.id).filter(|_| record.interview.is_live());
    let Some(path) = path else { return };
    let mut record = record.clone();
    while write(&path, &record).or_log("write a mirror").is_some() {
        match store.newer_than(&record) {
            Ok(Some(newer)) => record = newer,
            Err(Error::NotFound(_)) => {
                let removed = files::remove(&path).and(files::remove(&path.with_extension("html")));
                removed.or_log("delete a forgotten interview's mirror");
                return;
            }
            Ok(None) => return,
            Err(error) => return error.log("check a mirror"),
        }
    }
}

fn write(path: &Path, record: &Record) -> io::Result<()> {
    let sent = record.interview.as_sent();
    // The page of a snapshot, but with its images left where they are.
    let in_place = |written: String| {
        let path = paths::find(&written, &record.asker.folder)?;
        Some((written, path.to_string_lossy().into_owned()))
    };
    let images = querent_core::image_paths(&sent).into_iter().filter_map(in_place).collect();
    let html = page(&sent, &Origin { images, ..Origin::of(record, sent.active_at) });
    files::create_private_folders(&path.with_file_name(""))?;
    let masked = Record { interview: record.interview.masked(), ..record.clone() };
    files::write_atomically(path, format!("{:#}\n", grill_state::write(&masked)), None)?;
    files::write_atomically(&path.with_extension("html"), html, None)
}
