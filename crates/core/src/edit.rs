//! The only way an interview changes: [`Interview::apply`].

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::answer::check_words;
use crate::{
    Clarification, Decision, Draft, Entry, Interview, Kind, Millis, Response, Stance, State,
    Verdict, Via, limits, text,
};

/// One change. Each touches a single field of a single question where it can, so that two
/// surfaces editing at once do not overwrite each other.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "edit", rename_all = "camelCase")]
pub enum Edit {
    Type {
        question: String,
        text: String,
    },
    Select {
        question: String,
        selected: Vec<usize>,
    },
    Clarify {
        question: String,
        option: usize,
        text: String,
    },
    /// Moves a number by `step`, within its range.
    Nudge {
        question: String,
        step: i64,
    },
    Attach {
        question: String,
        path: String,
    },
    Detach {
        question: String,
        path: String,
    },
    /// A note on one question, or on the whole.
    Note {
        question: Option<String>,
        text: String,
    },
    /// Commits what the person saw, which may differ from a draft that another surface changed.
    Answer {
        question: String,
        draft: Draft,
        phrase: Option<String>,
    },
    Skip {
        question: String,
    },
    Discuss {
        question: String,
    },
    /// Makes the decision what a form shows for this question, which may be none.
    Fill {
        question: String,
        stance: Stance,
        draft: Draft,
        phrase: Option<String>,
    },
    /// Takes a decision back, and keeps its draft.
    Undecide {
        question: String,
    },
    AcceptRecommendations,
    /// The person is there; the time-out starts again.
    Touch,
    Submit,
    Cancel,
    /// Ends the interview if its countdown has run out, and otherwise does nothing.
    Expire,
    Reopen,
    /// Hands the interview to another asker: decisions become drafts again.
    TakeOver,
}

/// What an asker may need to learn. Drafts are not events.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Decided { question: String, decision: Decision },
    Undecided { question: String },
    Submitted { via: Via },
    Cancelled,
    TimedOut,
    Reopened,
    TakenOver,
}

/// Why an edit was not applied, in words for the person.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Rejection {
    #[error("These questions were already submitted.")]
    AlreadySubmitted,
    #[error("These questions were cancelled or timed out.")]
    Closed,
    #[error("There is no question {0}.")]
    NoSuchQuestion(String),
    #[error("An earlier answer rules this question out.")]
    NotAsked,
    #[error("This is information, and takes no answer.")]
    TakesNoAnswer,
    #[error("There is no such option.")]
    NoSuchOption,
    #[error("Choose only one option.")]
    OnlyOne,
    #[error("This question takes only the options shown.")]
    OnlyOptions,
    #[error("This question does not offer a chat.")]
    NoChat,
    #[error("Nothing is entered yet.")]
    Empty,
    #[error("{0} needs a few words from you.")]
    NeedsText(String),
    #[error("{0} is not a number.")]
    NotANumber(String),
    #[error("{0} is out of range: enter a number {1}.")]
    OutOfRange(Number, String),
    #[error("No image is attached yet.")]
    NoImage,
    #[error("An interview carries at most {} images.", limits::IMAGES)]
    TooManyImages,
    #[error("An answer holds at most 1 MiB of text.")]
    TooLong,
    #[error("This is dangerous. Type \"{0}\" to confirm.")]
    NeedsPhrase(String),
    #[error("A dangerous question needs a person, and cannot be answered from a script.")]
    DangerousFromScript,
}

impl Edit {
    /// Whether this may wait a moment before it is saved.
    pub fn is_draft(&self) -> bool {
        matches!(
            self,
            Edit::Type { .. }
                | Edit::Select { .. }
                | Edit::Clarify { .. }
                | Edit::Nudge { .. }
                | Edit::Note { .. }
                | Edit::Touch
        )
    }

    pub fn question(&self) -> Option<&str> {
        match self {
            Edit::Type { question, .. }
            | Edit::Select { question, .. }
            | Edit::Clarify { question, .. }
            | Edit::Nudge { question, .. }
            | Edit::Attach { question, .. }
            | Edit::Detach { question, .. }
            | Edit::Answer { question, .. }
            | Edit::Skip { question }
            | Edit::Discuss { question }
            | Edit::Fill { question, .. }
            | Edit::Undecide { question } => Some(question),
            Edit::Note { question, .. } => question.as_deref(),
            _ => None,
        }
    }

