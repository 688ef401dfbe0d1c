//! Asking one prompt at a time, for surfaces that cannot draw: [`plain`] lines for screen readers
//! and dumb terminals, and a host's own [`dialogs`]. Both take the same [`Walk`].

pub mod dialogs;
pub mod plain;
mod wording;

use std::sync::Arc;

use querent_core::assist::Task;
use querent_core::{Draft, Edit, Entry, Interview, Kind, Question, RuleError};

use crate::consultation::{self, Consultation, Offer, Request, STOPPED, UNDONE};
use crate::course::{self, Page};
use crate::{EditError, InterviewHandle, content};

/// A way through an interview, and where it stands.
pub struct Walk {
    step: Step,
    /// What the last reply led to, for the person to hear before the next prompt.
    remark: Option<String>,
    /// The question as the last prompt put it. A reply means the rows that it had then.
    put: Option<Arc<Question>>,
    /// Of the questions that there were at the last prompt.
    question_versions: Vec<u32>,
    consultation: Consultation,
}

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Question(usize),
    /// Own words for a question, to go with these options.
    Words(usize, Vec<usize>),
    Phrase(usize, Draft),
    /// A note on a question, or on the whole.
    Note(Option<usize>),
    Review,
    /// The choice among kinds of model help.
    Help(usize),
    /// What to ask a model about this option.
    Prompt(usize, usize),
    Model(usize),
    /// A model is at work on this question.
    Waiting(usize),
}

