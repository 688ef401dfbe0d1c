//! Moving from page to page of an interview. The panel and the prompts share it.

use std::collections::HashMap;

use querent_core::document::unstyled;
use querent_core::live::PlanConfirmation;
use querent_core::view::{Section, group_by_section, split_by_section};
use querent_core::{AnswerStatus, Edit, Entry, Event, Interview, Stance, Via, text};

use crate::{EditError, InterviewHandle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Question(usize),
    /// The answers before the submit, which the screen calls "Review". In a live interview nothing
    /// is left to submit, and this only lists the questions.
    Summary,
}

impl Page {
    /// The position of its question, if it has one.
    pub fn position(self) -> Option<usize> {
        match self {
            Page::Question(position) => Some(position),
            Page::Summary => None,
        }
    }
}

pub fn first(interview: &Interview) -> Page {
    // Nothing is open in a correction, and the person has come to change an answer.
    let answered =
        |at: &usize| interview.corrects().is_some() && interview.entries[*at].takes_answer();
    let start = interview.asked().into_iter().find(answered).or_else(|| interview.next_open(None));
    start.map_or(Page::Summary, Page::Question)
}

/// The next page that needs the person.
pub fn after(page: Page, interview: &Interview) -> Page {
    match page {
        Page::Question(at) => interview.next_open(Some(at)).map_or(Page::Summary, Page::Question),
        Page::Summary if interview.is_live() => first(interview),
        Page::Summary => Page::Summary,
    }
}

/// Whether this page of a live interview is an open question, or the list while there is none.
pub fn is_open_page(page: Page, interview: &Interview) -> bool {
    interview.is_live()
        && match page {
            Page::Question(position) => interview.open_questions().contains(&position),
            Page::Summary => interview.open_questions().is_empty(),
        }
}

/// Moves on from the question at `position` without submitting. A live `info` is marked as read.
pub fn leave_question(
    position: usize,
    handle: &mut dyn InterviewHandle,
) -> Result<Page, EditError> {
    let entry = &handle.interview().entries[position];
    if handle.interview().is_live() && !entry.takes_answer() {
        let question_version = entry.response.draft.question_version;
        handle.edit(Edit::Acknowledge { question: entry.question.id.clone(), question_version })?;
    }
    Ok(after(Page::Question(position), handle.interview()))
}

/// Moves on after an answer. An interview's only question is submitted without a summary.
pub fn advance(position: usize, handle: &mut dyn InterviewHandle) -> Result<Page, EditError> {
    if handle.interview().is_lone() {
        return handle.edit(Edit::Submit).map(|()| Page::Question(position));
    }
    leave_question(position, handle)
}

/// The questions that "accept all" would answer, as they would then be, after their positions.
pub fn accepted_entries(interview: &Interview, question_versions: &[u32]) -> Vec<(usize, Entry)> {
    let mut trial = interview.clone();
    let accept = Edit::AcceptRecommendations { question_versions: question_versions.to_vec() };
    let events = trial.apply(&accept, Via::Terminal, interview.active_at).unwrap_or_default();
    let positions = trial.positions();
    let accepted = events.iter().filter_map(|event| match event {
        Event::Decided { question, .. } => positions.get(question.as_str()).copied(),
        _ => None,
    });
    accepted.map(|position| (position, trial.entries[position].clone())).collect()
}

/// The labels of the options that its answer passes over.
pub fn other_options(entry: &Entry) -> Option<String> {
    let (selected, choices) =
        (&entry.answer()?.selected, entry.question.choices().iter().enumerate());
    let others = choices.filter(|(at, _)| !selected.contains(at));
    let labels: Vec<String> =
        others.map(|(_, choice)| text::one_line(&unstyled(&choice.label))).collect();
    (!labels.is_empty()).then(|| labels.join(", "))
}

/// Finishes a note on a question, or on the whole for `None`. Returns whether it was sent, which
/// happens only in a live interview.
pub fn finish_note(
    about: Option<usize>,
    handle: &mut dyn InterviewHandle,
) -> Result<bool, EditError> {
    let interview = handle.interview();
    let entry = about.map(|position| &interview.entries[position]);
    let note = entry.map_or(&interview.note, |entry| &entry.response.note);
    let is_sent = interview.is_live() && !note.trim().is_empty();
    if interview.is_live() {
        handle.edit(Edit::SendNote { question: entry.map(|entry| entry.question.id.clone()) })?;
    }
    Ok(is_sent)
}

