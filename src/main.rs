//! The `querent` binary. Standard output carries results only.

mod alerts;
mod browser;
mod calls;
mod cli;
mod commands;
mod console;
mod exit;
mod folders;
mod hosts;
mod live;
mod session;
mod settings;
mod setup;
mod snapshots;
mod surfaces;

use std::process::ExitCode;

use clap::Parser;
use querent_store::now;

fn main() -> ExitCode {
    exit::conclude(commands::run(cli::Cli::parse().command))
}
