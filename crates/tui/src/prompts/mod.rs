//! Asking one prompt at a time, for surfaces that cannot draw: [`plain`] lines for screen readers
//! and dumb terminals, and a host's own [`dialogs`]. Both drive the same `PromptFlow`.

pub mod dialogs;
mod line_meaning;
pub(crate) mod origin;
pub mod plain;
mod review;
mod script;
mod secret;
mod wording;
mod writing;

use std::sync::Arc;

use querent_core::assist::Task;
use querent_core::{Draft, Edit, Interview, Question, RuleError, TextField};

use crate::assist::{self, AssistAction, AssistClient, AssistOutcome, RunningRequest, STOPPED};
use crate::navigation::{self, Page};
use crate::{EditError, InterviewHandle, content};

/// Which prompt the person is at, and what each reply does.
struct PromptFlow {
    step: Step,
    /// What the last reply led to, for the person to hear before the next prompt.
    remark: Option<String>,
    /// The question as the last prompt showed it. Numbers in a reply refer to those options.
    shown: Option<Arc<Question>>,
    /// As of the last prompt, so that a reply goes to the wording that was shown.
    question_versions: Vec<u32>,
    /// The first line of a review's document that has yet to be printed.
    next_line: usize,
    assist: AssistClient,
}

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Question(usize),
    /// Own words for a question, to go with these options.
    Words(usize, Vec<usize>),
    /// The words that this option requires, to complete this draft.
    OptionText(usize, usize, Draft),
    Phrase(usize, Draft),
    /// A comment on a review, with the lines that it is about.
    Comment(usize),
    /// A note on a question, or on the whole.
    Note(Option<usize>),
    Summary,
    /// In a live interview, what "accept all" would send, before it does.
    AcceptAll(AcceptOffer),
    /// The choice of what to ask a model to do.
    AssistMenu(usize),
    /// What to ask a model about this option.
    AssistPrompt(usize, usize),
    Model(usize),
    /// A model is at work on this question.
    Waiting(usize),
}

#[derive(Debug, Clone, PartialEq)]
struct AcceptOffer {
    /// The page to go back to.
    from: Page,
    question_versions: Vec<u32>,
    /// The positions of the questions, and each in words.
    listed: Vec<(usize, String)>,
}

impl From<Page> for Step {
    fn from(page: Page) -> Self {
        match page {
            Page::Question(position) => Step::Question(position),
            Page::Summary => Step::Summary,
        }
    }
}

/// What a reply asks for.
#[derive(Debug, Clone, PartialEq)]
enum PromptAction {
    /// Answers with these options, and these words if any.
    Choose(Vec<usize>, String),
    /// Ticks or unticks, without answering yet.
    Toggle(usize),
    /// Text for the step that asked for it.
    Write(String),
    /// The whole text of one of a review's comments.
    Comment(TextField, String),
    /// Prints a review's document from this line on.
    ReadFrom(usize),
    Say(String),
    Discuss,
    Skip,
    AcceptAll,
    /// Gives up on the images that another surface is still taking in.
    RemoveUploads,
    Note(Option<usize>, String),
    Go(Step),
    Previous,
    Next,
    Submit,
    Cancel,
    Assist(Task),
    UndoAssist(AssistAction),
    UseModel(String),
    Stop,
}

/// The note on the question at `about`, or on the whole.
fn note(about: Option<usize>, interview: &Interview) -> &str {
    about.map_or(&interview.note, |at| &interview.entries[at].response.note)
}

impl PromptFlow {
    fn new(interview: &Interview) -> Self {
        let (step, question_versions) =
            (navigation::first(interview).into(), interview.question_versions());
        let assist = AssistClient::default();
        Self { step, remark: None, shown: None, question_versions, next_line: 1, assist }
    }

    fn position(&self) -> Option<usize> {
        match self.step {
            Step::Question(at) | Step::Words(at, _) | Step::Phrase(at, _) => Some(at),
            Step::AssistMenu(at)
            | Step::AssistPrompt(at, _)
            | Step::Model(at)
            | Step::Waiting(at) => Some(at),
            Step::OptionText(at, ..) | Step::Comment(at) => Some(at),
            Step::Note(at) => at,
            Step::Summary | Step::AcceptAll(_) => None,
        }
    }

    fn page(&self) -> Page {
        self.position().map_or(Page::Summary, Page::Question)
    }

