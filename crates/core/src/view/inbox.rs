//! The order of the inbox.

/// Where a pending interview goes in the inbox. Lower comes first; within a rank, the oldest does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InboxRank {
    /// It has open questions, and its asker is waiting.
    Awaited,
    /// It has open questions, but its asker is not waiting.
    Unattended,
    /// A live interview with nothing open, whose asker may still add questions.
    Resting,
    /// A live interview with nothing open, whose asker is not waiting.
    Dormant,
}

impl InboxRank {
    /// `is_resting` is true for a live interview with no open question.
    pub fn new(is_awaited: bool, is_resting: bool) -> Self {
        match (is_awaited, is_resting) {
            (true, false) => Self::Awaited,
            (false, false) => Self::Unattended,
            (true, true) => Self::Resting,
            (false, true) => Self::Dormant,
        }
    }
}
