//! How an agent starts this program so that it finds the person's store.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use querent_config::{Settings, folders};
use querent_system::paths::find_on_path;

/// The variables that move the store and the settings. Hosts do not pass them on.
pub const PLACES: [&str; 3] = ["QUERENT_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

/// In a server's entry, it repeats the entry's time-out in seconds, so that calls can last as long.
pub const TIMEOUT_VARIABLE: &str = "QUERENT_HOST_TIMEOUT";

/// The values that go into a host's files.
pub struct InstallTarget<'a> {
    /// The host's own folder.
    pub folder: PathBuf,
    pub launch: &'a Launch,
    pub settings: &'a Settings,
}

pub struct Launch {
    /// pi's extension, as one module.
    pub pi_bundle: &'static str,
    pub program: String,
    /// Those of [`PLACES`] that are in force.
    pub places: Vec<(&'static str, String)>,
    pub is_on_path: bool,
}

impl Launch {
    pub fn current(pi_bundle: &'static str) -> Result<Self> {
        let binary = folders::binary()?;
        // A package manager's link outlives the versioned folder that it points to.
        let is_this = |found: &PathBuf| matches!((found.canonicalize(), binary.canonicalize()), (Ok(a), Ok(b)) if a == b);
        let link = find_on_path("querent").filter(is_this);
        let set = |name| Some((name, folders::from_env(name).filter(|it| it.is_absolute())?));
        let places: Vec<_> = match folders::home()? {
            Some(home) => vec![(PLACES[0], home)],
            None => PLACES.into_iter().filter_map(set).collect(),
        };
        let places = places.iter().map(|(name, path)| Ok((*name, as_text(path)?)));
        Ok(Self {
            pi_bundle,
            is_on_path: link.is_some(),
            program: as_text(&link.unwrap_or(binary))?,
            places: places.collect::<Result<_>>()?,
        })
    }

    pub fn place(&self, name: &str) -> Option<&str> {
        self.places.iter().find(|(it, _)| *it == name).map(|(_, path)| path.as_str())
    }

    /// For a POSIX shell, which Claude Code uses on Windows too.
    pub fn shell_words(&self) -> Result<String> {
        let mut words = Vec::new();
        for (name, path) in &self.places {
            words.push(format!("{name}={}", shlex::try_quote(path)?));
        }
        words.push(shlex::try_quote(&self.program)?.into_owned());
        Ok(words.join(" "))
    }
}

fn as_text(path: &Path) -> Result<String> {
    Ok(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?.to_owned())
}
