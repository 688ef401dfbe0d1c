//! Which project files the person has trusted. Trust covers one path with one content.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use querent_store::digest;

use super::files::{self, File};
use crate::exit::bad_input;
use crate::folders;

pub fn is_trusted(file: &Path, text: &str) -> bool {
    let seal = seal_of(file).ok().and_then(|seal| fs::read_to_string(seal).ok());
    seal == Some(digest(text.as_bytes()))
}

/// The project's files that bear on `folder`.
pub fn candidates(folder: &Path) -> Vec<File> {
    let layers = files::layers(Some(folder)).into_iter();
    layers.filter(|file| file.is_projects && file.path.is_file()).collect()
}

/// Trusts a file as it now reads, and returns the guarded settings that this lets through.
pub fn trust(file: &File) -> Result<Vec<String>> {
    let about_file = |why: String| bad_input(format!("{}: {why}", file.path.display()));
    let text = files::read(&file.path).map_err(|error| about_file(error.to_string()))?;
    let entries = file.entries(&text).map_err(about_file)?;
    seal(&file.path, &text)?;
    let guarded = entries.into_iter().filter(|entry| entry.is_guarded());
    Ok(guarded.map(|entry| format!("{} = {}", entry.written, entry.value)).collect())
}

pub(super) fn seal(file: &Path, text: &str) -> Result<()> {
    let seal = seal_of(file)?;
    seal.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&seal, digest(text.as_bytes())))
        .with_context(|| format!("cannot write {}", seal.display()))
}

fn seal_of(file: &Path) -> Result<PathBuf> {
    let name = digest(file.canonicalize()?.as_os_str().as_encoded_bytes());
    Ok(folders::config()?.join("trusted").join(name))
}
