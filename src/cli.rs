//! The command line, and which function runs each command.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use querent_answering::{Answering, AskerId, InterviewId};
use querent_asking::{open_store, read_call, read_call_file};
use querent_config::folders;
use querent_core::Millis;
use querent_core::tool::{self, Schema};
use querent_desktop::{alerts, browser};
use querent_hosts::hooks::{self, Hook};
use querent_hosts::{mcp, pi, shell};
use querent_system::OrLog;

use crate::args::{self, AskOptions, OutputArgs, seconds};
use crate::commands::{
    answer, ask, config, devices, doctor, events, export, forget, form, inbox, install, list, log,
    remote, review, script, status, wait,
};
use crate::exit::Exit;
use crate::help::{EXIT_CODES, examples};
use crate::{machines, output};

const DEMO: &[u8] = include_bytes!("../examples/project-setup.json");

/// Where coding agents ask and people answer.
#[derive(Parser)]
#[command(version, after_help = examples(&[
    "querent demo              # try it",
    "querent install claude    # let an agent ask",
    "querent                   # answer every agent's questions",
]) + EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Ask the questions in a JSON or YAML file and print the answers
    #[command(after_help = examples(&[
        "querent ask questions.json",
        r#"echo '{"question": "Which database?", "options": ["SQLite", "Postgres"]}' | querent ask -"#,
    ]) + EXIT_CODES)]
    Ask {
        /// The request; - reads standard input
        file: PathBuf,
        #[command(flatten)]
        options: AskOptions,
    },
    /// Have a plan, a diff or a file reviewed, with comments on its lines
    #[command(after_help = review::HELP)]
    Review(review::Options),
    /// Ask a yes or no question for a script; only yes exits 0
    Confirm(script::Confirm),
    /// Ask for a choice among options, and print it
    Choose(script::Choose),
    /// Ask for a line of text, and print it
    Input(script::Input),
    /// Ask an example
    #[command(after_help = examples(&["querent demo", "querent demo --ui browser"]) + EXIT_CODES)]
    Demo(AskOptions),
    /// Print a request as it is understood, without asking it
    #[command(after_help = examples(&["querent check questions.json"]))]
    Check {
        /// The request; - reads standard input
        file: PathBuf,
    },
    /// Wait for an interview to end, or a live one to have nothing open, and print its result
    #[command(after_help = examples(&[
        "querent wait k3f9xq",
        "querent wait k3f9xq --max-wait 30 --json",
    ]) + EXIT_CODES)]
    Wait {
        /// The interview, as `querent list` names it
        #[arg(value_parser = machines::local_id)]
        id: InterviewId,
        /// Give up after this long and print the pending result
        #[arg(long, value_name = "SECS", value_parser = seconds)]
        max_wait: Option<Millis>,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Print an interview as it stands
    #[command(after_help = examples(&["querent show k3f9xq --json"]))]
    Show {
        /// The interview, as `querent list` names it
        id: InterviewId,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Follow a live interview, one JSON line an event
    #[command(after_help = examples(&[
        "querent events k3f9xq",
        "querent events k3f9xq --after 12 --no-follow",
    ]) + EXIT_CODES)]
    Events(events::Options),
    /// List the pending interviews
    #[command(after_help = examples(&["querent list", "querent list --all --json"]))]
    List {
        /// Also list those that were sent, cancelled or timed out, the latest first
        #[arg(long)]
        all: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print how many interviews are waiting, for a status line; nothing if none is
    #[command(after_help = examples(&["querent status", "querent status --json"]))]
    Status {
        /// Print JSON, also if none is waiting
        #[arg(long)]
        json: bool,
    },
    /// Submit answers from a script; they are marked "via: cli"
    #[command(after_help = examples(&[
        "querent answer k3f9xq db=Postgres 'why=We run it already'",
    ]))]
    Answer {
        /// The interview, as `querent list` names it
        id: InterviewId,
        /// A question's id, and an option's value, label or #position, or your own words; for a secret,
        /// - reads standard input
        #[arg(required = true, value_name = "QUESTION=VALUE")]
        answers: Vec<String>,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Answer every agent's questions in this terminal (the default command)
    #[command(after_help = examples(&["querent inbox", "querent inbox k3f9xq"]))]
    Inbox {
        /// Answer only this interview, reopening it if it was cancelled or timed out
        id: Option<InterviewId>,
    },
    /// Correct answers that were sent, and have the agent told
    #[command(after_help = examples(&["querent amend k3f9xq"]))]
    Amend {
        /// The interview, as `querent list --all` names it
        id: InterviewId,
    },
    /// Open the browser form, at an interview or at the inbox
    #[command(after_help = examples(&["querent open", "querent open k3f9xq --print"]))]
    Open {
        /// The interview, as `querent list` names it
        id: Option<InterviewId>,
        /// Print the link instead; it lets whoever holds it answer
        #[arg(long)]
        print: bool,
    },
    /// Pair a phone, by a QR code or a typed code
    #[command(after_help = examples(&[
        "querent config devices.url https://laptop.example.net:8443",
        "querent pair",
    ]))]
    Pair {
        /// Print only the link; it pairs whoever opens it first
        #[arg(long)]
        print: bool,
    },
    /// List the paired devices, or revoke one
    #[command(after_help = examples(&["querent devices", "querent devices remove iphone"]))]
    Devices {
        #[command(subcommand)]
        action: Option<devices::Action>,
    },
    /// Run the form's server in the foreground; otherwise it starts when needed
    #[command(after_help = examples(&["querent serve --port 7413"]))]
    Serve {
        /// Listen on this loopback port and no other
        #[arg(long)]
        port: Option<u16>,
        #[arg(long, hide = true)]
        on_demand: bool,
    },
    /// Add, list or remove the machines whose questions show here too
    #[command(subcommand)]
    #[command(after_help = examples(&["querent remote add devbox", "querent remote list"]))]
    Remote(remote::Action),
    /// Serve this machine's questions to an inbox on another, on standard input and output
    #[command(after_help = examples(&[
        "ssh -T devbox querent link    # what `querent remote add devbox` has the inbox run",
    ]))]
    Link,
    /// Print the ask_human tool's definition
    #[command(after_help = examples(&["querent schema --full"]))]
    Schema {
        /// Advertise every field
        #[arg(long)]
        full: bool,
    },
    /// Show each setting, what it means and where it comes from, or change one
    #[command(after_help = examples(&[
        "querent config",
        "querent config alerts.notify true",
        "querent config --project timeout 900",
        "querent config unset alerts.notify",
    ]))]
    Config(config::Options),
    /// Let this project's settings files, as they now read, set guarded settings
    #[command(after_help = examples(&["querent trust", "querent trust .querent.toml"]))]
    Trust {
        /// One file, instead of those that apply here
        file: Option<PathBuf>,
    },
    /// Add Querent to an agent
    #[command(after_help = examples(&[
        "querent install",
        "querent install claude --dry-run",
        "querent install pi",
    ]))]
    Install(install::Options),
    /// Take Querent out of an agent
    #[command(after_help = examples(&["querent uninstall pi", "querent uninstall claude --hook"]))]
    Uninstall(install::Options),
    /// Check the store, the port, the browser, notifications, each agent and each remote
    #[command(after_help = examples(&["querent doctor"]))]
    Doctor,
    /// Print a completion script for a shell
    #[command(after_help = examples(&[
        "querent completions fish > ~/.config/fish/completions/querent.fish",
    ]))]
    Completions { shell: clap_complete::Shell },
    /// Save an interview as a page that reads anywhere and can be asked again
    #[command(after_help = examples(&["querent export k3f9xq --to docs/decisions"]))]
    Export(export::Options),
    /// Search past decisions
    #[command(after_help = examples(&[
        "querent log database",
        "querent log --since 2d",
        "querent log --since 2026-01-20 --all --markdown",
    ]))]
    Log(log::Options),
    /// Delete interviews, with their attachments, automatic snapshots and recovery files
    #[command(after_help = examples(&[
        "querent forget k3f9xq",
        "querent forget --project --before 2026-01-20 --dry-run",
    ]))]
    Forget(forget::Options),
    /// Serve MCP on standard input and output
    #[command(after_help = examples(&[
        "querent mcp --max-wait 50    # as the command of a server in an agent's MCP settings",
    ]))]
    Mcp {
        /// Return a pending result after this long [default: 45, or more where the host allows it]
        #[arg(long, value_name = "SECS", value_parser = seconds)]
        max_wait: Option<Millis>,
    },
    /// Show a question of an agent's own question tool in the inbox too
    #[command(after_help = examples(&[
        "querent hook claude    # what `querent install claude` has Claude Code run",
    ]))]
    Hook {
        /// The agent whose hook this is
        #[arg(value_parser = ["claude", "opencode"])]
        host: String,
    },
    /// The pi extension's own process
    #[command(hide = true)]
    Bridge {
        /// Only print the tools that are turned on here
        #[arg(long)]
        tools: bool,
    },
    /// Runs a remote's command
    #[command(hide = true)]
    WithoutTerminal { program: String, arguments: Vec<String> },
    /// Runs an alert's programs
    #[command(hide = true)]
    Alert,
    /// Opens the link on standard input
    #[command(hide = true)]
    Window {
        #[arg(long)]
        if_unseen: Option<InterviewId>,
        #[arg(long)]
        application: Option<String>,
    },
}

