//! Turning what is on screen into edits. Whether they are valid is for the core to say.

use querent_config::keys::Action;
use querent_core::{Draft, Edit, Entry, Kind, RuleError, Stance};

use super::{FieldPurpose, Layer, Page, PageRow, Panel, Passage};
use crate::{EditError, InterviewHandle, Tone, navigation};

impl Panel {
    /// Handles Enter, the only key that sends an answer.
    pub(super) fn commit(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(entry) = self.entry(handle.interview()).cloned() else {
            return self.commit_summary(handle);
        };
        let Entry { question, response } = &entry;
        let draft = response.draft.clone();
        let has_path = !response.unfinished.path.trim().is_empty();
        match (question.kind, self.cursor) {
            _ if self.shows_as_withdrawn(handle.interview()) => self.advance(handle),
            (Kind::Info, _) if self.waits_to_be_shown(handle) => {}
            (Kind::Info, _) => self.advance(handle),
            (_, Some(PageRow::Chat)) => self.discuss(&entry, handle),
            (_, None) if response.draft_stance == Some(Stance::Discuss) => {
                self.discuss(&entry, handle)
            }
            (_, None) if response.draft_stance == Some(Stance::Skipped) => self.skip(handle),
            (Kind::Image, _) if has_path => self.attach_typed(handle),
            (Kind::Image | Kind::Secret, _) => self.answer(question.as_meant(draft), None, handle),
            (Kind::Number | Kind::Text, _) if draft.text.is_empty() => {
                let text = question.default_text().unwrap_or_default();
                self.answer(Draft { text, ..draft }, None, handle);
            }
            (Kind::Number | Kind::Text, _) => self.answer(draft, None, handle),
            (_, Some(PageRow::Words)) if draft.text.is_empty() && !self.filter.is_empty() => {
                self.take_filter_as_words(handle)
            }
            _ if self.opens_words(&entry) => {
                self.start_typing(FieldPurpose::Words, handle.interview())
            }
            (_, Some(PageRow::Words)) if !has_own_answer(&entry) => {
                self.start_typing(FieldPurpose::Words, handle.interview());
                self.notice = Some((Tone::Muted, "Type your answer first.".into()));
            }
            (_, Some(PageRow::NoOption)) => self.answer(
                question.as_meant(Draft { selected: Vec::new(), ..draft }),
                None,
                handle,
            ),
            (_, None) if !has_ticks(&entry) => {
                self.notice = Some((Tone::Muted, "Move to your answer first.".into()))
            }
            (Kind::Multi, _) if has_ticks(&entry) => {
                self.answer(question.as_meant(draft), None, handle)
            }
            (Kind::Multi, Some(PageRow::Choice(_))) => {
                self.toggle(handle);
                let notice = format!("Ticked. {} again answers.", self.key_for(Action::Commit));
                self.notice.get_or_insert((Tone::Muted, notice));
            }
            (Kind::Confirm, Some(PageRow::Words))
                if let [named] = question.choices_named(draft.text.trim())[..] =>
            {
                self.clear_field(FieldPurpose::Words, handle);
                self.highlight(PageRow::Choice(named));
                self.choose(&entry, named, handle);
            }
            (_, Some(PageRow::Choice(position))) => self.choose(&entry, position, handle),
            _ => self.answer(Draft { selected: Vec::new(), ..draft }, None, handle),
        }
    }

    fn commit_summary(&mut self, handle: &mut dyn InterviewHandle) {
        let interview = handle.interview();
        match self.cursor {
            Some(PageRow::Summary(position)) => self.open(Page::Question(position), interview),
            _ if interview.is_live() => {
                self.open_after_answer(navigation::first(interview), interview)
            }
            _ => {
                if !self.waits_for_paste() && !self.scrolls_to(self.unseen_for_submit(interview)) {
                    self.apply(Edit::Submit, handle);
                }
            }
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
            _ => self.commit(handle),
        }
    }

