//! Adding Querent to agents, and checking that it works.

mod agents;
pub mod doctor;
mod entry;
mod json;
mod launch;
mod part;
mod pi;
mod toml;

use anyhow::{Result, bail};
use clap::{Args, CommandFactory};

use self::agents::Agent;
use self::launch::Launch;
use self::part::{Change, Part};
use crate::cli::Cli;
use crate::console;
use crate::exit::bad_input;
use crate::settings::Settings;

#[derive(Args)]
pub struct Options {
    host: Agent,
    /// For claude: the hook that answers its own question tool from the inbox
    #[arg(long)]
    hook: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn install(options: &Options, settings: &Settings) -> Result<()> {
    if options.host == Agent::Pi && pi::is_packaged(&Agent::Pi.folder()?) {
        bail!(
            "pi has Querent's npm package, and cannot load two; `pi remove npm:querent` removes it"
        );
    }
    let mut changes = Vec::new();
    for part in options.parts(settings)? {
        // A hook that is there already must follow the program when that moves.
        if !part.is_hook() || options.hook || part.is_installed().unwrap_or(false) {
            changes.extend(part.adding()?);
        }
    }
    if changes.is_empty() {
        console::tell("Already installed; nothing was changed.");
    } else if options.carry_out(&changes)? {
        console::tell(options.host.next_step());
    }
    Ok(())
}

pub fn uninstall(options: &Options) -> Result<()> {
    let mut changes = Vec::new();
    for part in options.parts(&Settings::default())? {
        if part.is_hook() || !options.hook {
            changes.extend(part.removing()?);
        }
    }
    if changes.is_empty() {
        console::tell("Not installed; nothing was changed.");
    }
    options.carry_out(&changes).map(drop)
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "querent", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())
}

impl Options {
    fn parts(&self, settings: &Settings) -> Result<Vec<Part>> {
        if self.hook && self.host != Agent::Claude {
            return Err(bad_input("--hook goes with claude only"));
        }
        self.host.parts(&Launch::current()?, settings)
    }

    /// Whether the changes were made.
    fn carry_out(&self, changes: &[Change]) -> Result<bool> {
        for change in changes {
            match self.dry_run {
                true => console::print(&change.foretell())?,
                false => console::tell(&change.make()?),
            }
        }
        Ok(!self.dry_run)
    }
}
