//! What can go wrong with the store, in words for the person.

use std::io;
use std::path::PathBuf;

use querent_answering::{InterviewId, Listing};
use querent_core::RuleError;
use querent_system::Loggable;
use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", querent_answering::Error::NotFound(.0.clone()))]
    NotFound(InterviewId),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("{}", querent_answering::Error::Damaged { id: id.clone(), cause: cause.clone() })]
    Damaged { id: InterviewId, cause: String },
    #[error("{}", querent_answering::Error::StoreReplaced)]
    Replaced,
    #[error(
        "the store was written by a newer Querent (it needs format {needed}, this one knows \
         {known}) and was left untouched; upgrade Querent"
    )]
    TooNew { needed: u32, known: u32 },
    #[error(
        "its folder is on {0}, where two sides that share it do not see each other's locks and \
         would corrupt it. Set QUERENT_HOME to a folder on this machine's own disk. To answer a \
         container's or a VM's questions from outside, use `querent remote add`"
    )]
    UnsafeFileSystem(&'static str),
    #[error("cannot use the store at {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: Box<Error> },
    #[error("{}", explain(.0))]
    Database(rusqlite::Error),
    /// Its own message quotes the JSON, and is kept for [`Error::Damaged`].
    #[error("a stored interview is damaged")]
    Json(serde_json::Error),
    #[error("{0}")]
    Io(io::Error),
}

// By hand, since `#[from]` would have each cause printed twice.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Json(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Error> for querent_answering::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound(id) => Self::NotFound(id),
            Error::Rule(why) => Self::Rule(why),
            Error::Damaged { id, cause } => Self::Damaged { id, cause },
            Error::Replaced => Self::StoreReplaced,
            other => Self::Unavailable(Box::new(other)),
        }
    }
}

impl Loggable for Error {
    fn log_text(&self) -> String {
        match self {
            Self::NotFound(_) => "no such interview".into(),
            Self::Rule(_) => "the rules declined an edit".into(),
            Self::Damaged { id, .. } => format!("interview {id} is damaged"),
            other => other.to_string(),
        }
    }
}

impl Error {
    /// Names the damaged interviews among `reads`, and fails on any other error.
    pub(crate) fn set_damaged_aside<T>(reads: Vec<Result<T>>) -> Result<Listing<T>> {
        let (mut items, mut damaged) = (Vec::new(), Vec::new());
        for read in reads {
            match read {
                Err(Self::Damaged { id, .. }) if damaged.contains(&id) => {}
                Err(Self::Damaged { id, .. }) => damaged.push(id),
                read => items.push(read?),
            }
        }
        Ok(Listing { items, damaged })
    }

    /// Blames the interview with this id, if the fault is in what its rows hold.
    pub(crate) fn within(self, id: InterviewId) -> Self {
        match self.damage() {
            Some(cause) => Self::Damaged { id, cause },
            None => self,
        }
    }

    /// What is wrong, if the fault is in what a row holds.
    pub(crate) fn damage(&self) -> Option<String> {
        match self {
            Self::Json(cause) => Some(cause.to_string()),
            Self::Database(cause) if cause.sqlite_error().is_none() => Some(cause.to_string()),
            _ => None,
        }
    }
}

/// SQLite's error in words that a person can act on.
fn explain(error: &rusqlite::Error) -> String {
    let words = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy) => "the store is locked by another process",
        Some(ErrorCode::DiskFull) => "the store's disk is full",
        Some(ErrorCode::SystemIoFailure) => "the store's disk is full or failing",
        Some(ErrorCode::ReadOnly) => {
            "the store is read-only here. An agent's sandbox must be allowed to write to its folder"
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            "the store's file, querent.db, is damaged; move it aside to start a new one"
        }
        _ => return error.to_string(),
    };
    words.to_owned()
}
