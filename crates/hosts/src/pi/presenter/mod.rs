//! What pi shows of the interview at the head of the queue: the panel, a line in its place, or
//! one of pi's own dialogs.

mod editor;
mod keys;

use querent_answering::InterviewId;
use querent_config::Settings;
use querent_config::keys::{Action, HostBinding};
use querent_core::Millis;
use querent_system::{console, now};
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::terminal::editor::{EditorFile, SAVE_POLL};
use querent_tui::terminal::unsent_lines;
use querent_tui::{
    Arming, Effect, Holder, InterviewHandle, Palette, Panel, PanelMode, RepeatFilter,
    SessionHandle, Size, Tone,
};

use super::key_bindings;
use super::keyboard::Keyboard;
use super::protocol::{FromBridge, Mode, Theme, View};
use super::queue::notice;
use super::status_line;
use super::visibility::Visibility;

/// The key with which pi stops a run, as both sides spell it.
const STOP_KEY: &str = "esc";
const STOP_OFFER: &str = "Press esc again to stop the agent and cancel its question.";

type Head<'a> = (SessionHandle<'a>, &'a Settings);

pub struct Presenter {
    pub keyboard: Keyboard,
    /// Whether stopping pi's run would cancel an interview.
    pub has_waiting_call: bool,
    mode: Mode,
    /// The interview's id and its surface.
    current: Option<(InterviewId, Surface)>,
    view: Option<(Size, Palette)>,
    full_height: usize,
    host_bindings: Vec<HostBinding>,
    visibility: Visibility,
    /// Set while the person is in their own editor.
    editor: Option<EditorFile>,
    /// Warnings for the person, of text that leaves the screen unsent.
    pub warnings: Vec<String>,
    /// Whether "Chat about this" was chosen in this interview, and no message sent since.
    wants_chat: bool,
    dialog_count: u32,
    /// What the extension was last told to show.
    shown: FromBridge,
}

enum Surface {
    Panel(Box<Panel>),
    /// With the dialog that awaits a reply, if any.
    Dialogs(Dialogs, Option<Dialog>),
}

impl Presenter {
    pub fn new(mode: Mode, is_chat_requested: bool) -> Self {
        let mut keyboard = Keyboard::default();
        if is_chat_requested {
            keyboard.focus.request_chat();
        }
        Self {
            keyboard,
            has_waiting_call: false,
            mode,
            current: None,
            view: None,
            full_height: 0,
            host_bindings: Vec::new(),
            visibility: Visibility::default(),
            editor: None,
            warnings: Vec::new(),
            wants_chat: false,
            dialog_count: 0,
            shown: FromBridge::Clear,
        }
    }

    pub fn set_view(&mut self, View { width, height, full_height, theme, keys }: View) {
        self.full_height = full_height.into();
        self.host_bindings = key_bindings::read(&keys);
        self.view = Some((Size { width: width.into(), height: height.into() }, palette(theme)));
    }

    pub fn message_sent(&mut self) {
        self.keyboard.focus.message_sent();
        self.wants_chat = false;
    }

    /// Brings back a hidden blocking interview, since a new one waits behind it.
    pub fn expect_blocking(&mut self) {
        if !self.visibility.is_of_live() {
            self.visibility.reveal();
        }
    }

    /// Whether the person has this interview before them, and goes on having it.
    pub fn keeps_showing(&mut self, head: &SessionHandle<'_>, settings: &Settings) -> bool {
        if self.current.as_ref().is_none_or(|(id, _)| id != head.session.id()) {
            return false;
        }
        self.follow_live(head, settings);
        !self.visibility.is_hidden && self.keyboard.focus.holder() != Holder::Chat
    }

    pub fn toggle(&mut self) {
        if matches!(self.shown, FromBridge::Frame { .. } | FromBridge::Pick { .. }) {
            self.visibility.is_hidden = true;
        } else {
            self.show_for_command();
        }
    }

    /// The Enter that ran the command may still be down.
    pub fn show_for_command(&mut self) {
        self.keyboard.repeats = RepeatFilter::after_unknown_key(now());
        self.show_panel(Arming::opened(now()));
    }

