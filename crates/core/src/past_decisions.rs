//! Which answers count as remembered decisions, and how one shows when its question comes again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    AnswerReport, AnswerStatus, Choice, Content, Entry, Event, Interview, Kind, LoggedEvent,
    Millis, Question, Report, State, Via, text,
};

/// How a question was last answered in the same project. It is shown, and never chosen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PreviousAnswer {
    /// The person's local date, as `2026-01-20`.
    pub date: String,
    pub content: Content,
    /// The answer that this one replaced, if the person changed their mind.
    pub replaced: Option<Content>,
}

impl PreviousAnswer {
    pub fn chose(&self, choice: &Choice) -> bool {
        self.content.selected.iter().flatten().any(|it| it.label == choice.label)
    }

    /// Whether marking the chosen options tells all of it, so that it needs no line of its own.
    pub fn fits_beside_options(&self, question: &Question) -> bool {
        let Content { selected, text, number, .. } = &self.content;
        let is_offered = |label| question.choices().iter().any(|choice| choice.label == label);
        let selected = selected.as_deref().unwrap_or_default();
        text.is_none()
            && self.replaced.is_none()
            && number.is_none()
            && !selected.is_empty()
            && selected.iter().all(|it| is_offered(it.label.as_str()))
    }
}

impl Question {
    /// Equal for questions that differ only in case, spacing or closing punctuation.
    pub fn normalized_text(&self) -> String {
        let words: Vec<&str> = self.text.split_whitespace().collect();
        let text: String = words.join(" ").chars().map(text::half_width).collect();
        text.trim_end_matches(['?', '.', ':', '!', '。', ' ']).to_lowercase()
    }
}

impl Interview {
    /// The answers that the person has sent, with their positions. A script's are not decisions.
    /// Corrections and a live interview's skips and chats are among them, since they may take an
    /// answer back.
    pub fn decisions(&self) -> Vec<(usize, AnswerReport)> {
        self.decisions_among(|_| true)
    }

    /// The [`Interview::decisions`] of this and of `after`, less those that plainly have not changed.
    /// One answer leaves thousands as they are.
    pub fn decisions_to_compare(&self, after: &Self) -> [Vec<(usize, AnswerReport)>; 2] {
        if !self.is_live() || !after.is_live() {
            return [self.decisions(), after.decisions()];
        }
        let (old, new) = (self.statuses(), after.statuses());
        let is_same = |(at, (before, after)): (usize, (&Entry, &Entry))| {
            old[at] == new[at]
                && Arc::ptr_eq(&before.question, &after.question)
                && before.response == after.response
        };
        let same = Vec::from_iter(self.entries.iter().zip(&after.entries).enumerate().map(is_same));
        [self, after].map(|it| it.decisions_among(|at| same.get(at) != Some(&true)))
    }

    /// `is_wanted` lets a live interview pass over positions.
    fn decisions_among(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, AnswerReport)> {
        let sent: Vec<(usize, AnswerReport)> = match self.state {
            _ if self.corrects().is_some() => Vec::new(),
            _ if self.is_live() => {
                let statuses = self.statuses().into_iter().enumerate();
                let theirs = statuses
                    .filter(|(at, _)| !self.entries[*at].response.flags.ours && is_wanted(*at));
                theirs.map(|(at, it)| (at, AnswerReport::sent(&self.entries[at], it))).collect()
            }
            State::Submitted(_) => {
                let positions =
                    (0..self.entries.len()).filter(|at| self.entries[*at].takes_answer());
                positions.zip(Report::new("", self).answers).collect()
            }
            _ => Vec::new(),
        };
        let is_decision = |(at, report): &(usize, AnswerReport)| {
            let is_declined =
                matches!(report.status, AnswerStatus::Skipped | AnswerStatus::Discuss);
            self.entries[*at].takes_answer()
                && (report.status == AnswerStatus::Answered
                    || report.corrected
                    || (is_declined && self.is_live()))
                && report.via != Some(Via::Cli)
        };
        sent.into_iter().filter(is_decision).collect()
    }

    /// The notes on the whole that the person has sent.
    pub fn sent_notes(&self) -> Vec<String> {
        let submitted =
            Some(&self.note).filter(|it| self.has_sent_notes() && !it.trim().is_empty());
        self.live.iter().flat_map(|live| &live.notes).chain(submitted).cloned().collect()
    }

    /// A correction has none, since it shows what its own interview sent. Nor has a review, whose
    /// earlier verdict was on another document.
    pub fn previous_answer(&self, question: &Question) -> Option<&PreviousAnswer> {
        let applies = self.corrects().is_none() && question.kind != Kind::Review;
        self.previous_answers.get(&question.id).filter(|_| applies)
    }
}

/// An answer that was sent, as the event log has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SentAnswer {
    pub at: Millis,
    /// Who gave it, as `user@machine`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(flatten)]
    pub answer: AnswerReport,
}

/// The answers that the asker was sent for one question, oldest first, with each skip or chat that
/// took one back. `log` holds at least the events about that question, and the interview's submit.
pub fn sent_answers<'a>(
    question: &str,
    is_live: bool,
    log: impl IntoIterator<Item = &'a LoggedEvent>,
) -> Vec<SentAnswer> {
    let (mut sent, mut decided_by) = (Vec::<SentAnswer>::new(), None);
    let mut log: Vec<&LoggedEvent> = log.into_iter().collect();
    log.sort_by_key(|logged| logged.number);
    for LoggedEvent { at, event, details, .. } in log {
        let answer = match event {
            Event::Decided { question: id, decision } if id == question => {
                decided_by.clone_from(&decision.by);
                details.answer.as_ref().filter(|_| is_live)
            }
            Event::Corrected { question: Some(id), decision, .. } if id == question => {
                decided_by = decision.as_ref().and_then(|decision| decision.by.clone());
                details.answer.as_ref()
            }
            Event::Submitted { .. } if !is_live => {
                details.result.iter().flat_map(|it| &it.answers).find(|it| it.id == question)
            }
            Event::Noted { question: Some(id), text } if id == question => {
                if let Some(last) = sent.last_mut() {
                    last.answer.content.note =
                        Some(text.clone()).filter(|it| !it.trim().is_empty());
                }
                None
            }
            _ => None,
        };
        let Some(answer) =
            answer.filter(|it| it.status == AnswerStatus::Answered || !sent.is_empty())
        else {
            continue;
        };
        // Confirming an answer again is no change of mind.
        let without_note =
            |it: &AnswerReport| (it.status, Content { note: None, ..it.content.clone() });
        sent.pop_if(|last| without_note(&last.answer) == without_note(answer));
        sent.push(SentAnswer { at: *at, by: decided_by.clone(), answer: answer.clone() });
    }
    sent
}
