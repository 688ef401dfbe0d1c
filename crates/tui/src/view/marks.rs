//! The signs beside questions' names, in the bar, the sidebar and the summary.

use querent_core::{AnswerStatus, Entry, Verdict};

use crate::line::{Line, Tone};

/// The sign of how far a question has got. It does not rely on colour.
/// `status` is given only in a live interview.
pub fn mark(entry: &Entry, status: Option<AnswerStatus>) -> Option<Line> {
    let (sign, tone) = match entry.response.decision.as_ref().map(|decision| &decision.verdict) {
        _ if status == Some(AnswerStatus::Withdrawn) => ("×", Tone::Muted),
        _ if status == Some(AnswerStatus::Waiting) => ("…", Tone::Muted),
        _ if status == Some(AnswerStatus::Stale) => ("!", Tone::Warning),
        _ if entry.has_unconfirmed_draft() || entry.response.draft_stance.is_some() => {
            ("*", Tone::Warning)
        }
        Some(Verdict::Answered(_)) => ("✓", Tone::Success),
        Some(Verdict::Skipped) => ("–", Tone::Muted),
        Some(Verdict::Discuss) => ("?", Tone::Accent),
        None if status? == AnswerStatus::Answered => ("✓", Tone::Success),
        None => ("○", Tone::Accent),
    };
    Some(Line::new(format!("{sign} "), tone))
}