    /// The step that a sub-step, such as a note, returns to.
    fn page_step(&self) -> Step {
        match &self.step {
            Step::AcceptAll(offer) => offer.from.into(),
            _ => self.page().into(),
        }
    }

    fn question(&self, interview: &Interview) -> Option<Arc<Question>> {
        self.position().map(|position| interview.entries[position].question.clone())
    }

    /// Whether the question is no longer the one that was shown.
    fn is_outdated(&self, interview: &Interview) -> bool {
        let pair = self.shown.as_ref().zip(self.question(interview));
        pair.is_some_and(|(shown, now)| shown.id == now.id && *shown != now)
    }

    /// Records what the next prompt shows, and returns whether its question has changed.
    fn record_shown(&mut self, interview: &Interview) -> bool {
        let has_changed = self.is_outdated(interview);
        if has_changed
            && matches!(
                self.step,
                Step::Words(..) | Step::OptionText(..) | Step::Phrase(..) | Step::AssistPrompt(..)
            )
        {
            self.step = self.page_step();
        }
        (self.shown, self.question_versions) =
            (self.question(interview), interview.question_versions());
        has_changed
    }

    /// Turns a model's reply into the next remark, and returns whether one has come.
    fn poll_assist(&mut self, handle: &dyn InterviewHandle) -> bool {
        let Some((RunningRequest { position, task, .. }, outcome)) = self.assist.take_ended(handle)
        else {
            return false;
        };
        let analysis = handle.interview().entries[position].response.analyses.last();
        self.remark = Some(match (outcome, task, analysis) {
            (AssistOutcome::Applied(_), Task::Ask { .. }, Some(analysis)) => {
                let reply = wording::indented(&content::spoken(&analysis.reply));
                format!("The model says: {reply}")
            }
            (AssistOutcome::Applied(message), ..) => message,
            (AssistOutcome::Failed(error), ..) => error.to_string(),
        });
        self.step = self.page_step();
        true
    }

    fn perform(&mut self, next: PromptAction, handle: &mut dyn InterviewHandle) {
        let outcome = handle.edit(Edit::Touch).and_then(|()| self.try_perform(next, handle));
        if let Err(why) = outcome {
            if why == EditError::Rule(RuleError::Withdrawn) {
                self.step = navigation::after(self.page(), handle.interview()).into();
            }
            self.remark = Some(why.to_string());
        }
    }

