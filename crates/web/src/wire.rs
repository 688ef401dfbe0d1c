//! What the server tells the page. It is private to the two, which ship in one binary.

use std::collections::BTreeMap;
use std::path::Path;

use querent_core::snapshot::blocks::{Node, Reader};
use querent_core::{Conviction, Field, Kind, Millis, Question, State, Status, Via, Weight, text};
use querent_store::{Record, Role, Store};
use serde::Serialize;

use crate::images::image_id;

/// One line of the event stream.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Update {
    pub build: String,
    pub now: Millis,
    pub inbox: Vec<Summary>,
    /// The interview that the page is showing.
    pub progress: Option<Progress>,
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
}

/// What does not change while an interview is answered.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Paper {
    title: Option<String>,
    context: Vec<Node>,
    cards: Vec<Card>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Card {
    id: String,
    kind: Kind,
    name: String,
    header: Option<String>,
    section: Option<String>,
    text: String,
    context: Vec<Node>,
    choices: Vec<Choice>,
    dangerous: bool,
    /// What a dangerous answer needs typed, unless the person has turned that off.
    phrase: Option<String>,

    range: Option<String>,
    placeholder: Option<String>,
    multiline: bool,
    allow_other: bool,
    allow_chat: bool,
    conviction: Option<Conviction>,
    weight: Option<Weight>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    label: String,
    description: Option<String>,
    preview: Vec<Node>,
    recommended: bool,
    reason: Option<String>,
    requires_text: bool,
}

/// An interview as it stands. `fields` are in the order of the cards.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub summary: Summary,
    revision: i64,
    pub status: Status,
    via: Option<Via>,
    delivered: bool,
    timeout: Option<u32>,
    expires_at: Option<Millis>,
    note: String,
    fields: Vec<Field>,
    /// Words that a submit from elsewhere left behind.
    unsent: Vec<String>,
    /// The id of each attachment, by its path.
    images: BTreeMap<String, String>,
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
    pub fn of(Record { id, asker, interview, .. }: &Record, store: &Store) -> Self {
        let project = Path::new(&asker.folder).file_name().unwrap_or_default().to_string_lossy();
        Self {
            id: id.clone(),
            name: interview.name(),
            agent: asker.host.clone(),
            machine: text::clean(&asker.machine),
            project: text::clean(&project),
            folder: text::clean(&asker.folder),
            branch: asker.branch.as_deref().map(text::clean),
            awaited: store.is_present(Role::Asker(id)),
        }
    }
}

impl Paper {
    pub fn of(Record { interview, .. }: &Record) -> Self {
        let reader = &mut Reader::new(image_id);
        Self {
            title: interview.brief.title.clone(),
            context: reader.read(interview.brief.context.as_ref()),
            cards: interview
                .entries
                .iter()
                .map(|entry| Card::of(&entry.question, interview.brief.danger_check, reader))
                .collect(),
        }
    }
}

impl Card {
    fn of(question: &Question, danger_check: bool, reader: &mut Reader) -> Self {
        let choices = question.choices().iter().map(|choice| Choice {
            label: choice.label.clone(),
            description: choice.description.clone(),
            preview: reader.read(choice.preview.as_ref()),
            recommended: choice.recommended,
            reason: choice.reason.clone(),
            requires_text: choice.requires_text,
        });
        Self {
            id: question.id.clone(),
            kind: question.kind,
            name: question.name(),
            header: question.header.clone(),
            section: question.section.clone(),
            text: question.text.clone(),
            choices: choices.collect(),
            context: reader.read(question.context.as_ref()),
            dangerous: question.dangerous,
            phrase: (question.dangerous && danger_check).then(|| question.phrase()),
            range: question.range(),
            placeholder: question.placeholder.clone(),
            multiline: question.multiline,
            allow_other: question.allow_other,
            allow_chat: question.allow_chat,
            conviction: question.conviction,
            weight: question.weight,
        }
    }
}

impl Progress {
    pub fn of(record: &Record, store: &Store) -> Self {
        let interview = &record.interview;
        Self {
            summary: Summary::of(record, store),
            revision: record.revision,
            status: interview.state.into(),
            via: if let State::Submitted(via) = interview.state { Some(via) } else { None },
            delivered: record.is_delivered(),
            timeout: interview.brief.timeout,
            expires_at: interview.expires_at(),
            note: interview.note.clone(),
            fields: interview.form(),
            unsent: interview.left_unsent().map(String::from).collect(),
            images: interview.attachments().map(|path| (path.clone(), image_id(path))).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use querent_core::snapshot::blocks::{ImageSource, Position};
    use querent_core::{Clarification, Draft, Edit, Stance};
    use ts_rs::{Config, TS};

    use super::*;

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
            Progress,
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
