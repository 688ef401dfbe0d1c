//! A question's state in a snapshot: what the asker was sent, and what was only entered.

use querent_core::{
    Answer, AnswerReport, AnswerStatus, Content, Draft, Entry, Interview, Report, Status, Via,
};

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
    /// One for each entry, and `None` for a question that takes no answer.
    pub fn of_all(interview: &Interview, report: &Report) -> Vec<Option<Self>> {
        let mut answers = report.answers.iter().peekable();
        let state = |entry: &Entry| {
            Some(Self::of(entry, answers.next_if(|it| it.id == entry.question.id)?, report))
        };
        interview.entries.iter().map(state).collect()
    }

    fn of(entry: &Entry, reported: &AnswerReport, report: &Report) -> Self {
        let Entry { question, response } = entry;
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
        let mut draft = entry.as_draft().response.draft;
        if let Some(answer) = entry.answer().filter(|_| report.status == Status::Submitted) {
            restore(&mut draft, answer);
        }
        let sent_note = reported.content.note.clone();
        Self { status, via, content, is_confirmed, sent_note, left_over, draft }
    }
}

/// Puts a submitted answer back over later edits. Text that the answer has no use for stays.
fn restore(draft: &mut Draft, answer: &Answer) {
    draft.selected.clone_from(&answer.selected);
    draft.attachments.clone_from(&answer.attachments);
    for comment in &answer.comments {
        draft.set_comment(comment.lines, comment.text.clone());
    }
    if let Some(text) = answer.number.as_ref().map(ToString::to_string).or(answer.text.clone()) {
        draft.text = text;
    }
    draft
        .clarifications
        .retain(|it| answer.clarifications.iter().all(|sent| sent.option != it.option));
    draft.clarifications.extend_from_slice(&answer.clarifications);
}
