//! The `querent` binary: arguments in, a call to a crate, output. Standard output carries results
//! only.

mod args;
mod cli;
mod commands;
mod exit;
mod help;
mod machines;
mod output;

use std::process::ExitCode;

use clap::Parser;
use querent_config::folders;
use querent_system::{console, log};

fn main() -> ExitCode {
    let command = cli::Cli::parse().command;
    // With no folder for a log there is none for a store either, which the command reports.
    if let Ok(Err(why)) = folders::data().map(log::start) {
        console::warn(&why.to_string());
    }
    let _span = tracing::error_span!("process", pid = std::process::id()).entered();
    exit::conclude(cli::run(command))
}
