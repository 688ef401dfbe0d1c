//! What pi shows of the interview at the head of the queue: the panel, a line in its place, or
//! one of pi's own dialogs.

use querent_config::keys::Action;
use querent_core::{Interview, Millis, text};
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::{
    Arming, EditorError, Effect, Input, InterviewHandle, Palette, Panel, PanelMode, Size, Tone,
};

use querent_answering::InterviewId;
use querent_config::Settings;
use querent_system::{console, now};
use querent_tui::SessionHandle;
use querent_tui::terminal::editor;

use super::grill;
use super::protocol::{FromBridge, Mode, Theme, View};
use super::visibility::Visibility;

pub struct Presenter {
    mode: Mode,
    /// The interview's id and its surface.
    current: Option<(InterviewId, Surface)>,
    view: Option<(Size, Palette)>,
    visibility: Visibility,
    in_editor: bool,
    typed_at: Option<Millis>,
    typed_count: u32,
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
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            current: None,
            view: None,
            visibility: Visibility::default(),
            in_editor: false,
            typed_at: None,
            typed_count: 0,
            dialog_count: 0,
            shown: FromBridge::Clear,
        }
    }

    pub fn set_view(&mut self, View { width, height, theme }: View) {
        self.view = Some((Size { width: width.into(), height: height.into() }, palette(theme)));
    }

    pub fn typed(&mut self, ago: u32, count: u32) {
        (self.typed_at, self.typed_count) = (Some(now() - Millis::from(ago)), count);
        self.rearm(Arming::new(now(), self.typed_at));
    }

    /// Sending a message ends the typing.
    pub fn message_sent(&mut self) {
        self.typed_at = None;
    }

    /// Brings back a hidden blocking interview, since a new one waits behind it.
    pub fn expect_blocking(&mut self) {
        if !self.visibility.is_of_live() && self.visibility.reveal() {
            self.rearm(Arming::new(now(), self.typed_at));
        }
    }

    /// Whether the person has this interview before them, and goes on having it.
    pub fn keeps_showing(&mut self, head: &SessionHandle<'_>, settings: &Settings) -> bool {
        if self.current.as_ref().is_none_or(|(id, _)| id != head.session.id()) {
            return false;
        }
        self.follow_live(head, settings);
        !self.visibility.is_hidden
    }

    pub fn toggle(&mut self) {
        self.visibility.is_hidden =
            matches!(self.shown, FromBridge::Frame { .. } | FromBridge::Pick { .. });
        self.rearm(Arming::done());
    }

    pub fn input(
        &mut self,
        input: &Input,
        handle: &mut SessionHandle<'_>,
        settings: &Settings,
    ) -> Option<FromBridge> {
        let is_shown = matches!(self.shown, FromBridge::Frame { .. }) && !self.visibility.is_hidden;
        let panel = self.panel_for(handle).filter(|_| is_shown && handle.session.is_open())?;
        match panel.handle(input, handle, now())? {
            Effect::Hide => self.visibility.is_hidden = true,
            Effect::OpenBrowser => panel.tell(handle.open_in_browser(&settings.web)),
            Effect::EditExternally(text) => {
                self.in_editor = true;
                return Some(FromBridge::Edit { text, command: editor::command(settings) });
            }
        }
        None
    }

    pub fn tick(&mut self, handle: &mut SessionHandle<'_>) {
        if let Some(panel) = self.panel_for(handle) {
            panel.tick(handle, now());
        }
    }

    /// Takes the outcome of the external editor. The interview may have changed meanwhile.
    pub fn edited(&mut self, outcome: Result<String, EditorError>, handle: &mut SessionHandle<'_>) {
        if std::mem::take(&mut self.in_editor)
            && let Some(panel) = self.panel_for(handle)
        {
            panel.edited(outcome, handle);
        }
    }

    pub fn is_in_editor(&self) -> bool {
        self.in_editor
    }

    pub fn reply(&mut self, dialog: u32, value: Option<String>, handle: &mut SessionHandle<'_>) {
        if let Some((id, Surface::Dialogs(dialogs, awaited))) = &mut self.current
            && id == handle.session.id()
            && dialog == self.dialog_count
            && awaited.take().is_some()
        {
            match dialogs.reply(value, handle) {
                Some(Effect::Hide) => self.visibility.is_hidden = true,
                Some(Effect::OpenBrowser | Effect::EditExternally(_)) | None => {}
            }
            handle.session.save_drafts();
        }
    }

    /// What the extension should show now, if that differs from what it shows.
    pub fn update(
        &mut self,
        head: Option<(SessionHandle<'_>, &Settings)>,
        is_in_form: bool,
    ) -> Option<FromBridge> {
        let head = head.filter(|_| self.mode != Mode::Headless);
        let session = head.as_ref().map(|(handle, _)| &*handle.session);
        if self.current.as_ref().map(|(id, _)| id) != session.map(|it| it.id()) {
            self.current = head
                .as_ref()
                .map(|(it, settings)| (it.session.id().clone(), self.open(it, settings)));
            self.visibility.turn_to(session);
            self.in_editor = false;
        }
        if self.visibility.follow_form(is_in_form) {
            self.rearm(Arming::new(now(), self.typed_at));
        }
        let wanted = head.and_then(|(handle, settings)| {
            self.follow_live(&handle, settings);
            self.render(&handle, settings)
        });
        let wanted = wanted.unwrap_or(FromBridge::Clear);
        (wanted != self.shown).then(|| {
            self.shown = wanted.clone();
            wanted
        })
    }

    pub fn next_change(&self) -> Option<Millis> {
        match &self.current {
            Some((_, Surface::Panel(panel))) if !self.visibility.is_hidden => {
                Some(panel.next_change(now()))
            }
            _ => None,
        }
    }

    /// A panel that comes back for a new question starts on it.
    fn follow_live(&mut self, handle: &SessionHandle<'_>, settings: &Settings) {
        let is_busy = self.in_editor
            || match &self.current {
                Some((_, Surface::Panel(panel))) => panel.is_typing(),
                _ => matches!(self.shown, FromBridge::Write { .. }),
            };
        if self.visibility.follow_live(handle.session, is_busy) {
            self.current = Some((handle.session.id().clone(), self.open(handle, settings)));
        }
    }

    fn open(&self, handle: &SessionHandle<'_>, settings: &Settings) -> Surface {
        let interview = handle.interview();
        if self.mode == Mode::Dialogs {
            return Surface::Dialogs(Dialogs::new(interview), None);
        }
        let (keys, arming) = (settings.keys.clone(), Arming::new(now(), self.typed_at));
        let mut panel = Panel::new(interview, keys, PanelMode::Embedded, arming, now());
        panel.most_options = settings.options_shown;
        Surface::Panel(Box::new(panel))
    }

    fn render(&mut self, handle: &SessionHandle<'_>, settings: &Settings) -> Option<FromBridge> {
        let interview = handle.interview();
        let panel = match &mut self.current.as_mut()?.1 {
            Surface::Panel(panel) => panel,
            Surface::Dialogs(_, awaited) if self.visibility.is_hidden => {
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
        let now = now();
        if self.visibility.is_hidden || panel.arming.waits_for_typing(now) {
            return status_line(interview, &self.visibility, settings);
        }
        let (size, palette) = self.view.as_ref()?;
        let lines = panel.draw(handle, *size, now).iter().map(|line| palette.paint(line)).collect();
        let armed = panel.arming.ready_at(now).is_none();
        let (title, live) = (interview.name(), interview.is_live());
        // While typing, Ctrl+D deletes.
        let passes = if panel.is_typing() { &["ctrl+c"][..] } else { &["ctrl+c", "ctrl+d"] };
        let passes = if live { passes.to_vec() } else { Vec::new() };
        Some(FromBridge::Frame { lines, title, armed, live, passes, typed: self.typed_count })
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

/// The line that stands in for the panel.
fn status_line(
    interview: &Interview,
    visibility: &Visibility,
    settings: &Settings,
) -> Option<FromBridge> {
    let keys: Vec<String> = settings.keys.chords(Action::Hide).map(|key| key.to_string()).collect();
    let (there, here) = if visibility.is_in_form { (" in the browser", " here") } else { ("", "") };
    let open = if interview.is_live() { interview.open_questions() } else { interview.asked() };
    let waiting = format!("{} waiting{there}", text::count(open.len(), "question"));
    let (status, command) = match (interview.idea(), open.is_empty()) {
        (None, true) => return None,
        (None, false) => (waiting, "/questions"),
        (Some(_), true) => (format!("grill: {}", grill::tally(interview)), "/grill-panel"),
        (Some(_), false) => (
            format!("grill: {} · {} open{there}", grill::tally(interview), open.len()),
            "/grill-panel",
        ),
    };
    let purpose = if open.is_empty() { "open".to_owned() } else { format!("answer{here}") };
    let how = match keys.first() {
        _ if !visibility.is_hidden => "opens when you stop typing".to_owned(),
        Some(key) => format!("{key} or {command} to {purpose}"),
        None => format!("{command} to {purpose}"),
    };
    Some(FromBridge::StatusLine { line: format!("{status} · {how}"), keys })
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
