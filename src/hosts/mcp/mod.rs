//! `querent mcp`

use anyhow::{Result, bail};

#[derive(clap::Args)]
pub struct Options {}

pub fn serve(_options: &Options) -> Result<()> {
    bail!("MCP is not served yet")
}
