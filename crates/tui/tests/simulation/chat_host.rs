//! An agent with a chat editor, such as pi, in which the panel takes the editor's place.

use querent_config::keys::{Action, Chord, Keymap};
use querent_core::Millis;
use querent_tui::terminal::unsent_lines;
use querent_tui::{
    Arming, Effect, Filtered, Focus, Holder, Input, Panel, PanelMode, RepeatFilter, RepeatRule,
};
use termina::event::KeyCode;

use crate::host::{Host, Screen};
use crate::store::Store;

#[derive(Default)]
pub struct ChatHost {
    keys: Keymap,
    focus: Focus,
    repeats: RepeatFilter,
    /// With its interview's position in the store.
    panel: Option<(usize, Panel)>,
    is_hidden: bool,
    editor: String,
    messages: String,
    /// The last key, if the panel got it. Its repeats are filtered even once the panel has gone.
    last_panel_key: Option<Input>,
    chat_key_at: Option<Millis>,
}

impl ChatHost {
    fn give_to_chat(&mut self, input: &Input, now: Millis) {
        match (input, input.text()) {
            (_, Some(text)) => self.editor += &text,
            (Input::Key(Chord { code: KeyCode::Enter, .. }), _) if !self.editor.is_empty() => {
                self.messages += &std::mem::take(&mut self.editor);
                self.focus.message_sent();
            }
            (Input::Key(Chord { code: KeyCode::Backspace, .. }), _) => drop(self.editor.pop()),
            (Input::Key(_), _) => {}
            _ => return,
        }
        self.focus.set_chat_in_use(!self.editor.is_empty(), now);
        self.focus.chat_key(now);
        self.repeats.interrupt();
        (self.last_panel_key, self.chat_key_at) = (None, Some(now));
    }

    fn act_on_input(&mut self, store: &mut Store) {
        loop {
            let has_keyboard = self.focus.holder() == Holder::Panel && !self.is_hidden;
            let panel = self.panel.as_mut().filter(|_| has_keyboard);
            let panel = panel.map(|(at, panel)| (panel, &mut store.interviews[*at]));
            let panel = panel.filter(|(_, stored)| stored.interview.is_open());
            let rule_of = |input: &Input| match &panel {
                Some((panel, stored)) => panel.repeat_rule(input, *stored),
                None if input.text().is_some() => RepeatRule::Repeats,
                None => RepeatRule::OncePerPress,
            };
            match (self.repeats.next(rule_of), panel) {
                (None, _) => return,
                (Some(Filtered::Ignored(_)), _) => {}
                (Some(Filtered::Press(input, at)), Some((panel, stored))) => {
                    stored.press_at = at;
                    match panel.handle(&input, stored, at) {
                        Some(Effect::Chat) => self.focus.request_chat(),
                        Some(Effect::Hide) => self.is_hidden = true,
                        _ => {}
                    }
                }
                (Some(Filtered::Press(input, _)), None) if is_toggle(&self.keys, &input) => {
                    self.is_hidden = false;
                    self.focus.request_panel();
                    self.arm(Arming::done());
                }
                (Some(Filtered::Press(input, at)), None) => self.give_to_chat(&input, at),
            }
        }
    }

    /// The panel stays with its interview for as long as that has anything for the person.
    fn choose_interview(&mut self, store: &Store, screen: &mut Screen, now: Millis) {
        let ended = self.panel.take_if(|(at, panel)| {
            let interview = &store.interviews[*at].interview;
            !interview.is_open() || !interview.wants_person() && !panel.is_typing()
        });
        if let Some((at, _)) = ended {
            screen.history.extend(unsent_lines(&store.interviews[at].interview));
            self.is_hidden = false;
        }
        let mut interviews = store.interviews.iter().map(|it| &it.interview).enumerate();
        if self.panel.is_none()
            && let Some((at, next)) = interviews.find(|(_, it)| it.is_open() && it.wants_person())
        {
            let arming = Arming::new(now, self.repeats.typed_at());
            let panel = Panel::new(next, self.keys.clone(), PanelMode::Embedded, arming, now);
            self.panel = Some((at, panel));
        }
    }

    fn arm(&mut self, arming: Arming) {
        if let Some((_, panel)) = &mut self.panel {
            panel.arming = arming;
        }
    }
}

impl Host for ChatHost {
    fn push(&mut self, input: Input, now: Millis) {
        let is_for_panel = self.focus.holder() == Holder::Panel;
        if is_for_panel
            || is_toggle(&self.keys, &input)
            || self.last_panel_key.as_ref() == Some(&input)
        {
            (self.last_panel_key, self.chat_key_at) = (Some(input.clone()), None);
            self.repeats.push(input, now);
        } else {
            self.give_to_chat(&input, now);
        }
    }

    fn update(&mut self, store: &mut Store, screen: &mut Screen, now: Millis) {
        self.repeats.settle(now);
        self.act_on_input(store);
        self.choose_interview(store, screen, now);
        if self.focus.update(self.panel.is_some() && !self.is_hidden, now) {
            self.arm(Arming::new(now, self.repeats.typed_at()));
            if let Some(at) = self.chat_key_at.take() {
                self.repeats = RepeatFilter::after_unknown_key(at);
            }
        }
        self.focus.settle(now);
        screen.history += &std::mem::take(&mut self.messages);
        match self.panel.as_mut().filter(|_| self.focus.holder() != Holder::Chat) {
            Some((at, panel)) => {
                screen.show(&panel.draw(&store.interviews[*at], screen.size, now), now);
                screen.chat = None;
            }
            None => {
                screen.show(&[], now);
                screen.text = format!("> {}", self.editor);
                screen.chat = Some(self.editor.clone());
            }
        }
    }

    fn next_change(&self, now: Millis) -> Option<Millis> {
        let arming = self.panel.as_ref().and_then(|(_, panel)| panel.arming.ready_at(now));
        let changes = [self.repeats.due(), self.focus.due(now), self.focus.quiet_at(now), arming];
        changes.into_iter().flatten().min()
    }

    fn restart(&mut self, store: &mut Store, screen: &mut Screen, now: Millis) {
        // The chat's own text is for the agent to keep.
        screen.history += &self.editor;
        *self = Self { repeats: RepeatFilter::after_unknown_key(now), ..Self::default() };
        self.update(store, screen, now);
    }
}

fn is_toggle(keys: &Keymap, input: &Input) -> bool {
    matches!(input, Input::Key(key) if keys.action(*key) == Some(Action::Hide))
}
