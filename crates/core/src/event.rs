//! What goes in an interview's log.

use serde::{Deserialize, Serialize};

use crate::{Decision, Via};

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
    },
    Withdrawn {
        question: String,
        reason: String,
    },
    Planned {
        path: String,
    },
    /// What only a newer Querent knows.
    #[serde(other)]
    Unknown,
}

impl Event {
    pub(crate) fn is_ending(&self) -> bool {
        matches!(
            self,
            Self::Submitted { .. } | Self::Cancelled | Self::TimedOut | Self::Planned { .. }
        )
    }
}
