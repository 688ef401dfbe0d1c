//! `querent install` and `querent uninstall`

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use querent_config::Settings;
use querent_hosts::setup::{Direction, FileChange, InstallState, Launch, Part, pi, plan};
use querent_hosts::table::{self, HOSTS, Host};
use querent_system::console;

use crate::exit::bad_input;
use crate::{args, output};

pub const PI_BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/extension.mjs"));

#[derive(clap::Args)]
pub struct Options {
    /// Without one, the agents on this machine are listed
    #[arg(value_parser = hosts())]
    host: Option<&'static Host>,
    /// For claude and opencode: remove only the hook for their own question tool, or put it back
    #[arg(long)]
    hook: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn install(options: &Options) -> Result<()> {
    let Some(host) = options.host else { return list("install") };
    if pi::is_packaged(&(host.folder)()?) {
        bail!(
            "pi has Querent's npm package, and cannot load two; `pi remove npm:querent` removes it"
        );
    }
    let mut parts = options.parts(host, &args::settings())?;
    if !options.hook && has_only_hooks_removed(&parts) {
        parts.retain(|part| !part.is_hook);
        console::tell("The hook that you removed stays out; --hook puts it back.");
    }
    let changes = plan(parts, Direction::Add)?;
    options.carry_out(&changes)?;
    if changes.is_empty() {
        console::tell("Already installed; nothing was changed.");
    } else if !options.dry_run {
        host.allows.into_iter().chain([host.next_step]).for_each(console::tell);
    }
    Ok(())
}

pub fn uninstall(options: &Options) -> Result<()> {
    let Some(host) = options.host else { return list("uninstall") };
    let mut parts = options.parts(host, &Settings::default())?;
    parts.retain(|part| part.is_hook || !options.hook);
    let changes = plan(parts, Direction::Remove)?;
    if changes.is_empty() {
        console::tell("Not installed; nothing was changed.");
    }
    options.carry_out(&changes)
}

fn has_only_hooks_removed(parts: &[Part]) -> bool {
    let is_as_left = |part: &Part| match part.is_hook {
        true => matches!(part.is_installed(), Ok(false)),
        false => matches!(part.would_change(Direction::Add), Ok(false)),
    };
    parts.iter().any(|part| part.is_hook) && parts.iter().all(is_as_left)
}

fn list(command: &str) -> Result<()> {
    let (launch, settings) = (Launch::current(PI_BUNDLE)?, args::settings());
    let mut others = Vec::new();
    for host in HOSTS {
        let state = match host.state(&launch, &settings) {
            Ok(InstallState::NotFound) => {
                others.push(host.name);
                continue;
            }
            Ok(InstallState::NotInstalled) => "not installed",
            Ok(InstallState::Installed(_) | InstallState::Packaged | InstallState::Plugin) => {
                "installed"
            }
            Ok(InstallState::Outdated(_)) => "out of date",
            Err(_) => "see doctor",
        };
        output::print(&format!("{:10}{state:15}{}", host.name, host.about))?;
    }
    if !others.is_empty() {
        console::tell(&format!("Not found on this machine: {}.", others.join(", ")));
    }
    console::tell(&format!("Nothing was changed. Name one, as in `querent {command} claude`."));
    Ok(())
}

impl Options {
    fn parts(&self, host: &Host, settings: &Settings) -> Result<Vec<Part>> {
        let parts = host.parts(&Launch::current(PI_BUNDLE)?, settings)?;
        if self.hook && !parts.iter().any(|part| part.is_hook) {
            return Err(bad_input("--hook goes with claude and opencode only"));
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