    fn show_panel(&mut self, arming: Arming) {
        self.visibility.is_hidden = false;
        self.keyboard.focus.request_panel();
        self.rearm(arming);
    }

    pub fn reply(
        &mut self,
        dialog: u32,
        value: Option<String>,
        handle: &mut SessionHandle<'_>,
    ) -> Option<FromBridge> {
        let Some((id, Surface::Dialogs(dialogs, awaited))) = &mut self.current else { return None };
        if id != handle.session.id() || dialog != self.dialog_count || awaited.take().is_none() {
            return None;
        }
        let effect = dialogs.reply(value, handle);
        handle.session.save_drafts();
        self.visibility.is_hidden |= effect == Some(Effect::Hide);
        (effect == Some(Effect::Chat)).then(|| {
            self.keyboard.focus.request_chat();
            notice(
                "Write to the agent. The questions come back after that, or with /questions.",
                false,
            )
        })
    }

    /// What the extension should show now, if that differs from what it shows.
    /// `offer` is the line to show while there is no interview.
    pub fn update(
        &mut self,
        head: Option<Head<'_>>,
        is_in_form: bool,
        offer: Option<FromBridge>,
    ) -> Option<FromBridge> {
        let head = head.filter(|_| self.mode != Mode::Headless);
        let session = head.as_ref().map(|(handle, _)| &*handle.session);
        if self.current.as_ref().map(|(id, _)| id) != session.map(|it| it.id()) {
            self.current = head
                .as_ref()
                .map(|(it, settings)| (it.session.id().clone(), self.open(it, settings)));
            self.visibility.turn_to(session);
            self.wants_chat = false;
            self.warnings.extend(self.editor.take().map(EditorFile::abandon));
        }
        self.visibility.follow_form(is_in_form);
        if let Some((handle, settings)) = &head {
            self.follow_live(handle, settings);
        }
        if self.keyboard.update(head.is_some() && !self.visibility.is_hidden) {
            self.rearm(self.keyboard.arming());
        }
        let holder = self.keyboard.focus.holder();
        self.keyboard.has_offered_stop &= self.has_waiting_call && holder == Holder::Chat;
        let wanted = head.and_then(|(handle, settings)| self.render(&handle, settings));
        let wanted = wanted.or(offer).unwrap_or(FromBridge::Clear);
        (wanted != self.shown).then(|| {
            self.shown = wanted.clone();
            wanted
        })
    }

    pub fn next_change(&self) -> Option<Millis> {
        let panel = match (&self.current, &self.shown) {
            (Some((_, Surface::Panel(panel))), FromBridge::Frame { .. }) => {
                Some(panel.next_change(now()))
            }
            _ => None,
        };
        let editor = self.is_in_editor().then(|| now() + SAVE_POLL);
        panel.into_iter().chain(editor).chain(self.keyboard.next_change()).min()
    }

    /// A panel that comes back for a new question starts on it.
    fn follow_live(&mut self, handle: &SessionHandle<'_>, settings: &Settings) {
        let is_busy = self.is_in_editor()
            || match &self.current {
                Some((_, Surface::Panel(panel))) => panel.is_typing(),
                _ => matches!(self.shown, FromBridge::Write { .. }),
            };
        let was_hidden = self.visibility.is_hidden;
        if self.visibility.follow_live(handle.session, is_busy) {
            self.current = Some((handle.session.id().clone(), self.open(handle, settings)));
        }
        if self.visibility.is_hidden && !was_hidden {
            self.warnings.extend(unsent_lines(handle.interview()));
        }
    }

    fn open(&self, handle: &SessionHandle<'_>, settings: &Settings) -> Surface {
        let interview = handle.interview();
        if self.mode == Mode::Dialogs {
            return Surface::Dialogs(Dialogs::new(interview), None);
        }
        let (keys, arming) = (settings.keys.clone(), self.keyboard.arming());
        let mut panel = Panel::new(interview, keys, PanelMode::Embedded, arming, now());
        panel.most_options = settings.options_shown;
        Surface::Panel(Box::new(panel))
    }