    fn choose(
        &mut self,
        Entry { question, response }: &Entry,
        position: usize,
        handle: &mut dyn InterviewHandle,
    ) {
        let draft = question.as_meant(Draft { selected: vec![position], ..response.draft.clone() });
        if question.option_lacking_text(&draft).is_some()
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
        let Some(position) = self.position() else { return };
        let entry = &handle.interview().entries[position];
        if self.refuses_unread_change() {
            return;
        }
        let is_choice = !draft.selected.is_empty() || self.cursor == Some(PageRow::NoOption);
        let unseen = self.unseen_for_answer(position, entry, is_choice.then_some(&draft.selected));
        if self.waits_for_paste() || self.scrolls_to(unseen) {
            return;
        }
        let (question, was_typed) = (entry.question.clone(), phrase.is_some());
        match handle.edit(Edit::Answer {
            question: question.id.clone(),
            draft: draft.clone(),
            phrase,
        }) {
            Ok(()) => {
                self.note_decision(handle);
                self.advance(handle);
            }
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) if !was_typed => {
                self.start_typing(FieldPurpose::Phrase(draft), handle.interview());
            }
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) => {
                self.show_error("That is not the phrase.");
            }
            Err(why @ EditError::Rule(RuleError::NeedsText(_))) => {
                if let Some(option) = question.option_lacking_text(&draft) {
                    self.filter.clear();
                    self.start_typing(FieldPurpose::WordsFor(option), handle.interview());
                }
                self.show_error(why);
            }
            Err(why @ EditError::Rule(RuleError::NoComment)) => {
                self.start_typing(FieldPurpose::Changes, handle.interview());
                self.notice = Some((Tone::Muted, why.to_string()));
            }
            Err(why @ EditError::Rule(RuleError::Withdrawn)) => {
                self.set_layer(Layer::None);
                self.show_error(why);
            }
            Err(why) => self.show_refusal(why),
        }
    }

    fn discuss(&mut self, Entry { question, response }: &Entry, handle: &mut dyn InterviewHandle) {
        if self.refuses_unread_change() || self.waits_to_be_shown(handle) || self.waits_for_paste()
        {
            return;
        }
        let question_version = response.draft.question_version;
        if self.apply(Edit::Discuss { question: question.id.clone(), question_version }, handle) {
            self.note_decision(handle);
            self.advance(handle);
        }
    }

    pub(super) fn skip(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        if self.refuses_unread_change() || self.waits_to_be_shown(handle) || self.waits_for_paste()
        {
            return;
        }
        let entry = &handle.interview().entries[position];
        let question_version = entry.response.draft.question_version;
        let skip = Edit::Skip { question: entry.question.id.clone(), question_version };
        if !entry.takes_answer() || self.apply(skip, handle) {
            self.note_decision(handle);
            let next = navigation::leave_question(position, handle);
            self.go_to(next, handle);
        }
    }

    /// Going past a question is no choice, so it is enough that the question has shown at all.
    fn waits_to_be_shown(&mut self, handle: &dyn InterviewHandle) -> bool {
        let question =
            self.position().map(|at| Passage::question(at, &handle.interview().entries[at]));
        self.scrolls_to(question.filter(|question| !self.seen.has_part_of(*question)))
    }

    pub(super) fn note_decision(&mut self, handle: &dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        let entry = &handle.interview().entries[position];
        self.seen.insert(Passage::decision(position, entry));
        self.name_what_stays(&entry.question.id, handle.interview());
    }

    pub(super) fn advance(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        let next = navigation::advance(position, handle);
        self.go_to(next, handle);
    }

    fn go_to(&mut self, next: Result<Page, EditError>, handle: &dyn InterviewHandle) {
        match next {
            Ok(page) => self.open_after_answer(page, handle.interview()),
            Err(why) => self.show_refusal(why),
        }
    }

    /// The page that was taking an image in may be gone, so the way to remove it is named.
    pub(super) fn show_refusal(&mut self, why: EditError) {
        match why {
            EditError::Rule(RuleError::Uploading(name)) => {
                let key = self.key_for(Action::Unsent);
                self.show_error(format!(
                    "The image {name} has not arrived. Wait, or remove it with {key}."
                ));
            }
            why => self.show_error(why),
        }
    }

    /// Enter in a note.
    pub(super) fn finish_note(&mut self, about: Option<usize>, handle: &mut dyn InterviewHandle) {
        // Where only options are taken, typing one's name is a way to go to it.
        if let Some(Entry { question, response }) = about.map(|at| &handle.interview().entries[at])
            && let (None, [named]) =
                (self.cursor, &question.choices_named(response.note.trim())[..])
        {
            self.highlight(PageRow::Choice(*named));
            return self.clear_field(FieldPurpose::Note, handle);
        }
        match navigation::finish_note(about, handle) {
            Ok(is_sent) => {
                self.set_layer(Layer::None);
                self.sync.key_at = None;
                self.notice = is_sent.then(|| (Tone::Success, "Note sent.".into()));
            }
            Err(why) => self.show_error(why),
        }
    }

    /// Ticks every option that the filter shows, or unticks them if all are ticked.
    pub(super) fn tick_all(&mut self, handle: &mut dyn InterviewHandle) {
        let entry = self.entry(handle.interview()).filter(|it| it.question.kind == Kind::Multi);
        let Some(Entry { question, response }) = entry else { return };
        let rows = self.rows(handle.interview());
        let is_shown = |at: &usize| rows.contains(&PageRow::Choice(*at));
        let is_ticked = |at: &usize| response.draft.selected.contains(at);
        let all = 0..question.choices().len();
        let ticks = !all.clone().filter(is_shown).all(|at| is_ticked(&at));
        let selected = all.filter(|at| if is_shown(at) { ticks } else { is_ticked(at) }).collect();
        let question_version = response.draft.question_version;
        self.apply(
            Edit::Select { question: question.id.clone(), selected, question_version },
            handle,
        );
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
}

/// Whether this is a `multi` in which something is ticked, own words included.
pub(crate) fn has_ticks(Entry { question, response }: &Entry) -> bool {
    let has_words = question.allow_other && !response.draft.text.trim().is_empty();
    question.kind == Kind::Multi && (has_words || !response.draft.selected.is_empty())
}

/// Whether Enter on "Something else…" has anything to send.
fn has_own_answer(entry: &Entry) -> bool {
    let draft = &entry.response.draft;
    has_ticks(entry) || !draft.text.trim().is_empty() || !draft.attachments.is_empty()
}
