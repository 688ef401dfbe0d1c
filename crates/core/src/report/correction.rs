//! What an agent is told when the person corrects answers that it already has.

use serde::{Deserialize, Serialize};

use super::answer::AnswerReport;
use super::lines::line_name;
use crate::text::{one_line, quote};
use crate::{Event, LoggedEvent};

/// The corrections to one interview. Serialised, it is part of a result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CorrectionReport {
    pub interview: String,
    /// Oldest first.
    pub answers: Vec<CorrectedAnswer>,
    /// The note on the whole, if that was changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// In a live interview: the ids of the answers that rested on a corrected one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CorrectedAnswer {
    #[serde(flatten)]
    pub answer: AnswerReport,
    pub was: AnswerReport,
}

impl CorrectionReport {
    /// The corrections among these events of the interview with this id.
    pub fn from_log(id: &str, log: &[LoggedEvent]) -> Self {
        let (answers, stale) = Default::default();
        let mut report = Self { interview: id.to_owned(), answers, note: None, stale };
        log.iter().for_each(|logged| report.add(logged));
        report
    }

    pub(crate) fn add(&mut self, LoggedEvent { event, details, .. }: &LoggedEvent) {
        match (event, &details.answer) {
            (Event::Corrected { was: Some(was), .. }, Some(answer)) => {
                self.stale.retain(|id| *id != answer.id);
                let (answer, was) = (answer.clone(), AnswerReport::clone(was));
                self.answers.push(CorrectedAnswer { answer, was });
            }
            (Event::Corrected { question: None, .. }, _) => self.note.clone_from(&details.text),
            (Event::Staled { question }, _) => self.stale.push(question.clone()),
            _ => {}
        }
    }

    pub fn to_text(&self) -> String {
        let heading = format!(
            "Correction to interview {}: the person has changed what they sent you earlier. Go by \
             this, and undo whatever rests on what it replaces.",
            self.interview
        );
        let answers = self.answers.iter().map(|CorrectedAnswer { answer, was }| {
            let name = line_name(&one_line(&answer.question));
            let [now, was] = [answer, was].map(AnswerReport::summary_without_mark);
            format!("Corrected: {name}: {now}{}\nCorrected from: {was}", answer.review_lines())
        });
        let note =
            self.note.iter().map(|note| format!("Corrected note on the whole: {}", quote(note)));
        let stale = (!self.stale.is_empty()).then(|| {
            format!("Corrected premise, so now stale: {}", one_line(&self.stale.join(", ")))
        });
        [heading].into_iter().chain(answers).chain(stale).chain(note).collect::<Vec<_>>().join("\n")
    }
}