    fn render(&mut self, handle: &SessionHandle<'_>, settings: &Settings) -> Option<FromBridge> {
        let (interview, focus) = (handle.interview(), &self.keyboard.focus);
        let panel = match &mut self.current.as_mut()?.1 {
            Surface::Panel(panel) => panel,
            Surface::Dialogs(_, awaited) if focus.holder() == Holder::Chat => {
                *awaited = None;
                return None;
            }
            Surface::Dialogs(dialogs, awaited) => {
                if dialogs.catch_up(handle) {
                    *awaited = None;
                }
                self.dialog_count += u32::from(awaited.is_none());
                let dialog = self.dialog_count;
                return Some(
                    match awaited.get_or_insert_with(|| dialogs.next(interview)).clone() {
                        Dialog::Pick { title, rows } => FromBridge::Pick { dialog, title, rows },
                        Dialog::Write { title, text, multiline } => {
                            FromBridge::Write { dialog, title, text, multiline }
                        }
                    },
                );
            }
        };
        let keys = settings.keys.chords(Action::Hide).map(|key| key.to_string());
        let keys = keys.chain(self.has_waiting_call.then(|| STOP_KEY.to_owned())).collect();
        let now = now();
        let has_keyboard = match focus.holder() {
            Holder::Chat => return self.status_line(handle, settings, keys),
            // The top line must not turn solid before keys reach the panel.
            Holder::Handover if panel.arming.ready_at(now).is_none() => {
                return Some(self.shown.clone());
            }
            holder => holder == Holder::Panel,
        };
        let (size, palette) = self.view.as_ref()?;
        // pi tells its bindings only once the panel is up.
        panel.keys = settings.keys.with_host_bindings(&self.host_bindings);
        let height = if panel.is_reading(interview) { self.full_height } else { size.height };
        let lines = panel
            .draw(handle, Size { height, ..*size }, now)
            .iter()
            .map(|line| palette.paint(line))
            .collect();
        let (title, live) = (interview.shown_name(), interview.is_live());
        // While typing, Ctrl+D deletes.
        let passes = if panel.is_typing() { &["ctrl+c"][..] } else { &["ctrl+c", "ctrl+d"] };
        let passes = if live { passes.to_vec() } else { Vec::new() };
        let chat_reports = self.keyboard.chat_reports;
        Some(FromBridge::Frame {
            lines,
            title,
            has_keyboard,
            keys,
            live,
            passes,
            interview: handle.session.id().to_string(),
            takes_secret: panel.takes_secret() || panel.is_mid_secret(),
            is_mid_secret: panel.is_mid_secret(),
            chat_reports,
        })
    }

    fn status_line(
        &self,
        handle: &SessionHandle<'_>,
        settings: &Settings,
        keys: Vec<String>,
    ) -> Option<FromBridge> {
        let (interview, warns) = (handle.interview(), self.keyboard.has_offered_stop);
        let is_chat_requested = self.keyboard.focus.is_chat_requested();
        let line =
            status_line::line(interview, &self.visibility, is_chat_requested, &settings.keys)?;
        let line = if warns { STOP_OFFER.to_owned() } else { line };
        let preview = status_line::preview(interview, is_chat_requested)
            .filter(|_| !self.visibility.is_hidden);
        Some(FromBridge::StatusLine { preview, line, warns, keys })
    }

    fn panel_for(&mut self, handle: &SessionHandle<'_>) -> Option<&mut Panel> {
        match &mut self.current {
            Some((id, Surface::Panel(panel))) if id == handle.session.id() => Some(panel),
            _ => None,
        }
    }

    fn rearm(&mut self, arming: Arming) {
        if let Some((_, Surface::Panel(panel))) = &mut self.current {
            panel.arming = arming;
        }
    }
}

fn palette(theme: Theme) -> Palette {
    let Theme { muted, border, accent, success, warning, error, code, caret } = theme;
    let tones = [
        (Tone::Muted, muted),
        (Tone::Border, border),
        (Tone::Accent, accent),
        (Tone::Success, success),
        (Tone::Warning, warning),
        (Tone::Error, error),
        (Tone::Code, code),
    ];
    Palette { tones: tones.into_iter().filter(|_| console::wants_colour()).collect(), caret }
}
