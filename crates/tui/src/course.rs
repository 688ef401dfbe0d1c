//! The way through an interview, which the panel and the prompts both take.

use std::collections::HashMap;

use querent_core::live::Closing;
use querent_core::{AnswerStatus, Edit, Entry, Interview, text};

use crate::{EditError, InterviewHandle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Question(usize),
    /// In a live interview nothing is left to submit, and this only lists the questions.
    Review,
}

pub fn first(interview: &Interview) -> Page {
    interview.next_open(None).map_or(Page::Review, Page::Question)
}

/// The next page that wants a look.
pub fn after(page: Page, interview: &Interview) -> Page {
    match page {
        Page::Question(at) => interview.next_open(Some(at)).map_or(Page::Review, Page::Question),
        Page::Review if interview.is_live() => first(interview),
        Page::Review => Page::Review,
    }
}

/// Whether this page of a live interview is an open question, or the list while there is none.
pub fn is_at_front(page: Page, interview: &Interview) -> bool {
    interview.is_live()
        && match page {
            Page::Question(position) => interview.open_questions().contains(&position),
            Page::Review => interview.open_questions().is_empty(),
        }
}

/// Leaves the question at `position` behind, and submits nothing.
pub fn pass(position: usize, desk: &mut dyn InterviewHandle) -> Result<Page, EditError> {
    let entry = &desk.interview().entries[position];
    if desk.interview().is_live() && !entry.takes_answer() {
        let question_version = entry.response.draft.question_version;
        desk.edit(Edit::Acknowledge { question: entry.question.id.clone(), question_version })?;
    }
    Ok(after(Page::Question(position), desk.interview()))
}

/// What follows Enter on a question. A lone one is submitted without a review.
pub fn go_on(position: usize, desk: &mut dyn InterviewHandle) -> Result<Page, EditError> {
    if desk.interview().is_lone() {
        return desk.edit(Edit::Submit).map(|()| Page::Question(position));
    }
    pass(position, desk)
}

/// Ends the writing of a note on a question or on the whole, and says whether that sent it.
pub fn finish_note(
    about: Option<usize>,
    desk: &mut dyn InterviewHandle,
) -> Result<bool, EditError> {
    let interview = desk.interview();
    let entry = about.map(|position| &interview.entries[position]);
    let note = entry.map_or(&interview.note, |entry| &entry.response.note);
    let is_sent = interview.is_live() && !note.trim().is_empty();
    if interview.is_live() {
        desk.edit(Edit::SendNote { question: entry.map(|entry| entry.question.id.clone()) })?;
    }
    Ok(is_sent)
}

/// The positions of the questions that are listed, in order, each with its standing if the
/// interview is live. There they come in any order, and are gathered by section.
pub fn ledger(interview: &Interview) -> Vec<(usize, Option<AnswerStatus>)> {
    if !interview.is_live() {
        return interview.asked().into_iter().map(|position| (position, None)).collect();
    }
    let is_listed = |(position, standing): &(usize, AnswerStatus)| match standing {
        AnswerStatus::NotAsked => false,
        AnswerStatus::Withdrawn => !interview.entries[*position].response.flags.ours,
        _ => true,
    };
    let listed = interview.statuses().into_iter().enumerate().filter(is_listed);
    let mut starts = HashMap::new();
    let mut ranked = Vec::new();
    for (position, standing) in listed {
        let section = interview.entries[position].question.section.as_ref();
        let start = *starts.entry(section).or_insert(position);
        ranked.push((start, position, standing));
    }
    ranked.sort_by_key(|(start, ..)| *start);
    ranked.into_iter().map(|(_, position, standing)| (position, Some(standing))).collect()
}

/// Names the sections of a list of questions as each begins.
#[derive(Default)]
pub struct Sections<'a> {
    current: Option<&'a str>,
}

impl<'a> Sections<'a> {
    /// A question without a section gets a heading only where it would seem to be in another.
    pub fn heading_before(&mut self, entry: &'a Entry) -> Option<String> {
        let own = entry.question.section.as_deref();
        let is_new = std::mem::replace(&mut self.current, own) != own;
        is_new.then(|| text::one_line(own.unwrap_or("Other")))
    }
}

/// Every page that can be turned to. A lone question has no review among them.
pub fn pages(interview: &Interview) -> Vec<Page> {
    let questions = ledger(interview).into_iter().map(|(position, _)| Page::Question(position));
    questions.chain((!interview.is_lone()).then_some(Page::Review)).collect()
}

/// What has happened to a question of a live interview that the person must know to answer it.
pub fn caveat(interview: &Interview, position: usize) -> Option<String> {
    let response = &interview.entries[position].response;
    let remark = response.flags.remark.as_deref().map(text::one_line);
    match (interview.obstacle(position), remark) {
        (_, Some(reason)) if response.flags.withdrawn => Some(format!("Withdrawn: {reason}")),
        (Some(obstacle), _) => Some(obstacle.to_string()),
        _ if response.flags.stale => {
            Some("Needs another look: an answer that it rests on has changed.".into())
        }
        (_, Some(reason)) if response.decision.is_none() => Some(format!("Replaced: {reason}")),
        _ => None,
    }
}

/// Where a live interview stands, in a sentence or two.
pub fn outlook(interview: &Interview) -> String {
    match (interview.open_questions().len(), interview.closing()) {
        (0, Closing::Confirmed) => "Confirmed. The agent is writing the plan.".into(),
        (0, Closing::Declined) => "No plan yet. Change an answer, or send a note.".into(),
        (0, Closing::NotYet) => "Nothing is open. New questions come up here.".into(),
        (open, _) => format!("{} open", text::count(open, "question")),
    }
}