    /// Whether applying this after `earlier` leaves no trace of `earlier`.
    pub fn replaces(&self, earlier: &Edit) -> bool {
        match (self, earlier) {
            (Edit::Type { question: a, .. }, Edit::Type { question: b, .. })
            | (Edit::Select { question: a, .. }, Edit::Select { question: b, .. }) => a == b,
            (Edit::Note { question: a, .. }, Edit::Note { question: b, .. }) => a == b,
            (_, Edit::Touch) => self.is_draft(),
            _ => false,
        }
    }
}

impl Interview {
    /// Applies an edit whole, or rejects it and changes nothing.
    pub fn apply(&mut self, edit: &Edit, via: Via, now: Millis) -> Result<Vec<Event>, Rejection> {
        match self.state {
            State::Submitted(_) => return Err(Rejection::AlreadySubmitted),
            // A draft typed as another surface closed the interview is kept for its reopening.
            State::Cancelled | State::TimedOut if *edit != Edit::Reopen && !edit.is_draft() => {
                return Err(Rejection::Closed);
            }
            _ => {}
        }
        let events = match edit {
            Edit::Type { question, text } => {
                let text = check_words(text)?;
                self.entry_mut(question)?.revise(|draft| draft.text = text)
            }
            Edit::Select { question, selected } => {
                let entry = self.entry_mut(question)?;
                let selected = entry.question.check_selection(selected)?;
                entry.revise(|draft| draft.selected = selected)
            }
            Edit::Clarify { question, option, text } => {
                let clarification = Clarification { option: *option, text: check_words(text)? };
                let entry = self.entry_mut(question)?;
                entry.question.check_selection(&[*option])?;
                entry.revise(|draft| {
                    draft.clarifications.retain(|it| it.option != *option);
                    draft.clarifications.push(clarification);
                })
            }
            Edit::Nudge { question, step } => {
                let entry = self.entry_mut(question)?;
                let text = entry.question.nudge(&entry.response.draft.text, *step);
                entry.revise(|draft| draft.text = text)
            }
            Edit::Attach { question, path } => self.attach(question, path)?,
            Edit::Detach { question, path } => {
                self.entry_mut(question)?.revise(|draft| draft.attachments.retain(|it| it != path))
            }
            Edit::Note { question, text } => {
                let text = check_words(text)?;
                match question {
                    Some(question) => self.entry_mut(question)?.response.note = text,
                    None => self.note = text,
                }
                Vec::new()
            }
            Edit::Answer { question, draft, phrase } => {
                vec![self.answer(question, draft, phrase.as_deref(), via)?]
            }
            Edit::Skip { question } => {
                vec![self.decidable(question, via)?.decide(Verdict::Skipped, via)]
            }
            Edit::Discuss { question } => match self.decidable(question, via)? {
                entry if entry.question.allow_chat => vec![entry.decide(Verdict::Discuss, via)],
                _ => return Err(Rejection::NoChat),
            },
            Edit::Fill { question, stance, draft, phrase } => {
                let edit = self.decidable(question, via)?.edit_to(*stance, draft, phrase);
                return self.apply(&edit, via, now);
            }
            Edit::Undecide { question } => {
                let Response { decision, edited, .. } = &mut self.entry_mut(question)?.response;
                *edited = true;
                decision
                    .take()
                    .map(|_| Event::Undecided { question: question.clone() })
                    .into_iter()
                    .collect()
            }
            Edit::AcceptRecommendations => self.accept_recommendations(via),
            Edit::Touch => Vec::new(),
            Edit::Submit => {
                // A script must not send what a person entered and has yet to submit.
                self.undo_decisions(|decision| via == Via::Cli && decision.via != Via::Cli);
                self.enter(State::Submitted(via), Event::Submitted { via })
            }
            Edit::Cancel => self.enter(State::Cancelled, Event::Cancelled),
            Edit::Expire if self.expires_at().is_some_and(|end| now >= end) => {
                self.enter(State::TimedOut, Event::TimedOut)
            }
            Edit::Expire => return Ok(Vec::new()),
            Edit::Reopen if self.is_open() => Vec::new(),
            Edit::Reopen => self.enter(State::Open, Event::Reopened),
            Edit::TakeOver => {
                self.undo_decisions(|_| true);
                vec![Event::TakenOver]
            }
        };
        self.active_at = now;
        Ok(events)
    }

    fn enter(&mut self, state: State, event: Event) -> Vec<Event> {
        self.state = state;
        vec![event]
    }

