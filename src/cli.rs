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
use crate::{machines, output};

const DEMO: &[u8] = include_bytes!("../examples/project-setup.json");

const EXIT_CODES: &str = "Exit codes: 0 submitted, 1 failure, 2 bad input, 3 cancelled, \
4 timed out or still pending, 5 unavailable.";

/// Where coding agents ask and people answer.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Ask the questions in a JSON or YAML file and print the answers
    #[command(after_help = EXIT_CODES)]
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
    Demo(AskOptions),
    /// Print a request as it is understood, without asking it
    Check {
        /// The request; - reads standard input
        file: PathBuf,
    },
    /// Wait for an interview to end, or a live one to have nothing open, and print its result
    #[command(after_help = EXIT_CODES)]
    Wait {
        #[arg(value_parser = machines::local_id)]
        id: InterviewId,
        /// Give up after this long and print the pending result
        #[arg(long, value_name = "SECS", value_parser = seconds)]
        max_wait: Option<Millis>,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Print an interview as it stands
    Show {
        id: InterviewId,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Follow a live interview, one JSON line an event
    #[command(after_help = EXIT_CODES)]
    Events(events::Options),
    /// List the pending interviews
    List {
        /// Also list those that were sent, cancelled or timed out, the latest first
        #[arg(long)]
        all: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print how many interviews are waiting, for a status line; nothing if none is
    Status {
        /// Print JSON, also if none is waiting
        #[arg(long)]
        json: bool,
    },
    /// Submit answers from a script; they are marked "via: cli"
    Answer {
        id: InterviewId,
        /// A question's id, and an option's value, label or #position, or your own words; for a secret,
        /// - reads standard input
        #[arg(required = true, value_name = "QUESTION=VALUE")]
        answers: Vec<String>,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Answer every agent's questions in this terminal (the default command)
    Inbox {
        /// Answer only this interview, reopening it if it was cancelled or timed out
        id: Option<InterviewId>,
    },
    /// Correct answers that were sent, and have the agent told
    Amend { id: InterviewId },
    /// Open the browser form, at an interview or at the inbox
    Open {
        id: Option<InterviewId>,
        /// Print the link instead; it lets whoever holds it answer
        #[arg(long)]
        print: bool,
    },
    /// Pair a phone, by a QR code or a typed code
    Pair {
        /// Print only the link; it pairs whoever opens it first
        #[arg(long)]
        print: bool,
    },
    /// List the paired devices, or revoke one
    Devices {
        #[command(subcommand)]
        action: Option<devices::Action>,
    },
    /// Run the form's server in the foreground; otherwise it starts when needed
    Serve {
        /// Listen on this loopback port and no other
        #[arg(long)]
        port: Option<u16>,
        #[arg(long, hide = true)]
        on_demand: bool,
    },
    /// Add, list or remove the machines whose questions show here too
    #[command(subcommand)]
    Remote(remote::Action),
    /// Serve this machine's questions to an inbox on another, on standard input and output
    Link,
    /// Print the ask_human tool's definition
    Schema {
        /// Advertise every field
        #[arg(long)]
        full: bool,
    },
    /// Show each setting and where it comes from, or change one
    Config(config::Options),
    /// Let this project's settings files, as they now read, set guarded settings
    Trust {
        /// One file, instead of those that apply here
        file: Option<PathBuf>,
    },
    /// Add Querent to an agent
    Install(install::Options),
    /// Take Querent out of an agent
    Uninstall(install::Options),
    /// Check the store, the port, the browser, notifications, each agent and each remote
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Save an interview as a page that reads anywhere and can be asked again
    Export(export::Options),
    /// Search past decisions
    Log(log::Options),
    /// Delete interviews, with their attachments, automatic snapshots and recovery files
    Forget(forget::Options),
    /// Serve MCP on standard input and output
    Mcp {
        /// Return a pending result after this long [default: 45, or more where the host allows it]
        #[arg(long, value_name = "SECS", value_parser = seconds)]
        max_wait: Option<Millis>,
    },
    /// Show a question of an agent's own question tool in the inbox too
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
