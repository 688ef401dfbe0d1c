//! Writing a snapshot: a new folder with `index.html` and `images/`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::{SignedDuration, ZonedDateTime};
use querent_core::{image, limits};
use querent_snapshots::{self as snapshot, Origin};
use querent_store::{Copy, Record, Store, paths, read_image};

use super::{create_folder, names};
use crate::folders;

pub const PAGE: &str = "index.html";
const IMAGES: &str = "images";

pub fn save(record: &Record, parent: &Path) -> Result<PathBuf> {
    let now = ZonedDateTime::now();
    let folder = claim(record, parent, &now).with_context(|| cannot_save(parent))?;
    fill(&folder, record, &now).with_context(|| cannot_save(parent))?;
    Ok(folder.join(PAGE))
}

/// Writes the automatic snapshot, unless this or another process has done so.
pub fn save_once(store: &Store, record: &Record, parent: &Path) -> Result<()> {
    if store.copy(record, Copy::Snapshot)?.is_some() {
        return Ok(());
    }
    let now = ZonedDateTime::now();
    let folder = claim(record, parent, &now).with_context(|| cannot_save(parent))?;
    // Registered only once it is whole, so that a failure leaves the next attempt free.
    fill(&folder, record, &now).with_context(|| cannot_save(parent))?;
    let placed = store.place_copy(record, Copy::Snapshot, &folder);
    if placed.as_ref().ok() != Some(&folder) {
        fs::remove_dir_all(&folder)?;
    }
    Ok(placed.map(drop)?)
}

fn cannot_save(parent: &Path) -> String {
    format!("cannot save a snapshot in {}", parent.display())
}

/// Creates the folder. If its name is taken it counts on by seconds, and so keeps to the pattern.
fn claim(record: &Record, parent: &Path, now: &ZonedDateTime) -> io::Result<PathBuf> {
    let (parent, mut time) = (std::path::absolute(parent)?, now.datetime());
    create_folder(&parent, true)?;
    loop {
        let folder = parent.join(names::snapshot(record, time));
        match create_folder(&folder, false) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                time += SignedDuration::from_secs(1);
            }
            outcome => return outcome.map(|()| folder),
        }
    }
}

/// Fills a folder that was just claimed, or removes it again.
fn fill(folder: &Path, record: &Record, now: &ZonedDateTime) -> io::Result<()> {
    let written = copy_images(folder, record).and_then(|images| {
        let origin = Origin { images, ..record.origin(now.timestamp().as_millisecond()) };
        folders::replace(folder, PAGE, &snapshot::page(&record.interview, &origin))
    });
    written.inspect_err(|_| drop(fs::remove_dir_all(folder)))
}

/// Copies each file that is an image. The page names any other as not included.
fn copy_images(folder: &Path, record: &Record) -> io::Result<HashMap<String, String>> {
    let images = folder.join(IMAGES);
    create_folder(&images, false)?;
    let (mut copies, mut taken) = (HashMap::new(), HashSet::new());
    for written in querent_core::document::image_paths(&record.interview) {
        let Some(path) = paths::find(&written, record.asker.folder.as_ref()) else { continue };
        let bytes = read_image(&path).unwrap_or_default();
        let format = image::format_of(&bytes).filter(|_| bytes.len() <= limits::UPLOAD_BYTES);
        let Some(image::Format { extension, .. }) = format else { continue };
        let stem = names::safe(&path.file_stem().unwrap_or_default().to_string_lossy(), "image");
        let mut name = format!("{stem}.{extension}");
        // Without case, as some file systems compare names.
        for number in 2.. {
            if taken.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{stem}-{number}.{extension}");
        }
        // A temporary file is readable by its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(&images)?;
        file.write_all(&bytes)?;
        file.persist(images.join(&name))?;
        copies.insert(written, format!("{IMAGES}/{name}"));
    }
    Ok(copies)
}
