//! What the agent can do to a live interview: add, replace and withdraw questions, and converge.

use std::collections::HashSet;
use std::sync::Arc;

use super::{LiveFlags, PlanConfirmation};
use crate::read::{Findings, Unlinked, links, suggestion};
use crate::{
    CallError, Entry, Event, Interview, Millis, Question, Request, Response, State, Verdict,
    limits, text,
};

/// What a later call has done.
#[derive(Debug, Default)]
pub struct CallChanges {
    pub events: Vec<Event>,
    /// The ids of its questions.
    pub asked: Vec<String>,
    pub repairs: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum ReplaceError {
    #[error("{0} is Querent's own question; use another id")]
    OwnQuestion(String),
    #[error("{0} is answered, so it cannot be reworded; withdraw it and ask under a new id")]
    Answered(String),
}

impl Interview {
    /// Applies a later call by `author` whole, or refuses it and changes nothing. A plan is only
    /// checked; [`Interview::finish`] ends with it.
    pub fn apply_call(
        &mut self,
        request: &Request,
        author: Option<&str>,
        now: Millis,
    ) -> Result<CallChanges, CallError> {
        let findings = Findings::default();
        if let Some(why) = self.why_no_later_call() {
            findings.problem("interview", why);
        }
        findings.check()?;

        let mut next = Interview { active_at: now, ..self.clone() };
        let (questions, places) = next.merge(&request.questions, &findings);
        let mut events = next.withdraw_all(request, &places, &findings);
        for (index, place) in places.iter().copied().enumerate() {
            let question = questions[place].clone();
            let reason = request.withdraw.iter().find(|it| it.id == question.id);
            let path = format!("questions[{index}].id");
            match next.put(place, question, reason.map(|it| it.reason.clone())) {
                Ok(Some(event)) => {
                    let is_replaced = matches!(event, Event::Replaced { .. });
                    if is_replaced && reason.is_none() {
                        self.entries[place].check_replacer(author, &path, &findings);
                    }
                    if is_replaced || place >= self.entries.len() {
                        next.entries[place].credit_to(author);
                    }
                    events.push(event);
                }
                Ok(None) => {}
                Err(why) => findings.problem(&path, why.to_string()),
            }
        }
        if events.iter().any(|event| matches!(event, Event::Added { .. } | Event::Replaced { .. }))
        {
            if let Some(live) = &mut next.live {
                live.final_question = None;
            }
            events.extend(next.drop_confirmation("More questions came up."));
        }
        if request.converge && request.plan.is_none() {
            events.extend(next.converge(places.last().copied(), &findings));
        }
        if request.plan.is_some() && next.plan_confirmation() != PlanConfirmation::Confirmed {
            let why = "the person has not confirmed; once nothing is open, send \"converge\": true \
                and wait for their answer";
            findings.problem("plan", why);
        }
        findings.check()?;
        *self = next;
        let asked = places.into_iter().map(|at| self.entries[at].question.id.clone()).collect();
        Ok(CallChanges { events, asked, repairs: findings.into_repairs() })
    }

    fn why_no_later_call(&self) -> Option<String> {
        Some(match (&self.live, self.state) {
            (None, _) => "it is not live; start one with \"wait\": false".into(),
            (Some(live), _) if let Some(path) = &live.plan => {
                format!("it has ended, and its plan is at {}", text::quote(path))
            }
            (_, State::Open) => return None,
            (_, State::TakenOver) => "another agent made the same call, and took it over".into(),
            (_, State::TimedOut) => "it has timed out".into(),
            (_, State::Submitted(_) | State::Cancelled) => "the person has closed it".into(),
        })
    }

    /// Returns all questions with `new` merged in and their references resolved, and the position
    /// of each of `new`.
    fn merge(&self, new: &[Arc<Question>], findings: &Findings) -> (Vec<Question>, Vec<usize>) {
        let known = |entry: &Entry| Unlinked {
            path: format!("the earlier question {}", text::excerpt(&entry.question.id)),
            question: Question::clone(&entry.question),
        };
        let mut items: Vec<Unlinked> = self.entries.iter().map(known).collect();
        let mut places = Vec::new();
        for (index, question) in new.iter().enumerate() {
            let mut item = Unlinked {
                path: format!("questions[{index}]"),
                question: Question::clone(question),
            };
            match self.place_of(question).filter(|place| !places.contains(place)) {
                Some(place) => {
                    item.question.id.clone_from(&items[place].question.id);
                    items[place] = item;
                    places.push(place);
                }
                None => {
                    places.push(items.len());
                    items.push(item);
                }
            }
        }
        if items.len() > limits::LIVE_QUESTIONS {
            let why = format!("the limit is {} an interview", limits::LIVE_QUESTIONS);
            findings.problem("questions", why);
        }
        (links::resolve(items, findings), places)
    }

