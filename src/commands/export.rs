//! `querent export`

use anyhow::{Result, bail};

use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Options {
    id: String,
}

pub fn run(options: &Options, _settings: &Settings) -> Result<()> {
    bail!("{} cannot be exported yet", options.id)
}
