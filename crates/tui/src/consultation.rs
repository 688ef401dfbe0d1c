//! Model help as a surface sees it: what can be asked for, and the one request that is under way.

use querent_core::assist::Task;
use querent_core::{Edit, RuleError, text};

use crate::{EditError, InterviewHandle};

/// The way to a model. A reply changes the interview by itself, as another surface would.
pub trait AssistHandle {
    fn has_model(&self) -> bool;

    /// Takes the place of any earlier request. `model` overrides the usual one.
    fn start_help(
        &mut self,
        question: &str,
        task: Task,
        model: Option<String>,
    ) -> Result<(), EditError>;

    fn stop_help(&mut self);

    /// The reply to the last request, so far.
    fn help_text(&self) -> &str;

    /// Set once the last request has ended and the interview shows what it changed.
    fn help_outcome(&self) -> Option<Result<(), String>>;

    /// Starts to find out what [`AssistHandle::models`] gives.
    fn list_models(&mut self);

    /// The usual one is first.
    fn models(&self) -> &[String];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    More,
    Review,
    Ask,
    Undo,
    Model,
}

impl Offer {
    pub fn label(self) -> &'static str {
        match self {
            Offer::More => "More options",
            Offer::Review => "Review the wording",
            Offer::Ask => "Ask about an option",
            Offer::Undo => "Undo the review",
            Offer::Model => "Use another model",
        }
    }

    /// Whether it can be had for the question at `position`, or else why not.
    pub fn check(self, position: usize, desk: &dyn InterviewHandle) -> Result<(), EditError> {
        let interview = desk.interview();
        let task = match self {
            Offer::Undo if interview.entries[position].response.original.is_none() => {
                return Err(EditError::Failure("There is no review to undo.".into()));
            }
            Offer::More => Task::More,
            Offer::Review | Offer::Undo => Task::Review,
            Offer::Ask | Offer::Model => Task::Ask { option: 0, prompt: String::new() },
        };
        interview.allows(&task, position)?;
        if self != Offer::Undo && !has_model(desk) {
            return Err(no_model());
        }
        Ok(())
    }

    pub fn all(position: usize, desk: &dyn InterviewHandle) -> Vec<Offer> {
        let all = [Offer::More, Offer::Review, Offer::Ask, Offer::Undo, Offer::Model];
        all.into_iter().filter(|offer| offer.check(position, desk).is_ok()).collect()
    }
}

#[derive(Debug, Default)]
pub struct Consultation {
    /// The model that the person chose instead of the usual one.
    pub model: Option<String>,
    pub request: Option<Request>,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub position: usize,
    pub task: Task,
    options_before: usize,
}

impl Consultation {
    pub fn choose_model(&mut self, name: &str) {
        self.model = Some(text::one_line(name.trim())).filter(|name| !name.is_empty());
    }

    pub fn start(
        &mut self,
        task: Task,
        position: usize,
        desk: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        if self.request.is_some() {
            return Err(EditError::Failure("The model is still on your last request.".into()));
        }
        if matches!(&task, Task::Ask { prompt, .. } if prompt.trim().is_empty()) {
            return Err(RuleError::Empty.into());
        }
        let question = desk.interview().entries[position].question.clone();
        desk.assist_mut().ok_or_else(no_model)?.start_help(
            &question.id,
            task.clone(),
            self.model.clone(),
        )?;
        self.request = Some(Request { position, task, options_before: question.options.len() });
        Ok(())
    }

    pub fn stop(&mut self, desk: &mut dyn InterviewHandle) -> Option<Request> {
        desk.assist_mut()?.stop_help();
        self.request.take()
    }

    /// The request that has just ended, with what to tell the person of its success or failure.
    pub fn take_ended(
        &mut self,
        desk: &dyn InterviewHandle,
    ) -> Option<(Request, Result<String, String>)> {
        let outcome = desk.assist()?.help_outcome()?;
        let request = self.request.take()?;
        let entry = &desk.interview().entries[request.position];
        let news = outcome.map(|()| match request.task {
            Task::More => {
                let added = entry.question.options.len().saturating_sub(request.options_before);
                format!("The model added {}.", text::count(added, "option"))
            }
            Task::Review => "The model reworded the question.".into(),
            Task::Ask { .. } => "The model has replied.".into(),
        });
        Some((request, news))
    }
}

impl Request {
    pub fn activity(&self) -> &'static str {
        match self.task {
            Task::More => "Asking for more options…",
            Task::Review => "Reviewing the wording…",
            Task::Ask { .. } => "Asking the model…",
        }
    }
}

pub fn has_model(desk: &dyn InterviewHandle) -> bool {
    desk.assist().is_some_and(|helper| helper.has_model())
}

fn no_model() -> EditError {
    EditError::Failure("There is no model to ask. `querent doctor` says why.".into())
}

pub const STOPPED: &str = "Stopped.";
pub const UNDONE: &str = "The agent's wording is back.";

pub fn undo_review(position: usize, desk: &mut dyn InterviewHandle) -> Result<(), EditError> {
    desk.edit(Edit::RevertRewording {
        question: desk.interview().entries[position].question.id.clone(),
    })
}
