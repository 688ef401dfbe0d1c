//! Input for a script's question. Its one field always has the keyboard: it filters a list, spells
//! yes or no, or holds the text.

use querent_config::keys::Action;
use querent_core::script_question::OptionFilter;
use querent_core::{Draft, Edit, Entry, Interview, Kind, Millis, Question, text};

use super::{ClickTarget, Effect, PageRow, Panel, Passage};
use crate::editor::Editor;
use crate::{Input, InterviewHandle, RepeatRule, Tone, navigation};

pub(crate) struct ScriptPage {
    pub editor: Editor,
    /// The positions of the options that the filter finds.
    pub found: Vec<usize>,
    /// Which of `found` is highlighted.
    pub highlight: Option<usize>,
    /// How many options the last frame had room for.
    pub shown: usize,
    /// Built at the first key, so that it does not hold up the first frame.
    filter: Option<OptionFilter>,
}

impl ScriptPage {
    pub fn of(interview: &Interview) -> Option<Self> {
        let Entry { question, response } =
            interview.entries.first().filter(|_| interview.is_from_script())?;
        // An Enter that was meant for something else must not be a yes.
        let first = (question.kind != Kind::Confirm).then_some(0);
        Some(Self {
            editor: Editor::new(&response.draft.text),
            found: (0..question.choices().len()).collect(),
            highlight: response.draft.selected.first().copied().or(first),
            shown: 1,
            filter: None,
        })
    }

    pub fn option(&self) -> Option<usize> {
        self.found.get(self.highlight?).copied()
    }

    fn step(&mut self, step: isize) {
        // From neither, down leads to No, as it does from Yes.
        let next = self.highlight.unwrap_or(0).saturating_add_signed(step);
        self.highlight = Some(next.min(self.found.len().saturating_sub(1)));
    }

    /// Lists what the field now finds.
    fn refilter(&mut self, question: &Question) {
        let filter = self.filter.get_or_insert_with(|| OptionFilter::of(question));
        (self.found, self.highlight) = (filter.find(self.editor.text()), Some(0));
    }

    /// Highlights what is spelled. After other words, such as "wait", Enter must choose nothing.
    fn spell(&mut self) {
        let typed = text::as_read(self.editor.text());
        let is_spelled = |(word, number): (&str, &str)| word.starts_with(&typed) || number == typed;
        let spelled = [("yes", "1"), ("no", "2")].into_iter().position(is_spelled);
        self.highlight = spelled.filter(|_| !typed.is_empty());
    }
}

impl Panel {
    pub(super) fn handle_script_input(
        &mut self,
        input: &Input,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let entry = handle.interview().entries[0].clone();
        let (kind, repeated) = (entry.question.kind, self.awaits_repeat.take());
        let action = self.script_action(input, kind);
        let is_cut = self.viewport.is_cut();
        let page = self.script.as_mut()?;
        self.notice = None;
        match (action, input) {
            (Some(Action::Commit), _) => self.answer_script(&entry, handle),
            (Some(Action::Toggle | Action::Next), _) if kind == Kind::Multi => {
                self.tick(&entry, handle)
            }
            (Some(Action::Up), _) => self.move_highlight(-1, kind),
            (Some(Action::Down), _) => self.move_highlight(1, kind),
            (Some(Action::Previous), _) if kind == Kind::Confirm => self.move_highlight(-1, kind),
            (Some(Action::Next), _) if kind == Kind::Confirm => self.move_highlight(1, kind),
            (Some(Action::Next), _) if page.editor.text().is_empty() => {
                let default = entry.question.default_text()?;
                self.change_script_field(&entry, handle, |editor| editor.replace(&default));
            }
            (Some(action @ (Action::PageUp | Action::PageDown)), _) if !is_cut => {
                let rows = page.shown as isize;
                self.move_highlight(if action == Action::PageUp { -rows } else { rows }, kind);
            }
            (Some(Action::Back), _) if !self.filter.is_empty() => {
                self.change_script_field(&entry, handle, |editor| editor.replace(""))
            }
            (
                Some(
                    action @ (Action::PageUp
                    | Action::PageDown
                    | Action::Back
                    | Action::Cancel
                    | Action::Browser
                    | Action::Jump
                    | Action::Hide),
                ),
                _,
            ) => {
                return self.run_action(action, repeated, handle);
            }
            (Some(_), _) => {}
            (None, Input::Wheel(rows)) if is_cut => self.viewport.scroll_by(*rows),
            (None, Input::Wheel(rows)) => self.move_highlight(*rows, kind),
            (None, Input::Click { x, y }) => {
                let ClickTarget::PageRow(PageRow::Choice(option)) =
                    self.viewport.target_at(*x, *y)?
                else {
                    return None;
                };
                page.highlight = page.found.iter().position(|it| *it == option);
                self.tick(&entry, handle);
            }
            (None, Input::Key(chord)) if chord.typed().is_none() => {
                self.change_script_field(&entry, handle, |editor| _ = editor.chord(*chord))
            }
            (None, _) => self.type_in_script(&input.text()?, &entry, handle),
        }
        None
    }

    /// Text from before the panel takes keys may be for something else, so it is never a "y". A
    /// filter chooses nothing, and so needs no longer pause after it.
    pub(super) fn keep_early_script_text(
        &mut self,
        typed: &str,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) {
        let entry = handle.interview().entries[0].clone();
        self.arming.interrupt(now, matches!(entry.question.kind, Kind::Text | Kind::Confirm));
        match &mut self.script {
            Some(page) if entry.question.kind == Kind::Confirm => {
                page.highlight = None;
                self.notice = Some((Tone::Muted, crate::arming::TOO_EARLY.into()));
            }
            _ => self.type_in_script(typed, &entry, handle),
        }
    }