pub fn run(command: Option<Command>) -> Result<Exit> {
    match command.unwrap_or(Command::Inbox { id: None }) {
        Command::Ask { file, options } => {
            return ask::run(read_call_file(&file)?, shell::HOST, &options, file == Path::new("-"));
        }
        Command::Confirm(options) => return script::confirm(&options),
        Command::Choose(options) => return script::choose(&options),
        Command::Input(options) => return script::input(&options),
        Command::Demo(options) => {
            return ask::run(read_call(DEMO, None)?, AskerId::DEMO_HOST, &options, false);
        }
        Command::Wait { id, max_wait, output } => return wait::run(&id, max_wait, output),
        Command::Review(options) => return review::run(options),
        Command::Events(options) => return events::run(&options),
        Command::Inbox { id } => return inbox::run(id.as_ref()),
        Command::Amend { id } => return inbox::amend(&id),
        Command::Doctor => return doctor::run(),
        Command::Check { file } => output::print_json(&read_call_file(&file)?)?,
        Command::Show { id, output } => list::show(&id, output)?,
        Command::List { all, json } => list::run(all, json)?,
        Command::Status { json } => status::run(json)?,
        Command::Answer { id, answers, output } => answer::run(&id, &answers, output)?,
        Command::Open { id, print } => form::open(id.as_ref(), print)?,
        Command::Pair { print } => devices::pair(print)?,
        Command::Devices { action } => devices::run(action)?,
        Command::Serve { port, on_demand } => form::serve(port, on_demand)?,
        Command::Window { if_unseen, application } => {
            browser::run_window_process(&open_store()?, if_unseen.as_ref(), application.as_deref())?
        }
        Command::Remote(action) => remote::run(action)?,
        Command::Link => remote::link()?,
        Command::WithoutTerminal { program, arguments } => {
            return Err(remote::without_terminal(&program, &arguments));
        }
        Command::Alert => {
            let store = open_store().or_log("open the store");
            alerts::run_alert_process(store.as_ref().map(|store| store as &dyn Answering))?;
        }
        Command::Schema { full } => {
            let schema = if full { Schema::Full } else { args::settings().schema };
            output::print_json(&tool::definition(schema))?;
        }
        Command::Config(options) => config::run(&options)?,
        Command::Trust { file } => config::trust(file)?,
        Command::Install(options) => install::install(&options)?,
        Command::Uninstall(options) => install::uninstall(&options)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "querent", &mut script);
            output::print(String::from_utf8(script)?.trim_end())?;
        }
        Command::Export(options) => export::run(&options)?,
        Command::Log(options) => log::run(&options)?,
        Command::Forget(options) => forget::run(&options)?,
        Command::Mcp { max_wait } => mcp::serve(max_wait)?,
        Command::Hook { host } if host == "claude" => hooks::run(Hook::Claude),
        Command::Hook { .. } => hooks::run(Hook::Opencode),
        Command::Bridge { tools: false } => pi::bridge()?,
        Command::Bridge { tools: true } => output::print_json(&pi::offer(&folders::current()?))?,
    }
    Ok(Exit::Success)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words of the `querent` command in a shell line.
    fn command_in(line: &str) -> Vec<String> {
        let words = shlex::split(line.replace("$(", " ").replace(") ||", " ||").trim()).unwrap();
        let command = words.into_iter().skip_while(|word| word != "querent");
        command.take_while(|word| !["|", "||", "&&", ">"].contains(&word.as_str())).collect()
    }

    fn assert_has_examples(command: &mut clap::Command, path: &[&str]) {
        let help = command.render_long_help().to_string();
        let lines = help.lines().skip_while(|line| !line.starts_with("Example")).skip(1);
        let examples = Vec::from_iter(lines.take_while(|line| !line.is_empty()).map(command_in));
        let is_own = |words: &Vec<String>| words.iter().take(path.len()).eq(path);
        assert!(examples.iter().any(is_own), "{path:?} has no example");
        for words in &examples {
            assert!(!words.is_empty(), "{path:?}");
            Cli::try_parse_from(words).unwrap_or_else(|why| panic!("{words:?}: {why}"));
        }
        for child in command.get_subcommands_mut() {
            let name = child.get_name().to_owned();
            if !child.is_hide_set() && name != "help" {
                assert_has_examples(child, &[path, &[&name]].concat());
            }
        }
    }

    #[test]
    fn every_commands_help_has_an_example_that_parses() {
        assert_has_examples(&mut Cli::command(), &["querent"]);
    }
}
