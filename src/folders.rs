//! Where Querent keeps things.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use querent_store::Store;

pub fn config() -> Result<PathBuf> {
    under(|platform| platform.config_dir())
}

pub fn open_store() -> Result<Store> {
    Ok(Store::open(&under(|platform| platform.data_dir())?)?)
}

pub fn current() -> Result<PathBuf> {
    env::current_dir().context("cannot tell the current folder")
}

/// The path in an environment variable, unless it is unset or empty.
pub fn from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(|value| expand(Path::new(&value)))
}

/// Replaces a leading `~` with the home folder.
pub fn expand(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

fn under(usual: impl Fn(&dyn BaseStrategy) -> PathBuf) -> Result<PathBuf> {
    if let Some(home) = from_env("QUERENT_HOME") {
        return Ok(home);
    }
    let platform = etcetera::choose_base_strategy().context("no home folder; set QUERENT_HOME")?;
    Ok(usual(&platform).join("querent"))
}
