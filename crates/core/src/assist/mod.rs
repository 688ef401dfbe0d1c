//! Assist ("model help" on screen): what the person can ask a model for, what it is sent, and what
//! its reply may change.

mod prompts;
mod replies;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::prompts::{CHIPS, Message, Prompt};
pub use self::replies::{ReplyError, without_reasoning};
use crate::answer::check_words;
use crate::{Analysis, Choice, Entry, Event, Interview, Kind, Question, RuleError, limits};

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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AssistReply {
    /// The version of the question that the model was shown.
    question_version: u32,
    change: ReplyChange,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum ReplyChange {
    More(Vec<Choice>),
    /// The options keep their positions, so that selections and notes still mean the same.
    Review {
        text: String,
        options: Vec<Choice>,
    },
    Analysis(Analysis),
}

impl Interview {
    /// Whether the rules allow this task for the question at `position`.
    pub fn allows(&self, task: &Task, position: usize) -> Result<(), RuleError> {
        let entry @ Entry { question, response } = &self.entries[position];
        match task {
            _ if !self.is_open() => Err(RuleError::Closed),
            _ if self.is_from_script() => Err(RuleError::OnlyAnAnswer),
            _ if !matches!(question.kind, Kind::Single | Kind::Multi) => Err(RuleError::NoAssist),
            _ if response.flags.withdrawn => Err(RuleError::Withdrawn),
            Task::Ask { option, .. } => question.check_selection(&[*option]).map(drop),
            Task::More | Task::Review if question.dangerous => Err(RuleError::DangerousRewrite),
            Task::Review if self.is_live() && entry.answer().is_some() => {
                Err(RuleError::AlreadyDelivered)
            }
            Task::More | Task::Review => Ok(()),
        }
    }

    pub(crate) fn apply_assist_reply(
        &mut self,
        id: &str,
        reply: &AssistReply,
    ) -> Result<Vec<Event>, RuleError> {
        let task = match &reply.change {
            ReplyChange::More(_) => Task::More,
            ReplyChange::Review { .. } => Task::Review,
            ReplyChange::Analysis(analysis) => {
                Task::Ask { option: analysis.option, prompt: String::new() }
            }
        };
        let entry = self.entry_for_task(id, &task)?.require_version(reply.question_version)?;
        let mut question = Question::clone(&entry.question);
        match &reply.change {
            ReplyChange::Analysis(analysis) => {
                let (prompt, reply) =
                    (check_words(&analysis.prompt)?, check_words(&analysis.reply)?);
                let prompts = &mut entry.response.unfinished.prompts;
                prompts.retain(|it| (it.option, &it.text) != (analysis.option, &prompt));
                entry.response.analyses.push(Analysis { option: analysis.option, prompt, reply });
            }
            ReplyChange::More(options) => {
                if extend(&mut question, options) == 0 {
                    return Err(RuleError::NothingNew);
                }
                entry.question = Arc::new(question);
            }
            ReplyChange::Review { text, options } => {
                question.text.clone_from(text);
                for (old, new) in question.options.iter_mut().zip(options) {
                    old.clone_from(new);
                }
                entry.response.original.get_or_insert_with(|| entry.question.clone());
                return Ok(entry.reword(question));
            }
        }
        Ok(Vec::new())
    }

    pub(crate) fn revert_rewording(&mut self, id: &str) -> Result<Vec<Event>, RuleError> {
        let entry = self.entry_for_task(id, &Task::Review)?;
        let Some(original) = entry.response.original.take() else { return Ok(Vec::new()) };
        let mut question = Arc::unwrap_or_clone(original);
        question
            .options
            .extend(entry.question.options.iter().skip(question.options.len()).cloned());
        Ok(entry.reword(question))
    }

    /// Generated options come last, so the others keep their positions.
    pub(crate) fn remove_generated_options(&mut self, id: &str) -> Result<Vec<Event>, RuleError> {
        let entry = self.entry_for_task(id, &Task::Review)?;
        let question = entry.question.without_generated_options();
        let kept = question.options.len();
        if kept == entry.question.options.len() {
            return Ok(Vec::new());
        }
        entry.set_option_text_aside(kept);
        let response = &mut entry.response;
        response.draft.selected.retain(|option| *option < kept);
        response.analyses.retain(|it| it.option < kept);
        response.original =
            response.original.take().map(|it| it.without_generated_options().into());
        Ok(entry.reword(question))
    }

    fn entry_for_task(&mut self, id: &str, task: &Task) -> Result<&mut Entry, RuleError> {
        self.position(id).map_or(Ok(()), |position| self.allows(task, position))?;
        self.entry_mut(id)
    }
}

impl Question {
    pub fn has_generated_options(&self) -> bool {
        self.options.iter().any(|choice| choice.generated)
    }

    pub(crate) fn without_generated_options(&self) -> Self {
        let options = self.options.iter().filter(|choice| !choice.generated).cloned().collect();
        Self { options, ..self.clone() }
    }
}

impl Entry {
    /// Keeps the selection as a draft, which the person must confirm under the new wording.
    fn reword(&mut self, question: Question) -> Vec<Event> {
        self.question = Arc::new(question);
        self.response.draft.question_version += 1;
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
