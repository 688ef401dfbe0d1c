//! The panel's state and what input does to it. It holds only what belongs to one view, such as
//! the cursor and the open layer; everything entered lives in the interview.

mod accept_all;
mod actions;
mod after_chat;
mod answering;
mod assist;
mod digits;
mod external_editor;
mod fields;
mod host_commands;
mod images;
mod overlay_input;
mod page_input;
mod reading;
mod repeat_rule;
mod rows;
mod script;
mod secret;
mod seen;
mod sync;
mod typing;
mod unsent;
mod viewport;

use std::collections::HashMap;
use std::ops::ControlFlow;

use querent_config::keys::{Action, Keymap};
use querent_core::{Edit, Entry, Interview, Millis};

pub(crate) use self::accept_all::AcceptList;
pub(crate) use self::answering::has_ticks;
use self::assist::AssistUi;
pub(crate) use self::assist::{AssistPage, Picker};
use self::digits::Digits;
use self::external_editor::EditedField;
pub(crate) use self::fields::{FieldPurpose, prefilled_default};
pub(crate) use self::reading::{ReaderKey, Subject, annotations};
use self::rows::first_row;
pub(crate) use self::rows::{PageRow, row_number};
pub(crate) use self::script::ScriptPage;
use self::secret::SecretState;
use self::seen::Seen;
pub(crate) use self::seen::{LONG_LIST, Passage};
use self::sync::SyncState;
pub(crate) use self::viewport::{ClickTarget, Scroll, Viewport};
use crate::arming::{STRAY, TOO_EARLY};
use crate::content::DocumentRenderer;
use crate::editor::Editor;
pub(crate) use crate::navigation::Page;
use crate::reader::Reader;
use crate::short_names::ShortNames;
use crate::{Arming, Input, InterviewHandle, RepeatRule, Tone, navigation};

/// How often to look whether a thread has finished something that is on screen.
const CONTENT_POLL: Millis = 20;

pub struct Panel {
    pub keys: Keymap,
    pub(crate) mode: PanelMode,
    pub(crate) page: Page,
    /// The highlighted row. A highlight is not a choice.
    pub(crate) cursor: Option<PageRow>,
    pub(crate) layer: Layer,
    pub(crate) filter: String,
    /// Set for a script's question, which has a page of its own.
    pub(crate) script: Option<ScriptPage>,
    pub(crate) notice: Option<(Tone, String)>,
    pub(crate) opened_at: Millis,
    pub(crate) viewport: Viewport,
    pub(crate) short_names: ShortNames,
    pub(crate) seen: Seen,
    pub(crate) secret: SecretState,
    /// Whether an image is being read from the clipboard.
    pub(crate) is_pasting: bool,
    edited_field: Option<EditedField>,
    pub(crate) documents: DocumentRenderer,
    pub(crate) readers: HashMap<ReaderKey, Reader>,
    /// Whether a review shows its verdict, and not its document.
    pub(crate) is_on_verdict: bool,
    /// Whether the last key asked to have a comment deleted.
    is_about_to_delete: bool,
    /// Set if the last key jumped in a review's document.
    last_jump: Option<reading::Jump>,
    pub(crate) assist: AssistUi,
    /// Whether the page, as last drawn, was too narrow for a block of its context.
    pub(crate) context_is_cut: bool,
    /// Whether the person is away from the agent, and so is shown where the call came from.
    pub shows_origin: bool,
    /// Whether the page, as last drawn, had no room for all of that.
    pub(crate) origin_is_cut: bool,
    /// Whether the sidebar has the focus, so that up and down go from question to question.
    pub(crate) in_sidebar: bool,
    /// Whether the question is answered by typing, so that every letter is text.
    is_field: bool,
    pub arming: Arming,
    /// How many options show before the list scrolls, if fewer than would fit.
    pub most_options: Option<usize>,
    digits: Digits,
    /// Whether the input being handled chose "Chat about this".
    chose_chat: bool,
    sync: SyncState,
    /// The action that the last key asked to have repeated before it takes effect.
    awaits_repeat: Option<Action>,
}

/// Where the panel is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PanelMode {
    Standalone,
    /// A place where many agents' questions come up. Leaving it cancels none of them.
    Inbox,
    /// An agent with a chat, which the panel can make way for.
    Embedded,
}

/// What the panel asks its caller to do.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Open this text in the person's editor, and pass the result to [`Panel::edited`].
    EditExternally(String),
    /// Open the form, and [`Panel::tell`] the person how that went.
    OpenBrowser,
    /// Go to the agent's tmux pane, and tell the person likewise.
    Jump,
    /// Take the panel away and leave the interview open.
    Hide,
    /// Give the keyboard to the host's chat, for "Chat about this".
    Chat,
    /// The same, with this text put into the chat's editor.
    MoveToChat(String),
    /// Scroll the host's conversation by this many pages. Negative is up.
    ScrollChat(isize),
}

