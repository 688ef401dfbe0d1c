//! Getting the person's attention. A host holds an [`Alert`] for as long as the person is wanted.
//!
//! Nothing here waits or fails. Programs run under a process of their own, which ends them when
//! its standard input closes, so they stop with the question however the host ends.

mod herdr;
mod notification;
pub mod ntfy;
mod process;
pub(crate) mod programs;
pub mod terminal;

use querent_answering::Record;
use querent_core::{Interview, text};
use serde_json::json;

pub use self::notification::notify_by_terminal;
use self::process::AlertProcess;
pub use self::process::run as run_alert_process;
use querent_config::{Alerts, Settings};

pub struct Alert {
    _terminal: Option<terminal::TerminalAlert>,
    _process: Option<AlertProcess>,
}

impl Alert {
    /// `arguments` are the call as it was written, if the host still has them.
    pub fn raise(record: &Record, arguments: Option<&str>, settings: &Settings) -> Self {
        let (label, alerts) = (label(&record.interview), &settings.alerts);
        let payload = || arguments.map_or_else(|| as_call(&record.interview), String::from);
        Self {
            _terminal: Some(terminal::TerminalAlert::show(&label, alerts)),
            _process: AlertProcess::start(record, label, payload, alerts),
        }
    }

    /// For an interview of another machine. The inbox sees to its own bell and title.
    pub fn from_inbox(record: &Record, alerts: &Alerts) -> Self {
        let (interview, alerts) = (&record.interview, &Alerts { herdr: false, ..alerts.clone() });
        let process = AlertProcess::start(record, label(interview), || as_call(interview), alerts);
        Self { _terminal: None, _process: process }
    }
}

/// What the person is wanted for, in a few words on one line.
pub fn label(interview: &Interview) -> String {
    let entries = &interview.entries;
    let next = interview.next_open(None).and_then(|at| entries.get(at)).or(entries.first());
    shortened(&next.map_or_else(|| interview.shown_name(), |entry| entry.question.shown_name()))
}

/// A name at the length of a label.
pub fn shortened(name: &str) -> String {
    const LONGEST: usize = 80;
    let mut label = text::clean(name);
    if let Some((end, _)) = label.char_indices().nth(LONGEST) {
        label.replace_range(end.., "…");
    }
    label
}

fn as_call(interview: &Interview) -> String {
    let questions: Vec<_> = interview.entries.iter().map(|entry| &entry.question).collect();
    json!({"title": interview.meta.title, "questions": questions}).to_string()
}