    fn try_perform(
        &mut self,
        next: PromptAction,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let entry = self.position().map(|position| handle.interview().entries[position].clone());
        let question = entry.as_ref().map(|entry| entry.question.id.clone()).unwrap_or_default();
        let draft = entry.as_ref().map(|entry| entry.response.draft.clone()).unwrap_or_default();
        let question_version = draft.question_version;
        match next {
            PromptAction::Choose(..)
            | PromptAction::Toggle(_)
            | PromptAction::Discuss
            | PromptAction::Skip
            | PromptAction::Next
                if self.is_outdated(handle.interview()) =>
            {
                return Err(RuleError::Reworded.into());
            }
            PromptAction::Choose(selected, text) => self.choose(selected, text, handle)?,
            PromptAction::Toggle(position) => {
                let selected = draft.toggled(position);
                handle.edit(Edit::Select { question, selected, question_version })?;
            }
            PromptAction::Write(text) => self.write(text, handle)?,
            PromptAction::Comment(field, text) => self.comment(field, &text, handle)?,
            PromptAction::ReadFrom(line) => {
                let page = entry.map(|entry| review::page(&entry, line, review::PAGE_LINES));
                (self.remark, self.next_line) =
                    (page.map(|it| it.join("\n")), line + review::PAGE_LINES);
            }
            PromptAction::Say(remark) => self.remark = Some(remark),
            PromptAction::Discuss => {
                handle.edit(Edit::Discuss { question, question_version })?;
                self.advance(handle)?;
            }
            PromptAction::Skip => {
                handle.edit(Edit::Skip { question, question_version })?;
                self.name_what_stays(handle.interview());
                self.advance(handle)?;
            }
            PromptAction::AcceptAll => self.accept_all(handle)?,
            PromptAction::RemoveUploads => {
                for entry in handle.interview().entries.clone() {
                    for upload in entry.response.unfinished.uploads {
                        let question = entry.question.id.clone();
                        handle.edit(Edit::EndUpload { question, id: upload.id, path: None })?;
                    }
                }
            }
            PromptAction::Note(about, text) => {
                let (question, is_empty) = (about.map(|_| question), text.trim().is_empty());
                let earlier = note(about, handle.interview()).trim_end();
                let is_added = !earlier.is_empty() && text.starts_with(&format!("{earlier}\n"));
                handle.edit(Edit::Note { question, text })?;
                let remark = match navigation::finish_note(about, handle)? {
                    _ if is_empty => "There is no note now.",
                    true if is_added => "Note sent, with what it said before.",
                    true => "Note sent.",
                    false if is_added => "Note kept, with what it said before.",
                    false => "Note kept.",
                };
                self.remark = Some(remark.into());
                self.step = self.page_step();
            }
            PromptAction::Go(step) => self.step = step,
            PromptAction::Previous => {
                let pages = navigation::pages(handle.interview());
                let earlier = pages.into_iter().take_while(|page| *page != self.page());
                self.step = earlier.last().unwrap_or(self.page()).into();
            }
            PromptAction::Next if entry.is_some_and(|entry| !entry.takes_answer()) => {
                self.advance(handle)?
            }
            PromptAction::Next => {
                self.step = navigation::after(self.page(), handle.interview()).into()
            }
            PromptAction::Submit => handle.edit(Edit::Submit)?,
            PromptAction::Cancel => handle.edit(Edit::Cancel)?,
            PromptAction::Assist(task) => self.start_assist(task, handle)?,
            PromptAction::UndoAssist(action) => {
                let position = self.check_assist(action, handle)?;
                let done = assist::undo(action, position, handle)?;
                (self.step, self.remark) = (self.page_step(), Some(done.into()));
            }
            PromptAction::UseModel(name) => {
                self.check_assist(AssistAction::Model, handle)?;
                self.assist.choose_model(&name);
                let model = self.assist.model.as_deref().unwrap_or("the usual model");
                (self.step, self.remark) =
                    (self.page_step(), Some(format!("Help comes from {model}.")));
            }
            PromptAction::Stop => {
                self.assist.stop(handle);
                (self.step, self.remark) = (self.page_step(), Some(STOPPED.into()));
            }
        }
        Ok(())
    }

    /// Names what it takes: before the summary, or in a live interview before it is sent.
    fn accept_all(&mut self, handle: &mut dyn InterviewHandle) -> Result<(), EditError> {
        let (from, question_versions, offered) = match &self.step {
            Step::AcceptAll(offer) => {
                (offer.from, offer.question_versions.clone(), &offer.listed[..])
            }
            _ => (self.page(), self.question_versions.clone(), &[][..]),
        };
        let entries = navigation::accepted_entries(handle.interview(), &question_versions);
        let listed: Vec<_> =
            entries.iter().map(|(at, entry)| (*at, wording::accepted(entry))).collect();
        let is_live = handle.interview().is_live();
        if is_live && !listed.iter().all(|it| offered.contains(it)) {
            self.step = Step::AcceptAll(AcceptOffer { from, question_versions, listed });
            return Ok(());
        }
        handle.edit(Edit::AcceptRecommendations { question_versions })?;
        let lines: Vec<String> = listed.into_iter().map(|(_, line)| line).collect();
        self.remark = match lines.is_empty() {
            true => Some("No recommendation is open to accept.".into()),
            false => (!is_live).then(|| format!("Accepted:\n{}", lines.join("\n"))),
        };
        self.step = navigation::after(Page::Summary, handle.interview()).into();
        Ok(())
    }

    /// The position of this question, if that action is available for it.
    fn check_assist(
        &self,
        action: AssistAction,
        handle: &dyn InterviewHandle,
    ) -> Result<usize, EditError> {
        let position = self.position().ok_or(RuleError::NoAssist)?;
        action.check(position, handle).map(|()| position)
    }

    fn start_assist(
        &mut self,
        task: Task,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let position = self.check_assist(AssistAction::Ask, handle)?;
        if let Task::Ask { option, prompt } = &task {
            self.keep(TextField::Prompt(*option), prompt, handle)?;
        }
        self.assist.start(task, position, handle)?;
        self.step = Step::Waiting(position);
        Ok(())
    }

    fn advance(&mut self, handle: &mut dyn InterviewHandle) -> Result<(), EditError> {
        let Some(position) = self.position() else { return Ok(()) };
        self.step = navigation::advance(position, handle)?.into();
        Ok(())
    }
}
