//! What the page is told of a live interview, beyond its fields.

use querent_core::live::Closing;
use querent_core::{AnswerReport, AnswerStatus, Content, Entry, Interview, Via};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ledger {
    /// In the order of the cards.
    rows: Vec<Row>,
    settled: usize,
    total: usize,
    /// The notes on the whole that were sent.
    notes: Vec<String>,
    closing: Closing,
    /// Where the plan was saved.
    plan: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    standing: AnswerStatus,
    /// The answer that the agent has, in words.
    sent: String,
    sent_note: String,
    by_script: bool,
    /// Whether something else has been entered since.
    has_draft: bool,
    /// Why the agent withdrew or replaced it.
    reason: Option<String>,
}

impl Ledger {
    pub fn of(interview: &Interview) -> Option<Self> {
        let live = interview.live.as_ref()?;
        let (settled, total) = interview.tally();
        Some(Self {
            rows: interview.entries.iter().zip(interview.statuses()).map(Row::of).collect(),
            settled,
            total,
            notes: live.notes.clone(),
            closing: interview.closing(),
            plan: live.plan.clone(),
        })
    }
}

impl Row {
    fn of((entry, standing): (&Entry, AnswerStatus)) -> Self {
        let (sent, flags) = (AnswerReport::sent(entry, standing), &entry.response.flags);
        Self {
            standing,
            sent: in_words(&sent.content),
            sent_note: flags.sent_note.clone(),
            by_script: sent.via == Some(Via::Cli),
            has_draft: entry.has_unconfirmed_draft(),
            reason: flags.remark.clone(),
        }
    }
}

/// An answer as its own author reads it, without its note.
pub fn in_words(content: &Content) -> String {
    let chosen = content.selected.iter().flatten().map(|it| match &it.note {
        Some(clarification) => format!("{} ({clarification})", it.label),
        None => it.label.clone(),
    });
    let none = content.selected.as_ref().filter(|it| it.is_empty()).map(|_| "None of these".into());
    let number = content.number.as_ref().map(ToString::to_string);
    let text = content.text.as_ref().map(|text| format!("“{}”", text.trim()));
    let images = match content.attachments.len() {
        0 => None,
        1 => Some("an image".into()),
        count => Some(format!("{count} images")),
    };
    chosen.chain([none, number, text, images].into_iter().flatten()).collect::<Vec<_>>().join(", ")
}
