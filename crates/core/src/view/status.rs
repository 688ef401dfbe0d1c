//! What each status of a question means for the person.

use crate::AnswerStatus;

impl AnswerStatus {
    /// Whether the person can act on the question now, and has yet to.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Unanswered | Self::Stale)
    }

    /// Whether the asker has a decision that needs no second look.
    pub fn is_decided(self) -> bool {
        matches!(self, Self::Answered | Self::Skipped | Self::Discuss)
    }

    /// Whether the questions that depend on this one can stop waiting for it.
    pub fn settles_premise(self) -> bool {
        matches!(self, Self::Answered | Self::Skipped | Self::Withdrawn | Self::NotAsked)
    }
}
