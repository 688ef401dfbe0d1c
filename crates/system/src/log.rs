//! The diagnostic log, which every process appends to. It holds ids, counts and kinds of error,
//! and never the text of a question or an answer.

use std::fs::{self, File};
use std::io;
use std::panic::Location;
use std::path::{Path, PathBuf};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::writer::OptionalWriter;
use tracing_subscriber::layer::SubscriberExt;

use crate::{BadInput, files};

pub const FILE_NAME: &str = "querent.log";
/// At this size the log becomes `querent.log.old`, and starts again.
const LARGEST: u64 = 1 << 20;

/// An error that can say what went wrong without quoting anything that a model or a person wrote.
pub trait Loggable {
    fn log_text(&self) -> String;

    /// Logs it as "cannot {action}".
    #[track_caller]
    fn log(&self, action: &'static str) {
        tracing::warn!(cause = self.log_text(), at = %Location::caller(), "cannot {action}");
    }
}

/// For a failure that the caller can go on from.
pub trait OrLog<T> {
    /// Logs an error as "cannot {action}".
    fn or_log(self, action: &'static str) -> Option<T>;
}

impl<T, E: Loggable> OrLog<T> for Result<T, E> {
    #[track_caller]
    fn or_log(self, action: &'static str) -> Option<T> {
        if let Err(error) = &self {
            error.log(action);
        }
        self.ok()
    }
}

impl Loggable for io::Error {
    /// Its own message may name a file, and a snapshot is named after its title.
    fn log_text(&self) -> String {
        self.kind().to_string()
    }
}

/// Logs to the file in `folder`, at the level that `QUERENT_LOG` names. A level that is unknown is
/// an error, and the usual one is used.
pub fn start(folder: PathBuf) -> Result<(), BadInput> {
    let named = std::env::var("QUERENT_LOG").ok().filter(|name| !name.is_empty());
    let level = named.map_or(Ok(LevelFilter::INFO), |name| name.parse());
    // Only Querent's own events: a library may log a whole message.
    let filter =
        Targets::new().with_target("querent", *level.as_ref().unwrap_or(&LevelFilter::INFO));
    // The log has no place to report its own failure, so a line that cannot be written is lost.
    let writer = move || OptionalWriter::from(open(&folder.join(FILE_NAME)).ok());
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(LevelFilter::TRACE)
        .with_writer(writer)
        .log_internal_errors(false)
        .finish();
    tracing::subscriber::set_global_default(subscriber.with(filter)).expect("the log starts once");
    level
        .map(drop)
        .map_err(|_| BadInput("QUERENT_LOG must be off, error, warn, info, debug or trace".into()))
}

/// Opened for each line, since another process may have started a new file.
fn open(path: &Path) -> io::Result<File> {
    if path.metadata().is_ok_and(|file| file.len() >= LARGEST) {
        fs::rename(path, path.with_added_extension("old"))?;
    }
    files::private_file().create(true).append(true).open(path)
}
