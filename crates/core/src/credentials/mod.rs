//! Masking credentials that were typed as ordinary answers. The asker gets them as they are, and so
//! they are stored. Whatever outlasts the call is masked as it is read: the log, hints, snapshots,
//! mirrors and plans.

mod detect;
mod expected;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::expected::Expected;
use crate::{AnswerReport, Entry, Event, Interview, LoggedEvent, Question, Response};

pub const MASK: &str = "[masked]";

/// The fields that hold what a person wrote, as they are serialised. Going by these names covers
/// the draft, the decision and the report of every type of question at once.
const WRITTEN_FIELDS: [&str; 7] = ["text", "quote", "note", "notes", "sent_note", "prompt", "idea"];
/// A shorter credential may be a common word, and masking that everywhere would give it away.
const SHORTEST_REPEATED: usize = 12;
/// Each costs a pass over every text, and a pasted log can hold thousands.
const MOST_REPEATED: usize = 64;

/// Masks credentials in the person's words, and then wherever the agent has repeated them.
#[derive(Default)]
struct Masker {
    found: BTreeSet<String>,
}

impl Masker {
    fn interview(&mut self, interview: &Interview) -> Interview {
        let mut masked = interview.clone();
        masked.note = self.text(&masked.note, Expected::Anything);
        self.written(&mut masked.live, Expected::Anything);
        for entry in &mut masked.entries {
            let expected = expected_by(entry.as_asked());
            self.written(&mut entry.response, expected);
        }
        if !self.found.is_empty() {
            masked.note = self.repeats(&masked.note);
            change_strings(&mut masked.live, |_, text| self.repeats(text));
            change_strings(&mut masked.meta, |_, text| self.repeats(text));
            for entry in &mut masked.entries {
                change_strings(entry, |_, text| self.repeats(text));
            }
        }
        masked
    }

    /// `log` is of this interview, and may hold credentials that later answers replaced.
    fn interview_and_log(
        &mut self,
        interview: &Interview,
        log: &[LoggedEvent],
    ) -> (Interview, Vec<LoggedEvent>) {
        let mut masked = log.to_vec();
        for LoggedEvent { event, details, .. } in &mut masked {
            let entry = event.question().and_then(|id| interview.position(id));
            let expected = entry.map(|at| expected_by(interview.entries[at].as_asked()));
            let expected = expected.unwrap_or(Expected::Anything);
            if let Event::Noted { text, .. } = event {
                *text = self.text(text, expected);
            }
            if let Some(answer) = &mut details.answer {
                self.written(&mut answer.content, expected);
            }
        }
        let interview = self.interview(interview);
        for logged in masked.iter_mut().filter(|_| !self.found.is_empty()) {
            change_strings(&mut logged.event, |_, text| self.repeats(text));
            change_strings(&mut logged.details, |_, text| self.repeats(text));
        }
        (interview, masked)
    }

    /// `text` without the credentials that have been masked so far.
    fn repeats(&self, text: &str) -> String {
        self.found.iter().rev().fold(text.to_owned(), |text, it| text.replace(it, MASK))
    }

    fn written(&mut self, item: &mut (impl Serialize + DeserializeOwned), expected: Expected) {
        change_strings(item, |field, text| match field {
            // A note explains, so a single word in one is not taken for the answer.
            "text" => self.text(text, expected),
            _ if WRITTEN_FIELDS.contains(&field) => self.text(text, expected.min(Expected::Key)),
            _ => text.to_owned(),
        });
    }

    fn text(&mut self, text: &str, expected: Expected) -> String {
        self.without(detect::find(text, expected), text)
    }

    fn without(&mut self, credentials: Vec<Range<usize>>, text: &str) -> String {
        let (mut masked, mut copied) = (String::new(), 0);
        for range in credentials {
            masked.extend([&text[copied..range.start], MASK]);
            copied = range.end;
            if range.len() >= SHORTEST_REPEATED && self.found.len() < MOST_REPEATED {
                self.found.insert(text[range].to_owned());
            }
        }
        masked + &text[copied..]
    }
}

impl Interview {
    pub fn masked(&self) -> Self {
        Masker::default().interview(self)
    }

    /// Also masks its log, and a text of the agent's that may repeat a credential.
    pub(crate) fn masked_with(
        &self,
        log: &[LoggedEvent],
        text: &str,
    ) -> (Self, Vec<LoggedEvent>, String) {
        let mut masker = Masker::default();
        let (interview, log) = masker.interview_and_log(self, log);
        (interview, log, masker.repeats(text))
    }
}

/// For a note on the whole, which belongs to no question.
pub fn masked_note(note: &str) -> String {
    Masker::default().text(note, Expected::Anything)
}

impl AnswerReport {
    /// `question` is the one that it answers.
    pub fn mask(&mut self, question: &Question) {
        let mut masker = Masker::default();
        masker.written(&mut self.content, expected_by(question));
        // An agent may offer a key that it knows as an option.
        change_strings(&mut self.content, |_, text| {
            let text = masker.without(detect::known_formats(text), text);
            masker.repeats(&text)
        });
        self.question = masker.text(&self.question, Expected::Anything);
    }
}

impl Entry {
    /// For an answer that comes back as a draft after it was sent.
    pub(crate) fn mask(&mut self) {
        let expected = expected_by(self.as_asked());
        Masker::default().written(&mut self.response, expected);
        self.response.drop_masked_draft();
    }
}

impl Response {
    /// A draft that is nothing but the mask must not be sent for the credential.
    pub fn drop_masked_draft(&mut self) {
        if self.draft.text.trim() == MASK {
            self.draft.text.clear();
        }
    }
}

/// Own words for a question with options are seldom the thing itself.
fn expected_by(question: &Question) -> Expected {
    let names = [&question.text, &question.id].into_iter().chain(&question.header);
    let expected = names.map(|it| Expected::by_question(it)).max().unwrap_or(Expected::Anything);
    if question.kind.has_choices() { expected.min(Expected::Key) } else { expected }
}

/// Passes each string in `item` through `change`, with the name of its field.
fn change_strings<T: Serialize + DeserializeOwned>(
    item: &mut T,
    mut change: impl FnMut(&str, &str) -> String,
) {
    fn visit(field: &str, value: &mut Value, change: &mut dyn FnMut(&str, &str) -> String) {
        match value {
            Value::String(text) if !text.is_empty() => *text = change(field, text),
            Value::Array(items) => items.iter_mut().for_each(|it| visit(field, it, change)),
            Value::Object(members) => {
                members.iter_mut().for_each(|(field, it)| visit(field, it, change));
            }
            _ => {}
        }
    }
    let (mut value, mut has_changed) = (json!(item), false);
    visit("", &mut value, &mut |field, text| {
        let changed = change(field, text);
        has_changed |= changed != text;
        changed
    });
    // Only prose has changed, so it reads back.
    if has_changed && let Ok(changed) = serde_json::from_value(value) {
        *item = changed;
    }
}
