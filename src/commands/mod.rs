//! One function for each command.

mod answer;
mod ask;
pub mod config;
pub mod events;
pub mod export;
pub mod forget;
mod inbox;
mod list;
pub mod log;
mod wait;

use std::io::IsTerminal;
use std::path::Path;

use anyhow::Result;
use querent_core::tool::{self, Schema};
use querent_store::Asker;

use crate::browser::{self, Window};
use crate::cli::Command;
use crate::exit::Exit;
use crate::hosts::{claude, mcp, pi};
use crate::settings::{self, Settings, Web};
use crate::setup::{self, doctor};
use crate::{alerts, calls, console, folders};

const DEMO: &[u8] = include_bytes!("../../examples/project-setup.json");

pub fn run(command: Option<Command>) -> Result<Exit> {
    match command.unwrap_or(Command::Inbox { id: None }) {
        Command::Ask { file, options } => {
            return ask::run(calls::read(&file)?, ask::HOST, &options, file == Path::new("-"));
        }
        Command::Demo(options) => {
            return ask::run(querent_core::read(DEMO)?, Asker::DEMO_HOST, &options, false);
        }
        Command::Wait { id, max_wait, format } => return wait::run(&id, max_wait, format),
        Command::Events(options) => return events::run(&options),
        Command::Inbox { id } => return inbox::run(id.as_deref()),
        Command::Check { file } => console::print_json(&calls::read(&file)?)?,
        Command::Show { id, format } => list::show(&id, format)?,
        Command::List { json } => list::run(json)?,
        Command::Answer { id, answers, format } => answer::run(&id, &answers, format)?,
        Command::Open { id, print } => open(id.as_deref(), print)?,
        Command::Serve { port, on_demand } => {
            let web = load_settings()?.web;
            browser::serve(&Web { port: port.or(web.port), ..web }, on_demand)?;
        }
        Command::Window { if_unseen, application } => {
            browser::window(if_unseen.as_deref(), application.as_deref())?
        }
        Command::Schema { full } => {
            let schema = if full { Schema::Full } else { load_settings()?.schema };
            console::print_json(&tool::definition(schema))?;
        }
        Command::Config(options) => config::run(&options)?,
        Command::Trust { file } => config::trust(file)?,
        Command::Install(options) => setup::install(&options, &load_settings()?)?,
        Command::Uninstall(options) => setup::uninstall(&options)?,
        Command::Doctor(options) => return doctor::run(&options),
        Command::Completions { shell } => setup::completions(shell)?,
        Command::Export(options) => export::run(&options, &load_settings()?)?,
        Command::Log(options) => log::run(&options)?,
        Command::Forget(options) => forget::run(&options)?,
        Command::Mcp(options) => mcp::serve(&options)?,
        Command::Hook(options) => claude::hook(&options),
        Command::Bridge { tools: false } => pi::bridge()?,
        Command::Bridge { tools: true } => console::print_json(&pi::offer(&folders::current()?))?,
        Command::Alert => alerts::cry()?,
    }
    Ok(Exit::Success)
}

fn load_settings() -> Result<Settings> {
    Ok(settings::load_and_warn(&folders::current()?))
}

fn open(id: Option<&str>, print: bool) -> Result<()> {
    if let Some(id) = id {
        folders::open_store()?.get(id)?;
    }
    let window = if print { Window::Never } else { Window::Always };
    let way_in = browser::open(id, window, &load_settings()?.web)?;
    if print {
        console::print(&way_in.link)?;
    } else if std::io::stderr().is_terminal() {
        console::tell_link(&way_in.link, id);
    } else if !way_in.has_window {
        console::tell("No window can be opened here; `querent open --print` gives the link.");
    }
    way_in.advice.iter().for_each(|line| console::tell(line));
    Ok(())
}
