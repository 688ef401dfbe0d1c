//! What a call gets that has been made before. When in doubt, the person is asked again.

use querent_answering::{AskerId, AskerKind};
use querent_core::{Interview, Millis, limits};
use querent_store::{EarlierCall, ResultUse, SCRIPT_FINGERPRINT, Start};
use querent_system::ids;
use serde_json::json;

/// Equal for calls that show the person the same thing, however they were spelled. A reopened
/// snapshot is equal only to itself, since it shows its own drafts.
pub fn fingerprint(interview: &Interview, is_reopened: bool) -> String {
    if interview.is_from_script() {
        return SCRIPT_FINGERPRINT.to_owned();
    }
    let Interview { meta, entries, note, .. } = interview;
    let questions: Vec<_> = entries.iter().map(|entry| entry.question.without_round()).collect();
    let shown = (&meta.title, &meta.context, interview.is_live(), questions);
    let responses = || entries.iter().map(|entry| &entry.response).collect::<Vec<_>>();
    let text = if is_reopened { json!((shown, responses(), note)) } else { json!(shown) };
    ids::digest(text.to_string().as_bytes())
}

/// `earlier` is oldest first. A call that `is_reopened` from a snapshot takes no other drafts.
pub fn choose_start(
    asker: &AskerId,
    is_reopened: bool,
    earlier: &[EarlierCall],
    now: Millis,
) -> Start {
    // The host's own dialog may have settled a hook's earlier, equal question.
    let is_own =
        |call: &EarlierCall| call.record.asker.id == *asker && asker.kind != AskerKind::Hook;
    let own = earlier.iter().rposition(is_own).and_then(|at| repeat_own(at, &earlier[at], now));
    let abandoned = || earlier.iter().position(|call| !is_own(call) && is_abandoned(call));
    match own.or_else(|| abandoned().map(Start::TakeOver)) {
        Some(Start::AskAgain(_) | Start::TakeOver(_)) if is_reopened => Start::New,
        start => start.unwrap_or(Start::New),
    }
}

fn repeat_own(at: usize, call: &EarlierCall, now: Millis) -> Option<Start> {
    let (record, interview) = (&call.record, &call.record.interview);
    let Some(answered_at) = interview.answered_at() else {
        return interview.wants_person().then_some(Start::Join(at));
    };
    let is_fresh = |at: Millis| (now - at).abs() <= limits::FRESH_ANSWERS;
    if !interview.is_live() {
        let is_dangerous = interview.entries.iter().any(|entry| entry.question.dangerous);
        let is_reusable =
            call.result_use == ResultUse::Unsent && is_fresh(answered_at) && !is_dangerous;
        return Some(if is_reusable { Start::Reuse(at) } else { Start::AskAgain(at) });
    }
    if !interview.wants_person() && record.read_through >= record.last_event {
        return None;
    }
    // To join a live interview is to get the answers that it already has.
    let is_reusable = interview.entries.iter().all(|entry| {
        let decision = entry.response.decision.as_ref();
        decision.is_none_or(|it| !entry.question.dangerous && it.at.is_some_and(is_fresh))
    });
    Some(if is_reusable { Start::Join(at) } else { Start::AskAgain(at) })
}

/// Whether its asker is really gone.
fn is_abandoned(call: &EarlierCall) -> bool {
    call.record.interview.is_open() && !call.is_awaited && !call.is_detached
}