/// The positions of the questions in the order in which they are listed, each with its status if
/// the interview is live.
pub fn listed_questions(interview: &Interview) -> Vec<(usize, Option<AnswerStatus>)> {
    let statuses = live_statuses(interview);
    let positions = sections(interview, &statuses).into_iter().flat_map(|it| it.positions);
    positions.map(|position| (position, statuses.get(position).copied())).collect()
}

/// Each section's heading, by the position of the question that it stands above.
pub fn headings(interview: &Interview) -> HashMap<usize, String> {
    let mut headings = HashMap::new();
    for section in sections(interview, &live_statuses(interview)) {
        if let Some(heading) = section.heading {
            headings.insert(section.positions[0], text::one_line(heading));
        }
    }
    headings
}

/// Empty unless the interview is live.
pub fn live_statuses(interview: &Interview) -> Vec<AnswerStatus> {
    if interview.is_live() { interview.statuses() } else { Vec::new() }
}

fn sections<'a>(interview: &'a Interview, statuses: &[AnswerStatus]) -> Vec<Section<'a>> {
    if !interview.is_live() {
        return split_by_section(interview, interview.asked());
    }
    let is_listed = |position: &usize| match statuses[*position] {
        AnswerStatus::NotAsked => false,
        // Querent's own confirmation goes without a trace when the agent asks more.
        AnswerStatus::Withdrawn => !interview.entries[*position].response.flags.ours,
        _ => true,
    };
    group_by_section(interview, (0..statuses.len()).filter(is_listed))
}

/// Every page that can be opened. A lone question has no summary among them.
pub fn pages(interview: &Interview) -> Vec<Page> {
    let questions =
        listed_questions(interview).into_iter().map(|(position, _)| Page::Question(position));
    questions.chain((!interview.is_lone()).then_some(Page::Summary)).collect()
}

/// The end of a note that holds only while no row is highlighted.
pub const ENTER_CONFIRMS: &str = " Enter confirms that.";

/// What has happened to a question that the person must know to answer it.
pub fn status_note(interview: &Interview, position: usize) -> Option<String> {
    let response = &interview.entries[position].response;
    let remark = response.flags.remark.as_deref().map(text::one_line);
    match (interview.obstacle(position), remark) {
        (_, Some(reason)) if response.flags.withdrawn => Some(format!("Withdrawn: {reason}")),
        (Some(obstacle), _) => Some(obstacle.to_string()),
        _ if response.flags.stale => {
            let said =
                |(premise, change)| format!("“{}” {change}", interview.name_with_id(premise));
            let changes: Vec<String> =
                interview.changed_premises(position).into_iter().map(said).collect();
            Some(match &changes[..] {
                [] => "Needs another look: an answer that it rests on has changed.".into(),
                changes => format!("Needs another look: {}.", changes.join(", and ")),
            })
        }
        (_, Some(reason)) if response.decision.is_none() => Some(format!("Replaced: {reason}")),
        _ if response.decision.is_none() && response.options_since > 0 => {
            Some("The agent has replaced this question.".into())
        }
        _ if response.draft_stance == Some(Stance::Skipped) => {
            Some(format!("You had skipped this.{ENTER_CONFIRMS}"))
        }
        _ if response.draft_stance == Some(Stance::Discuss) => {
            Some(format!("You had asked to chat about this.{ENTER_CONFIRMS}"))
        }
        _ => None,
    }
}

/// Where a live interview stands, in a sentence or two.
pub fn live_summary(interview: &Interview) -> String {
    match (interview.open_questions().len(), interview.plan_confirmation()) {
        (0, PlanConfirmation::Confirmed) => "Confirmed. The agent is writing the plan.".into(),
        (0, PlanConfirmation::Declined) => "No plan yet. Change an answer, or send a note.".into(),
        (0, PlanConfirmation::NotYet) => "Nothing is open. New questions come up here.".into(),
        (open, _) => format!("{} open", text::count(open, "question")),
    }
}
