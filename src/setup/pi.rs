//! Writing the embedded extension where pi finds it, and taking it away.

use std::fs;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use serde_json::{Value, json};

use crate::hosts::pi;
use crate::settings::Settings;
use crate::{console, folders};

const PACKAGE: &str = "querent-pi";
const MANIFEST: &str = "package.json";
/// pi loads `.mjs` without transpiling, but finds it only through a manifest.
const ENTRY: &str = "querent.mjs";

pub fn install(settings: &Settings) -> Result<()> {
    let folder = folder()?;
    let binary = folders::binary()?;
    let extension =
        pi::extension(binary.to_str().context("this program's path is not UTF-8")?, settings);
    let manifest = json!({
        "name": PACKAGE,
        "version": env!("CARGO_PKG_VERSION"),
        "type": "module",
        "pi": {"extensions": [format!("./{ENTRY}")]},
    });
    fs::create_dir_all(&folder)
        .and_then(|()| folders::replace(&folder, MANIFEST, &format!("{manifest:#}\n")))
        .and_then(|()| folders::replace(&folder, ENTRY, &extension))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    console::tell(&format!("Installed in {}. Start pi, or run /reload in it.", folder.display()));
    Ok(())
}

pub fn uninstall() -> Result<()> {
    let folder = folder()?;
    if !folder.join(MANIFEST).exists() {
        console::tell(&format!("Querent is not installed in {}.", folder.display()));
        return Ok(());
    }
    for file in [ENTRY, MANIFEST].map(|name| folder.join(name)).iter().filter(|it| it.exists()) {
        fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display()))?;
    }
    // Fails, rightly, if the person keeps something else there.
    let _ = fs::remove_dir(&folder);
    console::tell(&format!("Removed from {}.", folder.display()));
    Ok(())
}

/// The extension's folder, unless it holds somebody else's extension.
fn folder() -> Result<PathBuf> {
    let folder = folders::pi_agent()?.join("extensions").join("querent");
    let manifest = fs::read(folder.join(MANIFEST)).ok();
    let manifest: Option<Value> = manifest.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let is_ours = manifest.is_some_and(|manifest| manifest["name"] == PACKAGE);
    let is_taken = [MANIFEST, "index.ts", "index.js"].iter().any(|name| folder.join(name).exists());
    if is_taken && !is_ours {
        bail!("{} holds another extension, and was left alone", folder.display());
    }
    Ok(folder)
}
