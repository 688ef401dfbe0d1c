//! Assist ("model help" on screen), as the panel and the prompts share it: what the person can ask
//! a model to do, and the one request that is running.

use querent_assist::AssistError;
use querent_core::assist::Task;
use querent_core::{Edit, RuleError, text};

use crate::{EditError, InterviewHandle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AssistAction {
    More,
    Reword,
    Ask,
    Undo,
    RemoveGenerated,
    Model,
}

impl AssistAction {
    pub fn label(self) -> &'static str {
        match self {
            AssistAction::More => "More options",
            AssistAction::Reword => "Review the wording",
            AssistAction::Ask => "Ask about an option",
            AssistAction::Undo => "Undo the review",
            AssistAction::RemoveGenerated => "Remove the generated options",
            AssistAction::Model => "Use another model",
        }
    }

    /// Whether it is available for the question at `position`, or else why not.
    pub fn check(self, position: usize, handle: &dyn InterviewHandle) -> Result<(), EditError> {
        let interview = handle.interview();
        let task = match self {
            AssistAction::Undo if interview.entries[position].response.original.is_none() => {
                return Err(EditError::NothingToUndo);
            }
            AssistAction::RemoveGenerated
                if !interview.entries[position].question.has_generated_options() =>
            {
                return Err(EditError::NothingGenerated);
            }
            AssistAction::More => Task::More,
            AssistAction::Reword | AssistAction::Undo | AssistAction::RemoveGenerated => {
                Task::Review
            }
            AssistAction::Ask | AssistAction::Model => {
                Task::Ask { option: 0, prompt: String::new() }
            }
        };
        interview.allows(&task, position)?;
        if !matches!(self, AssistAction::Undo | AssistAction::RemoveGenerated) && !has_model(handle)
        {
            return Err(EditError::NoModel);
        }
        Ok(())
    }

    pub fn available(position: usize, handle: &dyn InterviewHandle) -> Vec<AssistAction> {
        let all = [
            AssistAction::More,
            AssistAction::Reword,
            AssistAction::Ask,
            AssistAction::Undo,
            AssistAction::RemoveGenerated,
            AssistAction::Model,
        ];
        all.into_iter().filter(|action| action.check(position, handle).is_ok()).collect()
    }
}

/// Starts requests, one at a time, and reports how each ended.
#[derive(Debug, Default)]
pub struct AssistClient {
    /// The model that the person chose instead of the usual one.
    pub model: Option<String>,
    pub request: Option<RunningRequest>,
}

#[derive(Debug, Clone)]
pub struct RunningRequest {
    pub position: usize,
    pub task: Task,
    options_before: usize,
}

/// How a request ended. `Applied` has the sentence to show the person.
pub enum AssistOutcome {
    Applied(String),
    Failed(AssistError),
}

impl AssistClient {
    pub fn choose_model(&mut self, name: &str) {
        self.model = Some(text::one_line(name.trim())).filter(|name| !name.is_empty());
    }

    pub fn start(
        &mut self,
        task: Task,
        position: usize,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        if self.request.is_some() {
            return Err(EditError::ModelBusy);
        }
        if matches!(&task, Task::Ask { prompt, .. } if prompt.trim().is_empty()) {
            return Err(RuleError::Empty.into());
        }
        let question = handle.interview().entries[position].question.clone();
        handle.assist_mut().ok_or(EditError::NoModel)?.start_request(
            &question.id,
            task.clone(),
            self.model.clone(),
        )?;
        self.request =
            Some(RunningRequest { position, task, options_before: question.options.len() });
        Ok(())
    }

    pub fn stop(&mut self, handle: &mut dyn InterviewHandle) -> Option<RunningRequest> {
        handle.assist_mut()?.stop_request();
        self.request.take()
    }

    /// Takes the running request, if it has ended.
    pub fn take_ended(
        &mut self,
        handle: &dyn InterviewHandle,
    ) -> Option<(RunningRequest, AssistOutcome)> {
        let outcome = handle.assist()?.outcome()?;
        let request = self.request.take()?;
        let entry = &handle.interview().entries[request.position];
        if let Err(why) = outcome {
            return Some((request, AssistOutcome::Failed(why)));
        }
        let message = match request.task {
            Task::More => {
                let added = entry.question.options.len().saturating_sub(request.options_before);
                format!("The model added {}.", text::count(added, "option"))
            }
            Task::Review => "The model reworded the question.".into(),
            Task::Ask { .. } => "The model has replied.".into(),
        };
        Some((request, AssistOutcome::Applied(message)))
    }
}

impl RunningRequest {
    pub fn activity(&self) -> &'static str {
        match self.task {
            Task::More => "Asking for more options…",
            Task::Review => "Reviewing the wording…",
            Task::Ask { .. } => "Asking the model…",
        }
    }
}

pub fn has_model(handle: &dyn InterviewHandle) -> bool {
    handle.assist().is_some_and(|assist| assist.has_model())
}

pub const STOPPED: &str = "Stopped.";

/// Takes back what a model changed, by `Undo` or `RemoveGenerated`, and says what has happened.
pub fn undo(
    action: AssistAction,
    position: usize,
    handle: &mut dyn InterviewHandle,
) -> Result<&'static str, EditError> {
    let question = handle.interview().entries[position].question.id.clone();
    let (edit, done) = match action {
        AssistAction::RemoveGenerated => {
            (Edit::RemoveGeneratedOptions { question }, "The generated options are gone.")
        }
        _ => (Edit::RevertRewording { question }, "The agent's wording is back."),
    };
    handle.edit(edit).map(|()| done)
}
