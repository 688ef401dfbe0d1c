//! Input for assist: its menu, a conversation about one option, and the choice of a model.

use querent_config::keys::Action;
use querent_core::assist::{CHIPS, Task};
use querent_core::{Interview, TextField};

use super::{Effect, Layer, Page, PageRow, Panel};
use crate::assist::{self, AssistAction, AssistClient, AssistOutcome, RunningRequest, STOPPED};
use crate::editor::Editor;
use crate::{Input, InterviewHandle, Tone};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum AssistPage {
    Menu(AssistAction),
    /// About the option at this position.
    Conversation(usize),
    Models,
}

#[derive(Default)]
pub(crate) struct AssistUi {
    pub client: AssistClient,
    pub prompt: Picker,
    pub model: Picker,
    /// Whether a model was ever asked. Esc then needs a second press to cancel, since one meant
    /// to stop a request may come just after the request ended.
    pub was_asked: bool,
    /// Why the last request failed, after its question's position. It shows until a key is pressed
    /// on that question.
    pub failure: Option<(usize, String)>,
}

/// A field with suggestions under it.
#[derive(Default)]
pub(crate) struct Picker {
    pub editor: Editor,
    /// The highlighted suggestion; `None` in the field.
    pub at: Option<usize>,
}

impl Picker {
    /// Says whether the input was for the field or moved the highlight.
    fn handle_input(&mut self, input: &Input, action: Option<Action>, suggestions: usize) -> bool {
        match (input.text(), input, action) {
            (Some(text), ..) => {
                self.editor.insert(&text);
                self.at = None;
            }
            (_, Input::Key(chord), _) if self.editor.chord(*chord) => self.at = None,
            (.., Some(Action::Up)) if self.at.is_some() => {
                self.at = self.at.and_then(|at| at.checked_sub(1));
            }
            (.., Some(Action::Down)) if self.at.map_or(0, |at| at + 1) < suggestions => {
                self.at = Some(self.at.map_or(0, |at| at + 1));
            }
            _ => return false,
        }
        true
    }

    fn picked(&self, suggestions: &[&str]) -> String {
        self.at.and_then(|at| suggestions.get(at).copied()).unwrap_or(self.editor.text()).to_owned()
    }
}

impl Panel {
    pub(super) fn open_assist_menu(&mut self, handle: &dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        match AssistAction::available(position, handle).first() {
            Some(first) => self.open_assist_page(AssistPage::Menu(*first)),
            None => {
                let why = AssistAction::Ask.check(position, handle).err();
                self.notice = why.map(|why| (Tone::Muted, why.to_string()));
            }
        }
    }

    pub(super) fn handle_assist_input(
        &mut self,
        page: AssistPage,
        input: &Input,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let (position, action) = (self.position()?, input.action(&self.keys));
        let is_taken = match page {
            AssistPage::Menu(item) => self.handle_menu_input(item, position, input, handle),
            AssistPage::Conversation(option) => {
                self.handle_conversation_input(option, position, input, handle)
            }
            AssistPage::Models => self.handle_models_input(input, handle),
        };
        match action {
            _ if is_taken => self.viewport.follow_cursor(),
            Some(Action::Back) if self.pending_prompt().is_some() => self.stop_assist(handle),
            Some(Action::Back) => self.set_layer(Layer::None),
            Some(Action::Assist) if matches!(page, AssistPage::Menu(_)) => {
                self.set_layer(Layer::None)
            }
            Some(Action::Up) => self.viewport.scroll_by(-1),
            Some(Action::Down) => self.viewport.scroll_by(1),
            Some(Action::Assist) => self.open_assist_menu(handle),
            Some(action) if action.is_global() => return self.run_action(action, None, handle),
            _ => {}
        }
        None
    }

    fn handle_menu_input(
        &mut self,
        item: AssistAction,
        position: usize,
        input: &Input,
        handle: &mut dyn InterviewHandle,
    ) -> bool {
        let items = AssistAction::available(position, handle);
        let at = items.iter().position(|it| *it == item).unwrap_or(0);
        let number = input.text().and_then(|digit| digit.parse::<usize>().ok());
        let next = match (input.action(&self.keys), number) {
            (_, Some(number)) => number.wrapping_sub(1),
            (Some(Action::Up), _) => at.wrapping_sub(1),
            (Some(Action::Down), _) => at + 1,
            (Some(Action::Commit | Action::Choose), _) => {
                self.run_assist_action(item, position, handle);
                return true;
            }
            _ => return false,
        };
        self.layer = Layer::Assist(AssistPage::Menu(items.get(next).copied().unwrap_or(item)));
        true
    }

