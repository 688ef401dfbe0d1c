//! Which project files the person has trusted. Trust covers one path with one content.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use querent_system::ids::digest;

use crate::files::{self, SettingsFile};
use crate::folders;

pub fn is_trusted(file: &Path, text: &str) -> bool {
    // A digest that is missing or unreadable means "not trusted", which the caller reports.
    let trusted = digest_path(file).ok().and_then(|path| fs::read_to_string(path).ok());
    trusted == Some(digest(text.as_bytes()))
}

/// The project's files that bear on `folder`.
pub fn candidates(folder: &Path) -> Vec<SettingsFile> {
    let layers = files::layers(Some(folder)).into_iter();
    layers.filter(|file| file.is_projects && file.path.is_file()).collect()
}

/// Trusts a file as it now reads, and returns the guarded settings that this lets through.
pub fn trust(file: &SettingsFile) -> Result<Vec<String>> {
    let text = files::read(&file.path).map_err(|error| file.bad_input(error))?;
    let entries = file.entries(&text).map_err(|error| file.bad_input(error))?;
    save_digest(&file.path, &text)?;
    let guarded = entries.into_iter().filter(|entry| entry.is_guarded());
    Ok(guarded.map(|entry| format!("{} = {}", entry.written, entry.value)).collect())
}

pub(super) fn save_digest(file: &Path, text: &str) -> Result<()> {
    let path = digest_path(file)?;
    path.parent()
        .map_or(Ok(()), querent_system::files::create_private_folders)
        .and_then(|()| fs::write(&path, digest(text.as_bytes())))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Where the digest of a trusted file is kept. Links inside the project are not followed: otherwise
/// a stranger's project could link to a trusted file, and run its commands on the stranger's scripts.
fn digest_path(file: &Path) -> Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let mut folders = file.ancestors().skip(1);
    let project = folders.find(|it| it.file_name() != Some(".pi".as_ref())).context("no folder")?;
    let place = project.canonicalize()?.join(file.strip_prefix(project)?);
    Ok(folders::config()?.join("trusted").join(digest(place.as_os_str().as_encoded_bytes())))
}