/// What lies over the page and sees keys first.
pub(crate) enum Layer {
    None,
    Keys,
    Expanded(ExpandedContent),
    /// A message that is too long for a notice on this screen.
    Message(String),
    Typing(FieldPurpose, Editor),
    Assist(AssistPage),
    AcceptAll(AcceptList),
    /// With the highlighted item.
    Unsent(usize),
}

impl Layer {
    pub(crate) fn covers_page(&self) -> bool {
        !matches!(self, Layer::None | Layer::Typing(..))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExpandedContent {
    Preview,
    Context,
    Origin,
}

impl Panel {
    pub fn new(
        interview: &Interview,
        keys: Keymap,
        mode: PanelMode,
        arming: Arming,
        now: Millis,
    ) -> Self {
        let mut panel = Self {
            keys,
            mode,
            page: Page::Summary,
            cursor: None,
            layer: Layer::None,
            filter: String::new(),
            script: ScriptPage::of(interview),
            notice: None,
            opened_at: now,
            viewport: Viewport::default(),
            short_names: ShortNames::default(),
            seen: Seen::default(),
            secret: SecretState::default(),
            is_pasting: false,
            edited_field: None,
            documents: DocumentRenderer::default(),
            readers: HashMap::new(),
            is_on_verdict: false,
            is_about_to_delete: false,
            last_jump: None,
            assist: AssistUi::default(),
            context_is_cut: false,
            shows_origin: false,
            origin_is_cut: false,
            in_sidebar: false,
            is_field: false,
            arming,
            most_options: None,
            digits: Digits::default(),
            chose_chat: false,
            sync: SyncState::default(),
            awaits_repeat: None,
        };
        panel.open(navigation::first(interview), interview);
        panel
    }

    /// Takes a press that has passed the [`RepeatFilter`](crate::RepeatFilter).
    pub fn handle(
        &mut self,
        input: &Input,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        self.catch_up(handle, now);
        if handle.interview().expires_at().is_some() {
            self.apply(Edit::Touch, handle);
        }
        if self.discards_stray_secret(input) {
            return None;
        }
        let decides = self.repeat_rule(input, handle) == RepeatRule::Decides;
        let is_stray = self.arming.is_stray(input.text().is_some(), decides, now);
        if self.arming.ready_at(now).is_some() {
            return self.handle_unarmed_input(input, handle, now);
        }
        if is_stray {
            self.notice = Some((Tone::Warning, STRAY.into()));
            return None;
        }
        let effect = self.dispatch(input, handle, now);
        let chose_chat = std::mem::take(&mut self.chose_chat) && self.mode == PanelMode::Embedded;
        effect.or(chose_chat.then_some(Effect::Chat))
    }

    /// Gives the input to the top layer.
    fn dispatch(
        &mut self,
        input: &Input,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        if self.script.is_some() && !self.layer.covers_page() {
            return self.handle_script_input(input, handle);
        }
        self.notice = None;
        self.dismiss_assist_failure();
        self.sync.key_at = Some(now);
        let repeated = self.awaits_repeat.take();
        // Over a secret's page no letter is a command, since that would be missing from the value.
        if self.takes_secret() && input.text().is_some() && self.layer.covers_page() {
            self.set_layer(Layer::None);
        }
        // Nobody presses such a key on the page without looking at it.
        self.arming.follows_chat &= self.is_typing() || input.text().is_some();
        if let ControlFlow::Break(effect) = self.handle_reader_input(input, handle, now) {
            return effect;
        }
        match (input, &self.layer) {
            (Input::Wheel(rows), _) => self.viewport.scroll_by(*rows),
            (Input::Click { x, y }, _) => self.click(*x, *y, handle),
            (_, Layer::None) => return self.handle_page_input(input, repeated, handle, now),
            (_, Layer::Typing(..)) => return self.handle_field_input(input, repeated, handle),
            (_, Layer::Assist(page)) => return self.handle_assist_input(*page, input, handle),
            // The digit would go to a row that this list hides, and Enter would then send that.
            (_, Layer::AcceptAll(_))
                if input
                    .text()
                    .is_some_and(|it| it.parse().is_ok_and(querent_core::text::is_digit)) => {}
            // Text typed over a list was meant as an answer, such as one that begins with "?".
            _ if input.text().is_some() && input.action(&self.keys).is_none() => {
                self.set_layer(Layer::None);
                return self.dispatch(input, handle, now);
            }
            (_, Layer::Unsent(at)) => return self.handle_unsent_input(*at, input, handle),
            (_, Layer::Keys | Layer::Expanded(_) | Layer::Message(_) | Layer::AcceptAll(_)) => {
                return self.handle_overlay_input(input, handle);
            }
        }
        None
    }

    pub fn tell(&mut self, message: String) {
        if self.viewport.fits_notice(&message) {
            self.notice = Some((Tone::Text, message));
        } else {
            self.set_layer(Layer::Message(message));
        }
    }

    pub fn is_typing(&self) -> bool {
        matches!(self.layer, Layer::Typing(..) | Layer::Assist(_))
            || self.is_searching()
            || self.is_mid_secret()
    }

    /// Whether Esc has nothing left to close, clear or stop.
    pub(crate) fn is_at_top(&self) -> bool {
        matches!(self.layer, Layer::None)
            && !self.is_on_verdict
            && self.filter.is_empty()
            && !self.is_mid_secret()
            && self.assist.client.request.is_none()
    }

    /// When the panel will next look different without any input.
    pub fn next_change(&self, now: Millis) -> Millis {
        let next_second = now + 1000 - (now - self.opened_at).rem_euclid(1000);
        let content = self.documents.is_awaited().then_some(now + CONTENT_POLL);
        let changes = [self.arming.ready_at(now), content];
        changes.into_iter().flatten().fold(next_second, Millis::min)
    }

    /// Keys before arming choose nothing, but their text is kept as a draft.
    fn handle_unarmed_input(
        &mut self,
        input: &Input,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        if let Some(action @ (Action::Cancel | Action::Hide)) = input.action(&self.keys) {
            return self.run_action(action, None, handle);
        }
        let text = input.text();
        if let Some(typed) = text.as_ref().filter(|_| self.script.is_some()) {
            self.keep_early_script_text(typed, handle, now);
            return None;
        }
        self.arming.interrupt(now, text.is_some());
        let Some(text) = text else {
            self.notice.get_or_insert((Tone::Muted, TOO_EARLY.into()));
            return None;
        };
        if self.takes_secret() {
            let notice = "That came too early, and is not kept. Enter the secret from its start.";
            self.notice = Some((Tone::Warning, notice.into()));
            return None;
        }
        let entry = self.entry(handle.interview());
        let purpose = FieldPurpose::for_free_text(entry);
        let stored = purpose.stored_text(entry, handle.interview()).unwrap_or_default();
        if self.apply(purpose.edit(entry, format!("{stored}{text}"))?, handle) {
            let place = match purpose {
                FieldPurpose::Note | FieldPurpose::WholeNote => "note",
                _ => "draft",
            };
            let notice = format!("What you were typing is kept here as a {place}.");
            self.notice = Some((Tone::Muted, notice));
        }
        None
    }

    fn open(&mut self, page: Page, interview: &Interview) {
        self.page = page;
        (self.layer, self.is_on_verdict) = (Layer::None, false);
        self.close_search();
        self.filter.clear();
        self.digits = Digits::default();
        self.viewport.reset();
        self.reset_sync(interview);
        self.reset_secret(interview);
        self.context_is_cut = false;
        self.is_field = self
            .entry(interview)
            .is_some_and(|it| it.takes_answer() && !it.question.kind.has_choices());
        self.cursor = self.entry(interview).and_then(first_row);
    }

    fn set_layer(&mut self, layer: Layer) {
        match (self.layer.covers_page(), layer.covers_page()) {
            (false, false) => self.viewport.follow_cursor(),
            (false, true) => self.viewport.cover(),
            (true, true) => self.viewport.scroll = Scroll::default(),
            (true, false) => self.viewport.uncover(),
        }
        self.close_search();
        self.layer = layer;
    }

    /// Sends an edit and returns whether it was taken. If not, the reason is shown.
    fn apply(&mut self, edit: Edit, handle: &mut dyn InterviewHandle) -> bool {
        let is_chat = matches!(edit, Edit::Discuss { .. });
        match handle.edit(edit) {
            Ok(()) => {
                self.chose_chat |= is_chat;
                true
            }
            Err(why) => {
                self.show_refusal(why);
                false
            }
        }
    }

    fn show_error(&mut self, why: impl ToString) {
        self.notice = Some((Tone::Error, why.to_string()));
    }

    pub(crate) fn key_for(&self, action: Action) -> String {
        self.label(action).unwrap_or_default()
    }

    /// The name of a key for `action` on this page. Where letters are text, it is not a letter.
    pub(crate) fn label(&self, action: Action) -> Option<String> {
        if self.takes_secret()
            || (self.is_field || self.script.is_some())
                && !matches!(action, Action::Help | Action::NewLine)
        {
            return self
                .current_keys()
                .chords(action)
                .find(|it| it.typed().is_none())
                .map(|it| it.label());
        }
        self.current_keys().label(action)
    }

    fn current_keys(&self) -> &Keymap {
        if matches!(self.layer, Layer::Typing(..)) { self.keys.in_field() } else { &self.keys }
    }

    pub(crate) fn position(&self) -> Option<usize> {
        self.page.position()
    }

    pub(crate) fn entry<'a>(&self, interview: &'a Interview) -> Option<&'a Entry> {
        interview.entries.get(self.position()?)
    }
}
