//! What the server tells the page. It is private to the two, which ship in one binary.

use std::collections::BTreeMap;
use std::path::Path;

use querent_core::{Field, Millis, State, Status, Via, text};
use querent_store::{Record, Role, Store};
use serde::Serialize;

use crate::images::image_id;
use crate::ledger::Ledger;
use crate::paper::Paper;

/// One line of the event stream.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub build: String,
    pub now: Millis,
    pub inbox: Vec<Summary>,
    /// The ids of pending interviews that cannot be read.
    pub damaged: Vec<String>,
    /// The interview that the page is showing.
    pub progress: Option<Progress>,
    /// Whether there is a model to help with it.
    pub has_model: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    pub id: String,
    name: String,
    agent: String,
    machine: String,
    project: String,
    folder: String,
    branch: Option<String>,
    /// Whether its asker is still there.
    awaited: bool,
    /// Whether it is live, with nothing for the person to do just now.
    resting: bool,
    /// Seconds without activity that end it.
    timeout: Option<u32>,
    /// What the history knows its project by.
    root: String,
}

/// An interview's wording and its state, as of one moment.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Whole {
    pub paper: Paper,
    pub progress: Progress,
}

/// An interview as it stands. `fields` are in the order of the cards.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub summary: Summary,
    revision: i64,
    /// Of the paper that goes with this.
    stamp: String,
    pub status: Status,
    via: Option<Via>,
    delivered: bool,
    expires_at: Option<Millis>,
    note: String,
    fields: Vec<Field>,
    /// Words that a submit from elsewhere left behind.
    unsent: Vec<String>,
    /// The id of each attachment, by its path.
    images: BTreeMap<String, String>,
    ledger: Option<Ledger>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outcome {
    pub progress: Progress,
    pub problems: Vec<Problem>,
    pub remarks: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    pub question: Option<String>,
    pub message: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Appearance {
    pub theme: Theme,
    pub mode: Mode,
    pub toggle_key: String,
    pub light_css: String,
    pub dark_css: String,
    /// Style sheets that could not be read.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Theme {
    #[default]
    Default,
    Tufte,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[default]
    Auto,
    Dark,
    Light,
}

impl Summary {
    pub fn of(Record { id, asker, interview, project: root, .. }: &Record, awaited: bool) -> Self {
        let project = Path::new(&asker.folder).file_name().unwrap_or_default().to_string_lossy();
        Self {
            id: id.clone(),
            name: interview.name(),
            agent: asker.host.clone(),
            machine: text::clean(&asker.machine),
            project: text::clean(&project),
            folder: text::clean(&asker.folder),
            branch: asker.branch.as_deref().map(text::clean),
            awaited,
            resting: interview.is_open() && !interview.wants_person(),
            timeout: interview.meta.timeout,
            root: root.clone(),
        }
    }
}

impl Progress {
    pub fn of(record: &Record, store: &Store) -> Self {
        let interview = &record.interview;
        Self {
            summary: Summary::of(record, store.is_present(Role::Asker(&record.id))),
            revision: record.revision,
            stamp: Paper::stamp(interview),
            status: interview.state.into(),
            via: if let State::Submitted(via) = interview.state { Some(via) } else { None },
            delivered: record.is_delivered(),
            expires_at: interview.expires_at(),
            note: interview.note.clone(),
            fields: interview.form(),
            unsent: interview.left_unsent().map(String::from).collect(),
            images: interview.attachments().map(|path| (path.clone(), image_id(path))).collect(),
            ledger: Ledger::of(interview),
        }
    }
}

#[cfg(test)]
mod tests {
    use querent_core::assist::Task;
    use querent_core::document::{ImageSource, Node, Position};
    use querent_core::live::Closing;
    use querent_core::{
        AnswerStatus, Clarification, Conviction, Draft, Edit, Kind, Stance, Weight,
    };
    use ts_rs::{Config, TS};

    use super::*;
    use crate::help::{Helping, Wish};
    use crate::history::{Found, Past};
    use crate::ledger::Row;
    use crate::paper::{Allows, AnalysisContent, Card, Choice, Earlier};

    #[test]
    fn the_typescript_types_are_current() {
        let config = Config::new().with_large_int("number");
        macro_rules! declare {
            ($($name:ty),*) => { [$(format!("\nexport {}\n", <$name>::decl(&config))),*].concat() };
        }
        let types = declare!(
            Update,
            Summary,
            Paper,
            Card,
            Choice,
            Earlier,
            Allows,
            AnalysisContent,
            Whole,
            Progress,
            Ledger,
            Row,
            AnswerStatus,
            Closing,
            Found,
            Past,
            Wish,
            Task,
            Helping,
            Outcome,
            Problem,
            Appearance,
            Theme,
            Mode,
            Node,
            ImageSource,
            Position,
            Edit,
            Field,
            Stance,
            Draft,
            Clarification,
            Kind,
            Conviction,
            Weight,
            Status,
            Via
        );
        let expected = format!("// Generated from crates/web/src/wire.rs by its test.\n{types}");
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/wire.generated.ts");
        if std::fs::read_to_string(path).ok().as_ref() != Some(&expected) {
            std::fs::write(path, expected).unwrap();
            panic!("{path} was out of date and has been rewritten");
        }
    }
}
