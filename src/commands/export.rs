//! `querent export`

use std::path::PathBuf;

use anyhow::Result;
use querent_answering::{Answering, InterviewId};
use querent_asking::open_store;

use crate::{args, machines, output};

#[derive(clap::Args)]
pub struct Options {
    /// The interview, as `querent list --all` names it
    id: InterviewId,
    /// Put the snapshot in this folder, not in the one that the settings name
    #[arg(long, value_name = "FOLDER")]
    to: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let links = machines::links()?;
    let api = links.with(open_store()?);
    let record = api.read(&options.id)?;
    let folder = options.to.clone().unwrap_or_else(|| args::settings().snapshots.folder);
    output::print(&querent_snapshots::save(&api, &record, &folder)?.to_string_lossy())
}