    pub(super) fn script_repeat_rule(&self, input: &Input, interview: &Interview) -> RepeatRule {
        match self.script_action(input, interview.entries[0].question.kind) {
            Some(Action::Next) => RepeatRule::OncePerPress,
            action => action.map_or(RepeatRule::Repeats, RepeatRule::of),
        }
    }

    /// Shows what another surface has typed, since that is what Enter would send.
    pub(super) fn adopt_script_text(&mut self, interview: &Interview) {
        if let (Some(page), Some(Entry { question, response })) =
            (&mut self.script, interview.entries.first())
            && question.kind == Kind::Text
            && response.draft.text != page.editor.text()
        {
            page.editor.adopt(&response.draft.text);
        }
    }

    /// Every letter is text, whatever it is bound to. An empty field leaves its chords to actions.
    fn script_action(&self, input: &Input, kind: Kind) -> Option<Action> {
        let Input::Key(chord) = input else { return None };
        let is_editing = kind != Kind::Confirm && !self.script.as_ref()?.editor.text().is_empty();
        self.keys.action(*chord).filter(|action| match action {
            Action::Toggle => kind == Kind::Multi,
            // Tab ticks, and an arrow does not.
            Action::Next if kind == Kind::Multi => !Editor::takes(*chord),
            _ => chord.typed().is_none() && !(is_editing && Editor::takes(*chord)),
        })
    }

    fn type_in_script(&mut self, typed: &str, entry: &Entry, handle: &mut dyn InterviewHandle) {
        // A copied line brings its line break along.
        let typed = typed.trim_end_matches('\n');
        self.change_script_field(entry, handle, |editor| editor.insert(typed));
    }

    fn change_script_field(
        &mut self,
        Entry { question, .. }: &Entry,
        handle: &mut dyn InterviewHandle,
        change: impl FnOnce(&mut Editor),
    ) {
        let Some(page) = &mut self.script else { return };
        let before = page.editor.text().to_owned();
        change(&mut page.editor);
        let text = page.editor.text().to_owned();
        if text == before {
            return;
        }
        self.viewport.follow_cursor();
        match question.kind {
            Kind::Text => {
                self.apply(
                    Edit::Type { question: question.id.clone(), text, question_version: 0 },
                    handle,
                );
            }
            Kind::Confirm => page.spell(),
            _ => {
                page.refilter(question);
                (self.filter, self.viewport.first_option) = (text, 0);
            }
        }
    }

    fn move_highlight(&mut self, step: isize, kind: Kind) {
        let Some(page) = &mut self.script else { return };
        if kind == Kind::Confirm {
            page.editor.replace("");
        }
        let before = page.highlight;
        page.step(step);
        // Past the ends the arrows scroll, for keyboards without page keys.
        if page.highlight == before {
            self.viewport.scroll_by(step)
        } else {
            self.viewport.follow_cursor()
        }
    }

    fn tick(&mut self, Entry { question, response }: &Entry, handle: &mut dyn InterviewHandle) {
        if let Some(option) = self.script.as_ref().and_then(ScriptPage::option)
            && question.kind == Kind::Multi
        {
            let (question, selected) = (question.id.clone(), response.draft.toggled(option));
            self.apply(Edit::Select { question, selected, question_version: 0 }, handle);
        }
    }

    fn answer_script(&mut self, entry: &Entry, handle: &mut dyn InterviewHandle) {
        let Entry { question, response } = entry;
        let Some(page) = &mut self.script else { return };
        let draft = match (question.kind, page.option()) {
            (Kind::Text, _) if response.draft.text.is_empty() => {
                Draft::saying(question.default_text().unwrap_or_default())
            }
            (Kind::Text, _) => Draft::saying(&response.draft.text),
            (Kind::Multi, _) if !response.draft.selected.is_empty() => {
                Draft::choosing(response.draft.selected.clone())
            }
            (Kind::Confirm, None) => {
                page.editor.replace("");
                return self.notice = Some((Tone::Warning, "Type y or n, and then Enter.".into()));
            }
            (_, None) => return self.notice = Some((Tone::Muted, "No option matches.".into())),
            (Kind::Multi, Some(_)) => {
                self.tick(entry, handle);
                let notice = format!("Ticked. {} again answers.", self.key_for(Action::Commit));
                return self.notice = Some((Tone::Muted, notice));
            }
            (_, Some(option)) => Draft::choosing(vec![option]),
        };
        if self.shows_unseen(entry, &draft.selected) {
            return;
        }
        let answer = Edit::Answer { question: question.id.clone(), draft, phrase: None };
        if self.apply(answer, handle)
            && let Err(why) = navigation::advance(0, handle)
        {
            self.show_refusal(why);
        }
    }

    /// Brings up the question or a chosen option if it has not been on screen, and says if it did.
    fn shows_unseen(&mut self, entry: &Entry, selected: &[usize]) -> bool {
        let options = selected.iter().map(|option| Passage::choice(0, entry, *option));
        let unseen =
            self.seen.first_unseen([Passage::question(0, entry)].into_iter().chain(options));
        // Another surface has ticked it, or keys came faster than frames.
        if let (Some(Passage::Choice { option, .. }), Some(page)) = (unseen, &mut self.script) {
            if !page.found.contains(&option) {
                page.editor.replace("");
                page.refilter(&entry.question);
                self.filter.clear();
            }
            page.highlight = page.found.iter().position(|it| *it == option);
        }
        self.scrolls_to(unseen)
    }
}
