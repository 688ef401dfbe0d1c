//! `querent install` and `querent uninstall`

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use querent_config::Settings;
use querent_hosts::setup::{FileChange, Launch, Part, pi};
use querent_hosts::table::{self, HOSTS, Host};
use querent_system::console;

use crate::exit::bad_input;
use crate::{args, output};

pub const PI_BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/extension.mjs"));

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_parser = hosts())]
    host: &'static Host,
    /// For claude: the hook that answers its own question tool from the inbox
    #[arg(long)]
    hook: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn install(options: &Options) -> Result<()> {
    if pi::is_packaged(&(options.host.folder)()?) {
        bail!(
            "pi has Querent's npm package, and cannot load two; `pi remove npm:querent` removes it"
        );
    }
    let mut changes = Vec::new();
    for part in options.parts(&args::settings())? {
        // A hook that is there already must follow the program when that moves.
        if !part.is_hook() || options.hook || part.is_installed().unwrap_or(false) {
            changes.extend(part.adding()?);
        }
    }
    options.carry_out(&changes)?;
    if changes.is_empty() {
        console::tell("Already installed; nothing was changed.");
    } else if !options.dry_run {
        console::tell(options.host.next_step);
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
    options.carry_out(&changes)
}

impl Options {
    fn parts(&self, settings: &Settings) -> Result<Vec<Part>> {
        let parts = self.host.parts(&Launch::current(PI_BUNDLE)?, settings)?;
        if self.hook && !parts.iter().any(Part::is_hook) {
            return Err(bad_input("--hook goes with claude only"));
        }
        Ok(parts)
    }

    fn carry_out(&self, changes: &[FileChange]) -> Result<()> {
        for change in changes {
            match self.dry_run {
                true => output::print(&change.describe_dry_run())?,
                false => console::tell(&change.make()?),
            }
        }
        Ok(())
    }
}

fn hosts() -> impl TypedValueParser<Value = &'static Host> {
    PossibleValuesParser::new(
        HOSTS.iter().map(|host| PossibleValue::new(host.name).help(host.about)),
    )
    .try_map(|name| table::named(&name).ok_or("unknown"))
}