    /// The position of the entry with this question's id. A question without an id matches an equal
    /// unanswered one, so that a retried call adds no duplicates.
    fn place_of(&self, question: &Question) -> Option<usize> {
        if !question.id.is_empty() {
            return self.position(&question.id);
        }
        self.entries.iter().position(|entry| {
            let (asked, response) = (entry.as_asked(), &entry.response);
            let anonymous = Question { id: String::new(), ..asked.without_generated_options() };
            response.decision.is_none() && !response.flags.withdrawn && anonymous == *question
        })
    }

    /// If the call also sends a question with the withdrawn id, the withdrawal only gives the
    /// reason for that replacement.
    fn withdraw_all(
        &mut self,
        request: &Request,
        replaced: &[usize],
        findings: &Findings,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        for (index, withdrawal) in request.withdraw.iter().enumerate() {
            let path = format!("withdraw[{index}].id");
            match self.position(&withdrawal.id) {
                Some(position) if replaced.contains(&position) => {}
                Some(position) if Some(position) == self.confirmation() => {
                    events.extend(self.drop_confirmation(&withdrawal.reason));
                }
                Some(position) => events.extend(self.withdraw(position, &withdrawal.reason)),
                None => {
                    let ids = self.entries.iter().map(|entry| entry.question.id.as_str());
                    let (id, close) =
                        (text::excerpt(&withdrawal.id), suggestion(&withdrawal.id, ids));
                    findings.problem(&path, format!("no question has the id {id}{close}"));
                }
            }
        }
        events
    }

    pub(super) fn withdraw(&mut self, position: usize, reason: &str) -> Vec<Event> {
        let entry = &mut self.entries[position];
        if std::mem::replace(&mut entry.response.flags.withdrawn, true) {
            return Vec::new();
        }
        entry.response.flags.remark = Some(reason.to_owned());
        let question = entry.question.id.clone();
        let mut events = vec![Event::Withdrawn { question, reason: reason.to_owned() }];
        if entry.answer().is_some() && !entry.response.flags.ours {
            events.extend(self.mark_dependents_stale(position));
        }
        events
    }

    fn put(
        &mut self,
        place: usize,
        question: Question,
        reason: Option<String>,
    ) -> Result<Option<Event>, ReplaceError> {
        let id = question.id.clone();
        let Some(entry) = self.entries.get_mut(place) else {
            self.entries
                .push(Entry { question: Arc::new(question), response: Response::default() });
            return Ok(Some(Event::Added { question: id }));
        };
        if entry.as_asked().without_generated_options() == question
            && !entry.response.flags.withdrawn
        {
            // Sending the same question again reopens it after a "chat about this".
            let talked_over = entry.response.decision.take_if(|it| it.verdict == Verdict::Discuss);
            return Ok(talked_over.map(|_| Event::Added { question: id }));
        }
        if entry.response.flags.ours {
            return Err(ReplaceError::OwnQuestion(text::excerpt(&id)));
        }
        if entry.answer().is_some() {
            return Err(ReplaceError::Answered(text::excerpt(&id)));
        }
        // Neither a selection nor a word that was meant for the old question may answer the new one.
        let was = Some(entry.as_asked().text.clone());
        entry.set_text_aside();
        let Response { mut draft, note, unfinished, flags, .. } =
            std::mem::take(&mut entry.response);
        draft.selected.clear();
        draft.secret = None;
        draft.question_version += 1;
        let flags = LiveFlags {
            remark: reason.clone(),
            sent_note: flags.sent_note,
            ..LiveFlags::default()
        };
        let (edited, options_since) = (!draft.is_empty(), draft.question_version);
        let response = Response {
            edited,
            options_since,
            draft,
            note,
            unfinished,
            flags,
            ..Response::default()
        };
        *entry = Entry { question: Arc::new(question), response };
        Ok(Some(Event::Replaced { question: id, reason, was }))
    }

    fn converge(&mut self, final_question: Option<usize>, findings: &Findings) -> Vec<Event> {
        let last: HashSet<usize> = final_question.into_iter().chain(self.confirmation()).collect();
        let open: Vec<&str> = self
            .blockers(&self.statuses())
            .filter(|position| !last.contains(position))
            .map(|position| self.entries[position].question.id.as_str())
            .collect();
        if !open.is_empty() {
            let why = format!(
                "still open: {}; wait for them, withdraw them, or ask again those that you have talked over",
                open.join(", ")
            );
            findings.problem("converge", text::one_line(&why));
            return Vec::new();
        }
        let Some(position) = final_question else { return self.ask_to_confirm() };
        let id = self.entries[position].question.id.clone();
        if let Some(live) = &mut self.live {
            live.final_question = Some(id);
        }
        Vec::new()
    }
}
