//! A record as the difference from the one that was sent before, so that a key in a long interview
//! does not send all of it again.

use std::collections::HashMap;
use std::sync::Arc;

use querent_answering::{Asker, InterviewId, Record};
use querent_core::live::Live;
use querent_core::{
    Entry, EventNumber, Interview, InterviewMeta, Millis, PreviousAnswer, Question, Response, State,
};
use serde::{Deserialize, Serialize};

/// All that the near side knows of an interview.
#[derive(Clone, PartialEq)]
pub struct Published {
    pub record: Record,
    pub presence: FarPresence,
}

/// Who is there for an interview on the far side.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FarPresence {
    pub has_asker: bool,
    pub has_model_host: bool,
}

/// What is `None` or missing here has stayed as it was.
#[derive(Serialize, Deserialize)]
pub struct RecordUpdate {
    pub id: InterviewId,
    pub asker: Asker,
    pub created_at: Millis,
    pub active_at: Millis,
    presence: FarPresence,
    last_event: EventNumber,
    read_through: EventNumber,
    state: State,
    note: Option<String>,
    live: Option<Live>,
    pub meta: Option<Arc<InterviewMeta>>,
    previous_answers: Option<Arc<HashMap<String, PreviousAnswer>>>,
    length: usize,
    pub entries: Vec<EntryUpdate>,
}

#[derive(Serialize, Deserialize)]
pub struct EntryUpdate {
    position: usize,
    question: Option<Arc<Question>>,
    pub response: Response,
}

impl RecordUpdate {
    pub fn between(old: Option<&Published>, new: &Published) -> Self {
        let (old, record) = (old.map(|it| &it.record.interview), &new.record);
        let interview = &record.interview;
        let changed_entry = |(position, entry): (usize, &Entry)| {
            let old = old.and_then(|old| old.entries.get(position));
            // Questions that differ only in their review's round count as equal.
            let is_same = |old: &Entry| {
                Arc::ptr_eq(&old.question, &entry.question)
                    || old.question == entry.question
                        && old.question.review.round == entry.question.review.round
            };
            let question = (!old.is_some_and(is_same)).then(|| entry.question.clone());
            (question.is_some() || old.is_some_and(|old| old.response != entry.response))
                .then(|| EntryUpdate { position, question, response: entry.response.clone() })
        };
        Self {
            id: record.id.clone(),
            asker: with_folder_as_text(&record.asker),
            created_at: record.created_at,
            active_at: interview.active_at,
            presence: new.presence,
            last_event: record.last_event,
            read_through: record.read_through,
            state: interview.state,
            note: changed(old.map(|it| &it.note), &interview.note),
            live: changed(old.map(|it| &it.live), &interview.live).flatten(),
            meta: changed(old.map(|it| &it.meta), &interview.meta),
            previous_answers: changed(
                old.map(|it| &it.previous_answers),
                &interview.previous_answers,
            ),
            length: interview.entries.len(),
            entries: interview.entries.iter().enumerate().filter_map(changed_entry).collect(),
        }
    }

    /// `None` if it builds on something that `old` does not have.
    pub fn apply(self, old: Option<Published>) -> Option<Published> {
        let mut interview = match old {
            Some(old) => old.record.interview,
            None => Interview {
                meta: self.meta.clone()?,
                entries: Vec::new(),
                note: String::new(),
                state: self.state,
                active_at: self.active_at,
                live: None,
                previous_answers: Arc::default(),
            },
        };
        (interview.state, interview.active_at) = (self.state, self.active_at);
        interview.meta = self.meta.unwrap_or(interview.meta);
        interview.note = self.note.unwrap_or(interview.note);
        interview.live = self.live.or(interview.live);
        interview.previous_answers = self.previous_answers.unwrap_or(interview.previous_answers);
        let entries = &mut interview.entries;
        entries.truncate(self.length);
        for EntryUpdate { position, question, response } in self.entries {
            if position == entries.len() {
                entries.push(Entry { question: question?, response });
            } else {
                let entry = entries.get_mut(position)?;
                *entry = Entry { question: question.unwrap_or(entry.question.clone()), response };
            }
        }
        let Self { id, asker, created_at, last_event, read_through, presence, length, .. } = self;
        let record =
            Record { id, asker, created_at, interview, revision: 0, last_event, read_through };
        (record.interview.entries.len() == length).then_some(Published { record, presence })
    }
}

/// JSON cannot hold a path that is not UTF-8, and the near side only shows it.
pub fn with_folder_as_text(asker: &Asker) -> Asker {
    Asker { folder: asker.folder.to_string_lossy().into_owned().into(), ..asker.clone() }
}

fn changed<T: Clone + PartialEq>(old: Option<&T>, new: &T) -> Option<T> {
    (old != Some(new)).then(|| new.clone())
}
