//! Words that more than one transport uses.

use querent_answering::{InterviewId, Record};
use querent_asking::LiveCallOutcome;
use querent_compat::ResultFormat;
use querent_core::Millis;
use querent_core::live::{Update, live_call_text};

pub fn how_to_collect(id: &str) -> String {
    let id = InterviewId::from(id);
    let place = id.machine().map(|name| format!(" on {name}")).unwrap_or_default();
    format!("`querent wait {}`{place} collects the answers.", id.unqualified())
}

/// What a call on a live interview returns. `follow_up` says how the answers will come.
pub fn live_call(
    record: &Record,
    outcome: &LiveCallOutcome,
    missed: &[Update],
    follow_up: &str,
) -> String {
    let (interview, done) = (&record.interview, (&outcome.asked[..], &outcome.repairs[..]));
    let style = ResultFormat::of(interview).update_style();
    let mut text = live_call_text(&record.id, interview, done, follow_up, style);
    text.extend(Update::missed_by_plan(missed, interview, style).map(|it| format!("\n\n{it}")));
    text
}

pub fn updates(record: &Record, updates: &[Update], now: Millis) -> String {
    let style = ResultFormat::of(&record.interview).update_style();
    Update::all_to_text(updates, &record.id, &record.interview, style, now)
}
