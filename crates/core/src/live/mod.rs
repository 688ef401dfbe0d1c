//! Live interviews: the agent goes on working and adds questions, and each answer is delivered as
//! it is made.

mod authors;
mod confirmation;
mod later_call;
mod overview;
mod plan;
mod premises;
mod prompt;
mod transcript;
mod updates;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub use self::confirmation::{CONVERGE_KEYWORDS, PlanConfirmation};
pub use self::later_call::CallChanges;
pub use self::plan::{plan_document, plan_name};
pub use self::prompt::interviewing_prompt;
pub use self::updates::{Note, Update, UpdateStyle, live_call_text, open_questions_text};
use crate::request::is_false;
use crate::{
    Draft, Edit, Entry, Event, Interview, Millis, Policy, Request, RuleError, State, Verdict, Via,
    text,
};

/// What a live interview holds beyond its questions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Live {
    /// What a design interview is about.
    pub idea: Option<String>,
    /// The notes on the whole that the person has sent.
    pub notes: Vec<String>,
    /// The answers to the final question that mean "go on to the plan".
    pub keywords: Vec<String>,
    /// The id of the question that the agent sent with `converge`.
    pub final_question: Option<String>,
    /// The id of Querent's own question, whether to write the plan.
    pub confirmation: Option<String>,
    /// Where the plan was saved.
    pub plan: Option<String>,
}

/// What a live interview records of one question, beside its decision.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LiveFlags {
    /// A premise has changed since it was decided.
    #[serde(skip_serializing_if = "is_false")]
    pub stale: bool,
    /// The ids of the questions whose change made it stale.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed_premises: Vec<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub withdrawn: bool,
    /// The agent's reason for withdrawing or replacing it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The note as it was last sent to the agent.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sent_note: String,
    /// For an `info`: the person has gone past it.
    #[serde(skip_serializing_if = "is_false")]
    pub read: bool,
    /// Querent asked this, and not the agent.
    #[serde(skip_serializing_if = "is_false")]
    pub ours: bool,
    /// The agent that asked this, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
}

impl Default for Live {
    fn default() -> Self {
        Self {
            idea: None,
            notes: Vec::new(),
            keywords: CONVERGE_KEYWORDS.map(String::from).into(),
            final_question: None,
            confirmation: None,
            plan: None,
        }
    }
}

impl Interview {
    /// A design interview about an idea, with no questions yet.
    pub fn about(idea: &str, policy: Policy, now: Millis) -> Self {
        let idea = text::clean_typed(idea.trim());
        let request = Request { title: Some(text::one_line(&idea)), ..Request::default() };
        let blank = Self::new(request.into(), Policy { timeout: None, ..policy }, now);
        Self { live: Some(Live { idea: Some(idea), ..Live::default() }), ..blank }
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn idea(&self) -> Option<&str> {
        self.live.as_ref()?.idea.as_deref()
    }

    /// Whether anything is there for the person to do. A live interview rests between questions.
    pub fn wants_person(&self) -> bool {
        self.is_open() && (!self.is_live() || !self.open_questions().is_empty())
    }

    /// The person needs no telling of a correction, which they began themselves.
    pub fn calls_for_alert(&self) -> bool {
        self.wants_person() && self.corrects().is_none()
    }

    /// Takes a design interview up again, however it ended. A new plan needs a new confirmation.
    pub fn resume(&mut self, now: Millis) -> Vec<Event> {
        self.active_at = now;
        self.credit_to(None);
        let mut events = Vec::new();
        // A finished plan's confirmation is not asked again, even if a correction made it stale.
        if self.live.as_ref().is_some_and(|live| live.plan.is_some())
            && self.confirmation().is_some_and(|at| self.entries[at].response.flags.stale)
        {
            events = self.drop_confirmation("An answer was corrected.");
        }
        if let Some(live) = self.live.as_mut().filter(|live| live.plan.is_some()) {
            (live.plan, live.final_question, live.confirmation) = (None, None, None);
        }
        let was_open = std::mem::replace(&mut self.state, State::Open) == State::Open;
        (!was_open).then_some(Event::Reopened).into_iter().chain(events).collect()
    }

    /// The interview with only what the agent has been sent.
    pub fn as_sent(&self) -> Self {
        let mut sent = Self { note: String::new(), ..self.clone() };
        for Entry { response, .. } in &mut sent.entries {
            (response.draft, response.edited) = (Draft::default(), false);
            response.note.clone_from(&response.flags.sent_note);
            response.unfinished = Default::default();
        }
        sent
    }

    pub(crate) fn send_note(&mut self, question: Option<&str>) -> Result<Vec<Event>, RuleError> {
        let text = match question {
            _ if !self.is_live() => return Ok(Vec::new()),
            Some(question) => self.entry_mut(question)?.response.note.clone(),
            None => std::mem::take(&mut self.note),
        };
        self.send_note_text(question, text)
    }

    pub(crate) fn send_note_text(
        &mut self,
        question: Option<&str>,
        text: String,
    ) -> Result<Vec<Event>, RuleError> {
        match (question, &mut self.live) {
            (_, None) => return Ok(Vec::new()),
            (None, Some(_)) if text.trim().is_empty() => return Ok(Vec::new()),
            (None, Some(live)) => live.notes.push(text.clone()),
            (Some(question), Some(_)) => {
                let sent = &mut self.entry_mut(question)?.response.flags.sent_note;
                if sent.trim() == text.trim() {
                    return Ok(Vec::new());
                }
                sent.clone_from(&text);
            }
        }
        Ok(vec![Event::Noted { question: question.map(String::from), text }])
    }

    /// The current verdict on the question that this edit is about.
    pub(crate) fn verdict_about(&self, edit: &Edit) -> Option<Verdict> {
        let question = edit.question().filter(|_| self.is_live() && !edit.is_draft())?;
        self.entries[self.position(question)?].verdict().cloned()
    }

    /// Appends the consequences of the decisions in `events`: stale answers and the plan's
    /// confirmation. `earlier` is the verdict that they replaced.
    pub(crate) fn add_consequences(&mut self, events: &mut Vec<Event>, earlier: Option<Verdict>) {
        if events.is_empty() {
            return;
        }
        let (positions, dependents) = (self.positions(), self.dependents());
        let decided = events.iter().filter_map(|event| {
            let decision = match event {
                Event::Decided { decision, .. } => Some(decision.clone()),
                Event::Undecided { .. } => None,
                _ => return None,
            };
            Some((*positions.get(event.question()?)?, decision))
        });
        let decided = Vec::from_iter(decided);
        let mut later: HashSet<usize> = decided.iter().map(|(position, _)| *position).collect();
        for (position, decision) in decided {
            later.remove(&position);
            let response = &mut self.entries[position].response;
            response.flags.stale = false;
            response.flags.changed_premises.clear();
            // A script must not send a note that the person is still writing.
            if decision.as_ref().is_some_and(|decision| decision.via != Via::Cli) {
                response.flags.sent_note.clone_from(&response.note);
            }
            if decision.map(|decision| decision.verdict) != earlier {
                events.extend(self.mark_stale(position, &dependents, &later));
            }
            events.extend(self.follow_final_answer(position));
        }
    }
}
