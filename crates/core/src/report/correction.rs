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
        let mut report = Self { interview: id.to_owned(), answers: Vec::new(), note: None };
        for LoggedEvent { event, details, .. } in log {
            match (event, &details.answer) {
                (Event::Corrected { was: Some(was), .. }, Some(answer)) => {
                    let (answer, was) = (answer.clone(), AnswerReport::clone(was));
                    report.answers.push(CorrectedAnswer { answer, was });
                }
                (Event::Corrected { question: None, .. }, _) => {
                    report.note.clone_from(&details.text)
                }
                _ => {}
            }
        }
        report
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
            format!("Corrected: {name}: {now}\nCorrected from: {was}")
        });
        let note =
            self.note.iter().map(|note| format!("Corrected note on the whole: {}", quote(note)));
        [heading].into_iter().chain(answers).chain(note).collect::<Vec<_>>().join("\n")
    }
}
