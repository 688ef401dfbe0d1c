//! What the agent is told while a live interview runs: only what changed, and what is still open.

use std::collections::HashSet;

use serde::Serialize;

use super::PlanConfirmation;
use crate::report::{age_remark, line_name};
use crate::text::{one_line, quote};
use crate::{
    AnswerReport, AnswerStatus, CorrectionReport, Event, EventNumber, Interview, LoggedEvent,
    Millis, State,
};

/// An open question's text is cut to this length, since every update repeats it.
const SUMMARY_LENGTH: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub enum Update {
    /// Each question that changed, as it now stands.
    Answers(Vec<AnswerReport>),
    Note(Note),
    /// Answers that the person changed after the interview had ended.
    Corrected(CorrectionReport),
    /// The person has closed it, it has timed out, or another agent has written its plan.
    Ended,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Note {
    pub question: Option<String>,
    pub text: String,
}

/// How updates are worded, which depends on the tool that the agent calls.
#[derive(Clone, Copy)]
pub struct UpdateStyle {
    /// Whether the agent must name the interview in its calls.
    pub names_interview: bool,
    pub answer_line: fn(&AnswerReport) -> String,
}

impl Default for UpdateStyle {
    fn default() -> Self {
        let answer_line = |it: &AnswerReport| format!("{}: {}", line_name(&it.name), it.in_full());
        Self { names_interview: true, answer_line }
    }
}

impl Update {
    /// Groups numbered events into updates, each with the number of its last event.
    /// What the agent did itself is left out.
    pub fn from_log(
        id: &str,
        interview: &Interview,
        log: &[LoggedEvent],
    ) -> Vec<(EventNumber, Update)> {
        let statuses = interview.statuses();
        let mut all: Vec<(EventNumber, Update)> = Vec::new();
        let names = interview.unique_names();
        let (positions, mut reported) = (interview.positions(), HashSet::new());
        let mut is_correcting = false;
        for logged @ LoggedEvent { number, event, .. } in log {
            is_correcting = matches!(event, Event::Corrected { .. })
                || is_correcting && matches!(event, Event::Staled { .. });
            if is_correcting {
                if let Some((reach, Update::Corrected(report))) = all.last_mut() {
                    *reach = *number;
                    report.add(logged);
                } else {
                    let report = CorrectionReport::from_log(id, std::slice::from_ref(logged));
                    all.push((*number, Update::Corrected(report)));
                }
                continue;
            }
            let question = match event {
                Event::Decided { question, .. }
                | Event::Undecided { question }
                | Event::Staled { question } => question,
                Event::Noted { question, text } => {
                    let note = Note { question: question.clone(), text: text.clone() };
                    all.push((*number, Update::Note(note)));
                    continue;
                }
                _ if event.is_ending() && !interview.is_open() => {
                    all.push((*number, Update::Ended));
                    continue;
                }
                _ => continue,
            };
            let Some(&position) = positions.get(question.as_str()) else { continue };
            let is_again = !reported.insert(position);
            let sent = AnswerReport::sent(&interview.entries[position], statuses[position]);
            let report = AnswerReport { name: names[position].clone(), ..sent };
            match all.last_mut() {
                Some((reach, Update::Answers(answers))) => {
                    *reach = *number;
                    if is_again {
                        answers.retain(|earlier| earlier.id != report.id);
                    }
                    answers.push(report);
                }
                _ => all.push((*number, Update::Answers(vec![report]))),
            }
        }
        all
    }

    pub fn answers(&self) -> Vec<&AnswerReport> {
        match self {
            Update::Answers(answers) => answers.iter().collect(),
            Update::Corrected(report) => report.answers.iter().map(|it| &it.answer).collect(),
            Update::Note(_) | Update::Ended => Vec::new(),
        }
    }

    /// One message for the model: what changed, and then what is still open.
    pub fn all_to_text(
        updates: &[Update],
        id: &str,
        interview: &Interview,
        style: UpdateStyle,
        now: Millis,
    ) -> String {
        let mut lines = Vec::new();
        if style.names_interview {
            lines.push(format!("From interview {id}:"));
        }
        lines.extend(updates.iter().map(|update| update.to_text(interview, style)));
        let answers = updates.iter().flat_map(Update::answers);
        let oldest = answers.filter_map(|answer| answer.decided_at).min();
        lines.extend(oldest.and_then(|at| age_remark(now - at)));
        if plan_saved(interview).is_none() {
            lines.push(format!("\n{}", open_questions_text(interview)));
        }
        lines.join("\n")
    }

    /// Text to append to the reply to a plan, if its agent still had updates to receive.
    pub fn missed_by_plan(
        updates: &[Update],
        interview: &Interview,
        style: UpdateStyle,
    ) -> Option<String> {
        let missed = updates.iter().filter(|it| **it != Update::Ended);
        let changes: Vec<String> = missed.map(|it| it.to_text(interview, style)).collect();
        let heading = "You wrote it without hearing this. If it changes the plan, edit that file:";
        (!changes.is_empty()).then(|| format!("{heading}\n{}", changes.join("\n")))
    }

    fn to_text(&self, interview: &Interview, style: UpdateStyle) -> String {
        match self {
            Update::Answers(answers) => {
                answers.iter().map(style.answer_line).collect::<Vec<_>>().join("\n")
            }
            Update::Corrected(report) => report.to_text(),
            Update::Note(Note { question: None, text }) => format!("User note: {}", quote(text)),
            Update::Note(Note { question: Some(question), text }) => {
                format!("User note on {}: {}", one_line(question), quote(text))
            }
            Update::Ended if let Some(saved) = plan_saved(interview) => saved,
            Update::Ended if interview.state == State::TimedOut => "It has timed out.".to_owned(),
            Update::Ended if interview.state == State::TakenOver => {
                "Another agent made the same call while you were gone, and took it over.".to_owned()
            }
            Update::Ended => "The person has closed this interview.".to_owned(),
        }
    }
}

/// What a call on a live interview returns. It holds no answers: those come as updates, once.
/// `follow_up` says how.
pub fn live_call_text(
    id: &str,
    interview: &Interview,
    (asked, repairs): (&[String], &[String]),
    follow_up: &str,
    style: UpdateStyle,
) -> String {
    let repairs: String = repairs.iter().map(|it| format!("\nAbout your call: {it}")).collect();
    if let Some(saved) = plan_saved(interview) {
        return saved + &repairs;
    }
    let mut lines = vec![format!("Pending (id {id}). Do not assume an answer. {follow_up}")];
    if !asked.is_empty() {
        lines.push(format!("Asked: {}.", one_line(&asked.join(", "))));
    }
    if style.names_interview {
        lines.push(format!("To add questions, call again with \"interview\": \"{id}\"."));
    }
    let mut sections: Vec<(&str, Vec<String>)> = Vec::new();
    let statuses = interview.statuses();
    for (entry, status) in interview.entries.iter().zip(statuses.iter().copied()) {
        let section = entry.question.section.as_deref().unwrap_or("Questions");
        let item = format!("{} [{}]", entry.question.id, word_for(status));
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
    format!("{}\n\n{}{repairs}", lines.join("\n"), open_questions_text(interview))
}

fn plan_saved(interview: &Interview) -> Option<String> {
    let path = quote(interview.live.as_ref()?.plan.as_ref()?);
    Some(format!("The plan is saved at {path}, with the transcript. This interview is over."))
}

/// What is still open, or else what comes next.
pub fn open_questions_text(interview: &Interview) -> String {
    let statuses = interview.statuses();
    let line = |position: usize| {
        let question = interview.entries[position].as_asked();
        let text = one_line(&question.text);
        let start: String = text.chars().take(SUMMARY_LENGTH).collect();
        let cut = if start.len() < text.len() { "…" } else { "" };
        format!("- [{}] {}: {start}{cut}", word_for(statuses[position]), one_line(&question.id))
    };
    let open: Vec<String> = interview.blockers(&statuses).map(line).collect();
    let list = if open.is_empty() { " none.".into() } else { format!("\n{}", open.join("\n")) };
    match interview.plan_confirmation() {
        _ if !interview.is_open() && open.is_empty() => "No question was left open.".to_owned(),
        _ if !interview.is_open() => format!("Left without an answer, so assume none:{list}"),
        _ if let Some(go_ahead) = interview.go_ahead() => go_ahead,
        PlanConfirmation::Declined => {
            format!("{} does not want the plan yet.\nOpen questions:{list}", interview.confirmer())
        }
        PlanConfirmation::NotYet | PlanConfirmation::Confirmed => format!("Open questions:{list}"),
    }
}

pub(super) fn word_for(status: AnswerStatus) -> &'static str {
    match status {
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
