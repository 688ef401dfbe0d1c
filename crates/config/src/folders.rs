//! Where things are.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use querent_system::paths;

pub fn config() -> Result<PathBuf> {
    under(|platform| platform.config_dir())
}

pub fn data() -> Result<PathBuf> {
    under(|platform| platform.data_dir())
}

/// `QUERENT_HOME`, if it is set.
pub fn home() -> Result<Option<PathBuf>> {
    Ok(from_env("QUERENT_HOME").map(std::path::absolute).transpose()?)
}

pub fn current() -> Result<PathBuf> {
    env::current_dir().context("cannot tell the current folder")
}

pub fn pi_agent() -> Result<PathBuf> {
    let usual = || Some(env::home_dir()?.join(".pi").join("agent"));
    from_env("PI_CODING_AGENT_DIR")
        .or_else(usual)
        .context("no home folder; set PI_CODING_AGENT_DIR")
}

/// This program, or the one that an upgrade has put in its place.
pub fn binary() -> Result<PathBuf> {
    let path = env::current_exe().ok().or_else(as_started);
    let path = path.context("cannot tell where this program is")?;
    let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
    Ok(replaced.map_or(path.clone(), PathBuf::from))
}

/// The program that the command line names, for a Linux that has no `/proc` to ask.
fn as_started() -> Option<PathBuf> {
    let name = PathBuf::from(env::args_os().next()?);
    let is_path = name.components().count() > 1;
    if is_path { name.canonicalize().ok() } else { paths::find_on_path(name.to_str()?) }
}

/// The path in an environment variable, unless it is unset or empty.
pub fn from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(|value| paths::expand(Path::new(&value)))
}

fn under(usual: impl Fn(&dyn BaseStrategy) -> PathBuf) -> Result<PathBuf> {
    if let Some(home) = home()? {
        return Ok(home);
    }
    let platform = etcetera::choose_base_strategy().context("no home folder; set QUERENT_HOME")?;
    Ok(usual(&platform).join("querent"))
}
