//! How a plan's transcript starts: a table of the decisions, and what is still open.

use super::updates::word_for;
use crate::document::unstyled;
use crate::report::answer_in_words;
use crate::text::{literal_markdown, one_line};
use crate::{AnswerReport, AnswerStatus, Interview, Via};

pub fn overview(interview: &Interview) -> String {
    let (mut decided, mut open) = (String::new(), String::new());
    let cell = |text: &str| literal_markdown(&one_line(text));
    for (entry, status) in interview.entries.iter().zip(interview.statuses()) {
        let (id, question) = (cell(&entry.question.id), cell(&unstyled(&entry.question.text)));
        match status {
            _ if !entry.takes_answer() || entry.response.flags.ours => {}
            AnswerStatus::Withdrawn | AnswerStatus::NotAsked => {}
            AnswerStatus::Answered => {
                let report = AnswerReport::sent(entry, status);
                let answer = cell(&answer_in_words(&report.content));
                let by = if report.via == Some(Via::Cli) { " (via: cli)" } else { "" };
                decided += &format!("| {id} | {question} | {answer}{by} |\n");
            }
            _ => open += &format!("\n- {id}: {question} ({})", word_for(status)),
        }
    }
    let table = match decided.as_str() {
        "" => "Nothing was decided.\n".to_owned(),
        rows => format!("| Id | Question | Decision |\n|---|---|---|\n{rows}"),
    };
    format!("{table}\nStill open:{}{open}", if open.is_empty() { " nothing." } else { "\n" })
}
