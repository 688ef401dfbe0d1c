//! `querent export`

use std::path::PathBuf;

use anyhow::Result;

use crate::settings::Settings;
use crate::{console, folders};

#[derive(clap::Args)]
pub struct Options {
    id: String,
    /// Put the snapshot in this folder, not in the one that the settings name
    #[arg(long, value_name = "FOLDER")]
    to: Option<PathBuf>,
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let record = folders::open_store()?.get(&options.id)?;
    let mut snapshots = settings.snapshots.clone();
    snapshots.folder = options.to.clone().unwrap_or(snapshots.folder);
    console::print(&snapshots.save(&record)?.to_string_lossy())
}
