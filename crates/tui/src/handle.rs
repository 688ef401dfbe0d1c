//! What a surface needs from whoever holds the interview.

use querent_assist::AssistError;
use querent_core::assist::Task;
use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Edit, Interview, RuleError, Upload};

/// The interview that a surface works on, and the way to change it.
pub trait InterviewHandle {
    fn interview(&self) -> &Interview;

    /// Returns once the edit is safe: saved, or for a draft, about to be.
    fn edit(&mut self, edit: Edit) -> Result<(), EditError>;

    /// Attaches the images at the typed, pasted or dropped paths, and says if any was changed.
    fn attach(&mut self, question: &str, paths: &str) -> Result<Option<String>, EditError>;

    fn secret_destination(&self, _question: &str) -> Result<Destination, EditError> {
        Err(EditError::NoSecrets)
    }

    /// Writes a secret to its destination, and answers its question with that.
    fn give_secret(&mut self, _given: &GivenSecret<'_>) -> Result<(), EditError> {
        Err(EditError::NoSecrets)
    }

    /// Something the person must know for as long as it lasts, such as unsaved drafts.
    fn warning(&self) -> Option<&str>;

    /// The width and height of the image file that a question names, if it can be read.
    fn image_size(&self, path: &str) -> Option<(usize, usize)>;

    fn assist(&self) -> Option<&dyn AssistHandle> {
        None
    }

    fn assist_mut(&mut self) -> Option<&mut dyn AssistHandle> {
        None
    }

    fn clipboard(&self) -> Option<&dyn ClipboardHandle> {
        None
    }

    fn clipboard_mut(&mut self) -> Option<&mut dyn ClipboardHandle> {
        None
    }
}

pub trait ClipboardHandle {
    fn copy(&self, text: &str);

    /// Ends this upload with the clipboard's image in the background, as another surface would.
    fn start_paste(&mut self, question: &str, upload: &Upload);

    /// Set once the last paste has ended and the interview shows it. It says if the image was changed.
    fn paste_outcome(&self) -> Option<Result<Option<String>, EditError>>;
}

/// Runs requests to a model. A reply edits the interview directly, as another surface would.
pub trait AssistHandle {
    fn has_model(&self) -> bool;

    /// Replaces any earlier request. `model` overrides the default one.
    fn start_request(
        &mut self,
        question: &str,
        task: Task,
        model: Option<String>,
    ) -> Result<(), EditError>;

    fn stop_request(&mut self);

    /// The reply to the last request, so far.
    fn reply_so_far(&self) -> &str;

    /// Set once the last request has ended and the interview shows what it changed.
    fn outcome(&self) -> Option<Result<(), AssistError>>;

    /// Starts loading [`AssistHandle::models`] in the background.
    fn list_models(&mut self);

    /// The default model is first.
    fn models(&self) -> &[String];
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("There is no model to ask. `querent doctor` says why.")]
    NoModel,
    #[error("The model is still on your last request.")]
    ModelBusy,
    #[error("A secret cannot be entered here. `querent open` shows the form, which takes it.")]
    NoSecrets,
    #[error("There is no review to undo.")]
    NothingToUndo,
    #[error("This question has no generated options.")]
    NothingGenerated,
    /// The line that tells of the interview's machine says why.
    #[error("That has to wait until {0} is online.")]
    Offline(String),
    /// The store, a file or a model failed. The text is for the person.
    #[error("{0}")]
    Failure(String),
}
