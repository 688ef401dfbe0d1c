//! Telling a held Enter from a pressed one, where the terminal does not. A held key pauses once,
//! and then repeats faster than a finger can.

use std::ops::RangeInclusive;

use querent_core::Millis;

use crate::Input;

const FIRST_PAUSE: RangeInclusive<Millis> = 200..=800;
const REPEAT: RangeInclusive<Millis> = 10..=100;

#[derive(Debug, Default)]
pub struct Hold {
    last: Option<Millis>,
    may_be_held: bool,
    /// A key that came after the pause of a held one. It counts only if no repeat follows it.
    doubted: Option<Input>,
}

impl Hold {
    /// Says whether this key counts now.
    pub fn admits(&mut self, input: &Input, now: Millis) -> bool {
        let is_first_repeat = self.last.is_some_and(|last| FIRST_PAUSE.contains(&(now - last)));
        self.may_be_held = is_first_repeat || self.is_repeat(now);
        self.doubted = is_first_repeat.then(|| input.clone());
        self.last = Some(now);
        !self.may_be_held
    }

    /// Whether the key, if it came again now, would be a repeat.
    pub fn is_repeat(&self, now: Millis) -> bool {
        self.may_be_held && self.last.is_some_and(|last| REPEAT.contains(&(now - last)))
    }

    /// When the doubted key will have proved to be a press.
    pub fn due(&self) -> Option<Millis> {
        self.doubted.as_ref().and(self.last).map(|last| last + REPEAT.end() + 1)
    }

    pub fn take_doubted(&mut self) -> Option<Input> {
        self.doubted.take()
    }
}
