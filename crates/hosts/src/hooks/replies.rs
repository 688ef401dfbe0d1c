//! The person's answers in the terms of a host's own question tool: labels, own words and notes.

use anyhow::{Result, ensure};
use querent_asking::Delivery;
use querent_core::text::{quote, seems_to_hold};
use querent_core::{
    AnswerReport, AnswerStatus, Content, Interview, Question, Report, Selected, State,
};
use serde::Deserialize;
use serde_json::{Value, json};

/// How the answers begin that are not a choice. A label must not pass for one.
const REMARKS: [&str; 5] =
    ["(none of the options)", "(an image;", "(not decided:", "(skipped:", "(notes:"];

/// A question in the host's own words, which its answer has to repeat exactly.
#[derive(Deserialize)]
pub struct Asked {
    pub question: String,
    #[serde(default, rename = "multiSelect", alias = "multiple")]
    pub takes_several: bool,
    #[serde(default)]
    options: Vec<Value>,
}

pub struct Reply {
    /// Labels, and then own words. Brackets mark what is neither.
    pub parts: Vec<String>,
    pub notes: Vec<String>,
    /// That of the only chosen option.
    pub preview: Option<String>,
}

pub fn delivered_replies(asked: &[Asked], delivery: &Delivery) -> Result<Vec<Reply>> {
    replies(asked, &delivery.record.interview, &delivery.report())
}

/// One for each question, if the person gave answers in Querent.
pub fn replies(asked: &[Asked], interview: &Interview, report: &Report) -> Result<Vec<Reply>> {
    ensure!(
        is_by_person(interview, report) && report.answers.len() == asked.len(),
        "the person did not submit"
    );
    let says_something =
        |it: &AnswerReport| it.status == AnswerStatus::Discuss || it.content != Content::default();
    ensure!(report.answers.iter().any(says_something) || !report.notes.is_empty(), "all skipped");

    let on_the_whole = report.notes.iter().map(|it| format!("On all the questions: {it}"));
    let mut on_the_whole = on_the_whole.chain(report.corrections.iter().map(|it| it.to_text()));
    let mut replies = Vec::new();
    for ((asked, entry), answer) in asked.iter().zip(&interview.entries).zip(&report.answers) {
        let selected = answer.content.selected.as_deref().unwrap_or_default();
        let own = |chosen, field| asked.field(&entry.question, chosen, field);
        let labels: Vec<&str> =
            selected.iter().map(|it| own(it, "label").unwrap_or(&it.label)).collect();
        replies.push(Reply {
            parts: parts(answer, &labels),
            notes: notes(answer, &labels).chain(&mut on_the_whole).collect(),
            preview: match selected {
                [only] => own(only, "preview").map(String::from),
                _ => None,
            },
        });
    }
    Ok(replies)
}

/// Whether the person answered and submitted in Querent, and not a script or the host's dialog.
pub fn is_by_person(interview: &Interview, report: &Report) -> bool {
    matches!(interview.state, State::Submitted(via) if via.shows_drafts())
        && report.answers.iter().all(|it| it.via.is_none_or(|via| via.shows_drafts()))
}

impl Asked {
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.options.iter().filter_map(|option| option["label"].as_str())
    }

    /// The option of `read` that has this label as it was written.
    pub fn position_of(&self, label: &str, read: &Question) -> Option<usize> {
        match self.own_options(read) {
            Some(options) => options.iter().position(|option| option["label"] == label),
            None => read.choices_named(label).first().copied(),
        }
    }

    /// `None` if positions differ from those of `read`, as when the reader drops a bare "Other".
    fn own_options(&self, read: &Question) -> Option<&[Value]> {
        let own = read.options.iter().filter(|choice| !choice.generated).count();
        Some(&self.options[..]).filter(|options| options.len() == own)
    }

    /// A field of the chosen option as it was written, such as a label with its "(Recommended)".
    fn field(&self, read: &Question, chosen: &Selected, name: &str) -> Option<&str> {
        self.own_options(read)?.get(chosen.index - 1)?[name].as_str()
    }
}

fn parts(answer: &AnswerReport, labels: &[&str]) -> Vec<String> {
    let Content { text, number, attachments, secret, .. } = &answer.content;
    let own = text.clone().or(number.as_ref().map(ToString::to_string));
    let own = own.or(secret.as_ref().map(|it| format!("({})", it.summary())));
    let label = |label: &&str| match seems_to_hold(label, &REMARKS) {
        true => quote(label),
        false => (*label).to_owned(),
    };
    let parts: Vec<String> = labels.iter().map(label).chain(own).collect();
    let remark = match answer.status {
        AnswerStatus::Answered if !parts.is_empty() => return parts,
        AnswerStatus::Answered if attachments.is_empty() => "(none of the options)",
        AnswerStatus::Answered => "(an image; its path is in the notes)",
        AnswerStatus::Discuss => "(not decided: the user wants to talk about this first)",
        _ => "(skipped: nothing was chosen; do not assume an answer)",
    };
    vec![remark.to_owned()]
}

/// The person's note, and whatever the parts cannot hold.
fn notes(answer: &AnswerReport, labels: &[&str]) -> impl Iterator<Item = String> {
    let content = &answer.content;
    let is_joined = labels.len() + usize::from(content.text.is_some()) > 1;
    let is_blurred = is_joined && labels.iter().any(|label| label.contains(','));
    let exact = is_blurred.then(|| format!("Options chosen: {}", json!(labels)));
    let selected = content.selected.iter().flatten().zip(labels);
    let clarified = selected
        .filter_map(|(it, label)| Some(format!("On {}: {}", quote(label), it.note.as_ref()?)));
    let attached = content.attachments.iter().map(|path| format!("Attached image: {path}"));
    let helped = answer.assist_summary().map(|help| format!("The user had model help: {help}"));
    let to_discuss = content.text.iter().filter(|_| answer.status == AnswerStatus::Discuss);
    let to_discuss = to_discuss.map(|text| format!("To talk about: {}", quote(text)));
    content
        .note
        .clone()
        .into_iter()
        .chain(to_discuss)
        .chain(exact)
        .chain(clarified)
        .chain(attached)
        .chain(helped)
}
