//! `querent doctor`

use anyhow::{Result, bail};

use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Options {}

pub fn run(_options: &Options) -> Result<Exit> {
    bail!("nothing can be checked yet")
}
