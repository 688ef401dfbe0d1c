//! Input while a text field is open. Every change is passed on at once as a draft.

use querent_core::{Edit, Entry, Interview, Kind, text};
use termina::event::KeyCode;

use super::{Effect, Layer, Panel, Purpose, Row};
use crate::editor::Editor;
use crate::{Action, Chord, Input, InterviewHandle, Tone};

impl Panel {
    pub(super) fn start_typing(&mut self, purpose: Purpose, interview: &Interview) {
        let own = if purpose == Purpose::Filter { &self.filter } else { "" };
        let editor = Editor::new(self.stored_text(&purpose, interview).unwrap_or(own));
        match purpose {
            Purpose::Words => self.cursor = Some(Row::Words),
            Purpose::WordsFor(position) => self.cursor = Some(Row::Choice(position)),
            _ => {}
        }
        self.set_layer(Layer::Typing(purpose, editor));
    }

    fn stored_text<'a>(&self, purpose: &Purpose, interview: &'a Interview) -> Option<&'a str> {
        match purpose {
            Purpose::Words | Purpose::WordsFor(_) => {
                Some(&self.entry(interview)?.response.draft.text)
            }
            Purpose::Note => Some(&self.entry(interview)?.response.note),
            Purpose::WholeNote => Some(&interview.note),
            Purpose::Filter | Purpose::Phrase(_) => None,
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
            (None, _) => Purpose::WholeNote,
            (Some(question), Some(Row::Choice(at))) if question.choices()[at].requires_text => {
                Purpose::WordsFor(at)
            }
            (Some(question), _) if question.allow_other || !question.kind.has_choices() => {
                Purpose::Words
            }
            _ => Purpose::Note,
        };
        if purpose == Purpose::Note {
            let notice = "This question takes only its options, so your words go in a note.";
            self.notice = Some((Tone::Muted, notice.into()));
        }
        self.start_typing(purpose, interview);
    }

    pub(super) fn start_words(
        &mut self,
        words: &str,
        pasted: bool,
        desk: &mut dyn InterviewHandle,
    ) {
        self.open_field(desk.interview());
        self.insert(words, pasted, desk);
    }

    /// Backspace and the like go back into a field's text, or its default.
    pub(super) fn resume_words(&mut self, chord: Chord, desk: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(desk.interview()).cloned() else {
            return;
        };
        if self.cursor != Some(Row::Words) {
            return;
        }
        if response.draft.text.is_empty()
            && chord.code == KeyCode::Backspace
            && let Some(path) = response.draft.attachments.last()
        {
            self.apply(Edit::Detach { question: question.id.clone(), path: path.clone() }, desk);
            return;
        }
        self.start_typing(Purpose::Words, desk.interview());
        self.change_text(desk, |editor| {
            if let Some(default) = question.default_text().filter(|_| editor.text().is_empty()) {
                editor.replace(&default);
            }
            editor.chord(chord);
        });
    }

    pub(super) fn open_note(&mut self, interview: &Interview) {
        let has_own = self.entry(interview).is_some_and(Entry::takes_answer);
        let in_own = matches!(self.layer, Layer::Typing(Purpose::Note, _));
        self.start_typing(
            if has_own && !in_own { Purpose::Note } else { Purpose::WholeNote },
            interview,
        );
    }

    pub(super) fn type_in(
        &mut self,
        input: &Input,
        repeated: Option<Action>,
        desk: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        if let Some(text) = input.text() {
            self.insert(&text, matches!(input, Input::Paste(_)), desk);
            return None;
        }
        let Input::Key(chord) = input else { return None };
        let mut was_editing_chord = false;
        self.change_text(desk, |editor| was_editing_chord = editor.chord(*chord));
        if was_editing_chord {
            return None;
        }
        let has_matches = matches!(self.rows(desk.interview()).first(), Some(Row::Choice(_)));
        let Layer::Typing(purpose, editor) = &mut self.layer else { return None };
        match (self.keys.action(*chord), purpose.clone()) {
            (None, _) => self.jump(chord.jump()?, desk.interview()),
            // A "filter" that fits nothing was an answer that began with a slash, such as a path.
            (Some(Action::Commit), Purpose::Filter) if !has_matches => {
                let words =
                    format!("{}{}", self.key_for(Action::Filter), std::mem::take(&mut self.filter));
                self.start_words(&words, false, desk);
            }
            (Some(Action::Commit), Purpose::Note) => self.finish_note(self.position(), desk),
            (Some(Action::Commit), Purpose::WholeNote) => self.finish_note(None, desk),
            (Some(Action::Back), _) | (Some(Action::Commit), Purpose::Filter) => {
                self.set_layer(Layer::None);
            }
            (Some(Action::Commit), Purpose::Phrase(draft)) => {
                let phrase = editor.text().to_owned();
                self.answer(draft, Some(phrase), desk);
            }
            (Some(Action::NewLine), _) => {
                if self.takes_new_lines(desk.interview()) {
                    self.insert("\n", false, desk);
                }
            }
            (Some(action @ (Action::Up | Action::Down)), purpose) => {
                let step = if action == Action::Up { -1 } else { 1 };
                if editor.step_row(step) {
                    self.view.follow_cursor();
                } else {
                    self.step_out(step, &purpose, desk);
                }
            }
            (Some(action), _) => return self.act(action, repeated, desk),
        }
        None
    }

    /// An arrow past the first or last row of a field.
    fn step_out(&mut self, step: isize, purpose: &Purpose, desk: &mut dyn InterviewHandle) {
        let has_choices =
            self.entry(desk.interview()).is_some_and(|it| it.question.kind.has_choices());
        match purpose {
            Purpose::Words | Purpose::WordsFor(_) if !has_choices => {}
            Purpose::Words | Purpose::WordsFor(_) | Purpose::Filter => self.layer = Layer::None,
            Purpose::Note | Purpose::WholeNote | Purpose::Phrase(_) => {
                return self.view.scroll_by(step);
            }
        }
        self.step(step, desk);
    }

    pub(crate) fn takes_new_lines(&self, interview: &Interview) -> bool {
        match &self.layer {
            Layer::Typing(Purpose::Note | Purpose::WholeNote, _) => true,
            Layer::Typing(Purpose::Words | Purpose::WordsFor(_), _) => {
                self.entry(interview).is_some_and(|Entry { question, .. }| {
                    question.multiline && !matches!(question.kind, Kind::Number | Kind::Image)
                })
            }
            _ => false,
        }
    }

    fn insert(&mut self, text: &str, pasted: bool, desk: &mut dyn InterviewHandle) {
        self.change_text(desk, |editor| editor.insert(text));
        // A file dropped on the terminal arrives as a paste of its path.
        let is_image =
            self.entry(desk.interview()).is_some_and(|it| it.question.kind == Kind::Image);
        if pasted && is_image && matches!(self.layer, Layer::Typing(Purpose::Words, _)) {
            self.attach_typed(desk);
        }
    }

    pub(super) fn attach_typed(&mut self, desk: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(desk.interview()).cloned() else {
            return;
        };
        match desk.attach(&question.id, &response.draft.text) {
            Ok(remark) => {
                self.notice = remark.map(|remark| (Tone::Warning, remark));
                self.apply(Edit::Type { question: question.id.clone(), text: String::new() }, desk);
                self.set_layer(Layer::None);
            }
            Err(why) => self.complain(format!(
                "{why} Words can go in a note ({}).",
                self.key_for(Action::Note)
            )),
        }
    }

    pub(super) fn nudge(&mut self, step: i64, desk: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(desk.interview()) else { return };
        let text = question.nudge(&response.draft.text, step);
        if matches!(self.layer, Layer::Typing(..)) {
            self.change_text(desk, |editor| editor.replace(&text));
        } else {
            self.apply(Edit::Type { question: question.id.clone(), text }, desk);
            self.view.follow_cursor();
        }
    }

    pub(super) fn edit_externally(&mut self, desk: &mut dyn InterviewHandle) -> Option<Effect> {
        if matches!(self.layer, Layer::None) {
            self.open_field(desk.interview());
        }
        match &self.layer {
            Layer::Typing(Purpose::Filter | Purpose::Phrase(_), _) => None,
            Layer::Typing(_, editor) => Some(Effect::EditExternally(editor.text().to_owned())),
            _ => None,
        }
    }

    /// Takes the outcome of [`Effect::EditExternally`]: the new text, or why there is none.
    pub fn edited(&mut self, outcome: Result<String, String>, desk: &mut dyn InterviewHandle) {
        self.apply(Edit::Touch, desk);
        match outcome.map(|saved| text::clean_typed(&saved)) {
            // Editors end a file with a line break that the person did not type.
            Ok(saved) => self.change_text(desk, |editor| {
                editor.replace(saved.strip_suffix('\n').unwrap_or(&saved));
            }),
            Err(why) => self.complain(why),
        }
    }

    /// Changes the open field and passes its text on. A declined change is taken back.
    fn change_text(&mut self, desk: &mut dyn InterviewHandle, change: impl FnOnce(&mut Editor)) {
        let question = self.entry(desk.interview()).map(|entry| entry.question.id.clone());
        let Layer::Typing(purpose, editor) = &mut self.layer else { return };
        let before = (editor.text().to_owned(), editor.caret());
        change(editor);
        let text = editor.text().to_owned();
        if text != before.0 || editor.caret() != before.1 {
            self.view.follow_cursor();
        }
        let edit = match (&*purpose, question) {
            _ if text == before.0 => return,
            (Purpose::Words | Purpose::WordsFor(_), Some(question)) => {
                Edit::Type { question, text }
            }
            (Purpose::Note, question) => Edit::Note { question, text },
            (Purpose::WholeNote, _) => Edit::Note { question: None, text },
            (Purpose::Filter, _) => return self.set_filter(text, desk.interview()),
            _ => return,
        };
        if let Err(why) = desk.edit(edit) {
            editor.undo();
            self.complain(why);
        }
    }

    fn set_filter(&mut self, filter: String, interview: &Interview) {
        self.filter = filter;
        let is_safe = self.entry(interview).is_some_and(|entry| !entry.question.dangerous);
        let first = self.rows(interview).first().copied();
        self.cursor = first.filter(|row| is_safe && matches!(row, Row::Choice(_)));
    }
}
