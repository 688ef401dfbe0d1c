//! How a live interview comes to its plan: the agent converges, and the person confirms.

use std::sync::Arc;

use serde::Serialize;

use super::LiveFlags;
use crate::{AnswerStatus, Entry, Event, Interview, Kind, Question, Response, State, Via, text};

pub const CONVERGE_KEYWORDS: [&str; 5] = ["confirm", "converge", "yes", "确认", "生成"];

const WRITE_THE_PLAN: &str = "write the plan now, and send its Markdown as \"plan\". Use only \
    headings that you have content for. Querent saves the file and appends the transcript, so write \
    neither yourself.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PlanConfirmation {
    /// The confirmation has not been asked for, or has no current answer.
    NotYet,
    Declined,
    Confirmed,
}

impl Interview {
    pub fn plan_confirmation(&self) -> PlanConfirmation {
        let Some(position) = self.confirmation() else { return PlanConfirmation::NotYet };
        let statuses = self.statuses();
        match statuses[position] {
            AnswerStatus::Answered | AnswerStatus::Skipped if !self.is_go_ahead(position) => {
                PlanConfirmation::Declined
            }
            AnswerStatus::Answered if self.blockers(&statuses).next().is_none() => {
                PlanConfirmation::Confirmed
            }
            _ => PlanConfirmation::NotYet,
        }
    }

    /// What the agent is told once the plan is confirmed.
    pub(crate) fn go_ahead(&self) -> Option<String> {
        let is_confirmed = self.plan_confirmation() == PlanConfirmation::Confirmed;
        is_confirmed.then(|| format!("{} confirmed: {WRITE_THE_PLAN}", self.confirmer()))
    }

    /// Who answered the confirmation, as the start of a sentence.
    pub(super) fn confirmer(&self) -> &'static str {
        if self.confirmed_via() == Some(Via::Cli) { "A script (via: cli)" } else { "The person" }
    }

    fn confirmed_via(&self) -> Option<Via> {
        Some(self.entries[self.confirmation()?].response.decision.as_ref()?.via)
    }

    /// Ends a confirmed interview with the plan that was saved at `path`.
    pub fn finish(&mut self, path: String) -> Vec<Event> {
        let (Some(via), Some(live)) = (self.confirmed_via(), &mut self.live) else {
            return Vec::new();
        };
        live.plan = Some(path.clone());
        self.state = State::Submitted(via);
        vec![Event::Planned { path }]
    }

    pub(crate) fn confirmation(&self) -> Option<usize> {
        self.position(self.live.as_ref()?.confirmation.as_ref()?)
    }

    /// Whether the answer means "write the plan". A keyword must be the whole answer, so that "do
    /// not confirm" does not count.
    pub(super) fn is_go_ahead(&self, position: usize) -> bool {
        let entry = &self.entries[position];
        let (Some(live), Some(answer)) = (&self.live, entry.answer()) else { return false };
        let said = match (&answer.selected[..], &answer.text) {
            ([only], _) if entry.response.flags.ours => return *only == 0,
            ([only], None) => {
                let choice = &entry.as_asked().choices().get(*only);
                choice.iter().flat_map(|choice| [&choice.value, &choice.label]).collect()
            }
            ([], Some(text)) => vec![text],
            _ => Vec::new(),
        };
        said.into_iter().any(|words| live.keywords.iter().any(|it| bare(it) == bare(words)))
    }

    /// A keyword in answer to the agent's final question brings up the confirmation.
    pub(super) fn follow_final_answer(&mut self, position: usize) -> Vec<Event> {
        let id = &self.entries[position].question.id;
        match self.live.as_ref().and_then(|live| live.final_question.as_ref()) {
            Some(last) if last == id && self.is_go_ahead(position) => self.ask_to_confirm(),
            Some(last) if last == id => self.drop_confirmation("The final answer changed."),
            _ => Vec::new(),
        }
    }

    pub(super) fn ask_to_confirm(&mut self) -> Vec<Event> {
        if let Some(position) = self.confirmation() {
            let is_declined = !self.is_go_ahead(position);
            let Entry { question, response } = &mut self.entries[position];
            let taken_back = response.decision.take_if(|_| is_declined);
            return taken_back.map(|_| added(question)).into_iter().collect();
        }
        let ids = (1..).map(|n| if n == 1 { "converge".into() } else { format!("converge{n}") });
        let id = ids.into_iter().find(|id| self.position(id).is_none()).unwrap_or_default();
        let question = Question {
            header: Some("Plan".into()),
            section: Some("Plan".into()),
            context: Some("The plan is saved with every question, answer and note.".into()),
            allow_chat: false,
            ..Question::new(id.clone(), Kind::Confirm, "Nothing is open. Write the plan?".into())
        };
        let event = added(&question);
        let flags = LiveFlags { ours: true, ..LiveFlags::default() };
        let response = Response { flags, ..Response::default() };
        self.entries.push(Entry { question: Arc::new(question), response });
        if let Some(live) = &mut self.live {
            live.confirmation = Some(id);
        }
        vec![event]
    }

    pub(super) fn drop_confirmation(&mut self, reason: &str) -> Vec<Event> {
        let Some(position) = self.confirmation() else { return Vec::new() };
        if let Some(live) = &mut self.live {
            live.confirmation = None;
        }
        self.withdraw(position, reason)
    }
}

fn added(question: &Question) -> Event {
    Event::Added { question: question.id.clone() }
}

fn bare(words: &str) -> String {
    let words: String = words.chars().map(text::half_width).collect();
    words.trim().trim_end_matches(['.', '!', '。']).to_lowercase()
}
