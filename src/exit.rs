//! How the process ends.

use std::fmt;
use std::process::ExitCode;

use querent_core::{RuleError, Status};
use querent_system::{BadInput, console};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    Cancelled = 3,
    NotYet = 4,
    Unavailable = 5,
}

#[derive(Debug, thiserror::Error)]
#[error("this needs a terminal; `querent list` and `querent open` work without one")]
pub struct NoTerminal;

/// Nothing reads standard output any more, as after `| head`. That alone is not worth a message.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct ReaderLeft;

pub fn bad_input(message: impl fmt::Display) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

pub fn conclude(outcome: anyhow::Result<Exit>) -> ExitCode {
    let exit = outcome.unwrap_or_else(|error| {
        #[cfg(unix)]
        if let Some(querent_system::events::Killed(signal)) = error.downcast_ref() {
            tracing::info!(signal, "ended by a signal");
            querent_system::events::act_on(*signal);
        }
        if !error.chain().all(|cause| cause.is::<ReaderLeft>()) {
            console::warn(&format!("{error:#}"));
        }
        exit_for(&error)
    });
    ExitCode::from(exit as u8)
}

fn exit_for(error: &anyhow::Error) -> Exit {
    use querent_answering::Error as Api;
    use querent_asking::Error as Asking;
    use querent_store::Error as Store;
    let is_bad_input = match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(Api::Rule(why)), ..) => {
            !matches!(why, RuleError::AlreadySubmitted | RuleError::Closed)
        }
        (Some(Api::NotFound(_)), ..)
        | (_, Some(Store::NotFound(_)), _)
        | (.., Some(Asking::Store(Store::NotFound(_))))
        | (.., Some(Asking::Call(_) | Asking::UnreadableFile { .. } | Asking::Snapshot(_))) => true,
        _ => error.is::<BadInput>(),
    };
    match is_bad_input {
        true => Exit::BadInput,
        false if error.is::<NoTerminal>() => Exit::Unavailable,
        false => Exit::Failure,
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Submitted => Exit::Success,
            Status::Cancelled => Exit::Cancelled,
            Status::Pending | Status::TimedOut => Exit::NotYet,
            Status::Unavailable => Exit::Unavailable,
        }
    }
}
