//! `querent remote` and `querent link`

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use querent_asking::open_store;
use querent_config::folders;
use querent_core::text;
use querent_desktop::browser::BookmarkServer;
use querent_link::{Health, Links, Remote, RemoteError, StatusFiles};
use querent_system::{console, now, paths};
use serde_json::json;

use crate::exit::bad_input;
use crate::help::examples;
use crate::{args, machines, output};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Show a machine's questions here too
    #[command(after_help = examples(&[
        "querent remote add devbox",
        "querent remote add web -- docker exec -i web",
    ]))]
    Add {
        /// What to call it. Without a command, this is its host for SSH.
        name: String,
        /// What runs a program there, such as `docker exec -i web`; Querent adds `querent link`
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// List the remotes and their commands
    #[command(after_help = examples(&["querent remote list --json"]))]
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Stop showing a machine's questions
    #[command(after_help = examples(&["querent remote remove devbox"]))]
    Remove { name: String },
    /// Keeps the counts of `querent status` fresh
    #[command(hide = true)]
    Watch,
}

pub fn run(action: Action) -> Result<()> {
    let link_paths = machines::link_paths()?;
    match action {
        Action::Add { name, command } => {
            let remote = Remote::new(&name, command).map_err(blame)?;
            link_paths.add(&remote).map_err(blame)?;
            // Its askers learn of a paired phone only from the server.
            BookmarkServer::default().keep_up(&args::settings(), false, now());
            match check(&machines::links()?, &remote) {
                Ok(state) => console::tell(&format!("Added {name}: {state}.")),
                Err(why) => console::tell(&format!("Added {name}, but it is offline: {why}.")),
            }
        }
        Action::List { json: true } => {
            let row = |it: Remote| json!({"name": it.name, "command": it.command});
            output::print_json(&Vec::from_iter(link_paths.remotes()?.into_iter().map(row)))?;
        }
        Action::List { json: false } => {
            let remotes = link_paths.remotes()?;
            if remotes.is_empty() {
                console::tell("There are no remotes; `querent remote add NAME` adds one.");
            }
            let line = |it: &Remote| text::clean(&format!("{}  {}", it.name, it.command_line()));
            remotes.iter().try_for_each(|remote| output::print(&line(remote)))?;
        }
        Action::Remove { name } => {
            let remote = link_paths.remove(&name).map_err(blame)?;
            if let Some(folder) = machines::links()?.clear_files(&remote) {
                let folder = paths::abbreviate(&folder);
                console::tell(&format!("What you typed and {name} never got stays in {folder}."));
            }
        }
        Action::Watch => {
            let mut server = BookmarkServer::default();
            // The `status` that started this may have stopped listening.
            let say_ready = || drop(writeln!(io::stdout()));
            let serve_phone = || server.keep_up(&querent_config::load(None).0, false, now());
            StatusFiles(&link_paths).watch(say_ready, serve_phone)?
        }
    }
    Ok(())
}

/// Connects, and says how that went.
pub fn check(links: &Links, remote: &Remote) -> Result<String, String> {
    match links.health(&remote.name) {
        Some(Health::Online { version, noise_lines }) => {
            let pending = links.open_count(&remote.name);
            let state = format!("Querent {version}, {pending} pending");
            Ok(match noise_lines {
                0 => state,
                lines => format!(
                    "{state}; its shell prints {} first, which Querent skips. Start-up files should \
                     print only in an interactive shell",
                    text::count(lines, "line")
                ),
            })
        }
        Some(Health::Offline(why)) => Err(why),
        Some(Health::Connecting) | None => Err("it has not answered yet".into()),
    }
}

/// `querent link`
pub fn link() -> Result<()> {
    if io::stdin().is_terminal() {
        console::tell(
            "This is for another machine's inbox to run; see `querent remote add --help`.",
        );
    }
    Ok(querent_link::serve(&open_store()?, &folders::data()?, io::stdin(), io::stdout())?)
}

/// `querent without-terminal`, which returns only if the program cannot be run.
pub fn without_terminal(program: &str, arguments: &[String]) -> anyhow::Error {
    let cause = querent_link::exec_without_terminal(program, arguments);
    anyhow::Error::new(cause).context(format!("cannot run {program}"))
}

fn blame(error: RemoteError) -> anyhow::Error {
    match error {
        RemoteError::File { .. } | RemoteError::NoCommand(_) => error.into(),
        _ => bad_input(error),
    }
}
