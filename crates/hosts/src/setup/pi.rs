//! The embedded extension, as the files that pi and oh-my-pi find.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::json;

use querent_config::folders;

use super::launch::InstallTarget;
use super::part::{Part, PartContent};
use crate::pi;

const PACKAGE: &str = "querent-pi";
/// pi finds a file of this name only through a manifest.
const ENTRY: &str = "querent.mjs";

pub fn parts(InstallTarget { folder, launch, settings }: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let folder = folder.join("extensions").join("querent");
    if ["index.ts", "index.js"].iter().any(|name| folder.join(name).exists()) {
        bail!("{} holds another extension, and was left alone", folder.display());
    }
    let manifest = json!({
        "name": PACKAGE,
        "version": env!("CARGO_PKG_VERSION"),
        "type": "module",
        "pi": {"extensions": [format!("./{ENTRY}")]},
    });
    let file = |name, text, mark| Part::new(folder.join(name), PartContent::Whole { text, mark });
    Ok(vec![
        file(ENTRY, pi::extension(launch.pi_bundle, &launch.program, settings), "QUERENT"),
        file("package.json", format!("{manifest:#}\n"), PACKAGE),
    ])
}

/// Whether `pi install` has added Querent's npm package.
pub fn is_packaged(agent: &Path) -> bool {
    agent.join("npm/node_modules/querent").join(ENTRY).exists()
}

/// oh-my-pi reads pi's variable too, unless a profile is chosen.
pub fn omp_agent(home: &Path) -> PathBuf {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let root = home.join(variable("PI_CONFIG_DIR").as_deref().unwrap_or(".omp"));
    match variable("OMP_PROFILE").or(variable("PI_PROFILE")).filter(|name| name != "default") {
        Some(profile) => root.join("profiles").join(profile).join("agent"),
        None => folders::from_env("PI_CODING_AGENT_DIR").unwrap_or(root.join("agent")),
    }
}
