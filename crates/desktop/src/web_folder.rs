//! The folder that holds the server's tokens and locks, and the paired devices.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use querent_config::folders;
use querent_system::files;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn location() -> Result<PathBuf> {
    Ok(folders::data()?.join("web"))
}

/// The folder, created so that only this user can enter it.
pub fn create() -> Result<PathBuf> {
    let folder = location()?;
    files::create_private_folders(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

pub fn lock_file(name: &str) -> Result<File> {
    Ok(files::private_file().create(true).append(true).read(true).open(create()?.join(name))?)
}

/// `None` if the file is missing or damaged. It creates nothing.
pub fn read_json<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(location().ok()?.join(name)).ok()?).ok()
}

pub fn write_json(name: &str, value: &impl Serialize) -> Result<()> {
    let path = create()?.join(name);
    files::write_atomically(&path, serde_json::to_string(value)?, None)
        .with_context(|| format!("cannot write {}", path.display()))
}
