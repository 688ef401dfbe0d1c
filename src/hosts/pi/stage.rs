//! What pi shows of the interview at the head of the queue: the panel, a line in its place, or
//! one of pi's own dialogs.

use querent_core::{Millis, text};
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::{Action, Arming, Desk, Effect, Host, Input, Palette, Panel, Size, Tone};

use super::protocol::{FromBridge, Mode, Theme, View};
use crate::session::Session;
use crate::settings::Settings;
use crate::surfaces::editor;
use crate::{console, now};

pub struct Stage {
    mode: Mode,
    /// The interview's id and its surface.
    current: Option<(String, Surface)>,
    view: Option<(Size, Palette)>,
    hidden: bool,
    /// Whether the form stands in for the panel.
    in_form: bool,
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

impl Stage {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            current: None,
            view: None,
            hidden: false,
            in_form: false,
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

    /// Brings a hidden panel back for a new call.
    pub fn reveal(&mut self) {
        if !self.in_form && std::mem::take(&mut self.hidden) {
            self.rearm(Arming::new(now(), self.typed_at));
        }
    }

    /// The panel steps aside while the form has the questions, and comes back if that goes.
    pub fn follow_form(&mut self, in_form: bool) {
        match (std::mem::replace(&mut self.in_form, in_form), in_form) {
            (false, true) => self.hidden = true,
            (true, false) => self.reveal(),
            _ => {}
        }
    }

    pub fn toggle(&mut self) {
        self.hidden = matches!(self.shown, FromBridge::Frame { .. });
        self.rearm(Arming::done());
    }

    pub fn input(
        &mut self,
        input: &Input,
        session: &mut Session,
        settings: &Settings,
    ) -> Option<FromBridge> {
        let is_shown = matches!(self.shown, FromBridge::Frame { .. }) && !self.hidden;
        let panel = self.panel_for(session).filter(|_| is_shown && session.is_open())?;
        match panel.handle(input, session, now())? {
            Effect::Hide => self.hidden = true,
            Effect::OpenBrowser => panel.tell(session.open_in_browser(&settings.web)),
            Effect::EditExternally(text) => {
                self.in_editor = true;
                return Some(FromBridge::Edit { text, command: editor::command(settings) });
            }
        }
        None
    }

    /// Takes the outcome of the external editor. `session` may have changed meanwhile.
    pub fn edited(&mut self, outcome: Result<String, String>, session: &mut Session) {
        if std::mem::take(&mut self.in_editor)
            && let Some(panel) = self.panel_for(session)
        {
            panel.edited(outcome, session);
        }
    }

    pub fn is_in_editor(&self) -> bool {
        self.in_editor
    }

    pub fn reply(&mut self, dialog: u32, value: Option<String>, session: &mut Session) {
        if let Some((id, Surface::Dialogs(dialogs, awaited))) = &mut self.current
            && id == session.id()
            && dialog == self.dialog_count
            && awaited.take().is_some()
        {
            dialogs.reply(value, session);
            session.save_drafts();
        }
    }

    /// What the extension should show now, if that differs from what it shows.
    pub fn update(&mut self, head: Option<&Session>, settings: &Settings) -> Option<FromBridge> {
        let head = head.filter(|_| self.mode != Mode::Headless);
        if self.current.as_ref().map(|(id, _)| id.as_str()) != head.map(Session::id) {
            self.current =
                head.map(|session| (session.id().to_owned(), self.open(session, settings)));
            self.hidden &= head.is_some();
            self.in_editor = false;
        }
        let wanted =
            head.and_then(|session| self.picture(session, settings)).unwrap_or(FromBridge::Clear);
        (wanted != self.shown).then(|| {
            self.shown = wanted.clone();
            wanted
        })
    }

    pub fn next_change(&self) -> Option<Millis> {
        match &self.current {
            Some((_, Surface::Panel(panel))) if !self.hidden => Some(panel.next_change(now())),
            _ => None,
        }
    }

    fn open(&self, session: &Session, settings: &Settings) -> Surface {
        let interview = session.interview();
        if self.mode == Mode::Dialogs {
            return Surface::Dialogs(Dialogs::new(interview), None);
        }
        let (keys, arming) = (settings.keys.clone(), Arming::new(now(), self.typed_at));
        let mut panel = Panel::new(interview, keys, Host::Embedded, arming, now());
        panel.most_options = settings.options_shown;
        Surface::Panel(Box::new(panel))
    }

    fn picture(&mut self, session: &Session, settings: &Settings) -> Option<FromBridge> {
        let interview = session.interview();
        let panel = match &mut self.current.as_mut()?.1 {
            Surface::Panel(panel) => panel,
            Surface::Dialogs(..) if self.in_form => return None,
            Surface::Dialogs(dialogs, awaited) => {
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
        if self.hidden || panel.arming.waits_for_typing(now) {
            let keys: Vec<String> =
                settings.keys.chords(Action::Hide).map(|key| key.to_string()).collect();
            let (there, here) = if self.in_form { (" in the browser", " here") } else { ("", "") };
            let how = match keys.first() {
                _ if !self.hidden => "opens when you stop typing".to_owned(),
                Some(key) => format!("{key} or /questions to answer{here}"),
                None => format!("/questions to answer{here}"),
            };
            let waiting = text::count(interview.asked().len(), "question");
            return Some(FromBridge::Aside {
                line: format!("{waiting} waiting{there} · {how}"),
                keys,
            });
        }
        let (size, palette) = self.view.as_ref()?;
        let lines =
            panel.draw(session, *size, now).iter().map(|line| palette.paint(line)).collect();
        let armed = panel.arming.ready_at(now).is_none();
        Some(FromBridge::Frame { lines, title: interview.name(), armed, typed: self.typed_count })
    }

    fn panel_for(&mut self, session: &Session) -> Option<&mut Panel> {
        match &mut self.current {
            Some((id, Surface::Panel(panel))) if id == session.id() => Some(panel),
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
