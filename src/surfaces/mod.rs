//! The surfaces that this process opens: the panel and plain prompts in its terminal, and the form.

pub mod editor;
mod events;
mod form;
mod keyboard;
mod lobby;
mod panel;
mod plain;
mod screen;

use std::io::{IsTerminal, stderr};

use anyhow::Result;
use querent_core::{State, Via};
use querent_tui::inbox::{InboxAction, Item};
use querent_tui::{InterviewHandle, PanelMode};

pub use self::events::{Event, Events};
pub use self::form::Form;
pub use self::lobby::Lobby;
use crate::cli::Ui;
use crate::console;
use crate::session::Session;
use crate::settings::Settings;

pub trait Surface {
    /// Asks until the interview ends or the person interrupts.
    fn attend(&mut self, session: &mut Session, events: &Events) -> Result<Parting>;

    /// Shows the inbox until the person chooses, or an interview comes up by itself.
    fn choose(&mut self, lobby: &mut Lobby, events: &Events) -> Result<InboxAction>;

    /// Attends to an interview of the inbox. If it is left open, the person went back to the list.
    fn visit(
        &mut self,
        session: &mut Session,
        visit: Visit<'_>,
        events: &Events,
    ) -> Result<Parting>;

    /// Leaves a line in the terminal's history.
    fn say(&mut self, line: &str) -> Result<()>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Left,
    /// Ctrl+C, or the end of input.
    Interrupted,
}

/// The inbox behind an interview that is on screen.
pub struct Visit<'a> {
    lobby: &'a mut Lobby,
    item: &'a Item,
}

impl<'a> Visit<'a> {
    pub fn new(lobby: &'a mut Lobby, item: &'a Item) -> Self {
        Self { lobby, item }
    }

    /// A live interview gives way when it runs out of questions, unless it was opened with none.
    fn is_over(&self, session: &Session) -> bool {
        !self.item.is_resting && !session.interview().wants_person()
    }
}

/// The surface that suits standard error, if that is a terminal.
pub fn usable_here(preferred: Option<Ui>) -> Option<Ui> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let plain = is_dumb || preferred == Some(Ui::Plain);
    stderr().is_terminal().then_some(if plain { Ui::Plain } else { Ui::Terminal })
}

pub fn open(
    ui: Ui,
    host: PanelMode,
    reads_stdin: bool,
    settings: &Settings,
    events: &Events,
) -> Result<Box<dyn Surface>> {
    Ok(match ui {
        Ui::Plain => Box::new(plain::PlainSurface::open(reads_stdin, events)?),
        _ => Box::new(panel::PanelSurface::open(host, settings, events)?),
    })
}

/// How an interview that was on screen ended, in a line for the person.
pub fn ending(session: &Session) -> String {
    let how = match (session.interview().state, session.ended_elsewhere()) {
        (State::Submitted(Via::Browser), _) => "Submitted in the browser",
        (State::Submitted(Via::Cli), _) => "Submitted by a script",
        (State::Submitted(Via::Terminal), true) => "Submitted in another terminal",
        (State::Submitted(Via::Terminal), false) => "Sent",
        (State::Cancelled, true) => "Cancelled elsewhere",
        (State::Cancelled, false) => "Cancelled",
        (State::TimedOut, _) => "Timed out",
        (State::Open, _) => "Left open",
    };
    format!("{how}: {}", session.interview().name())
}

/// Tells the person what became of things that they entered and that were not sent, or not saved.
pub fn mention_leftovers(session: &Session) {
    let interview = session.interview();
    let unsent = matches!(interview.state, State::Cancelled | State::TimedOut);
    if let Some(warning) = session.warning() {
        console::warn(warning);
    } else if unsent && interview.has_input() {
        console::tell(&format!(
            "What you entered is kept: `querent inbox {}` reopens it.",
            session.id()
        ));
    }
}
