//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::commands::{config, events, export, forget, log};
use crate::hosts::{claude, mcp};
use crate::setup::{self, doctor};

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
    /// Ask the questions in a JSON file and print the answers
    #[command(after_help = EXIT_CODES)]
    Ask {
        /// The request; - reads standard input
        file: PathBuf,
        #[command(flatten)]
        options: AskOptions,
    },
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
        id: String,
        /// Give up after this long and print the pending result
        #[arg(long, value_name = "SECS", value_parser = seconds)]
        max_wait: Option<f64>,
        #[command(flatten)]
        format: Format,
    },
    /// Print an interview as it stands
    Show {
        id: String,
        #[command(flatten)]
        format: Format,
    },
    /// Follow a live interview, one JSON line an event
    #[command(after_help = EXIT_CODES)]
    Events(events::Options),
    /// List the pending interviews
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Submit answers from a script; they are marked "via: cli"
    Answer {
        id: String,
        /// A question's id, and an option's value, label or #position, or your own words
        #[arg(required = true, value_name = "QUESTION=VALUE")]
        answers: Vec<String>,
        #[command(flatten)]
        format: Format,
    },
    /// Answer every agent's questions in this terminal (the default command)
    Inbox {
        /// Answer only this interview, reopening it if it was cancelled or timed out
        id: Option<String>,
    },
    /// Open the browser form, at an interview or at the inbox
    Open {
        id: Option<String>,
        /// Print the link instead; it lets whoever holds it answer
        #[arg(long)]
        print: bool,
    },
    /// Run the form's server in the foreground; otherwise it starts when needed
    Serve {
        /// Listen on this loopback port and no other
        #[arg(long)]
        port: Option<u16>,
        #[arg(long, hide = true)]
        on_demand: bool,
    },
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
    Install(setup::Options),
    /// Take Querent out of an agent
    Uninstall(setup::Options),
    /// Check the store, the port, the browser, notifications and each agent
    Doctor(doctor::Options),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Save an interview as a page that reads anywhere and can be asked again
    Export(export::Options),
    /// Search past decisions
    Log(log::Options),
    /// Delete interviews, with their attachments, automatic snapshots and recovery files
    Forget(forget::Options),
    /// Serve MCP on standard input and output
    Mcp(mcp::Options),
    /// Answer an agent's own question tool from the inbox
    Hook(claude::Options),
    /// The pi extension's private door
    #[command(hide = true)]
    Bridge {
        /// Only print the tools that are turned on here
        #[arg(long)]
        tools: bool,
    },
    #[command(hide = true)]
    Alert,
    /// Opens the link on standard input
    #[command(hide = true)]
    Window {
        #[arg(long)]
        if_unseen: Option<String>,
        #[arg(long)]
        application: Option<String>,
    },
}

#[derive(Args)]
pub struct AskOptions {
    /// Where to ask
    #[arg(long)]
    pub ui: Option<Ui>,
    /// End after this long without activity; 0 waits without limit
    #[arg(long, value_name = "SECS")]
    pub timeout: Option<u32>,
    /// Print the pending result at once; `querent wait ID` collects the answers
    #[arg(long)]
    pub no_wait: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print another tool's result; with --json, its details
    #[arg(long = "format", value_name = "NAME", value_parser = shapes())]
    pub shape: Option<querent_core::Format>,
}

#[derive(ValueEnum, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ui {
    /// The panel, in this terminal
    Terminal,
    /// The form, in a browser
    Browser,
    /// Numbered prompts, for screen readers and dumb terminals
    Plain,
    /// Wait for `querent inbox` in another terminal
    Inbox,
}

fn shapes() -> impl TypedValueParser<Value = querent_core::Format> {
    let known = querent_core::Format::NAMES;
    PossibleValuesParser::new(known.map(|(name, _)| name)).map(move |given| {
        known.iter().find(|(name, _)| *name == given).map(|(_, shape)| *shape).unwrap_or_default()
    })
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..1e9).contains(seconds));
    seconds.ok_or_else(|| "expected seconds, 0 or more".into())
}