    pub(super) fn highlight_assist_item(&mut self, at: usize, handle: &dyn InterviewHandle) {
        match (&mut self.layer, self.page) {
            (Layer::Assist(AssistPage::Menu(item)), Page::Question(position)) => {
                *item = AssistAction::available(position, handle).get(at).copied().unwrap_or(*item);
            }
            (Layer::Assist(AssistPage::Conversation(_)), _) => self.assist.prompt.at = Some(at),
            (Layer::Assist(AssistPage::Models), _) => self.assist.model.at = Some(at),
            _ => {}
        }
    }

    fn run_assist_action(
        &mut self,
        item: AssistAction,
        position: usize,
        handle: &mut dyn InterviewHandle,
    ) {
        self.set_layer(Layer::None);
        match item {
            AssistAction::More => {
                self.start_assist(Task::More, position, handle);
            }
            AssistAction::Reword => {
                self.start_assist(Task::Review, position, handle);
            }
            AssistAction::Ask => {
                self.open_conversation(self.highlighted_option(), handle.interview())
            }
            AssistAction::Undo | AssistAction::RemoveGenerated => {
                match assist::undo(item, position, handle) {
                    // The person made this change, so the panel need not wait for them to see it.
                    Ok(done) => {
                        let arming = self.arming;
                        self.sync_wording(handle.interview());
                        (self.arming, self.notice) = (arming, Some((Tone::Muted, done.into())));
                    }
                    Err(why) => self.show_error(why),
                }
            }
            AssistAction::Model => {
                if let Some(assist) = handle.assist_mut() {
                    assist.list_models();
                }
                self.assist.model = Picker::default();
                self.open_assist_page(AssistPage::Models);
            }
        }
    }

    pub(crate) fn highlighted_option(&self) -> usize {
        if let Some(PageRow::Choice(option)) = self.cursor { option } else { 0 }
    }

    fn open_conversation(&mut self, option: usize, interview: &Interview) {
        self.open_assist_page(AssistPage::Conversation(option));
        let stored =
            self.entry(interview).map_or("", |entry| entry.response.unfinished.prompt(option));
        let is_pending = self.pending_prompt() == Some(stored);
        self.assist.prompt.editor = Editor::new(if is_pending { "" } else { stored });
        let is_fresh = self.suggested_prompts(option, interview).len() == CHIPS.len();
        self.assist.prompt.at =
            (is_fresh && self.assist.prompt.editor.text().is_empty()).then_some(0);
    }

    fn handle_conversation_input(
        &mut self,
        option: usize,
        position: usize,
        input: &Input,
        handle: &mut dyn InterviewHandle,
    ) -> bool {
        let (suggested_prompts, action) =
            (self.suggested_prompts(option, handle.interview()), input.action(&self.keys));
        let before = self.assist.prompt.editor.text().to_owned();
        if self.assist.prompt.handle_input(input, action, suggested_prompts.len()) {
            let (entry, text) =
                (&handle.interview().entries[position], self.assist.prompt.editor.text());
            if text != before {
                let (question, version) =
                    (entry.question.id.clone(), entry.response.draft.question_version);
                self.apply(TextField::Prompt(option).edit(question, version, text.into()), handle);
            }
            return true;
        }
        let options = handle.interview().entries[position].question.choices().len();
        match action {
            Some(Action::Next) => {
                self.open_conversation((option + 1) % options, handle.interview())
            }
            Some(Action::Previous) => {
                self.open_conversation((option + options - 1) % options, handle.interview());
            }
            Some(Action::Commit) => {
                let prompt = self.assist.prompt.picked(&suggested_prompts);
                if self.start_assist(Task::Ask { option, prompt }, position, handle)
                    && self.assist.prompt.at.take().is_none()
                {
                    // It stays stored until its reply has come.
                    self.assist.prompt.editor.replace("");
                }
            }
            _ => return false,
        }
        true
    }

