//! What can go wrong, in words for the person.

use std::io;

use querent_core::image::ImageError;
use querent_core::secret::SecretError;
use querent_core::{RuleError, text};
use querent_system::Loggable;
use querent_system::env_file::EnvFileError;

use crate::record::InterviewId;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no interview with the id {}; `querent list --all` shows the pending and recent ones", text::excerpt(.0))]
    NotFound(InterviewId),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("the stored interview {id} is damaged: {cause}; `querent forget {id}` deletes it")]
    Damaged { id: InterviewId, cause: String },
    #[error("the store was deleted or replaced")]
    StoreReplaced,
    /// The store, or the way to it, has failed. The message quotes no interview.
    #[error("{0}")]
    Unavailable(Box<dyn std::error::Error + Send + Sync>),
    /// Nothing was sent to it.
    #[error("{machine} is offline: {why}")]
    Offline { machine: String, why: String },
    #[error("{0} did not confirm this, so it may not have arrived. Trying again does no harm.")]
    Unconfirmed(String),
    /// Another machine's store would not take an image or a secret. In its own words.
    #[error("{0}")]
    RefusedThere(String),
    #[error("There is no file at {}.", text::excerpt(.0))]
    NoFile(String),
    #[error("Cannot read {name}: {cause}.")]
    ImageUnreadable { name: String, cause: io::Error },
    #[error("Cannot keep {name}: {cause}.")]
    ImageNotSaved { name: String, cause: io::Error },
    #[error("{name} {cause}.")]
    ImageRefused { name: String, cause: ImageError },
    #[error(transparent)]
    SecretValue(#[from] SecretError),
    #[error(transparent)]
    EnvFile(#[from] EnvFileError),
    #[error("The store cannot be used, so there is no folder for the secret's own file.")]
    NoSecretFolder,
    #[error("Cannot write {file}: {cause}.")]
    SecretNotWritten { file: String, cause: io::Error },
    #[error("The secret is in {file} now, but the question is still unanswered: {cause}.")]
    SecretNotRecorded { file: String, cause: Box<Error> },
    #[error("The agent went away before its model replied.")]
    ModelHostLeft,
    #[error("Cancelled.")]
    ModelCancelled,
    /// In the agent's own words.
    #[error("{0}")]
    ModelFailed(String),
}

impl Loggable for Error {
    fn log_text(&self) -> String {
        match self {
            Self::NotFound(_) => "no such interview".into(),
            Self::Rule(_) => "the rules declined an edit".into(),
            Self::Damaged { id, .. } => format!("interview {id} is damaged"),
            Self::Offline { .. } => "a remote is offline".into(),
            Self::Unconfirmed(_) => "a remote did not confirm".into(),
            Self::RefusedThere(_) => "a remote refused".into(),
            Self::NoFile(_) => "no such file".into(),
            Self::ImageUnreadable { cause, .. } | Self::ImageNotSaved { cause, .. } => {
                cause.log_text()
            }
            Self::ImageRefused { cause, .. } => format!("an image {cause}"),
            Self::SecretValue(_) | Self::EnvFile(_) | Self::NoSecretFolder => {
                "a secret or its destination was refused".into()
            }
            Self::SecretNotWritten { cause, .. } => cause.log_text(),
            Self::SecretNotRecorded { cause, .. } => cause.log_text(),
            Self::ModelFailed(_) => "the model failed".into(),
            Self::StoreReplaced
            | Self::Unavailable(_)
            | Self::ModelHostLeft
            | Self::ModelCancelled => self.to_string(),
        }
    }
}
