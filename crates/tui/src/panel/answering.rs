//! Turning what is on screen into edits. Whether they are valid is for the core to say.

use querent_config::keys::Action;
use querent_core::{Draft, Edit, Entry, Kind, RuleError};

use super::{FieldPurpose, Layer, Page, PageRow, Panel};
use crate::{EditError, InterviewHandle, Tone, navigation};

impl Panel {
    /// Handles Enter, the only key that sends an answer.
    pub(super) fn commit(&mut self, is_repeat: bool, handle: &mut dyn InterviewHandle) {
        let Some(entry) = self.entry(handle.interview()).cloned() else {
            match self.cursor {
                Some(PageRow::Summary(position)) => {
                    self.open(Page::Question(position), handle.interview())
                }
                _ if handle.interview().is_live() => {
                    self.open_after_answer(
                        navigation::first(handle.interview()),
                        handle.interview(),
                    );
                }
                _ => {
                    self.apply(Edit::Submit, handle);
                }
            }
            return;
        };
        let Entry { question, response } = &entry;
        let draft = response.draft.clone();
        match (question.kind, self.cursor) {
            _ if self.shows_as_withdrawn(handle.interview()) => self.advance(handle),
            (Kind::Info, _) => self.advance(handle),
            (_, Some(PageRow::Chat)) => {
                let discuss = Edit::Discuss {
                    question: question.id.clone(),
                    question_version: draft.question_version,
                };
                if self.apply(discuss, handle) {
                    self.advance(handle);
                }
            }
            (Kind::Image, _) if !draft.text.trim().is_empty() => self.attach_typed(handle),
            (Kind::Number | Kind::Text, _) if draft.text.is_empty() => {
                let text = question.default_text().unwrap_or_default();
                self.answer(Draft { text, ..draft }, None, handle);
            }
            (Kind::Number | Kind::Text | Kind::Image, _) => self.answer(draft, None, handle),
            _ if self.opens_words(&entry) => {
                self.start_typing(FieldPurpose::Words, handle.interview())
            }
            (_, Some(PageRow::Words)) if draft.text.trim().is_empty() && !has_ticks(&entry) => {
                self.start_typing(FieldPurpose::Words, handle.interview());
                self.notice = Some((Tone::Muted, "Type your answer first.".into()));
            }
            (Kind::Multi, _) if draft.is_empty() && !is_repeat => {
                let (tick, enter) = (self.key_for(Action::Toggle), self.key_for(Action::Commit));
                let notice =
                    format!("Nothing is ticked: {tick} ticks, {enter} again answers \"none\".");
                self.ask_to_repeat(Action::Commit, notice);
            }
            (Kind::Multi, _) => self.answer(question.as_meant(draft), None, handle),
            (Kind::Confirm, Some(PageRow::Words))
                if let [named] = question.choices_named(draft.text.trim())[..] =>
            {
                self.choose(&entry, named, handle);
            }
            (_, Some(PageRow::Words)) => {
                self.answer(Draft { selected: Vec::new(), ..draft }, None, handle)
            }
            (_, Some(PageRow::Choice(position))) => self.choose(&entry, position, handle),
            _ => self.notice = Some((Tone::Muted, "Move to your answer first.".into())),
        }
    }

    /// Where letters are commands, Enter on an empty "Something else…" opens its field.
    pub(crate) fn opens_words(&self, entry: &Entry) -> bool {
        self.keys.has_letters()
            && self.cursor == Some(PageRow::Words)
            && matches!(self.layer, Layer::None)
            && entry.response.draft.text.trim().is_empty()
    }

    /// Handles a digit in a key preset where digits choose their row at once.
    pub(super) fn choose_row(&mut self, row: PageRow, handle: &mut dyn InterviewHandle) {
        self.highlight(row);
        match (self.entry(handle.interview()).map(|entry| entry.question.kind), row) {
            (_, PageRow::Words) => self.start_typing(FieldPurpose::Words, handle.interview()),
            (Some(Kind::Multi), PageRow::Choice(_)) => self.toggle(handle),
            _ => self.commit(false, handle),
        }
    }

    fn choose(
        &mut self,
        Entry { question, response }: &Entry,
        position: usize,
        handle: &mut dyn InterviewHandle,
    ) {
        let draft = question.as_meant(Draft { selected: vec![position], ..response.draft.clone() });
        if question.requires_text(position)
            && !matches!(self.layer, Layer::Typing(FieldPurpose::WordsFor(_), _))
        {
            return self.start_typing(FieldPurpose::WordsFor(position), handle.interview());
        }
        self.answer(draft, None, handle);
    }

