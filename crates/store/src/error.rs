//! What can go wrong with the store, in words for the person.

use std::io;
use std::path::PathBuf;

use querent_core::{CallError, RuleError};

use crate::{database, health};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no interview with the id {0}; `querent list` shows the pending ones")]
    NotFound(String),
    #[error(transparent)]
    Rejected(#[from] RuleError),
    #[error(transparent)]
    Refused(#[from] CallError),
    #[error("cannot save the plan in {}: {cause}; the interview is still open", folder.display())]
    Plan { folder: PathBuf, cause: io::Error },
    #[error(
        "the store was written by a newer Querent (it needs format {0}, this one knows {known}) \
         and was left untouched; upgrade Querent",
        known = database::FORMAT
    )]
    TooNew(u32),
    #[error("cannot use the store at {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: Box<Error> },
    #[error("{}", health::explain(.0))]
    Database(rusqlite::Error),
    #[error("a stored interview is damaged: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the stored interview {id} is damaged: {cause}; `querent forget {id}` deletes it")]
    Damaged { id: String, cause: String },
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Blames the interview with this id, if the fault is in what its rows hold.
    pub(crate) fn within(self, id: String) -> Self {
        match self {
            Self::Json(cause) => Self::Damaged { id, cause: cause.to_string() },
            Self::Database(cause) if cause.sqlite_error().is_none() => {
                Self::Damaged { id, cause: cause.to_string() }
            }
            other => other,
        }
    }
}
