//! An interview with its id and its asker.

use std::fmt;
use std::ops::Deref;
use std::path::Path;

use querent_core::{EventNumber, Interview, Millis, Origin, Report, Status};
use serde::{Deserialize, Serialize};

use crate::asker::Asker;

/// As `NAME:ID` for an interview on another machine.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct InterviewId(String);

/// An interview as it was last read.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub id: InterviewId,
    pub asker: Asker,
    pub created_at: Millis,
    pub interview: Interview,
    /// Rises with every change.
    pub revision: i64,
    /// The last event that `interview` reflects.
    pub last_event: EventNumber,
    /// The last event that the asker has read.
    pub read_through: EventNumber,
}

/// What a list shows of an interview.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub id: InterviewId,
    pub asker: Asker,
    pub created_at: Millis,
    pub active_at: Millis,
    pub status: Status,
    pub title: String,
    pub questions: usize,
    /// Seconds without activity that end it.
    pub timeout: Option<u32>,
    pub is_live: bool,
    /// Whether its asker is there to take the answers now.
    pub is_awaited: bool,
    /// Whether it is live, with nothing for the person to do just now.
    pub is_resting: bool,
    /// Whether something is entered that has not been sent.
    pub has_input: bool,
    pub origin: Origin,
    /// Whether its machine cannot be reached, so that this is how it was last seen.
    pub is_offline: bool,
}

impl Record {
    /// Whether the asker has read this interview's ending, and every correction since.
    pub fn is_delivered(&self) -> bool {
        !self.interview.is_open() && self.read_through >= self.last_event
    }

    /// The asker's folder, unless that is on another machine.
    pub fn local_folder(&self) -> Option<&Path> {
        self.id.machine().is_none().then_some(&self.asker.folder)
    }

    pub fn report(&self) -> Report {
        Report::new(&self.id, &self.interview)
    }

    pub fn summary(&self, is_awaited: bool) -> Summary {
        let interview = &self.interview;
        let has_draft = |at: &usize| !interview.entries[*at].response.draft.is_empty();
        Summary {
            id: self.id.clone(),
            asker: self.asker.clone(),
            created_at: self.created_at,
            active_at: interview.active_at,
            status: interview.state.into(),
            title: interview.name(),
            questions: interview.entries.len(),
            timeout: interview.meta.timeout,
            is_live: interview.is_live(),
            origin: interview.meta.origin.clone(),
            is_awaited,
            is_offline: false,
            is_resting: interview.is_open() && !interview.wants_person(),
            has_input: match interview.is_live() {
                true => interview.open_questions().iter().any(has_draft),
                false => interview.has_input(),
            },
        }
    }
}

impl Summary {
    /// What became of it, in a word or two for a list.
    pub fn ending(&self) -> &'static str {
        match self.status {
            Status::Submitted => "sent",
            Status::Cancelled => "cancelled",
            Status::TimedOut => "timed out",
            Status::Pending | Status::Unavailable => "pending",
        }
    }
}

impl InterviewId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name of the remote that has this interview. `None` is this machine.
    pub fn machine(&self) -> Option<&str> {
        Some(self.0.split_once(':')?.0)
    }

    /// The id that its own store knows it by.
    pub fn unqualified(&self) -> Self {
        self.0.split_once(':').map_or(self.as_str(), |(_, id)| id).into()
    }

    pub fn on(&self, machine: &str) -> Self {
        Self(format!("{machine}:{self}"))
    }
}

impl From<String> for InterviewId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

impl From<&str> for InterviewId {
    fn from(id: &str) -> Self {
        Self(id.to_owned())
    }
}

impl Deref for InterviewId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for InterviewId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
