//! What the page is told of a live interview, beyond its fields.

use querent_core::live::PlanConfirmation;
use querent_core::view::{answer_in_words, next_open_among};
use querent_core::{AnswerReport, AnswerStatus, Interview, Via};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LiveProgress {
    /// In the order of the cards.
    questions: Vec<LiveQuestion>,
    /// The id of the question to start on.
    first_open: Option<String>,
    settled: usize,
    total: usize,
    /// The notes on the whole that were sent.
    notes: Vec<String>,
    plan_confirmation: PlanConfirmation,
    /// Where the plan was saved.
    plan: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LiveQuestion {
    status: AnswerStatus,
    is_open: bool,
    is_decided: bool,
    settles_premise: bool,
    /// The id of the question to go to after this one.
    next_open: Option<String>,
    /// The answer that the agent has, in words.
    sent: String,
    sent_note: String,
    by_script: bool,
    /// Whether something else has been entered since.
    has_draft: bool,
    /// Why the agent withdrew or replaced it.
    reason: Option<String>,
    /// The id of each premise that made it stale, and what became of that.
    changed_premises: Vec<(String, String)>,
}

impl LiveProgress {
    pub fn of(interview: &Interview) -> Option<Self> {
        let live = interview.live.as_ref()?;
        let open = interview.open_questions();
        let open_after = |position| {
            next_open_among(&open, position).map(|next| interview.entries[next].question.id.clone())
        };
        let mut questions = Vec::new();
        for (position, status) in interview.statuses().into_iter().enumerate() {
            let entry = &interview.entries[position];
            let (sent, flags) = (AnswerReport::sent(entry, status), &entry.response.flags);
            questions.push(LiveQuestion {
                status,
                is_open: status.is_open(),
                is_decided: status.is_decided(),
                settles_premise: status.settles_premise(),
                next_open: open_after(Some(position)),
                sent: answer_in_words(&sent.content),
                sent_note: flags.sent_note.clone(),
                by_script: sent.via == Some(Via::Cli),
                has_draft: entry.has_unconfirmed_draft(),
                reason: flags.remark.clone(),
                changed_premises: (interview.changed_premises(position).into_iter())
                    .map(|(premise, change)| (premise.question.id.clone(), change))
                    .collect(),
            });
        }
        let (settled, total) = interview.tally();
        Some(Self {
            questions,
            first_open: open_after(None),
            settled,
            total,
            notes: live.notes.clone(),
            plan_confirmation: interview.plan_confirmation(),
            plan: live.plan.clone(),
        })
    }
}
