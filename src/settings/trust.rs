//! Which project files the person has trusted. Trust covers one path with one content.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use querent_store::digest;

use super::{named_values, table};
use crate::exit::bad_input;
use crate::folders;

pub fn is_trusted(file: &Path, text: &str) -> bool {
    let seal = seal_of(file).ok().and_then(|seal| fs::read_to_string(seal).ok());
    seal == Some(digest(text.as_bytes()))
}

/// Trusts a file as it now reads, and returns the guarded settings that this lets through.
pub fn trust(file: &Path) -> Result<Vec<String>> {
    let about_file = |why: String| bad_input(format!("{}: {why}", file.display()));
    let text = super::read(file).map_err(|error| about_file(error.to_string()))?;
    let values = named_values(&text).map_err(about_file)?;
    let seal = seal_of(file)?;
    seal.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&seal, digest(text.as_bytes())))
        .with_context(|| format!("cannot write {}", seal.display()))?;
    let guarded = values.into_iter().filter(|(name, value)| table::is_guarded(name, value));
    guarded
        .map(|(name, value)| Ok(format!("{name} = {}", serde_json::to_string(&value)?)))
        .collect()
}

fn seal_of(file: &Path) -> Result<PathBuf> {
    let name = digest(file.canonicalize()?.as_os_str().as_encoded_bytes());
    Ok(folders::config()?.join("trusted").join(name))
}
