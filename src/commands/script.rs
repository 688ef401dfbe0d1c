//! `querent confirm`, `choose` and `input`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result};
use clap::Args;
use querent_answering::{Asker, AskerId, AskerKind};
use querent_asking::{CallOptions, Engine, Origin, Place};
use querent_config::{Ui, folders};
use querent_core::script_question::{self, ScriptQuestionError};
use querent_core::{Answer, Call, Interview, State, Status, Via, limits};
use querent_desktop::tmux;
use querent_hosts::shell::Run;
use querent_system::events::Events;
use querent_system::{console, now};
use querent_tui::terminal::{self, ControllingTerminal};

use super::ask;
use crate::args::WaitArgs;
use crate::exit::{Exit, bad_input};
use crate::output;

/// What the inbox says has asked.
const HOST: &str = "script";

#[derive(Args)]
#[command(after_help = "Example:
  querent confirm \"Deploy to production?\" && ./deploy

Exit codes: 0 yes, 1 no or failure, 2 bad input, 3 cancelled, 4 timed out.")]
pub struct Confirm {
    /// The question
    text: String,
    #[command(flatten)]
    wait: WaitArgs,
}

#[derive(Args)]
#[command(after_help = "Examples:
  size=$(querent choose \"Which size?\" small medium large) || exit
  git branch --format='%(refname:short)' | querent choose \"Delete which?\" --multi

Exit codes: 0 chosen, 1 failure, 2 bad input, 3 cancelled, 4 timed out.")]
pub struct Choose {
    /// The question
    text: String,
    /// Without any, each line of standard input is one; put -- before any that start with a dash
    #[arg(value_name = "OPTION", allow_negative_numbers = true)]
    options: Vec<OsString>,
    /// Let several be chosen
    #[arg(long)]
    multi: bool,
    #[command(flatten)]
    wait: WaitArgs,
}

#[derive(Args)]
#[command(after_help = "Example:
  tag=$(querent input \"Which tag?\" --default v1.0) || exit

Exit codes: 0 answered, 1 failure, 2 bad input, 3 cancelled, 4 timed out.")]
pub struct Input {
    /// The question
    text: String,
    /// What Enter alone gives; '' allows an empty answer
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    default: Option<String>,
    #[command(flatten)]
    wait: WaitArgs,
}

pub fn confirm(Confirm { text, wait }: &Confirm) -> Result<Exit> {
    ask_then(script_question::confirm(text), wait, false, |interview, answer| {
        let choices = interview.entries[0].question.choices();
        let is_yes = matches!(answer.selected[..], [only] if choices[only].value == "yes");
        Ok(if is_yes { Exit::Success } else { Exit::Failure })
    })
}

pub fn choose(Choose { text, options, multi, wait }: &Choose) -> Result<Exit> {
    let (mut piped, reads_stdin) = (Vec::new(), options.is_empty() && !io::stdin().is_terminal());
    let mut options: Vec<&[u8]> = options.iter().map(|it| it.as_encoded_bytes()).collect();
    if reads_stdin {
        let mut input = io::stdin().take(limits::SCRIPT_BYTES as u64 + 1);
        input.read_to_end(&mut piped).context("cannot read standard input")?;
        if input.limit() == 0 {
            return Err(bad_input(ScriptQuestionError::TooManyOptions));
        }
        let lines = piped.split(|byte| *byte == b'\n').filter(|line| !matches!(line, [] | [b'\r']));
        options.extend(lines.take(limits::SCRIPT_OPTIONS + 1));
    }
    ask_then(script_question::choose(text, &options, *multi), wait, reads_stdin, |_, answer| {
        output::print_lines(answer.selected.iter().map(|at| options[*at])).map(|()| Exit::Success)
    })
}

pub fn input(Input { text, default, wait }: &Input) -> Result<Exit> {
    ask_then(script_question::input(text, default.as_deref()), wait, false, |interview, answer| {
        let typed = answer.text.as_deref().unwrap_or_default();
        let shown = interview.entries[0].question.default_text();
        // The default was cleaned to be shown.
        let is_default = shown.is_some_and(|it| it == typed || typed.is_empty());
        output::print(default.as_deref().filter(|_| is_default).unwrap_or(typed))?;
        Ok(Exit::Success)
    })
}

/// Asks, and calls `conclude` only if an answer was sent.
fn ask_then(
    call: Result<Call, ScriptQuestionError>,
    wait: &WaitArgs,
    stdin_is_spent: bool,
    conclude: impl FnOnce(&Interview, &Answer) -> Result<Exit>,
) -> Result<Exit> {
    let interview = until_ended(call.map_err(bad_input)?, wait, stdin_is_spent)?;
    match (interview.state, interview.entries[0].answer()) {
        (State::Submitted(via), Some(answer)) => {
            if via == Via::Cli {
                console::tell(&terminal::ending_line(&interview, true));
            }
            conclude(&interview, answer)
        }
        (State::Submitted(_), None) => Ok(Exit::Failure),
        (state, _) => {
            console::tell(&terminal::ending_line(&interview, false));
            Ok(Status::from(state).into())
        }
    }
}

fn until_ended(call: Call, wait: &WaitArgs, stdin_is_spent: bool) -> Result<Interview> {
    let settings = wait.settings();
    // Only the flag takes answers from a pipe. Otherwise whatever is piped in is not the person.
    let reads_stdin = wait.ui == Some(Ui::Plain) && !stdin_is_spent && !io::stdin().is_terminal();
    let wants_terminal = !reads_stdin && !matches!(settings.ui, Some(Ui::Inbox | Ui::Browser));
    let borrowed = wants_terminal.then(ControllingTerminal::borrow).flatten();
    let ui = match borrowed {
        Some(_) => terminal::usable_here(settings.ui),
        None => wait.ui.filter(|_| reads_stdin),
    };
    let run = Run::Script { has_terminal: ui.is_some() };
    // Every run is its own asker, even under a QUERENT_ASKER.
    let asker = Asker::at(AskerId::unique(HOST, AskerKind::Script), &folders::current()?);
    let events = Events::listen()?;
    let mut engine = Engine::new(run.capabilities(), events.waker());
    let origin = Origin { pane: tmux::current_pane(), ..Origin::default() };
    let options = CallOptions { wait: run.wait(now()), origin, ..CallOptions::default() };
    let mut started = engine.ask(&asker, call, options, &settings, now())?;
    engine.update_alerts(|_| true);

    let mut show_and_wait = || {
        if let Some(ui) = ui.filter(|_| started.place == Place::Host) {
            ask::ask_here(ui, reads_stdin, &mut started, &mut engine, &settings, &events)?;
        }
        // A script waits even where `ask` would give up, so it always says what for.
        if let Place::Inbox { is_chosen } = &mut started.place {
            *is_chosen = true;
        }
        ask::tell_place(&mut started, &engine, &settings, true)?;
        run.until_returned(&mut engine, &started, &events)
    };
    let ended = show_and_wait();
    match &ended {
        Ok(_) => engine.acknowledge_call(started.call, now()),
        Err(_) => engine.withdraw(&started.id),
    }
    Ok(ended?.record.interview)
}
