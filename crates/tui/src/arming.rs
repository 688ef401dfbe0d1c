//! A panel that has just come up takes no keys until the keyboard is quiet, because the person may
//! still be typing something else. Once it takes keys it is "armed".

use querent_core::Millis;
use querent_core::view::quiet::{AFTER_ANY_KEY, AFTER_TYPING};

/// What a surface says of a key that came before it was armed.
pub(crate) const TOO_EARLY: &str = "This has only just come up, so that key did not count.";
/// What it says of a key that was meant for the question before.
pub(crate) const STRAY: &str =
    "This is another question than you were on, so that key did not count.";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arming {
    ready_at: Millis,
    typing: bool,
    /// Whether the person was in the middle of another answer, whose Enter is yet to come.
    expects_stray_enter: bool,
    /// Whether the person did not ask for this question, so that early text was for something else.
    is_unasked: bool,
    /// Whether the panel came back after a chat message, and the person may not have noticed yet.
    pub follows_chat: bool,
}

impl Arming {
    /// For a panel that comes up unasked. `typed_at` is when the person last typed elsewhere.
    pub fn new(now: Millis, typed_at: Option<Millis>) -> Self {
        let typing_until = typed_at.map(|at| at + AFTER_TYPING).filter(|until| *until > now);
        let ready_at = typing_until.unwrap_or(now).max(now + AFTER_ANY_KEY);
        Self {
            ready_at,
            typing: typing_until.is_some(),
            expects_stray_enter: typed_at.is_some(),
            is_unasked: true,
            follows_chat: false,
        }
    }

    /// For a panel that the person has just opened with a key, which may still be down.
    pub fn opened(now: Millis) -> Self {
        Self { is_unasked: false, ..Self::new(now, None) }
    }

    /// Starts over for another question, and still expects what it expected.
    pub(crate) fn restart(&mut self, now: Millis, typed_at: Option<Millis>) {
        let mut next = Self::new(now, self.waits_for_typing(now).then_some(now).or(typed_at));
        next.expects_stray_enter |= self.expects_stray_enter;
        next.follows_chat = self.follows_chat;
        *self = next;
    }

    /// For a panel that the person asked to see.
    pub fn done() -> Self {
        Self {
            ready_at: Millis::MIN,
            typing: false,
            expects_stray_enter: false,
            is_unasked: false,
            follows_chat: false,
        }
    }

    /// When the panel will take keys, if it does not yet.
    pub fn ready_at(&self, now: Millis) -> Option<Millis> {
        // The second bound keeps a clock that was set back from locking the panel.
        (now < self.ready_at && self.ready_at <= now + 2 * AFTER_TYPING).then_some(self.ready_at)
    }

    /// What the top line is drawn with. It is dashed until keys are taken.
    pub(crate) fn border(&self, now: Millis) -> &'static str {
        if self.ready_at(now).is_some() { "╌" } else { "─" }
    }

    pub fn waits_for_typing(&self, now: Millis) -> bool {
        self.typing && self.ready_at(now).is_some()
    }

    /// Whether this key ends the answer that was under way when the panel came up, however long the
    /// person has paused. Once the panel is armed, any key but text shows that they have moved on.
    pub(crate) fn is_stray(&mut self, is_text: bool, decides: bool, now: Millis) -> bool {
        let is_stray = self.expects_stray_enter && decides;
        self.expects_stray_enter &= !decides && (is_text || self.ready_at(now).is_some());
        is_stray
    }

    /// The Enter that was still to come has come, and was dealt with elsewhere.
    pub(crate) fn take_enter(&mut self) {
        self.expects_stray_enter = false;
    }

    /// Notes a key that came too early, and starts the pause again.
    pub fn interrupt(&mut self, now: Millis, is_text: bool) {
        self.typing |= is_text;
        self.expects_stray_enter |= is_text && self.is_unasked;
        self.ready_at = now + if self.typing { AFTER_TYPING } else { AFTER_ANY_KEY };
    }
}
