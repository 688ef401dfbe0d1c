//! What the agent is told while a live interview runs: only what changed, and what is still open.

use serde::Serialize;

use super::{Closing, grill_state};
use crate::text::{one_line, quote};
use crate::{AnswerReport, AnswerStatus, Event, Format, Interview, State};

/// The most that is said of an open question, since it is said again with every answer.
const GIST: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub enum News {
    /// Each question that changed, as it now stands.
    Answers(Vec<AnswerReport>),
    Note(Note),
    /// The person has closed it, it has timed out, or another agent has written its plan.
    Ended,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Note {
    pub question: Option<String>,
    pub text: String,
}

impl News {
    /// The messages that numbered events come to, in order, each with the number that it reaches.
    /// What the agent did itself is no news.
    pub fn from_log(interview: &Interview, log: &[(i64, Event)]) -> Vec<(i64, News)> {
        let statuses = interview.statuses();
        let mut all: Vec<(i64, News)> = Vec::new();
        for (number, event) in log {
            let question = match event {
                Event::Decided { question, .. }
                | Event::Undecided { question }
                | Event::Staled { question } => question,
                Event::Noted { question, text } => {
                    let note = Note { question: question.clone(), text: text.clone() };
                    all.push((*number, News::Note(note)));
                    continue;
                }
                _ if event.is_ending() && !interview.is_open() => {
                    all.push((*number, News::Ended));
                    continue;
                }
                _ => continue,
            };
            let Some(position) = interview.position(question) else { continue };
            let report = AnswerReport::sent(&interview.entries[position], statuses[position]);
            match all.last_mut() {
                Some((reach, News::Answers(answers))) => {
                    *reach = *number;
                    answers.retain(|earlier| earlier.id != report.id);
                    answers.push(report);
                }
                _ => all.push((*number, News::Answers(vec![report]))),
            }
        }
        all
    }

    pub fn answers(&self) -> &[AnswerReport] {
        match self {
            News::Answers(answers) => answers,
            News::Note(_) | News::Ended => &[],
        }
    }

    /// One message for the model: what changed, and then what is still open.
    pub fn all_to_text(news: &[News], id: &str, interview: &Interview) -> String {
        let is_grill = interview.meta.format == Format::Grill;
        let heading = (!is_grill).then(|| format!("From interview {id}:"));
        let changes = heading.into_iter().chain(news.iter().map(|it| it.changes(interview)));
        let changes = changes.collect::<Vec<_>>().join("\n");
        match plan_saved(interview) {
            Some(_) => changes,
            None => format!("{changes}\n\n{}", outlook(interview)),
        }
    }

    /// What follows the receipt of a plan, if its writer had not heard everything.
    pub fn missed_by_plan(news: &[News], interview: &Interview) -> Option<String> {
        let missed = news.iter().filter(|it| **it != News::Ended);
        let changes: Vec<String> = missed.map(|it| it.changes(interview)).collect();
        let heading = "You wrote it without hearing this. If it changes the plan, edit that file:";
        (!changes.is_empty()).then(|| format!("{heading}\n{}", changes.join("\n")))
    }

    fn changes(&self, interview: &Interview) -> String {
        let is_grill = interview.meta.format == Format::Grill;
        let line = |answer: &AnswerReport| match is_grill {
            true => format!("{}: {}", one_line(&answer.id), grill_state::spoken(answer)),
            false => format!("{}: {}", answer.name, answer.summary()),
        };
        match self {
            News::Answers(answers) => answers.iter().map(line).collect::<Vec<_>>().join("\n"),
            News::Note(Note { question: None, text }) => format!("User note: {}", quote(text)),
            News::Note(Note { question: Some(question), text }) => {
                format!("User note on {}: {}", one_line(question), quote(text))
            }
            News::Ended if let Some(saved) = plan_saved(interview) => saved,
            News::Ended if interview.state == State::TimedOut => "It has timed out.".to_owned(),
            News::Ended => "The person has closed this interview.".to_owned(),
        }
    }
}

/// What a call on a live interview returns. It holds no answers: those come as news, once.
/// `follow_up` says how.
pub fn receipt(
    id: &str,
    interview: &Interview,
    (asked, repairs): (&[String], &[String]),
    follow_up: &str,
) -> String {
    let repairs: String = repairs.iter().map(|it| format!("\nAbout your call: {it}")).collect();
    if let Some(saved) = plan_saved(interview) {
        return saved + &repairs;
    }
    let mut lines = vec![format!("Pending (id {id}). Do not assume an answer. {follow_up}")];
    if !asked.is_empty() {
        lines.push(format!("Asked: {}.", one_line(&asked.join(", "))));
    }
    if interview.meta.format != Format::Grill {
        lines.push(format!("To add questions, call again with \"interview\": \"{id}\"."));
    }
    let mut sections: Vec<(&str, Vec<String>)> = Vec::new();
    let statuses = interview.statuses();
    for (entry, standing) in interview.entries.iter().zip(statuses.iter().copied()) {
        let section = entry.question.section.as_deref().unwrap_or("Questions");
        let item = format!("{} [{}]", entry.question.id, word_for(standing));
        match sections.iter_mut().find(|(name, _)| *name == section) {
            Some((_, items)) => items.push(item),
            None => sections.push((section, vec![item])),
        }
    }
    // A question that is sent again as it was may well be settled already.
    let is_fresh =
        |it: &AnswerStatus| matches!(it, AnswerStatus::Unanswered | AnswerStatus::Waiting);
    if interview.entries.len() > asked.len() || !statuses.iter().all(is_fresh) {
        let index = sections.iter().map(|(name, items)| format!("- {name}: {}", items.join(", ")));
        lines.push("\nSo far:".into());
        lines.extend(index.map(|line| one_line(&line)));
    }
    format!("{}\n\n{}{repairs}", lines.join("\n"), outlook(interview))
}

fn plan_saved(interview: &Interview) -> Option<String> {
    let path = quote(interview.live.as_ref()?.plan.as_ref()?);
    Some(format!("The plan is saved at {path}, with the transcript. This interview is over."))
}

/// What is still open, or else what comes next.
pub fn outlook(interview: &Interview) -> String {
    let statuses = interview.statuses();
    let line = |position: usize| {
        let question = interview.entries[position].as_asked();
        let text = one_line(&question.text);
        let gist: String = text.chars().take(GIST).collect();
        let cut = if gist.len() < text.len() { "…" } else { "" };
        format!("- [{}] {}: {gist}{cut}", word_for(statuses[position]), one_line(&question.id))
    };
    let open: Vec<String> = interview.blockers(&statuses).map(line).collect();
    let list = if open.is_empty() { " none.".into() } else { format!("\n{}", open.join("\n")) };
    match interview.closing() {
        _ if !interview.is_open() => format!("Left without an answer, so assume none:{list}"),
        _ if let Some(go_ahead) = interview.go_ahead() => go_ahead,
        Closing::Declined => {
            format!("{} does not want the plan yet.\nOpen questions:{list}", interview.confirmer())
        }
        Closing::NotYet | Closing::Confirmed => format!("Open questions:{list}"),
    }
}

pub(super) fn word_for(standing: AnswerStatus) -> &'static str {
    match standing {
        AnswerStatus::Answered => "answered",
        AnswerStatus::Skipped => "skipped",
        AnswerStatus::Discuss => "to discuss",
        AnswerStatus::Unanswered => "open",
        AnswerStatus::NotAsked => "not asked",
        AnswerStatus::Waiting => "waiting",
        AnswerStatus::Stale => "stale",
        AnswerStatus::Withdrawn => "withdrawn",
    }
}
