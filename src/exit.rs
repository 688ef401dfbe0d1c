//! How the process ends.

use std::fmt;
use std::process::ExitCode;

use querent_core::{CallError, RuleError, Status};

use crate::console;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    Cancelled = 3,
    NotYet = 4,
    Unavailable = 5,
}

/// An error that ends the process with a code of its own.
#[derive(Debug)]
pub struct Stop(pub Exit, pub String);

/// A signal to end. It travels as an error so that drafts are saved and the terminal is restored.
#[derive(Debug)]
pub struct Killed(pub i32);

/// Nothing reads standard output any more, as after `| head`. Unless more is said, that is no news.
#[derive(Debug)]
pub struct ReaderLeft;

pub fn bad_input(message: impl fmt::Display) -> anyhow::Error {
    Stop(Exit::BadInput, message.to_string()).into()
}

pub fn conclude(outcome: anyhow::Result<Exit>) -> ExitCode {
    let exit = outcome.unwrap_or_else(|error| {
        #[cfg(unix)]
        if let Some(Killed(signal)) = error.downcast_ref() {
            let _ = signal_hook::low_level::emulate_default_handler(*signal);
        }
        if !error.chain().all(|cause| cause.is::<ReaderLeft>()) {
            console::warn(&format!("{error:#}"));
        }
        exit_for(&error)
    });
    ExitCode::from(exit as u8)
}

fn exit_for(error: &anyhow::Error) -> Exit {
    use querent_store::Error::{NotFound, Rejected};
    match (error.downcast_ref::<Stop>(), error.downcast_ref()) {
        (Some(Stop(exit, _)), _) => *exit,
        (_, Some(Rejected(RuleError::AlreadySubmitted | RuleError::Closed))) => Exit::Failure,
        (_, Some(NotFound(_) | Rejected(_))) => Exit::BadInput,
        _ if error.is::<CallError>() => Exit::BadInput,
        _ => Exit::Failure,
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

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl fmt::Display for Killed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ended by signal {}", self.0)
    }
}

impl fmt::Display for ReaderLeft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for Stop {}
impl std::error::Error for ReaderLeft {}
impl std::error::Error for Killed {}
