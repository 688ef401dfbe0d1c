//! Adding Querent to agents, and checking that it works.

pub mod doctor;
mod pi;

use anyhow::Result;
use clap::{Args, CommandFactory, ValueEnum};

use crate::cli::Cli;

use crate::settings::Settings;

#[derive(Args)]
pub struct Options {
    host: HostName,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum HostName {
    Pi,
}

pub fn install(Options { host: HostName::Pi }: &Options, settings: &Settings) -> Result<()> {
    pi::install(settings)
}

pub fn uninstall(Options { host: HostName::Pi }: &Options) -> Result<()> {
    pi::uninstall()
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "querent", &mut script);
    crate::console::print(String::from_utf8_lossy(&script).trim_end())
}
