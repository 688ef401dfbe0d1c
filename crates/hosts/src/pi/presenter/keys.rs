//! Giving each key to the panel or to pi's chat.

use querent_config::Settings;
use querent_config::keys::Action;
use querent_core::{Millis, State};
use querent_tui::{
    Arming, Effect, Filtered, Holder, Input, InterviewHandle, RepeatRule, SessionHandle,
};

use super::{Head, Presenter, STOP_KEY, Surface};
use crate::pi::protocol::FromBridge;

impl Presenter {
    /// Gives each press that the filter has ready to whoever has the keyboard.
    pub fn act_on_input(&mut self, mut head: Option<Head<'_>>) -> Vec<FromBridge> {
        let mut messages = Vec::new();
        loop {
            let has_keyboard =
                self.keyboard.focus.holder() == Holder::Panel && !self.visibility.is_hidden;
            let mut open = head.as_mut().filter(|(handle, _)| handle.session.is_open());
            let panel = match (&mut self.current, &open) {
                (Some((id, Surface::Panel(panel))), Some((handle, _)))
                    if has_keyboard && id == handle.session.id() =>
                {
                    Some(panel)
                }
                _ => None,
            };
            let rule_of = |input: &Input| match (&panel, &open) {
                (Some(panel), Some((handle, _))) => panel.repeat_rule(input, handle),
                _ if input.text().is_some() => RepeatRule::Repeats,
                _ => RepeatRule::OncePerPress,
            };
            let Some(filtered) = self.keyboard.repeats.next(rule_of) else { return messages };
            match (filtered, panel.zip(open.as_mut())) {
                (Filtered::Ignored(key), Some((panel, _))) => panel.note_ignored(key),
                (Filtered::Ignored(_), None) => {}
                (Filtered::Press(input, at), Some((panel, (handle, settings)))) => {
                    let effect = panel.handle(&input, handle, at);
                    self.keyboard.focus.follows_chat &= panel.arming.follows_chat;
                    match effect {
                        Some(Effect::OpenBrowser) => {
                            panel.tell(handle.open_in_browser(&settings.web))
                        }
                        effect => messages.extend(self.carry_out(effect, handle, settings)),
                    }
                }
                (Filtered::Press(input, at), None) => {
                    messages.extend(self.chat_press(&input, at, open.map(|(_, it)| *it)))
                }
            }
        }
    }

    fn carry_out(
        &mut self,
        effect: Option<Effect>,
        handle: &SessionHandle<'_>,
        settings: &Settings,
    ) -> Option<FromBridge> {
        // The agent of a blocking interview hears of the wish only now, so the chat comes again.
        let is_sent = matches!(handle.interview().state, State::Submitted(_));
        if effect == Some(Effect::Chat) || is_sent && self.wants_chat {
            self.wants_chat = true;
            self.keyboard.focus.request_chat();
        }
        match effect? {
            Effect::Hide => self.visibility.is_hidden = true,
            Effect::EditExternally(text) => return self.start_editor(&text, handle, settings),
            Effect::ScrollChat(pages) => return Some(FromBridge::Scroll { pages: pages as i8 }),
            Effect::MoveToChat(text) => {
                self.keyboard.focus.request_chat();
                return Some(FromBridge::Replay { data: format!("\x1b[200~{text}\x1b[201~") });
            }
            Effect::Chat | Effect::Jump | Effect::OpenBrowser => {}
        }
        None
    }

    /// A key that reached the bridge while the chat had the keyboard. `settings` are there if an
    /// interview is.
    fn chat_press(
        &mut self,
        input: &Input,
        at: Millis,
        settings: Option<&Settings>,
    ) -> Option<FromBridge> {
        if let (Input::Key(key), Some(settings)) = (input, settings) {
            if settings.keys.action(*key) == Some(Action::Hide) {
                self.show_panel(Arming::done());
                return None;
            }
            if key.to_string() == STOP_KEY
                && self.has_waiting_call
                && !self.keyboard.has_offered_stop
            {
                self.keyboard.focus.chat_key(at);
                self.keyboard.has_offered_stop = true;
                return None;
            }
        }
        self.keyboard.replay(input)
    }
}
