//! Getting the person's attention. A host holds an [`Alert`] for as long as the person is wanted.
//!
//! Nothing here waits or fails. Programs run under a process of their own, which ends them when
//! its standard input closes, so they stop with the question however the host ends.

mod clipboard;
mod crier;
mod herdr;
mod programs;
pub mod terminal;

use querent_core::{Interview, text};
use querent_store::Record;
use serde_json::json;

pub use self::clipboard::copy;
use self::crier::Crier;
pub use self::crier::run as cry;
use crate::settings::Settings;

pub struct Alert {
    _signs: terminal::Signs,
    _crier: Option<Crier>,
}

impl Alert {
    /// `arguments` are the call as it was written, if the host still has them.
    pub fn raise(record: &Record, arguments: Option<&str>, settings: &Settings) -> Self {
        let (label, alerts) = (label(&record.interview), &settings.alerts);
        let payload = || arguments.map_or_else(|| as_call(&record.interview), String::from);
        Self {
            _signs: terminal::Signs::show(&label, alerts),
            _crier: Crier::start(record, label, payload, alerts),
        }
    }

    /// Keeps `slot` raised for just as long as the interview wants the person. A live one may want
    /// them many times.
    pub fn follow(
        slot: &mut Option<Self>,
        record: &Record,
        arguments: Option<&str>,
        settings: &Settings,
    ) {
        if record.interview.wants_person() {
            slot.get_or_insert_with(|| Self::raise(record, arguments, settings));
        } else {
            *slot = None;
        }
    }
}

/// What the person is wanted for, in a few words on one line.
pub fn label(interview: &Interview) -> String {
    const LONGEST: usize = 80;
    let entries = &interview.entries;
    let next = interview.next_open(None).and_then(|at| entries.get(at)).or(entries.first());
    let name = next.map_or_else(|| interview.name(), |entry| entry.question.name());
    let mut label = text::clean(&name);
    if let Some((end, _)) = label.char_indices().nth(LONGEST) {
        label.replace_range(end.., "…");
    }
    label
}

fn as_call(interview: &Interview) -> String {
    let questions: Vec<_> = interview.entries.iter().map(|entry| &entry.question).collect();
    json!({"title": interview.meta.title, "questions": questions}).to_string()
}
