//! A question's state in a snapshot: what the asker was sent, and what was only entered.

use querent_core::{AnswerReport, AnswerStatus, Content, Draft, Entry, Report, Status, Via};

pub struct QuestionState {
    pub status: AnswerStatus,
    pub via: Option<Via>,
    pub content: Content,
    /// Whether the person sent `status` and `content`, and did not only enter them.
    pub is_confirmed: bool,
    /// The note as it was sent to the asker.
    pub sent_note: Option<String>,
    /// A draft that was left behind beside what is confirmed.
    pub left_over: Option<Content>,
    /// What reopening starts from.
    pub draft: Draft,
}

impl QuestionState {
    /// `None` for a question that takes no answer.
    pub fn of(entry: &Entry, report: &Report) -> Option<Self> {
        let Entry { question, response } = entry;
        let reported = report.answers.iter().find(|answer| answer.id == question.id)?;
        let drafted = entry
            .has_unconfirmed_draft()
            .then(|| Content::of_draft(question, &question.as_meant(response.draft.clone())));
        let is_confirmed =
            reported.status != AnswerStatus::Unanswered || report.status == Status::Submitted;
        let decided = AnswerReport::decided(entry);
        let (status, via, content, left_over) = match drafted {
            drafted if is_confirmed => {
                (reported.status, reported.via, reported.content.clone(), drafted)
            }
            Some(drafted) => (AnswerStatus::Answered, None, drafted, None),
            None => (decided.status, decided.via, decided.content, None),
        };
        let answer = entry.answer().filter(|_| is_confirmed || !entry.has_unconfirmed_draft());
        let draft = answer.map_or_else(
            || response.draft.clone(),
            |answer| Draft {
                selected: answer.selected.clone(),
                text: (answer.number.as_ref().map(ToString::to_string))
                    .or(answer.text.clone())
                    .unwrap_or_default(),
                attachments: answer.attachments.clone(),
                clarifications: answer.clarifications.clone(),
                ..Draft::default()
            },
        );
        let sent_note = reported.content.note.clone();
        Some(Self { status, via, content, is_confirmed, sent_note, left_over, draft })
    }
}