    pub(super) fn answer(
        &mut self,
        draft: Draft,
        phrase: Option<String>,
        handle: &mut dyn InterviewHandle,
    ) {
        let Some(Entry { question, .. }) = self.entry(handle.interview()).cloned() else { return };
        if std::mem::take(&mut self.sync.has_unread_change) {
            return self.show_error(RuleError::Reworded);
        }
        let was_typed = phrase.is_some();
        match handle.edit(Edit::Answer {
            question: question.id.clone(),
            draft: draft.clone(),
            phrase,
        }) {
            Ok(()) => self.advance(handle),
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) if !was_typed => {
                self.start_typing(FieldPurpose::Phrase(draft), handle.interview());
            }
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) => {
                self.show_error("That is not the phrase.");
            }
            Err(why @ EditError::Rule(RuleError::NeedsText(_))) => {
                let mut selected = draft.selected.into_iter();
                if let Some(position) = selected.find(|it| question.choices()[*it].requires_text) {
                    self.start_typing(FieldPurpose::WordsFor(position), handle.interview());
                }
                self.show_error(why);
            }
            Err(why @ EditError::Rule(RuleError::Withdrawn)) => {
                self.set_layer(Layer::None);
                self.show_error(why);
            }
            Err(why) => self.show_error(why),
        }
    }

    fn advance(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        let next = navigation::advance(position, handle);
        self.go_to(next, handle);
    }

    fn go_to(&mut self, next: Result<Page, EditError>, handle: &dyn InterviewHandle) {
        match next {
            Ok(page) => self.open_after_answer(page, handle.interview()),
            Err(why) => self.show_error(why),
        }
    }

    /// Enter in a note.
    pub(super) fn finish_note(&mut self, about: Option<usize>, handle: &mut dyn InterviewHandle) {
        match navigation::finish_note(about, handle) {
            Ok(is_sent) => {
                self.set_layer(Layer::None);
                self.sync.key_at = None;
                self.notice = is_sent.then(|| (Tone::Success, "Note sent.".into()));
            }
            Err(why) => self.show_error(why),
        }
    }

    pub(super) fn toggle(&mut self, handle: &mut dyn InterviewHandle) {
        let (Some(Entry { question, response }), Some(PageRow::Choice(position))) =
            (self.entry(handle.interview()), self.cursor)
        else {
            return;
        };
        if question.kind == Kind::Multi {
            let (selected, question_version) =
                (response.draft.toggled(position), response.draft.question_version);
            self.apply(
                Edit::Select { question: question.id.clone(), selected, question_version },
                handle,
            );
        }
    }

    pub(super) fn skip(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        let entry = &handle.interview().entries[position];
        let question_version = entry.response.draft.question_version;
        let skip = Edit::Skip { question: entry.question.id.clone(), question_version };
        if !entry.takes_answer() || self.apply(skip, handle) {
            let next = navigation::leave_question(position, handle);
            self.go_to(next, handle);
        }
    }

    /// A live interview has no review to catch a stray key, so there the key must be pressed twice.
    pub(super) fn accept_all(&mut self, is_repeat: bool, handle: &mut dyn InterviewHandle) {
        let is_live = handle.interview().is_live();
        if !is_repeat {
            self.sync.question_versions = handle.interview().question_versions();
        }
        let accept =
            Edit::AcceptRecommendations { question_versions: self.sync.question_versions.clone() };
        if !handle.interview().has_open_recommendation() {
            self.notice = Some((Tone::Muted, "No recommendation is open to accept.".into()));
            if !is_live {
                self.open(Page::Review, handle.interview());
            }
        } else if is_live && !is_repeat {
            let key = self.key_for(Action::AcceptAll);
            let notice = format!("Press {key} again to send every open recommendation.");
            self.ask_to_repeat(Action::AcceptAll, notice);
        } else if self.apply(accept, handle) {
            self.open_after_answer(
                navigation::after(Page::Review, handle.interview()),
                handle.interview(),
            );
        }
    }
}

fn has_ticks(Entry { question, response }: &Entry) -> bool {
    question.kind == Kind::Multi && !response.draft.selected.is_empty()
}