impl From<Page> for Step {
    fn from(page: Page) -> Self {
        match page {
            Page::Question(position) => Step::Question(position),
            Page::Review => Step::Review,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Move {
    /// Answers with these options, and these words if any.
    Choose(Vec<usize>, String),
    /// Ticks or unticks, without answering yet.
    Toggle(usize),
    /// Text for the step that asked for it.
    Write(String),
    Discuss,
    Skip,
    AcceptAll,
    Note(Option<usize>, String),
    Go(Step),
    Previous,
    Next,
    Submit,
    Cancel,
    Consult(Task),
    UndoReview,
    UseModel(String),
    Stop,
}

impl Walk {
    pub fn new(interview: &Interview) -> Self {
        let (step, question_versions) =
            (course::first(interview).into(), interview.question_versions());
        Self {
            step,
            remark: None,
            put: None,
            question_versions,
            consultation: Consultation::default(),
        }
    }

    fn position(&self) -> Option<usize> {
        match self.step {
            Step::Question(at) | Step::Words(at, _) | Step::Phrase(at, _) => Some(at),
            Step::Help(at) | Step::Prompt(at, _) | Step::Model(at) | Step::Waiting(at) => Some(at),
            Step::Note(at) => at,
            Step::Review => None,
        }
    }

    fn page(&self) -> Page {
        self.position().map_or(Page::Review, Page::Question)
    }

    /// The step that a sub-step, such as a note, returns to.
    fn home(&self) -> Step {
        self.page().into()
    }

    fn question(&self, interview: &Interview) -> Option<Arc<Question>> {
        self.position().map(|position| interview.entries[position].question.clone())
    }

    /// Whether the question is no longer the one that was put.
    fn is_outdated(&self, interview: &Interview) -> bool {
        let pair = self.put.as_ref().zip(self.question(interview));
        pair.is_some_and(|(put, now)| put.id == now.id && *put != now)
    }

    /// Notes that a prompt goes out, and says whether its question has changed since the last.
    fn put_question(&mut self, interview: &Interview) -> bool {
        let has_changed = self.is_outdated(interview);
        if has_changed && matches!(self.step, Step::Words(..) | Step::Phrase(..) | Step::Prompt(..))
        {
            self.step = self.home();
        }
        (self.put, self.question_versions) =
            (self.question(interview), interview.question_versions());
        has_changed
    }

    /// Takes in a model's reply, and says whether one has come.
    fn hear_model(&mut self, desk: &dyn InterviewHandle) -> bool {
        let Some((Request { position, task, .. }, news)) = self.consultation.take_ended(desk)
        else {
            return false;
        };
        let analysis = desk.interview().entries[position].response.analyses.last();
        self.remark = Some(match (news, task, analysis) {
            (Ok(_), Task::Ask { .. }, Some(analysis)) => {
                let reply = wording::indented(&content::spoken(&analysis.reply));
                format!("The model says: {reply}")
            }
            (Ok(news) | Err(news), ..) => news,
        });
        self.step = self.home();
        true
    }

    fn make(&mut self, next: Move, desk: &mut dyn InterviewHandle) {
        let outcome = desk.edit(Edit::Touch).and_then(|()| self.try_move(next, desk));
        if let Err(why) = outcome {
            if why == EditError::Rule(RuleError::Withdrawn) {
                self.step = course::after(self.page(), desk.interview()).into();
            }
            self.remark = Some(why.to_string());
        }
    }

    fn try_move(&mut self, next: Move, desk: &mut dyn InterviewHandle) -> Result<(), EditError> {
        let entry = self.position().map(|position| desk.interview().entries[position].clone());
        let question = entry.as_ref().map(|entry| entry.question.id.clone()).unwrap_or_default();
        let draft = entry.as_ref().map(|entry| entry.response.draft.clone()).unwrap_or_default();
        let question_version = draft.question_version;
        match next {
            Move::Choose(..) | Move::Toggle(_) | Move::Discuss | Move::Skip
                if self.is_outdated(desk.interview()) =>
            {
                if let Move::Choose(_, text) = next
                    && !text.is_empty()
                {
                    desk.edit(Edit::Type { question, text })?;
                }
                return Err(RuleError::Reworded.into());
            }
            Move::Choose(selected, text) => {
                self.answer(Draft { selected, text, ..draft }, None, desk)?
            }
            Move::Toggle(position) => {
                let selected = draft.toggled(position);
                desk.edit(Edit::Select { question, selected, question_version })?;
            }
            Move::Write(text) => self.write(text, entry, desk)?,
            Move::Discuss => desk
                .edit(Edit::Discuss { question, question_version })
                .and_then(|()| self.go_on(desk))?,
            Move::Skip => desk
                .edit(Edit::Skip { question, question_version })
                .and_then(|()| self.go_on(desk))?,
            Move::AcceptAll => {
                desk.edit(Edit::AcceptRecommendations {
                    question_versions: self.question_versions.clone(),
                })?;
                self.step = course::after(Page::Review, desk.interview()).into();
            }
            Move::Note(about, text) => {
                let question = about.map(|_| question);
                desk.edit(Edit::Note { question, text })?;
                let is_sent = course::finish_note(about, desk)?;
                self.remark = Some(if is_sent { "Note sent." } else { "Note kept." }.into());
                self.step = self.home();
            }
            Move::Go(step) => self.step = step,
            Move::Previous => {
                let pages = course::pages(desk.interview());
                let earlier = pages.into_iter().take_while(|page| *page != self.page());
                self.step = earlier.last().unwrap_or(self.page()).into();
            }
            Move::Next if entry.is_some_and(|entry| !entry.takes_answer()) => self.go_on(desk)?,
            Move::Next => self.step = course::after(self.page(), desk.interview()).into(),
            Move::Submit => desk.edit(Edit::Submit)?,
            Move::Cancel => desk.edit(Edit::Cancel)?,
            Move::Consult(task) => self.consult(task, desk)?,
            Move::UndoReview => {
                let position = self.offered(Offer::Undo, desk)?;
                consultation::undo_review(position, desk)?;
                (self.step, self.remark) = (self.home(), Some(UNDONE.into()));
            }
            Move::UseModel(name) => {
                self.offered(Offer::Model, desk)?;
                self.consultation.choose_model(&name);
                let model = self.consultation.model.as_deref().unwrap_or("the usual model");
                (self.step, self.remark) = (self.home(), Some(format!("Help comes from {model}.")));
            }
            Move::Stop => {
                self.consultation.stop(desk);
                (self.step, self.remark) = (self.home(), Some(STOPPED.into()));
            }
        }
        Ok(())
    }

    /// The position of this question, if that help can be had for it.
    fn offered(&self, offer: Offer, desk: &dyn InterviewHandle) -> Result<usize, EditError> {
        let position = self.position().ok_or(RuleError::NoHelp)?;
        offer.check(position, desk).map(|()| position)
    }

    fn consult(&mut self, task: Task, desk: &mut dyn InterviewHandle) -> Result<(), EditError> {
        let position = self.offered(Offer::Ask, desk)?;
        self.consultation.start(task, position, desk)?;
        self.step = Step::Waiting(position);
        Ok(())
    }

    fn write(
        &mut self,
        text: String,
        entry: Option<Entry>,
        desk: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        match (self.step.clone(), entry) {
            (Step::Phrase(_, draft), _) => self.answer(draft, Some(text), desk),
            (Step::Note(about), _) => self.try_move(Move::Note(about, text), desk),
            (Step::Prompt(_, option), _) => self.consult(Task::Ask { option, prompt: text }, desk),
            (Step::Model(_), _) => self.try_move(Move::UseModel(text), desk),
            (_, Some(Entry { question, .. })) if question.kind == Kind::Image => {
                self.step = self.home();
                desk.attach(&question.id, &text).map(|remark| self.remark = remark)
            }
            (Step::Words(_, selected), _) => self.try_move(Move::Choose(selected, text), desk),
            (_, Some(entry)) if entry.takes_answer() => {
                self.try_move(Move::Choose(Vec::new(), text), desk)
            }
            _ => Err(RuleError::TakesNoAnswer.into()),
        }
    }

    fn answer(
        &mut self,
        draft: Draft,
        phrase: Option<String>,
        desk: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let Some(position) = self.position() else { return Ok(()) };
        let question = desk.interview().entries[position].question.id.clone();
        // Kept first, so that words which the rules decline are still there as a draft.
        if phrase.is_none() && !draft.text.is_empty() {
            desk.edit(Edit::Type { question: question.clone(), text: draft.text.clone() })?;
        }
        let was_typed = phrase.is_some();
        match desk.edit(Edit::Answer { question, draft: draft.clone(), phrase }) {
            Ok(()) => return self.go_on(desk),
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) => {
                self.remark = was_typed.then(|| "That is not the phrase.".into());
                self.step = Step::Phrase(position, draft);
            }
            Err(why @ EditError::Rule(RuleError::NeedsText(_))) => {
                self.step = Step::Words(position, draft.selected);
                return Err(why);
            }
            Err(why) => return Err(why),
        }
        Ok(())
    }

    fn go_on(&mut self, desk: &mut dyn InterviewHandle) -> Result<(), EditError> {
        let Some(position) = self.position() else { return Ok(()) };
        self.step = course::go_on(position, desk)?.into();
        Ok(())
    }
}
