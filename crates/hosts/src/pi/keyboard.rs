//! pi's keyboard as the bridge knows it. The rules are those of [`Focus`] and [`RepeatFilter`].

use querent_core::Millis;
use querent_system::now;
use querent_tui::{Arming, Focus, Input, RepeatFilter};

use super::protocol::FromBridge;

#[derive(Default)]
pub struct Keyboard {
    pub focus: Focus,
    pub repeats: RepeatFilter,
    /// How many reports on the chat have been read.
    pub chat_reports: u32,
    /// Whether the person has been told that another Esc in the chat stops the run.
    pub has_offered_stop: bool,
    /// The last two inputs as pi read them: a key that waits in the filter, and the one after it.
    sent: [Option<(Input, String)>; 2],
    /// When the last key came, if it went to the chat.
    chat_key_at: Option<Millis>,
    /// When the `Ping` that has no reply yet was sent.
    pinged_at: Option<Millis>,
}

impl Keyboard {
    pub fn report_chat(&mut self, is_in_use: bool, key_ago: Option<u32>, count: u32) {
        self.chat_reports = count;
        self.focus.set_chat_in_use(is_in_use, now());
        if let Some(ago) = key_ago {
            let at = now() - Millis::from(ago);
            self.focus.chat_key(at);
            (self.chat_key_at, self.has_offered_stop) = (Some(at), false);
            self.repeats.interrupt();
        }
    }

    /// As [`Focus::update`]. The chat's last key may be down still, and slow to repeat.
    pub fn update(&mut self, has_panel: bool) -> bool {
        let comes_up = self.focus.update(has_panel, now());
        if let Some(at) = self.chat_key_at.take_if(|_| comes_up) {
            self.repeats = RepeatFilter::after_unknown_key(at);
        }
        comes_up
    }

    /// For a panel that comes up by itself, perhaps in place of one that the person is typing in.
    pub fn arming(&self) -> Arming {
        let mut arming = Arming::new(now(), self.repeats.typed_at());
        arming.follows_chat = self.focus.follows_chat;
        arming
    }

    /// `data` is the input as pi read it, if it was a key.
    pub fn push(&mut self, input: Input, data: Option<&str>) {
        let pressed = match &input {
            Input::Release(_) => None,
            Input::Repeat(key) => Some(Input::Key(*key)),
            other => Some(other.clone()),
        };
        if let Some(sent) = pressed.zip(data.map(str::to_owned)) {
            self.sent = [Some(sent), self.sent[0].take()];
            self.chat_key_at = None;
        }
        self.repeats.push(input, now());
    }

    /// Gives pi a key that turned out to be the chat's.
    pub fn replay(&self, input: &Input) -> Option<FromBridge> {
        let (_, data) = self.sent.iter().flatten().find(|(sent, _)| sent == input)?;
        Some(FromBridge::Replay { data: data.clone() })
    }

    /// Asks pi whether it is sitting on any keys, when something depends on none having come.
    pub fn ping(&mut self) -> Option<FromBridge> {
        let now = now();
        self.due(now).filter(|due| *due <= now)?;
        self.pinged_at = Some(now);
        Some(FromBridge::Ping)
    }

    pub fn pong(&mut self) {
        if let Some(pinged_at) = self.pinged_at.take() {
            self.repeats.settle(pinged_at);
            self.focus.settle(now());
        }
    }

    /// Whether the repeats of a key that closed the panel must still be kept from the chat.
    pub fn may_be_held(&self) -> bool {
        self.repeats.key_down(now()).is_some() || self.repeats.due().is_some()
    }

    pub fn next_change(&self) -> Option<Millis> {
        let now = now();
        let key_up = self.repeats.key_down(now).map(|(_, until)| until);
        [self.due(now), self.focus.quiet_at(now), key_up].into_iter().flatten().min()
    }

    fn due(&self, now: Millis) -> Option<Millis> {
        let due = [self.repeats.due(), self.focus.due(now)].into_iter().flatten().min();
        due.filter(|_| self.pinged_at.is_none())
    }
}