    /// The ready-made questions that have not been asked about this option yet.
    pub(crate) fn suggested_prompts(
        &self,
        option: usize,
        interview: &Interview,
    ) -> Vec<&'static str> {
        if self.pending_prompt().is_some() {
            return Vec::new();
        }
        let analyses = self.entry(interview).map_or(&[][..], |entry| &entry.response.analyses);
        let is_new =
            |chip: &&str| !analyses.iter().any(|it| it.option == option && it.prompt == *chip);
        CHIPS.into_iter().filter(is_new).collect()
    }

    /// What is being asked at this moment about the option whose conversation is open.
    pub(crate) fn pending_prompt(&self) -> Option<&str> {
        match (self.assist.client.request.as_ref()?, &self.layer) {
            (
                RunningRequest { position, task: Task::Ask { option, prompt }, .. },
                Layer::Assist(page),
            ) if Some(*position) == self.position()
                && *page == AssistPage::Conversation(*option) =>
            {
                Some(prompt)
            }
            _ => None,
        }
    }

    fn handle_models_input(&mut self, input: &Input, handle: &dyn InterviewHandle) -> bool {
        let (models, action) = (self.matching_models(handle), input.action(&self.keys));
        if self.assist.model.handle_input(input, action, models.len()) {
            return true;
        }
        if action == Some(Action::Commit) {
            self.assist.client.choose_model(&self.assist.model.picked(&models));
            self.open_assist_menu(handle);
        }
        action == Some(Action::Commit)
    }

    pub(crate) fn matching_models<'a>(&self, handle: &'a dyn InterviewHandle) -> Vec<&'a str> {
        let typed = self.assist.model.editor.text().trim().to_lowercase();
        let names =
            handle.assist().map_or(&[][..], |assist| assist.models()).iter().map(String::as_str);
        names.filter(|name| name.to_lowercase().contains(&typed)).collect()
    }

    /// Returns whether the request started. If not, the reason is shown.
    fn start_assist(
        &mut self,
        task: Task,
        position: usize,
        handle: &mut dyn InterviewHandle,
    ) -> bool {
        (self.assist.was_asked, self.assist.failure) = (true, None);
        match self.assist.client.start(task, position, handle) {
            Ok(()) => true,
            Err(why) => {
                self.show_error(why);
                false
            }
        }
    }

    pub(super) fn stop_assist(&mut self, handle: &mut dyn InterviewHandle) {
        let is_watched = self.pending_prompt().is_some();
        if let Some(request) = self.assist.client.stop(handle).filter(|_| is_watched) {
            self.restore_prompt(request);
        }
        self.notice = Some((Tone::Muted, STOPPED.into()));
    }

    pub(super) fn sync_assist(&mut self, handle: &dyn InterviewHandle) {
        let is_watched = self.pending_prompt().is_some();
        match self.assist.client.take_ended(handle) {
            Some((request, AssistOutcome::Applied(message))) if !is_watched => {
                let count = handle.interview().entries[request.position].question.options.len();
                if matches!(request.task, Task::More)
                    && self.position() == Some(request.position)
                    && matches!(self.layer, Layer::None)
                {
                    self.viewport.reveal(PageRow::Choice(count.saturating_sub(1)));
                }
                self.notice = Some((Tone::Success, message));
            }
            Some((request, AssistOutcome::Failed(why))) => {
                self.assist.failure = Some((request.position, why.to_string()));
                if is_watched {
                    self.restore_prompt(request);
                }
            }
            _ => {}
        }
    }

    pub(super) fn dismiss_assist_failure(&mut self) {
        self.assist.failure.take_if(|(position, _)| self.page == Page::Question(*position));
    }

    /// A question that got no reply goes back in the field, to be sent again.
    fn restore_prompt(&mut self, request: RunningRequest) {
        if let Task::Ask { prompt, .. } = request.task
            && self.assist.prompt.editor.text().is_empty()
        {
            self.assist.prompt.editor.replace(&prompt);
        }
    }

    fn open_assist_page(&mut self, page: AssistPage) {
        self.set_layer(Layer::Assist(page));
        self.viewport.follow_cursor();
    }
}
