//! What the inbox knows of one interview.

use querent_answering::Summary;
use querent_core::view::InboxRank;
use querent_core::{Millis, Origin, Status, text};

/// More than any screen shows of a title, which may be a very long first question.
const TITLE_LENGTH: usize = 300;
const MINUTE: Millis = 60_000;
const UNITS: [(Millis, &str); 3] =
    [(24 * 60 * MINUTE, "day"), (60 * MINUTE, "hour"), (MINUTE, "minute")];

/// Each text is one clean line.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub id: String,
    pub title: String,
    pub agent: String,
    /// Empty for this machine.
    pub machine: String,
    pub project: String,
    /// Empty outside a repository.
    pub branch: String,
    pub asked_at: Millis,
    /// Whether the asker is there to take the answers now.
    pub is_awaited: bool,
    pub is_offline: bool,
    pub has_input: bool,
    /// A live interview between questions.
    pub is_resting: bool,
    /// Set among the recent interviews, such as "sent".
    pub ending: Option<&'static str>,
    pub is_sent: bool,
    pub origin: Box<Origin>,
}

impl Item {
    pub fn of(summary: &Summary) -> Self {
        let (asker, line) = (&summary.asker, |words: &str| text::one_line(&text::clean(words)));
        let (has_ended, is_sent) =
            (summary.status != Status::Pending, summary.status == Status::Submitted);
        Self {
            id: summary.id.to_string(),
            title: querent_core::document::unstyled(&summary.title)
                .chars()
                .take(TITLE_LENGTH)
                .collect(),
            agent: line(&asker.id.host),
            machine: summary.id.machine().unwrap_or_default().to_owned(),
            project: asker.project_name.clone(),
            branch: line(asker.branch.as_deref().unwrap_or_default()),
            asked_at: if has_ended { summary.active_at } else { summary.created_at },
            is_awaited: summary.is_awaited,
            is_offline: summary.is_offline,
            has_input: summary.has_input && !is_sent,
            is_sent,
            origin: summary.origin.clone().into(),
            is_resting: summary.is_resting,
            ending: has_ended.then(|| summary.ending()),
        }
    }

    pub(super) fn rank(&self) -> InboxRank {
        InboxRank::new(self.is_awaited, self.is_resting)
    }

    /// Why nobody is held up by it, if nobody is.
    pub(super) fn idle_reason(&self) -> Option<&'static str> {
        match self.rank() {
            _ if self.ending.is_some() => self.ending,
            _ if self.is_offline => Some("offline"),
            InboxRank::Awaited => None,
            InboxRank::Resting => Some("up to date"),
            InboxRank::Unattended | InboxRank::Dormant => Some("not waiting"),
        }
    }

    /// Whether every word of `filter` is somewhere in it.
    pub(super) fn matches(&self, filter: &str) -> bool {
        let name = self.origin.conversation_name.clone().unwrap_or_default();
        let fields = [&self.title, &self.agent, &self.project, &self.branch, &self.id, &name];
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
