//! Replies that hold text or make an answer. Text is stored before the rules judge it, so that
//! what they decline is still there as a draft.

use querent_core::assist::Task;
use querent_core::view::UnsentKind;
use querent_core::{Draft, Edit, Interview, Kind, RuleError, TextField};

use super::wording::indented;
use super::{PromptAction, PromptFlow, Step, review};
use crate::{EditError, InterviewHandle, unsent};

impl PromptFlow {
    pub(super) fn write(
        &mut self,
        text: String,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let is_outdated = self.is_outdated(handle.interview());
        let kind = self.shown.as_ref().map(|question| question.kind);
        match self.step.clone() {
            Step::Phrase(_, draft) => self.answer(draft, Some(text), handle),
            Step::Note(about) => self.try_perform(PromptAction::Note(about, text), handle),
            Step::AssistPrompt(_, option) if is_outdated => {
                self.keep(TextField::Prompt(option), &text, handle)?;
                Err(RuleError::Reworded.into())
            }
            Step::AssistPrompt(_, option) => {
                self.start_assist(Task::Ask { option, prompt: text }, handle)
            }
            Step::Comment(at) if !text.trim().is_empty() => {
                let comment = review::adding(&text, &handle.interview().entries[at]);
                self.try_perform(comment, handle)
            }
            Step::Comment(_) => self.try_perform(PromptAction::Go(self.page_step()), handle),
            Step::Model(_) => self.try_perform(PromptAction::UseModel(text), handle),
            Step::OptionText(_, option, mut draft) => {
                self.keep(TextField::Option(option), &text, handle)?;
                draft.clarify(option, text);
                self.answer(draft, None, handle)
            }
            _ if kind == Some(Kind::Image) => self.attach(text, handle),
            step => {
                self.keep(TextField::OwnWords, &text, handle)?;
                let selected =
                    if let Step::Words(_, selected) = step { selected } else { Vec::new() };
                self.try_perform(PromptAction::Choose(selected, text), handle)
            }
        }
    }

    pub(super) fn comment(
        &mut self,
        field: TextField,
        text: &str,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        self.step = self.page_step();
        let place = self.shown.as_ref().map(|question| match field {
            TextField::Comment(lines) => question.place_in_words(lines),
            _ => "the whole".to_owned(),
        });
        let (place, done) =
            (place.unwrap_or_default(), if text.is_empty() { "deleted" } else { "kept" });
        match self.keep(field, text, handle) {
            Err(why @ EditError::Rule(RuleError::NoSuchLine(_))) => {
                self.remark = Some(format!("{why} This was not kept: {}", indented(text)));
            }
            kept => self.remark = kept.map(|()| Some(format!("Comment on {place} {done}.")))?,
        }
        Ok(())
    }

    /// Stores text for the wording that was shown, which the agent may have replaced since.
    pub(super) fn keep(
        &self,
        field: TextField,
        text: &str,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let position = self.position().ok_or(RuleError::TakesNoAnswer)?;
        let entry = &handle.interview().entries[position];
        let version = self.question_versions.get(position).copied().unwrap_or_default();
        handle.edit(field.edit(entry.question.id.clone(), version, text.to_owned()))
    }

    /// Stores the text of a reply that has not ended, and decides nothing.
    pub(super) fn keep_unfinished(
        &self,
        reply: PromptAction,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        match (reply, &self.step) {
            (PromptAction::Note(about, text), _) => {
                let question = about.map(|at| handle.interview().entries[at].question.id.clone());
                handle.edit(Edit::Note { question, text })
            }
            (PromptAction::Write(text), Step::OptionText(_, option, _)) => {
                self.keep(TextField::Option(*option), &text, handle)
            }
            (PromptAction::Comment(field, text), _) => self.keep(field, &text, handle),
            (PromptAction::Write(text), _) => self.keep(TextField::OwnWords, &text, handle),
            _ => Ok(()),
        }
    }

    fn attach(&mut self, path: String, handle: &mut dyn InterviewHandle) -> Result<(), EditError> {
        let question =
            self.question(handle.interview()).ok_or(RuleError::TakesNoAnswer)?.id.clone();
        self.step = self.page_step();
        handle.edit(Edit::TypePath { question: question.clone(), text: path.clone() })?;
        self.remark = handle.attach(&question, &path)?;
        handle.edit(Edit::TypePath { question, text: String::new() })
    }

    /// An option that requires words asks for them each time, so that they can be changed.
    pub(super) fn choose(
        &mut self,
        selected: Vec<usize>,
        text: String,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let Some(position) = self.position() else { return Ok(()) };
        let entry = &handle.interview().entries[position];
        let is_bare_verdict = entry.question.kind == Kind::Review && text.is_empty();
        let text = if is_bare_verdict { entry.response.draft.text.clone() } else { text };
        let mut draft = Draft { selected, text, ..entry.response.draft.clone() };
        draft.clarifications.retain(|it| !entry.question.requires_text(it.option));
        self.answer(draft, None, handle)
    }

    fn answer(
        &mut self,
        draft: Draft,
        phrase: Option<String>,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let Some(position) = self.position() else { return Ok(()) };
        let (question, was_typed) =
            (handle.interview().entries[position].question.clone(), phrase.is_some());
        match handle.edit(Edit::Answer {
            question: question.id.clone(),
            draft: draft.clone(),
            phrase,
        }) {
            Ok(()) => {
                self.name_what_stays(handle.interview());
                return self.advance(handle);
            }
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) => {
                self.remark = was_typed.then(|| "That is not the phrase.".into());
                self.step = Step::Phrase(position, draft);
            }
            Err(EditError::Rule(RuleError::NeedsText(_)))
                if let Some(option) = question.option_lacking_text(&draft) =>
            {
                self.step = Step::OptionText(position, option, draft);
            }
            Err(EditError::Rule(RuleError::NoComment)) => {
                self.step = Step::Words(position, draft.selected);
            }
            Err(why) => return Err(why),
        }
        Ok(())
    }

    /// After a decision, says what was entered for that question and did not go with it.
    pub(super) fn name_what_stays(&mut self, interview: &Interview) {
        let question = self.question(interview).map(|question| question.id.clone());
        let mut items = interview.unsent_if_submitted();
        items.retain(|item| item.question == question && item.kind != UnsentKind::Earlier);
        self.remark = (!items.is_empty()).then(|| unsent::sentences(&items, interview).join("\n"));
    }
}
