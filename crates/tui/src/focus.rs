//! Who has the keyboard inside a host with a chat: its editor, or the panel.

use querent_core::Millis;
use querent_core::view::quiet::AFTER_ANY_KEY;

use crate::key_repeat::FIRST_REPEAT;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Holder {
    #[default]
    Chat,
    /// The panel has just come up by itself. A key is still the chat's, and takes it away again.
    Handover,
    Panel,
}

/// The host reports facts, calls [`update`](Self::update) after each, and
/// [`settle`](Self::settle) when [`due`](Self::due). It gives keys to the [`holder`](Self::holder).
#[derive(Debug, Default)]
pub struct Focus {
    holder: Holder,
    is_chat_in_use: bool,
    /// When the chat last had a key, or stopped being in use.
    chat_active_at: Option<Millis>,
    is_chat_requested: bool,
    has_panel: bool,
    /// For [`Arming::follows_chat`](crate::Arming::follows_chat): whether a message was sent
    /// while a question waited. The host clears it when the panel has.
    pub follows_chat: bool,
    /// When the host was first known to show the panel that is being handed the keyboard.
    shown_at: Option<Millis>,
}

impl Focus {
    pub fn holder(&self) -> Holder {
        self.holder
    }

    pub fn is_chat_requested(&self) -> bool {
        self.is_chat_requested
    }

    /// The chat is in use while its editor holds text, or a dialog of the host's takes keys.
    pub fn set_chat_in_use(&mut self, is_in_use: bool, now: Millis) {
        match (std::mem::replace(&mut self.is_chat_in_use, is_in_use), is_in_use) {
            (false, true) => self.holder = Holder::Chat,
            (true, false) => self.chat_active_at = Some(now),
            _ => {}
        }
    }

    /// A key went to the host, and not to the panel.
    pub fn chat_key(&mut self, at: Millis) {
        (self.holder, self.chat_active_at) = (Holder::Chat, Some(at));
    }

    /// "Chat about this".
    pub fn request_chat(&mut self) {
        (self.holder, self.is_chat_requested) = (Holder::Chat, true);
    }

    pub fn message_sent(&mut self) {
        self.follows_chat = std::mem::take(&mut self.is_chat_requested) || self.has_panel;
    }

    /// The person asked for the panel.
    pub fn request_panel(&mut self) {
        (self.holder, self.is_chat_requested, self.chat_active_at) = (Holder::Panel, false, None);
        self.follows_chat = false;
    }

    /// `has_panel` is whether there is one to show. Returns whether it has just come up.
    pub fn update(&mut self, has_panel: bool, now: Millis) -> bool {
        self.has_panel = has_panel;
        if !has_panel {
            self.holder = Holder::Chat;
        }
        let is_free = !self.is_chat_in_use && !self.is_chat_requested;
        let comes_up =
            has_panel && self.holder == Holder::Chat && is_free && self.quiet_at(now).is_none();
        if comes_up {
            (self.holder, self.shown_at) = (Holder::Handover, None);
        }
        comes_up
    }

    /// When the chat will have been quiet for long enough, if it has not yet. That is longer than a
    /// held key takes to repeat, so the Enter that sent a message never reaches the panel.
    pub fn quiet_at(&self, now: Millis) -> Option<Millis> {
        let active_at = self.chat_active_at?;
        let quiet_at = active_at + FIRST_REPEAT;
        (active_at..quiet_at).contains(&now).then_some(quiet_at)
    }

    /// When the handover needs to hear that no key has come.
    pub fn due(&self, now: Millis) -> Option<Millis> {
        let shown_at = self.shown_at.filter(|at| *at <= now);
        (self.holder == Holder::Handover).then(|| shown_at.map_or(now, |at| at + AFTER_ANY_KEY))
    }

    /// Says that the host shows what it was given, and has reported every key up to `now`. Time
    /// alone does not end a handover, because a busy host may be sitting on keys for the chat.
    pub fn settle(&mut self, now: Millis) {
        if self.holder != Holder::Handover {
            return;
        }
        match self.shown_at.filter(|at| *at <= now) {
            None => self.shown_at = Some(now),
            Some(at) if now >= at + AFTER_ANY_KEY => self.holder = Holder::Panel,
            Some(_) => {}
        }
    }
}
