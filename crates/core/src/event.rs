//! What goes in an interview's log. An event holds all that it reports, and never changes.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::live::PlanConfirmation;
use crate::{AnswerReport, Decision, Interview, Millis, Report, Via};

/// What an asker may need to learn. Drafts are not events.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Decided {
        question: String,
        decision: Decision,
    },
    Undecided {
        question: String,
    },
    Submitted {
        via: Via,
    },
    Cancelled,
    TimedOut,
    Reopened,
    TakenOver,
    /// A premise of this decided question has changed.
    Staled {
        question: String,
    },
    Noted {
        question: Option<String>,
        text: String,
    },
    Added {
        question: String,
    },
    Replaced {
        question: String,
        reason: Option<String>,
        /// The text that the question had before.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        was: Option<String>,
    },
    Withdrawn {
        question: String,
        reason: String,
    },
    Planned {
        path: String,
    },
    /// The person changed an answer after it was sent, or without a question, the note on the whole.
    Corrected {
        question: Option<String>,
        decision: Option<Decision>,
        /// What it replaces.
        was: Option<Box<AnswerReport>>,
    },
    /// What only a newer Querent knows.
    #[serde(other)]
    Unknown,
}

/// What an event reports of the interview, as that stood when it happened.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventDetails {
    /// For a decision or a correction: the wording that the person saw, what they chose, and their note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<AnswerReport>,
    /// Whether this decision confirmed the plan.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub converged: bool,
    /// The text of an added or replaced question, or of a corrected note on the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// For an ending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Report>,
}

/// An event's place in the log. It rises through the whole store, and 0 is before any event.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventNumber(pub i64);

#[derive(Debug, Clone, PartialEq)]
pub struct LoggedEvent {
    pub number: EventNumber,
    pub at: Millis,
    pub event: Event,
    pub details: EventDetails,
}

impl Event {
    pub fn is_ending(&self) -> bool {
        use Event::{Cancelled, Planned, Submitted, TakenOver, TimedOut};
        matches!(self, Submitted { .. } | Cancelled | TimedOut | TakenOver | Planned { .. })
    }

    /// The id of the question that it is about.
    pub fn question(&self) -> Option<&str> {
        match self {
            Self::Decided { question, .. }
            | Self::Undecided { question }
            | Self::Staled { question }
            | Self::Added { question }
            | Self::Replaced { question, .. }
            | Self::Withdrawn { question, .. } => Some(question),
            Self::Noted { question, .. } | Self::Corrected { question, .. } => question.as_deref(),
            _ => None,
        }
    }
}

impl EventDetails {
    /// `interview` has this `id`, and is as the event left it.
    pub fn of(event: &Event, id: &str, interview: &Interview) -> Self {
        let position = event.question().and_then(|question| interview.position(question));
        Self::at(position, event, id, interview)
    }

    /// Each event with its details.
    pub fn of_all(events: Vec<Event>, id: &str, interview: &Interview) -> Vec<(Event, Self)> {
        let positions = LazyCell::new(|| interview.positions());
        let complete = |event: Event| {
            let position = event.question().and_then(|question| positions.get(question)).copied();
            let details = Self::at(position, &event, id, interview);
            (event, details)
        };
        events.into_iter().map(complete).collect()
    }

    fn at(position: Option<usize>, event: &Event, id: &str, interview: &Interview) -> Self {
        let mut details = Self::default();
        match (event, position.map(|at| &interview.entries[at])) {
            (Event::Decided { .. }, Some(entry)) => {
                let decided = AnswerReport::decided(entry);
                details.answer = Some(match interview.is_live() {
                    true => AnswerReport::sent(entry, decided.status),
                    false => decided,
                });
                details.converged = interview.confirmation() == position
                    && interview.plan_confirmation() == PlanConfirmation::Confirmed;
            }
            (Event::Added { .. } | Event::Replaced { .. }, Some(entry)) => {
                details.text = Some(entry.question.text.clone());
            }
            (Event::Corrected { question, .. }, _) => {
                let mut report = Report::new(id, interview);
                details.text = question.is_none().then(|| report.notes.pop().unwrap_or_default());
                details.answer =
                    report.answers.into_iter().find(|it| Some(&it.id) == question.as_ref());
            }
            _ if event.is_ending() => details.result = Some(Report::new(id, interview)),
            _ => {}
        }
        details
    }
}

impl LoggedEvent {
    /// The line that `querent events` prints, if any.
    pub fn to_json(&self, is_live: bool) -> Option<Value> {
        let mut event = json!(self.event);
        match &self.event {
            Event::Unknown => return None,
            Event::Corrected { decision, .. } => {
                let members = event.as_object_mut()?;
                members.retain(|name, value| name != "decision" && !value.is_null());
                let by = decision.as_ref().and_then(|decision| decision.by.as_deref());
                members.extend(by.map(|name| ("by".into(), name.into())));
            }
            // Until it is submitted, a blocking interview has only drafts.
            other if !is_live && other.question().is_some() => return None,
            Event::Decided { decision, .. } => {
                self.details.answer.as_ref()?;
                event.as_object_mut()?.shift_remove("decision");
                event["questionVersion"] = decision.question_version.into();
                if let Some(name) = &decision.by {
                    event["by"] = name.as_str().into();
                }
            }
            _ => {}
        }
        let mut line = json!({"number": self.number, "at": self.at});
        for mut part in [event, json!(self.details)] {
            line.as_object_mut()?.append(part.as_object_mut()?);
        }
        Some(line)
    }
}
