//! The result as the asker gets it. Serialised, this is the JSON contract.

mod answer;
mod comments;
mod correction;
mod for_people;
mod lines;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::answer::written;
pub use self::answer::{AnswerReport, AnswerStatus, CommentReport, Content, Selected, Unconfirmed};
pub use self::correction::{CorrectedAnswer, CorrectionReport};
pub use self::for_people::answer_in_words;
pub use self::lines::{age_remark, line_name};
use crate::request::is_false;
use crate::secret::SecretReport;
use crate::{Entry, Interview, Millis, State, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub id: String,
    pub status: Status,
    /// When the answers were sent.
    #[serde(rename = "answeredAt", skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<Millis>,
    /// How long ago that was, once the result is on its way to an asker.
    #[serde(skip)]
    pub age: Option<Millis>,
    /// Whether it is `cancelled` because another asker took it over.
    #[serde(default, rename = "takenOver", skip_serializing_if = "is_false")]
    pub is_taken_over: bool,
    /// For `unavailable`: what the person can run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub notes: Vec<String>,
    /// A note on the whole that was written but not submitted.
    #[serde(rename = "unconfirmedNote", skip_serializing_if = "Option::is_none")]
    pub unconfirmed_note: Option<String>,
    /// Secrets that are in their files, although they are in no answer.
    #[serde(default, rename = "unconfirmedSecrets", skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed_secrets: Vec<SecretReport>,
    pub repairs: Vec<String>,
    pub answers: Vec<AnswerReport>,
    /// For a call on a live interview: the ids of its questions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<String>,
    /// In a live interview: whether the person has confirmed that the plan may be written.
    #[serde(default, skip_serializing_if = "is_false")]
    pub converged: bool,
    /// The same in words for the model, which name who confirmed.
    #[serde(skip)]
    pub go_ahead: Option<String>,
    /// Where the plan that ended a live interview was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    #[serde(default, rename = "live", skip_serializing_if = "is_false")]
    pub is_live: bool,
    /// Corrections to this asker's earlier interviews.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<CorrectionReport>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
            State::Cancelled | State::TakenOver => Status::Cancelled,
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

    /// The report for an asker that reads it at this moment.
    pub fn read_at(self, now: Millis) -> Self {
        Self { age: self.answered_at.map(|at| now - at), ..self }
    }

    /// Says of a pending interview that nobody is there to see it.
    pub fn unavailable(self) -> Self {
        let hint = Some(format!("querent inbox {}", self.id));
        Self { status: Status::Unavailable, hint, ..self }
    }

    fn build(id: &str, interview: &Interview, with_unconfirmed: bool) -> Self {
        let status = Status::from(interview.state);
        let notes_sent = interview.has_sent_notes();
        let (asked, statuses) = (interview.asked(), interview.statuses());
        let mut names = interview.unique_names();
        let entries = interview.entries.iter().enumerate().filter(|(_, it)| it.takes_answer());
        let answers = entries.map(|(position, entry)| {
            let is_asked = asked.binary_search(&position).is_ok();
            let name = std::mem::take(&mut names[position]);
            if interview.is_live() {
                let unconfirmed =
                    Unconfirmed::unsent(entry).filter(|_| with_unconfirmed && is_asked);
                return AnswerReport {
                    name,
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
            report.unconfirmed =
                Unconfirmed::entered(entry).filter(|_| with_unconfirmed && is_asked);
            AnswerReport { name, ..report }
        });
        let answers: Vec<AnswerReport> = answers.collect();
        let saved = interview.entries.iter().filter_map(|it| it.response.draft.secret.as_deref());
        let mut unconfirmed_secrets: Vec<SecretReport> = saved.map(Into::into).collect();
        unconfirmed_secrets
            .retain(|saved| answers.iter().all(|it| it.content.secret.as_ref() != Some(saved)));
        let (live, go_ahead) = (interview.live.as_ref(), interview.go_ahead());
        Self {
            id: id.to_owned(),
            status,
            answered_at: interview.answered_at(),
            age: None,
            is_taken_over: interview.state == State::TakenOver,
            hint: None,
            notes: interview.sent_notes(),
            unconfirmed_note: written(&interview.note).filter(|_| with_unconfirmed),
            repairs: interview.meta.repairs.clone(),
            unconfirmed_secrets,
            answers,
            asked: Vec::new(),
            converged: go_ahead.is_some(),
            go_ahead,
            plan: live.and_then(|live| live.plan.clone()),
            is_live: live.is_some(),
            corrections: Vec::new(),
        }
    }
}

impl Interview {
    /// What the text form calls each question. Those that share a name have their ids added.
    pub(crate) fn unique_names(&self) -> Vec<String> {
        let names: Vec<String> = self.entries.iter().map(|it| it.as_asked().name()).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for (name, entry) in names.iter().zip(&self.entries) {
            *uses.entry(name).or_default() += usize::from(entry.takes_answer());
        }
        let unique = |(name, entry): (&String, &Entry)| match uses[name.as_str()] {
            0 | 1 => name.clone(),
            _ => format!("{name} (id {})", text::one_line(&entry.question.id)),
        };
        names.iter().zip(&self.entries).map(unique).collect()
    }
}
