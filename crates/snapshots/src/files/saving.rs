//! Writing a snapshot: a new folder with `index.html` and `images/`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::origin::Origin;
use anyhow::{Context, Result};
use jiff::{SignedDuration, ZonedDateTime};
use querent_answering::{Answering, Error, Record};
use querent_core::{image, limits};
use querent_store::{Export, Store};
use querent_system::{OrLog, files, paths};

use super::names;

pub const PAGE: &str = "index.html";
const IMAGES: &str = "images";

/// Writes a new snapshot, which is the person's to keep, and returns the path of its page. Images
/// come through `api`, since they may be on another machine.
pub fn save(api: &dyn Answering, record: &Record, parent: &Path) -> Result<PathBuf> {
    let now = ZonedDateTime::now();
    let folder = claim(record, parent, &now).with_context(|| cannot_save(parent))?;
    fill(api, &folder, record, &now).with_context(|| cannot_save(parent))?;
    Ok(folder.join(PAGE))
}

/// Writes the automatic snapshot, unless this or another process has done so.
pub fn save_once(store: &Store, record: &Record, parent: &Path) -> Result<()> {
    if store.export(&record.id, Export::Snapshot)?.is_some() {
        return Ok(());
    }
    let now = ZonedDateTime::now();
    let folder = claim(record, parent, &now).with_context(|| cannot_save(parent))?;
    // Registered only once it is whole, so that a failure leaves the next attempt free.
    fill(store, &folder, record, &now).with_context(|| cannot_save(parent))?;
    let placed = store.place_export(&record.id, Export::Snapshot, &folder);
    if !placed.as_ref().is_ok_and(|placed| *placed == folder) {
        fs::remove_dir_all(&folder)?;
    }
    Ok(placed.map(drop)?)
}

fn cannot_save(parent: &Path) -> String {
    format!("cannot save a snapshot in {}", parent.display())
}

/// Creates the folder. If the name is taken, its time goes up by a second, so that it still matches
/// the pattern.
fn claim(record: &Record, parent: &Path, now: &ZonedDateTime) -> io::Result<PathBuf> {
    let (parent, mut time) = (std::path::absolute(parent)?, now.datetime());
    files::create_private_folders(&parent)?;
    loop {
        let folder = parent.join(names::snapshot(record, time));
        match files::private_folder().create(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                time += SignedDuration::from_secs(1);
            }
            outcome => return outcome.map(|()| folder),
        }
    }
}

/// Fills a folder that was just claimed, or removes it again.
fn fill(
    api: &dyn Answering,
    folder: &Path,
    record: &Record,
    now: &ZonedDateTime,
) -> io::Result<()> {
    let written = copy_images(api, folder, record).and_then(|images| {
        let origin = Origin { images, ..Origin::of(record, now.timestamp().as_millisecond()) };
        files::write_atomically(
            &folder.join(PAGE),
            crate::page::page(&record.interview, &origin),
            None,
        )
    });
    written.inspect_err(|_| {
        files::remove(folder).or_log("delete half a snapshot");
    })
}

/// Copies each file that is an image. The page names any other as not included.
fn copy_images(
    api: &dyn Answering,
    folder: &Path,
    record: &Record,
) -> io::Result<HashMap<String, String>> {
    let images = folder.join(IMAGES);
    files::private_folder().create(&images)?;
    let (mut copies, mut taken) = (HashMap::new(), HashSet::new());
    for written in querent_core::image_paths(&record.interview) {
        let bytes = match api.image(&record.id, &written) {
            Err(why @ (Error::Offline { .. } | Error::Unavailable(_))) => {
                return Err(io::Error::other(why));
            }
            Err(Error::NoFile(_)) => continue,
            read => read.or_log("read an image").unwrap_or_default(),
        };
        let path = PathBuf::from(&*paths::from_link(&written));
        let format = image::kind_of(&bytes).filter(|_| bytes.len() <= limits::UPLOAD_BYTES);
        let Some(image::ImageKind { extension, .. }) = format else { continue };
        let stem = names::safe(&path.file_stem().unwrap_or_default().to_string_lossy(), "image");
        let mut name = format!("{stem}.{extension}");
        // Compared in lower case, since some file systems ignore case.
        for number in 2.. {
            if taken.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{stem}-{number}.{extension}");
        }
        files::write_atomically(&images.join(&name), &bytes, None)?;
        copies.insert(written, format!("{IMAGES}/{name}"));
    }
    Ok(copies)
}
