//! Alerts inside pi, where only the extension has the terminal and the event bus.

use std::io::{self, Write};

use querent_tui::InterviewHandle;

use super::protocol::{FromBridge, Wanted};
use crate::alerts::terminal::Signal;
use crate::alerts::{self, Alert};
use crate::session::Session;
use crate::settings::Settings;

/// The alert for the interview that the person is wanted for, with its id.
#[derive(Default)]
pub struct Attention(Option<(String, Alert)>);

impl Attention {
    /// Ends the alert, unless it is for this interview.
    pub fn keep_only(&mut self, wanting: Option<&Session>) {
        if self.0.take_if(|(id, _)| Some(id.as_str()) != wanting.map(Session::id)).is_some() {
            post(&FromBridge::Attention { wanted: None });
        }
    }

    /// `arguments` are those of its call, if they are known.
    pub fn raise(&mut self, session: &Session, arguments: Option<&str>, settings: &Settings) {
        if self.0.is_some() {
            return;
        }
        let alerts = &settings.alerts;
        let wanted = Wanted {
            label: alerts::label(session.interview()),
            herdr: alerts.herdr,
            heartbeat: alerts.heartbeat.then_some((alerts.heartbeat_minutes * 60_000.0) as u32),
        };
        post(&FromBridge::Attention { wanted: Some(wanted) });
        self.0 =
            Some((session.id().to_owned(), Alert::raise(session.record(), arguments, settings)));
    }
}

pub fn to_extension(signal: Signal) {
    match signal {
        Signal::Codes(codes) => post(&FromBridge::Codes { codes, restore_title: None }),
        Signal::Title { set, restore } => {
            post(&FromBridge::Codes { codes: set, restore_title: Some(restore) })
        }
        // The extension does that, so that it happens even if this process is killed.
        Signal::RestoreTitle => {}
    }
}

/// Any thread may: a whole line is written under standard output's lock.
fn post(message: &FromBridge) {
    if let Ok(line) = serde_json::to_string(message) {
        let _ = writeln!(io::stdout(), "{line}");
    }
}
