//! What the inbox knows of one interview.

use querent_core::Millis;
use querent_core::view::InboxRank;

const MINUTE: Millis = 60_000;
const UNITS: [(Millis, &str); 3] =
    [(24 * 60 * MINUTE, "day"), (60 * MINUTE, "hour"), (MINUTE, "minute")];

/// Each text is one clean line.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub id: String,
    pub title: String,
    pub agent: String,
    pub project: String,
    /// Empty outside a repository.
    pub branch: String,
    pub asked_at: Millis,
    /// Whether the asker is there to take the answers now.
    pub is_awaited: bool,
    pub has_input: bool,
    /// A live interview between questions.
    pub is_resting: bool,
}

impl Item {
    pub(super) fn rank(&self) -> InboxRank {
        InboxRank::new(self.is_awaited, self.is_resting)
    }

    /// Why nobody is held up by it, if nobody is.
    pub(super) fn idle_reason(&self) -> Option<&'static str> {
        match self.rank() {
            InboxRank::Awaited => None,
            InboxRank::Resting => Some("up to date"),
            InboxRank::Unattended | InboxRank::Dormant => Some("not waiting"),
        }
    }

    /// Whether every word of `filter` is somewhere in it.
    pub(super) fn matches(&self, filter: &str) -> bool {
        let fields = [&self.title, &self.agent, &self.project, &self.branch, &self.id];
        let mut words = filter.split_whitespace().map(str::to_lowercase);
        words.all(|word| fields.iter().any(|field| field.to_lowercase().contains(&word)))
    }

    /// In whole minutes, hours or days, so that a waiting list is seldom drawn again.
    pub(super) fn age(&self, now: Millis) -> Option<(Millis, &'static str)> {
        let mut counts = UNITS.iter().map(|(span, unit)| ((now - self.asked_at) / span, *unit));
        counts.find(|(count, _)| *count > 0)
    }

    /// The next moment at which [`Item::age`] can change.
    pub(super) fn ages_at(&self, now: Millis) -> Millis {
        now + MINUTE - (now - self.asked_at).rem_euclid(MINUTE)
    }
}
