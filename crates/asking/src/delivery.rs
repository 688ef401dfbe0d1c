//! What the engine gives a host to put into words.

use std::fmt;
use std::path::PathBuf;

use querent_answering::{InterviewId, Record};
use querent_core::live::Update;
use querent_core::{CorrectionReport, EventNumber, Millis, Report, Status};

use crate::call::ReturnReason;
use crate::live_call::LiveCallOutcome;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallId(pub(crate) u64);

pub struct Delivery {
    /// The call that returns with this. Without one, it is a message for the model.
    pub call: Option<CallId>,
    pub reason: ReturnReason,
    pub body: Body,
    /// The interview as the person last saw it, even if that could not be saved.
    pub record: Record,
    pub at: Millis,
    /// Set if this holds answers or an ending that count as read once the host has passed it on.
    pub ack: Option<Ack>,
    /// Corrections to the caller's earlier interviews. They are acknowledged with the call.
    pub corrections: Vec<CorrectionReport>,
    /// Whether another process ended the interview.
    pub ended_elsewhere: bool,
    /// Set if what the person entered is not being saved.
    pub save_warning: Option<String>,
    /// Where a live interview's JSON mirror is.
    pub mirror: Option<PathBuf>,
    /// The form's address without its token, or nothing if the form was not opened.
    pub form_address: String,
}

pub enum Body {
    /// The whole interview: see [`Delivery::report`].
    Report,
    /// What a call did to a live interview. No update can follow a plan, so those that were left
    /// come with it.
    LiveCall { outcome: LiveCallOutcome, missed: Vec<Update> },
    /// What has changed in a live interview, which may be nothing.
    Updates(Vec<Update>),
}

/// Names what a delivery held. Its text is the same in any process, so a host can tell a delivery
/// that it has had before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ack {
    pub interview: InterviewId,
    pub through: EventNumber,
}

impl Delivery {
    pub fn report(&self) -> Report {
        let mut report = self.record.report().read_at(self.at);
        report.corrections.clone_from(&self.corrections);
        match &self.body {
            Body::LiveCall { outcome, .. } => {
                Report { asked: outcome.asked.clone(), repairs: outcome.repairs.clone(), ..report }
            }
            _ if self.reason == ReturnReason::NobodyThere && report.status == Status::Pending => {
                report.unavailable()
            }
            _ => report,
        }
    }
}

impl Ack {
    pub(crate) fn of_all(record: &Record) -> Self {
        Self { interview: record.id.clone(), through: record.last_event }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (id, through) = text.split_once('@')?;
        Some(Self { interview: id.into(), through: EventNumber(through.parse().ok()?) })
    }
}

impl fmt::Display for Ack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.interview, self.through.0)
    }
}
