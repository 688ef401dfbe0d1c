//! Why a call cannot be asked, or cannot go on.

use std::io;
use std::path::PathBuf;

use querent_core::CallError;
use querent_system::Loggable;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Call(#[from] CallError),
    #[error("cannot read {}: {cause}", path.display())]
    UnreadableFile { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Snapshot(anyhow::Error),
    #[error(transparent)]
    NoStoreFolder(anyhow::Error),
    #[error(transparent)]
    Store(#[from] querent_store::Error),
    #[error(transparent)]
    Answering(#[from] querent_answering::Error),
    #[error(
        "the store was deleted or replaced, and these questions went with it. Nothing was \
         chosen; ask again"
    )]
    StoreLost,
    #[error("cannot save the plan in {}: {cause}; the interview is still open", folder.display())]
    Plan { folder: PathBuf, cause: io::Error },
    #[error("say what the interview is to be about")]
    NoIdea,
    #[error("the idea is longer than the limit of 1 MiB")]
    IdeaTooLong,
}

impl Loggable for Error {
    fn log_text(&self) -> String {
        match self {
            Self::Call(error) => format!("problems in the call: {}", error.problems.len()),
            Self::UnreadableFile { cause, .. } | Self::Plan { cause, .. } => cause.log_text(),
            Self::Snapshot(_) => "a snapshot cannot be reopened".into(),
            Self::Store(error) => error.log_text(),
            other => other.to_string(),
        }
    }
}

impl Error {
    pub(crate) fn log_refusal(&self) {
        tracing::warn!(cause = self.log_text(), "call refused");
    }
}