    fn answer(
        &mut self,
        question: &str,
        draft: &Draft,
        phrase: Option<&str>,
        via: Via,
    ) -> Result<Event, Rejection> {
        let danger_check = self.brief.danger_check;
        let entry = self.decidable(question, via)?;
        let question = &entry.question;
        let answer = question.check(draft)?;
        if answer.attachments.iter().any(|path| !entry.response.draft.attachments.contains(path)) {
            return Err(Rejection::NoImage);
        }
        let confirmed = phrase.is_some_and(|typed| question.is_phrase(typed));
        if question.dangerous && danger_check && !confirmed && !question.is_declined_by(&answer) {
            return Err(Rejection::NeedsPhrase(question.phrase()));
        }
        // Words that were typed and then passed over stay in the draft.
        if !draft.text.trim().is_empty() {
            entry.response.draft.text = text::clean_typed(&draft.text);
        }
        Ok(entry.decide(Verdict::Answered(answer), via))
    }

    fn attach(&mut self, question: &str, path: &str) -> Result<Vec<Event>, Rejection> {
        let attached = self.attachments().count();
        let entry = self.entry_mut(question)?;
        if entry.response.draft.attachments.iter().any(|it| it == path) {
            return Ok(Vec::new());
        }
        if attached >= limits::IMAGES {
            return Err(Rejection::TooManyImages);
        }
        Ok(entry.revise(|draft| draft.attachments.push(path.to_owned())))
    }

    /// One at a time, because an accepted answer can bring up a later question.
    fn accept_recommendations(&mut self, via: Via) -> Vec<Event> {
        let mut events = Vec::new();
        while let Some((position, answer)) = self
            .asked()
            .into_iter()
            .find_map(|position| Some((position, self.entries[position].open_recommendation()?)))
        {
            events.push(self.entries[position].decide(Verdict::Answered(answer), via));
        }
        events
    }

    fn undo_decisions(&mut self, unwanted: impl Fn(&Decision) -> bool) {
        for Entry { response, .. } in &mut self.entries {
            response.edited |= response.decision.take_if(|decision| unwanted(decision)).is_some();
        }
    }

    fn entry_mut(&mut self, question: &str) -> Result<&mut Entry, Rejection> {
        let entry = self.entries.iter_mut().find(|entry| entry.question.id == question);
        match entry.ok_or_else(|| Rejection::NoSuchQuestion(text::excerpt(question)))? {
            entry if entry.question.kind == Kind::Info => Err(Rejection::TakesNoAnswer),
            entry => Ok(entry),
        }
    }

    fn decidable(&mut self, question: &str, via: Via) -> Result<&mut Entry, Rejection> {
        let asked = self.position(question).is_some_and(|at| self.asked().contains(&at));
        match self.entry_mut(question)? {
            entry if entry.question.dangerous && via == Via::Cli => {
                Err(Rejection::DangerousFromScript)
            }
            entry if asked => Ok(entry),
            _ => Err(Rejection::NotAsked),
        }
    }
}

impl Entry {
    /// The edit that leads to what a form shows. A decision that already says so stays as it is,
    /// with the surface that it was made on and the confirmation that it was given.
    fn edit_to(&self, stance: Stance, draft: &Draft, phrase: &Option<String>) -> Edit {
        let (question, draft) = (self.question.id.clone(), self.question.as_meant(draft.clone()));
        let (verdict, edit) = match stance {
            Stance::Open if draft.is_empty() && self.response.decision.is_none() => {
                return Edit::Touch;
            }
            Stance::Open if draft.is_empty() => return Edit::Undecide { question },
            Stance::Skipped => (Some(Verdict::Skipped), Edit::Skip { question }),
            Stance::Discuss => (Some(Verdict::Discuss), Edit::Discuss { question }),
            Stance::Open | Stance::NoOption => (
                self.question.check(&draft).ok().map(Verdict::Answered),
                Edit::Answer { question, draft, phrase: phrase.clone() },
            ),
        };
        let decided = self.response.decision.as_ref().map(|decision| &decision.verdict);
        let stands = verdict.is_some() && verdict.as_ref() == decided;
        if stands && (!self.response.edited || self.answer().is_some() && stance == Stance::Open) {
            Edit::Touch
        } else {
            edit
        }
    }

    fn revise(&mut self, change: impl FnOnce(&mut Draft)) -> Vec<Event> {
        let Response { draft, edited, .. } = &mut self.response;
        change(draft);
        *edited = true;
        Vec::new()
    }

    fn decide(&mut self, verdict: Verdict, via: Via) -> Event {
        if let Verdict::Answered(answer) = &verdict {
            self.response.draft.selected.clone_from(&answer.selected);
        }
        let decision = Decision { verdict, via };
        self.response.decision = Some(decision.clone());
        self.response.edited = false;
        Event::Decided { question: self.question.id.clone(), decision }
    }
}
