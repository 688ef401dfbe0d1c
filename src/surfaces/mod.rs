//! The surfaces that own this process's terminal: the panel and plain prompts.

pub mod editor;
mod events;
mod panel;
mod plain;
mod screen;

use std::io::{IsTerminal, stderr};

use anyhow::Result;
use querent_core::{Millis, State};
use querent_tui::{Desk, Host};

pub use self::events::{Event, Events};
use crate::cli::Ui;
use crate::console;
use crate::session::Session;
use crate::settings::Settings;

pub trait Surface {
    /// Asks until the interview ends or the person interrupts.
    fn attend(&mut self, session: &mut Session, events: &Events) -> Result<Parting>;

    /// Says that nothing is waiting, until the next event or `deadline`.
    fn idle(&mut self, events: &Events, deadline: Millis) -> Result<Parting>;

    /// Leaves a line in the terminal's history.
    fn say(&mut self, line: &str) -> Result<()>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Left,
    /// Ctrl+C, or the end of input.
    Interrupted,
}

const IDLE: &str = "No questions are waiting. New ones come up here; ctrl+c leaves.";

/// The surface that suits standard error, if that is a terminal.
pub fn usable_here(preferred: Option<Ui>) -> Option<Ui> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let plain = is_dumb || preferred == Some(Ui::Plain);
    stderr().is_terminal().then_some(if plain { Ui::Plain } else { Ui::Terminal })
}

pub fn open(
    ui: Ui,
    host: Host,
    stdin_is_spent: bool,
    settings: &Settings,
    events: &Events,
) -> Result<Box<dyn Surface>> {
    Ok(match ui {
        Ui::Plain => Box::new(plain::PlainSurface::open(stdin_is_spent, events)?),
        _ => Box::new(panel::PanelSurface::open(host, settings, events)?),
    })
}

/// Tells the person how to get back what they had entered in an interview that was not sent.
pub fn mention_reopening(session: &Session) {
    let interview = session.interview();
    let unsent = matches!(interview.state, State::Cancelled | State::TimedOut);
    if unsent && interview.has_input() && session.warning().is_none() {
        console::tell(&format!(
            "What you entered is kept: `querent inbox {}` reopens it.",
            session.id()
        ));
    }
}
