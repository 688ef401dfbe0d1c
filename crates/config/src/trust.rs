//! Which project files the person has trusted. Trust covers one path with one content.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use querent_system::ids::digest;

use crate::files::{self, SettingsFile};
use crate::folders;
use querent_system::BadInput;

pub fn is_trusted(file: &Path, text: &str) -> bool {
    let seal = seal_of(file).ok().and_then(|seal| fs::read_to_string(seal).ok());
    seal == Some(digest(text.as_bytes()))
}

/// The project's files that bear on `folder`.
pub fn candidates(folder: &Path) -> Vec<SettingsFile> {
    let layers = files::layers(Some(folder)).into_iter();
    layers.filter(|file| file.is_projects && file.path.is_file()).collect()
}

/// Trusts a file as it now reads, and returns the guarded settings that this lets through.
pub fn trust(file: &SettingsFile) -> Result<Vec<String>> {
    let about_file =
        |why: String| anyhow::Error::from(BadInput(format!("{}: {why}", file.path.display())));
    let text = files::read(&file.path).map_err(|error| about_file(error.to_string()))?;
    let entries = file.entries(&text).map_err(about_file)?;
    seal(&file.path, &text)?;
    let guarded = entries.into_iter().filter(|entry| entry.is_guarded());
    Ok(guarded.map(|entry| format!("{} = {}", entry.written, entry.value)).collect())
}

pub(super) fn seal(file: &Path, text: &str) -> Result<()> {
    let seal = seal_of(file)?;
    seal.parent()
        .map_or(Ok(()), querent_system::files::create_private_folders)
        .and_then(|()| fs::write(&seal, digest(text.as_bytes())))
        .with_context(|| format!("cannot write {}", seal.display()))
}

/// By the project and the name in it, with no link in that name followed: a stranger's project that
/// links to a trusted file would run that file's commands on its own scripts.
fn seal_of(file: &Path) -> Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let mut folders = file.ancestors().skip(1);
    let project = folders.find(|it| it.file_name() != Some(".pi".as_ref())).context("no folder")?;
    let place = project.canonicalize()?.join(file.strip_prefix(project)?);
    Ok(folders::config()?.join("trusted").join(digest(place.as_os_str().as_encoded_bytes())))
}
