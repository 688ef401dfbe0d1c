//! Input while a text field is open. Every change is passed on at once as a draft.

use querent_config::keys::{Action, Chord};
use querent_core::{Edit, Entry, Interview, Kind};
use termina::event::KeyCode;

use super::{Effect, FieldPurpose, Layer, PageRow, Panel, prefilled_default};
use crate::editor::Editor;
use crate::{Input, InterviewHandle, Tone};

impl Panel {
    pub(super) fn start_typing(&mut self, purpose: FieldPurpose, interview: &Interview) {
        let own = if purpose == FieldPurpose::Filter { &self.filter } else { "" };
        let editor = Editor::new(self.stored_text(&purpose, interview).unwrap_or(own));
        match purpose {
            FieldPurpose::Words | FieldPurpose::Path => self.cursor = Some(PageRow::Words),
            FieldPurpose::WordsFor(position) => self.cursor = Some(PageRow::Choice(position)),
            _ => {}
        }
        self.set_layer(Layer::Typing(purpose, editor));
    }

    fn stored_text<'a>(&self, purpose: &FieldPurpose, interview: &'a Interview) -> Option<&'a str> {
        purpose.stored_text(self.entry(interview), interview)
    }

    /// Shows what another surface wrote in the open field, since that is what Enter would send.
    pub(super) fn adopt_stored_text(&mut self, interview: &Interview) {
        let Layer::Typing(purpose, _) = &self.layer else { return };
        if let (Some(stored), Layer::Typing(_, editor)) =
            (self.stored_text(purpose, interview), &mut self.layer)
            && stored != editor.text()
            // Earlier text that is blank is not stored.
            && !(stored.is_empty() && editor.text().trim().is_empty())
        {
            editor.adopt(stored);
        }
    }

    /// The field of the highlighted row, with its text.
    pub(crate) fn field_at_cursor<'a>(
        &self,
        interview: &'a Interview,
    ) -> Option<(FieldPurpose, &'a str)> {
        let entry = self.entry(interview).filter(|entry| !entry.response.flags.withdrawn)?;
        if entry.question.is_secret() {
            return None;
        }
        let purpose = match self.cursor? {
            PageRow::Words => FieldPurpose::main(entry),
            PageRow::Choice(at) if entry.question.requires_text(at) => FieldPurpose::WordsFor(at),
            _ => return None,
        };
        let text = self.stored_text(&purpose, interview)?;
        Some((purpose, text))
    }

    /// Opens the field that text typed on this page belongs in.
    pub(super) fn open_field(&mut self, interview: &Interview) {
        let purpose = match self.field_at_cursor(interview) {
            Some((purpose, _)) => purpose,
            None => FieldPurpose::for_free_text(self.entry(interview)),
        };
        if purpose == FieldPurpose::Note {
            let notice = "This question takes only its options, so your words go in a note.";
            // The words may well say "not this one", so Enter must not take the highlight.
            (self.notice, self.cursor) = (Some((Tone::Muted, notice.into())), None);
        }
        self.start_typing(purpose, interview);
    }

    pub(super) fn start_words(
        &mut self,
        words: &str,
        pasted: bool,
        handle: &mut dyn InterviewHandle,
    ) {
        self.open_field(handle.interview());
        if let Some(default) = self.entry(handle.interview()).and_then(prefilled_default)
            && matches!(self.layer, Layer::Typing(FieldPurpose::Words, _))
        {
            self.change_text(handle, |editor| editor.replace(&default));
        }
        self.insert(words, pasted, handle);
    }

    /// An editing chord goes back into the text of the highlighted field, or its default. Returns
    /// whether it did. In an empty field, a chord that has an `action` keeps it.
    pub(super) fn resumes_field(
        &mut self,
        chord: Chord,
        action: Option<Action>,
        handle: &mut dyn InterviewHandle,
    ) -> bool {
        let interview = handle.interview();
        let (Some(Entry { question, response }), Some((purpose, text))) =
            (self.entry(interview).cloned(), self.field_at_cursor(interview))
        else {
            return false;
        };
        if chord.typed().is_some() || !Editor::takes(chord) || text.is_empty() && action.is_some() {
            return false;
        }
        if let (FieldPurpose::Path, "", KeyCode::Backspace) = (&purpose, text, chord.code)
            && let Some(path) = response.draft.attachments.last()
        {
            self.apply(Edit::Detach { question: question.id.clone(), path: path.clone() }, handle);
            return true;
        }
        let default =
            question.default_text().filter(|_| text.is_empty() && purpose == FieldPurpose::Words);
        self.start_typing(purpose, interview);
        self.change_text(handle, |editor| {
            if let Some(default) = default {
                editor.replace(&default);
            }
            editor.chord(chord);
        });
        true
    }

    /// Deletes a field's text, which has done its job, and closes the field.
    pub(super) fn clear_field(&mut self, purpose: FieldPurpose, handle: &mut dyn InterviewHandle) {
        if let Some(edit) = purpose.edit(self.entry(handle.interview()), String::new()) {
            self.apply(edit, handle);
        }
        self.set_layer(Layer::None);
    }

    pub(super) fn open_filter(&mut self, interview: &Interview) {
        if self.rows(interview).iter().any(|row| matches!(row, PageRow::Choice(_)))
            || !self.filter.is_empty()
        {
            self.start_typing(FieldPurpose::Filter, interview);
        }
    }

    /// The "filter" was an answer that began with a slash, such as a path.
    pub(super) fn take_filter_as_words(&mut self, handle: &mut dyn InterviewHandle) {
        let key = self.keys.chords(Action::Filter).find_map(|chord| chord.typed());
        let words: String =
            key.into_iter().chain(std::mem::take(&mut self.filter).chars()).collect();
        self.start_words(&words, false, handle);
    }

    pub(super) fn open_note(&mut self, interview: &Interview) {
        let has_own = self.entry(interview).is_some_and(Entry::takes_answer);
        let in_own = matches!(self.layer, Layer::Typing(FieldPurpose::Note, _));
        self.start_typing(
            if has_own && !in_own { FieldPurpose::Note } else { FieldPurpose::WholeNote },
            interview,
        );
    }

    pub(super) fn handle_field_input(
        &mut self,
        input: &Input,
        repeated: Option<Action>,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        if let Some(text) = input.text() {
            self.insert(&text, matches!(input, Input::Paste(_)), handle);
            return None;
        }
        let Input::Key(chord) = input else { return None };
        let chord = &self.keys.in_field().as_editing_key(*chord);
        let mut was_editing_chord = false;
        self.change_text(handle, |editor| was_editing_chord = editor.chord(*chord));
        if was_editing_chord {
            return None;
        }
        let has_matches = matches!(self.rows(handle.interview()).first(), Some(PageRow::Choice(_)));
        let is_image =
            self.entry(handle.interview()).map(FieldPurpose::main) == Some(FieldPurpose::Path);
        let may_be_command = repeated != Some(Action::Commit) && self.may_be_host_command();
        let action = self.keys.in_field().action(*chord);
        self.arming.follows_chat &= action != Some(Action::Commit) || repeated != action;
        let may_be_message = self.possible_message().is_some();
        let Layer::Typing(purpose, editor) = &mut self.layer else { return None };
        match (action, purpose.clone()) {
            (None, _) => self.jump(chord.jump()?, handle.interview()),
            (Some(Action::Commit), _) if may_be_command => self.ask_if_command(),
            (Some(Action::Commit), _) if may_be_message => self.ask_if_message(),
            (Some(Action::Hide), _) if may_be_message => return self.move_to_chat(handle),
            (Some(Action::Commit), FieldPurpose::Filter) if !has_matches => {
                self.take_filter_as_words(handle)
            }
            (Some(Action::Commit), FieldPurpose::Earlier(..)) => self.leave_earlier_text(),
            (Some(Action::Commit), FieldPurpose::Path) if !is_image => self.leave_earlier_text(),
            (Some(Action::Commit), FieldPurpose::Path) if !editor.text().trim().is_empty() => {
                self.attach_typed(handle)
            }
            (Some(Action::Commit), FieldPurpose::Path) if self.cursor != Some(PageRow::Words) => {
                self.set_layer(Layer::None)
            }
            (Some(Action::Commit), FieldPurpose::WholeComment) => {
                self.go_to_verdict(handle.interview())
            }
            (Some(Action::Commit), FieldPurpose::Note) => self.finish_note(self.position(), handle),
            (Some(Action::Commit), FieldPurpose::WholeNote) => self.finish_note(None, handle),
            (Some(Action::Back), _) | (Some(Action::Commit), FieldPurpose::Filter) => {
                self.set_layer(Layer::None);
            }
            (Some(Action::Commit), FieldPurpose::Phrase(draft)) => {
                let phrase = editor.text().to_owned();
                self.answer(draft, Some(phrase), handle);
            }
            (Some(Action::NewLine), _) => {
                if self.takes_new_lines(handle.interview()) {
                    self.insert("\n", false, handle);
                }
            }
            (Some(action @ (Action::Up | Action::Down)), purpose) => {
                let step = if action == Action::Up { -1 } else { 1 };
                if editor.step_row(step) {
                    self.viewport.follow_cursor();
                } else {
                    self.step_out(step, &purpose, handle);
                }
            }
            (Some(action), _) => return self.run_action(action, repeated, handle),
        }
        None
    }

    /// An arrow past the first or last row of a field.
    fn step_out(&mut self, step: isize, purpose: &FieldPurpose, handle: &mut dyn InterviewHandle) {
        let has_choices =
            self.entry(handle.interview()).is_some_and(|it| it.question.kind.has_choices());
        match purpose {
            FieldPurpose::Words | FieldPurpose::Path if !has_choices => {}
            FieldPurpose::Note if has_choices && self.cursor.is_none() => self.layer = Layer::None,
            FieldPurpose::Words
            | FieldPurpose::WordsFor(_)
            | FieldPurpose::Path
            | FieldPurpose::Earlier(..)
            | FieldPurpose::Comment(_)
            | FieldPurpose::WholeComment
            | FieldPurpose::Changes
            | FieldPurpose::Filter => self.layer = Layer::None,
            FieldPurpose::Note | FieldPurpose::WholeNote | FieldPurpose::Phrase(_) => {
                return self.viewport.scroll_by(step);
            }
        }
        self.step(step, handle);
    }

    pub(crate) fn takes_new_lines(&self, interview: &Interview) -> bool {
        match &self.layer {
            Layer::Typing(
                FieldPurpose::Note
                | FieldPurpose::WholeNote
                | FieldPurpose::Earlier(..)
                | FieldPurpose::Comment(_)
                | FieldPurpose::WholeComment
                | FieldPurpose::Changes,
                _,
            ) => true,
            Layer::Typing(FieldPurpose::Words | FieldPurpose::WordsFor(_), _) => {
                self.entry(interview).is_some_and(|Entry { question, .. }| {
                    question.multiline && question.kind != Kind::Number
                })
            }
            _ => false,
        }
    }

    fn insert(&mut self, text: &str, pasted: bool, handle: &mut dyn InterviewHandle) {
        self.change_text(handle, |editor| editor.insert(text));
        // A file dropped on the terminal arrives as a paste of its path.
        if pasted && matches!(self.layer, Layer::Typing(FieldPurpose::Path, _)) {
            self.attach_typed(handle);
        }
    }

    pub(super) fn nudge(&mut self, step: i64, handle: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(handle.interview()) else { return };
        let text = question.nudge(&response.draft.text, step);
        if matches!(self.layer, Layer::Typing(FieldPurpose::Words, _)) {
            self.change_text(handle, |editor| editor.replace(&text));
        } else {
            self.layer = Layer::None;
            self.apply(
                Edit::Type {
                    question: question.id.clone(),
                    text,
                    question_version: response.draft.question_version,
                },
                handle,
            );
            self.viewport.follow_cursor();
        }
    }

    /// Changes the open field and passes its text on. A declined change is taken back.
    pub(super) fn change_text(
        &mut self,
        handle: &mut dyn InterviewHandle,
        change: impl FnOnce(&mut Editor),
    ) {
        let entry = self.entry(handle.interview());
        let Layer::Typing(purpose, editor) = &mut self.layer else { return };
        let before = (editor.text().to_owned(), editor.caret());
        change(editor);
        let text = editor.text().to_owned();
        if text != before.0 || editor.caret() != before.1 {
            self.viewport.follow_cursor();
        }
        if text == before.0 {
            return;
        }
        if *purpose == FieldPurpose::Filter {
            // No match is highlighted, since the "filter" may be the start of an answer.
            (self.filter, self.cursor, self.viewport.first_option) = (text, None, 0);
            return;
        }
        match purpose.edit(entry, text).map(|edit| handle.edit(edit)) {
            Some(Ok(())) => self.follow_typing(handle),
            Some(Err(why)) => {
                editor.undo();
                self.show_error(why);
            }
            None => {}
        }
    }

    /// Writing for an option selects it, and own words take the place of a single choice.
    pub(super) fn follow_typing(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(handle.interview()) else { return };
        let (draft, is_multi) = (&response.draft, question.kind == Kind::Multi);
        let selected = match self.layer {
            Layer::Typing(FieldPurpose::Words, _) if !is_multi && !draft.selected.is_empty() => {
                Vec::new()
            }
            Layer::Typing(FieldPurpose::WordsFor(at), _) if !draft.selected.contains(&at) => {
                if is_multi {
                    draft.toggled(at)
                } else {
                    vec![at]
                }
            }
            _ => return,
        };
        let question_version = draft.question_version;
        self.apply(
            Edit::Select { question: question.id.clone(), selected, question_version },
            handle,
        );
    }
}
