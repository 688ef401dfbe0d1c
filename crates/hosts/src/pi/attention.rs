//! Alerts inside pi, where only the extension has the terminal and the event bus.

use std::io::{self, Write};

use querent_answering::{InterviewId, Session};
use querent_config::Alerts;
use querent_desktop::alerts::{self, terminal::Signal};
use querent_system::OrLog;

use super::protocol::{FromBridge, Wanted};

/// The interview that the extension has been told the person is wanted for.
#[derive(Default)]
pub struct Attention(Option<InterviewId>);

impl Attention {
    /// Ends it, unless it is for this interview. Says whether it goes on.
    pub fn keep_only(&mut self, id: Option<&InterviewId>) -> bool {
        if self.0.take_if(|told| Some(&*told) != id).is_some() {
            post(&FromBridge::Attention { wanted: None });
        }
        self.0.is_some()
    }

    pub fn start(&mut self, session: &Session, alerts: &Alerts) {
        let wanted = Wanted {
            label: alerts::label(session.interview()),
            herdr: alerts.herdr,
            heartbeat: alerts.heartbeat.then_some((alerts.heartbeat_minutes * 60_000.0) as u32),
        };
        post(&FromBridge::Attention { wanted: Some(wanted) });
        self.0 = Some(session.id().clone());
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
    writeln!(io::stdout(), "{}", serde_json::json!(message)).or_log("write to the extension");
}
