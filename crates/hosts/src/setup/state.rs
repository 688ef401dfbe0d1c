//! Whether a host is on this machine, and has Querent.

use std::path::Path;

use anyhow::Result;
use querent_system::paths::find_on_path;

use super::part::{Direction, Part};
use super::{claude_plugin, pi};

pub enum InstallState {
    NotFound,
    NotInstalled,
    /// With the places that hold it.
    Installed(Vec<String>),
    /// `pi install` has added the npm package.
    Packaged,
    /// Claude Code has the plugin.
    Plugin,
    /// This place is for another version, copy or store, or lacks a part.
    Outdated(String),
}

impl InstallState {
    /// A host without a `program` is always found.
    pub fn of(parts: &[Part], folder: &Path, program: Option<&str>) -> Result<Self> {
        let (mut places, mut lacking) = (Vec::new(), None);
        for part in parts {
            let place = part.place();
            if !part.is_installed()? {
                lacking = lacking.or((!part.is_hook).then_some(place));
            } else if part.would_change(Direction::Add)? {
                return Ok(Self::Outdated(place));
            } else if !places.contains(&place) {
                places.push(place);
            }
        }
        let is_found = folder.exists() || program.is_none_or(|it| find_on_path(it).is_some());
        Ok(match (places.is_empty(), lacking) {
            (true, _) if pi::is_packaged(folder) => Self::Packaged,
            (true, _) if claude_plugin::is_enabled(folder) => Self::Plugin,
            (true, _) if is_found => Self::NotInstalled,
            (true, _) => Self::NotFound,
            (false, Some(place)) => Self::Outdated(place),
            (false, None) => Self::Installed(places),
        })
    }
}
