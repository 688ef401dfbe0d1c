//! Input while a text field is open. Every change is passed on at once as a draft.

use querent_config::keys::{Action, Chord};
use querent_core::{Edit, Entry, Interview, Kind, text};
use termina::event::KeyCode;

use super::{Effect, FieldPurpose, Layer, PageRow, Panel};
use crate::editor::Editor;
use crate::{EditorError, Input, InterviewHandle, Tone};

impl Panel {
    pub(super) fn start_typing(&mut self, purpose: FieldPurpose, interview: &Interview) {
        let own = if purpose == FieldPurpose::Filter { &self.filter } else { "" };
        let editor = Editor::new(self.stored_text(&purpose, interview).unwrap_or(own));
        match purpose {
            FieldPurpose::Words => self.cursor = Some(PageRow::Words),
            FieldPurpose::WordsFor(position) => self.cursor = Some(PageRow::Choice(position)),
            _ => {}
        }
        self.set_layer(Layer::Typing(purpose, editor));
    }

    fn stored_text<'a>(&self, purpose: &FieldPurpose, interview: &'a Interview) -> Option<&'a str> {
        match purpose {
            FieldPurpose::Words | FieldPurpose::WordsFor(_) => {
                Some(&self.entry(interview)?.response.draft.text)
            }
            FieldPurpose::Note => Some(&self.entry(interview)?.response.note),
            FieldPurpose::WholeNote => Some(&interview.note),
            FieldPurpose::Filter | FieldPurpose::Phrase(_) => None,
        }
    }

    /// Shows what another surface wrote in the open field, since that is what Enter would send.
    pub(super) fn adopt_stored_text(&mut self, interview: &Interview) {
        let Layer::Typing(purpose, _) = &self.layer else { return };
        if let (Some(stored), Layer::Typing(_, editor)) =
            (self.stored_text(purpose, interview), &mut self.layer)
            && stored != editor.text()
        {
            editor.adopt(stored);
        }
    }

    /// Opens the field that text typed on this page belongs in.
    fn open_field(&mut self, interview: &Interview) {
        let entry = self.entry(interview);
        let entry = entry.filter(|entry| entry.takes_answer() && !entry.response.flags.withdrawn);
        let purpose = match (entry.map(|entry| &entry.question), self.cursor) {
            (None, _) => FieldPurpose::WholeNote,
            (Some(question), Some(PageRow::Choice(at))) if question.choices()[at].requires_text => {
                FieldPurpose::WordsFor(at)
            }
            (Some(question), _) if question.allow_other || !question.kind.has_choices() => {
                FieldPurpose::Words
            }
            _ => FieldPurpose::Note,
        };
        if purpose == FieldPurpose::Note {
            let notice = "This question takes only its options, so your words go in a note.";
            self.notice = Some((Tone::Muted, notice.into()));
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
        self.insert(words, pasted, handle);
    }

    /// Backspace and the like go back into a field's text, or its default.
    pub(super) fn resume_words(&mut self, chord: Chord, handle: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(handle.interview()).cloned() else {
            return;
        };
        if self.cursor != Some(PageRow::Words) {
            return;
        }
        if response.draft.text.is_empty()
            && chord.code == KeyCode::Backspace
            && let Some(path) = response.draft.attachments.last()
        {
            self.apply(Edit::Detach { question: question.id.clone(), path: path.clone() }, handle);
            return;
        }
        self.start_typing(FieldPurpose::Words, handle.interview());
        self.change_text(handle, |editor| {
            if let Some(default) = question.default_text().filter(|_| editor.text().is_empty()) {
                editor.replace(&default);
            }
            editor.chord(chord);
        });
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
        let mut was_editing_chord = false;
        self.change_text(handle, |editor| was_editing_chord = editor.chord(*chord));
        if was_editing_chord {
            return None;
        }
        let has_matches = matches!(self.rows(handle.interview()).first(), Some(PageRow::Choice(_)));
        let Layer::Typing(purpose, editor) = &mut self.layer else { return None };
        match (self.keys.action(*chord), purpose.clone()) {
            (None, _) => self.jump(chord.jump()?, handle.interview()),
            // A "filter" that fits nothing was an answer that began with a slash, such as a path.
            (Some(Action::Commit), FieldPurpose::Filter) if !has_matches => {
                let words =
                    format!("{}{}", self.key_for(Action::Filter), std::mem::take(&mut self.filter));
                self.start_words(&words, false, handle);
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
            FieldPurpose::Words | FieldPurpose::WordsFor(_) if !has_choices => {}
            FieldPurpose::Words | FieldPurpose::WordsFor(_) | FieldPurpose::Filter => {
                self.layer = Layer::None
            }
            FieldPurpose::Note | FieldPurpose::WholeNote | FieldPurpose::Phrase(_) => {
                return self.viewport.scroll_by(step);
            }
        }
        self.step(step, handle);
    }

    pub(crate) fn takes_new_lines(&self, interview: &Interview) -> bool {
        match &self.layer {
            Layer::Typing(FieldPurpose::Note | FieldPurpose::WholeNote, _) => true,
            Layer::Typing(FieldPurpose::Words | FieldPurpose::WordsFor(_), _) => {
                self.entry(interview).is_some_and(|Entry { question, .. }| {
                    question.multiline && !matches!(question.kind, Kind::Number | Kind::Image)
                })
            }
            _ => false,
        }
    }

    fn insert(&mut self, text: &str, pasted: bool, handle: &mut dyn InterviewHandle) {
        self.change_text(handle, |editor| editor.insert(text));
        // A file dropped on the terminal arrives as a paste of its path.
        let is_image =
            self.entry(handle.interview()).is_some_and(|it| it.question.kind == Kind::Image);
        if pasted && is_image && matches!(self.layer, Layer::Typing(FieldPurpose::Words, _)) {
            self.attach_typed(handle);
        }
    }

    pub(super) fn attach_typed(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(handle.interview()).cloned() else {
            return;
        };
        match handle.attach(&question.id, &response.draft.text) {
            Ok(remark) => {
                self.notice = remark.map(|remark| (Tone::Warning, remark));
                self.apply(
                    Edit::Type {
                        question: question.id.clone(),
                        text: String::new(),
                        question_version: response.draft.question_version,
                    },
                    handle,
                );
                self.set_layer(Layer::None);
            }
            Err(why) => self.show_error(format!(
                "{why} Words can go in a note ({}).",
                self.key_for(Action::Note)
            )),
        }
    }

    pub(super) fn nudge(&mut self, step: i64, handle: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(handle.interview()) else { return };
        let text = question.nudge(&response.draft.text, step);
        if matches!(self.layer, Layer::Typing(..)) {
            self.change_text(handle, |editor| editor.replace(&text));
        } else {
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

    pub(super) fn edit_externally(&mut self, handle: &mut dyn InterviewHandle) -> Option<Effect> {
        if matches!(self.layer, Layer::None) {
            self.open_field(handle.interview());
        }
        match &self.layer {
            Layer::Typing(FieldPurpose::Filter | FieldPurpose::Phrase(_), _) => None,
            Layer::Typing(_, editor) => Some(Effect::EditExternally(editor.text().to_owned())),
            _ => None,
        }
    }

    /// Takes the outcome of [`Effect::EditExternally`]: the new text, or why there is none.
    pub fn edited(
        &mut self,
        outcome: Result<String, EditorError>,
        handle: &mut dyn InterviewHandle,
    ) {
        self.apply(Edit::Touch, handle);
        match outcome.map(|saved| text::clean_typed(&saved)) {
            // Editors end a file with a line break that the person did not type.
            Ok(saved) => self.change_text(handle, |editor| {
                editor.replace(saved.strip_suffix('\n').unwrap_or(&saved));
            }),
            Err(why) => self.show_error(why),
        }
    }

    /// Changes the open field and passes its text on. A declined change is taken back.
    fn change_text(&mut self, handle: &mut dyn InterviewHandle, change: impl FnOnce(&mut Editor)) {
        let question = self.entry(handle.interview()).map(|entry| entry.question.id.clone());
        let question_version =
            self.entry(handle.interview()).map_or(0, |entry| entry.response.draft.question_version);
        let Layer::Typing(purpose, editor) = &mut self.layer else { return };
        let before = (editor.text().to_owned(), editor.caret());
        change(editor);
        let text = editor.text().to_owned();
        if text != before.0 || editor.caret() != before.1 {
            self.viewport.follow_cursor();
        }
        let edit = match (&*purpose, question) {
            _ if text == before.0 => return,
            (FieldPurpose::WordsFor(option), Some(question)) => {
                Edit::Clarify { question, option: *option, text, question_version }
            }
            (FieldPurpose::Words, Some(question)) => {
                Edit::Type { question, text, question_version }
            }
            (FieldPurpose::Note, question) => Edit::Note { question, text },
            (FieldPurpose::WholeNote, _) => Edit::Note { question: None, text },
            (FieldPurpose::Filter, _) => return self.set_filter(text, handle.interview()),
            _ => return,
        };
        if let Err(why) = handle.edit(edit) {
            editor.undo();
            self.show_error(why);
        }
    }

    fn set_filter(&mut self, filter: String, interview: &Interview) {
        self.filter = filter;
        let is_safe = self.entry(interview).is_some_and(|entry| !entry.question.dangerous);
        let first = self.rows(interview).first().copied();
        self.cursor = first.filter(|row| is_safe && matches!(row, PageRow::Choice(_)));
    }
}
