//! Model help: what the person can ask a model for, what it is sent, and what its reply may change.

mod prompts;
mod replies;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::prompts::{CHIPS, Message, Prompt};
use crate::answer::check_words;
use crate::{Choice, Entry, Event, Insight, Interview, Kind, Question, Rejection, limits};

/// What the person asks for, about one question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "task", rename_all = "camelCase")]
pub enum Task {
    More,
    Review,
    Ask { option: usize, prompt: String },
}

/// A reply that has been read, as a change to its question.
#[derive(Debug, Clone, PartialEq)]
pub struct Help {
    /// Of the wording that the model was shown.
    edition: u32,
    change: Change,
}

#[derive(Debug, Clone, PartialEq)]
enum Change {
    More(Vec<Choice>),
    /// The options keep their positions, so that selections and notes still mean the same.
    Review {
        text: String,
        options: Vec<Choice>,
    },
    Insight(Insight),
}

impl Interview {
    /// Whether the rules allow this task for the question at `position`.
    pub fn allows(&self, task: &Task, position: usize) -> Result<(), Rejection> {
        let entry @ Entry { question, response } = &self.entries[position];
        match task {
            _ if !self.is_open() => Err(Rejection::Closed),
            _ if !matches!(question.kind, Kind::Single | Kind::Multi) => Err(Rejection::NoHelp),
            _ if response.marks.withdrawn => Err(Rejection::Withdrawn),
            Task::Ask { option, .. } => question.check_selection(&[*option]).map(drop),
            Task::More | Task::Review if question.dangerous => Err(Rejection::DangerousRewrite),
            Task::Review if self.is_live() && entry.answer().is_some() => {
                Err(Rejection::AlreadyDelivered)
            }
            Task::More | Task::Review => Ok(()),
        }
    }

    pub(crate) fn take_help(&mut self, id: &str, help: &Help) -> Result<Vec<Event>, Rejection> {
        let task = match &help.change {
            Change::More(_) => Task::More,
            Change::Review { .. } => Task::Review,
            Change::Insight(insight) => Task::Ask { option: insight.option, prompt: String::new() },
        };
        let entry = self.helpable(id, &task)?.worded_as(help.edition)?;
        let mut question = Question::clone(&entry.question);
        match &help.change {
            Change::Insight(insight) => {
                let (prompt, reply) = (check_words(&insight.prompt)?, check_words(&insight.reply)?);
                entry.response.insights.push(Insight { option: insight.option, prompt, reply });
            }
            Change::More(options) => {
                if extend(&mut question, options) == 0 {
                    return Err(Rejection::NothingNew);
                }
                entry.question = Arc::new(question);
            }
            Change::Review { text, options } => {
                question.text.clone_from(text);
                question.options.iter_mut().zip(options).for_each(|(old, new)| *old = new.clone());
                entry.response.original.get_or_insert_with(|| entry.question.clone());
                return Ok(entry.reword(question));
            }
        }
        Ok(Vec::new())
    }

    pub(crate) fn unword(&mut self, id: &str) -> Result<Vec<Event>, Rejection> {
        let entry = self.helpable(id, &Task::Review)?;
        let Some(original) = entry.response.original.take() else { return Ok(Vec::new()) };
        let mut question = Arc::unwrap_or_clone(original);
        question
            .options
            .extend(entry.question.options.iter().skip(question.options.len()).cloned());
        Ok(entry.reword(question))
    }

    fn helpable(&mut self, id: &str, task: &Task) -> Result<&mut Entry, Rejection> {
        self.position(id).map_or(Ok(()), |position| self.allows(task, position))?;
        self.entry_mut(id)
    }
}

impl Entry {
    /// What was chosen stays selected, but is an answer again only once it is confirmed.
    fn reword(&mut self, question: Question) -> Vec<Event> {
        self.question = Arc::new(question);
        self.response.draft.edition += 1;
        if self.answer().is_none() {
            return Vec::new();
        }
        (self.response.decision, self.response.edited) = (None, true);
        vec![Event::Undecided { question: self.question.id.clone() }]
    }
}

/// Appends those of `options` that are new, and returns how many were.
fn extend(question: &mut Question, options: &[Choice]) -> usize {
    let before = question.options.len();
    for choice in options {
        let is_new =
            [&choice.label, &choice.value].iter().all(|it| question.choices_named(it).is_empty());
        if is_new && question.options.len() < limits::OPTIONS {
            question.options.push(choice.clone());
        }
    }
    question.options.len() - before
}
