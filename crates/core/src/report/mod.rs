//! The result as the asker gets it. Serialised, this is the JSON contract.

mod answer;
mod lines;

use serde::Serialize;

use self::answer::written;
pub use self::answer::{AnswerReport, AnswerStatus, Content, Selected};
use crate::request::is_false;
use crate::{Interview, State, Via};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub id: String,
    pub status: Status,
    /// For `unavailable`: what the person can run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub notes: Vec<String>,
    /// A note on the whole that was written but not submitted.
    #[serde(rename = "unconfirmedNote", skip_serializing_if = "Option::is_none")]
    pub unconfirmed_note: Option<String>,
    pub repairs: Vec<String>,
    pub answers: Vec<AnswerReport>,
    /// For a call on a live interview: the ids of its questions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<String>,
    /// In a live interview: whether the person has confirmed that the plan may be written.
    #[serde(skip_serializing_if = "is_false")]
    pub converged: bool,
    /// The same in words for the model, which name who confirmed.
    #[serde(skip)]
    pub go_ahead: Option<String>,
    /// Where the plan that ended a live interview was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    #[serde(rename = "live", skip_serializing_if = "is_false")]
    pub is_live: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    Submitted,
    Cancelled,
    TimedOut,
    Unavailable,
}

impl From<State> for Status {
    fn from(state: State) -> Self {
        match state {
            State::Open => Status::Pending,
            State::Submitted(_) => Status::Submitted,
            State::Cancelled => Status::Cancelled,
            State::TimedOut => Status::TimedOut,
        }
    }
}

impl Report {
    /// What a call returns. While the person is still at work, their drafts are not in it.
    pub fn new(id: &str, interview: &Interview) -> Self {
        Self::build(id, interview, interview.state == State::TimedOut)
    }

    /// The interview as it stands, with what has been entered so far marked unconfirmed.
    pub fn as_it_stands(id: &str, interview: &Interview) -> Self {
        Self::build(id, interview, matches!(interview.state, State::Open | State::TimedOut))
    }

    /// Says of a pending interview that nobody is there to see it.
    pub fn unavailable(self) -> Self {
        let hint = Some(format!("querent inbox {}", self.id));
        Self { status: Status::Unavailable, hint, ..self }
    }

    fn build(id: &str, interview: &Interview, with_unconfirmed: bool) -> Self {
        let status = Status::from(interview.state);
        // A live interview's notes are sent one by one, and its ending sends none.
        let notes_sent = !interview.is_live()
            && matches!(interview.state, State::Submitted(via) if via != Via::Cli);
        let (asked, statuses) = (interview.asked(), interview.statuses());
        let entries = interview.entries.iter().enumerate().filter(|(_, it)| it.takes_answer());
        let answers = entries.map(|(position, entry)| {
            let is_asked = asked.binary_search(&position).is_ok();
            if interview.is_live() {
                let unconfirmed = Content::unsent(entry).filter(|_| with_unconfirmed && is_asked);
                return AnswerReport {
                    unconfirmed,
                    ..AnswerReport::sent(entry, statuses[position])
                };
            }
            let mut report = match status {
                Status::Submitted if is_asked => AnswerReport::decided(entry),
                Status::Submitted => AnswerReport::blank(entry, AnswerStatus::NotAsked),
                _ => AnswerReport::blank(entry, AnswerStatus::Unanswered),
            };
            report.content.note.take_if(|_| !notes_sent);
            report.unconfirmed = Content::entered(entry).filter(|_| with_unconfirmed && is_asked);
            report
        });
        let (live, go_ahead) = (interview.live.as_ref(), interview.go_ahead());
        let sent_notes = live.iter().flat_map(|live| live.notes.iter().cloned());
        Self {
            id: id.to_owned(),
            status,
            hint: None,
            notes: sent_notes.chain(written(&interview.note).filter(|_| notes_sent)).collect(),
            unconfirmed_note: written(&interview.note).filter(|_| with_unconfirmed),
            repairs: interview.meta.repairs.clone(),
            answers: answers.collect(),
            asked: Vec::new(),
            converged: go_ahead.is_some(),
            go_ahead,
            plan: live.and_then(|live| live.plan.clone()),
            is_live: live.is_some(),
        }
    }
}
