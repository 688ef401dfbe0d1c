//! The `querent` binary. Standard output carries results only.

mod cli;
mod commands;
mod console;
mod exit;
mod folders;
mod hosts;
mod images;
mod session;
mod settings;
mod surfaces;

use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Parser;
use querent_core::Millis;

fn main() -> ExitCode {
    exit::conclude(commands::run(cli::Cli::parse().command))
}

fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}
