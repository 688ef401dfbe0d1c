//! Telling a held Enter from a pressed one, where the terminal does not. A held key pauses once,
//! and then repeats faster than a finger can. A busy host passes the repeats on late and in bunches.

use std::ops::RangeInclusive;

use querent_core::Millis;

use crate::Input;

const FIRST_PAUSE: RangeInclusive<Millis> = 200..=800;
const SLOWEST_REPEAT: Millis = 100;
const ONE_BUNCH: Millis = 10;

/// It lasts until another key comes.
#[derive(Debug, Default)]
pub struct Hold {
    last: Option<Millis>,
    may_be_held: bool,
    /// Keys that count only if no repeat follows them.
    doubted: Vec<Input>,
}

impl Hold {
    /// Says whether this key counts now.
    pub fn admits(&mut self, input: &Input, now: Millis) -> bool {
        let is_repeat = self.is_repeat(now);
        let Some(gap) = self.last.replace(now).map(|last| now - last) else { return true };
        self.may_be_held |= FIRST_PAUSE.contains(&gap);
        // Two at once may be two presses that came together.
        let is_pair = gap < ONE_BUNCH && self.doubted.len() == 1;
        if is_repeat && !is_pair {
            self.doubted.clear();
        } else if self.may_be_held {
            self.doubted.push(input.clone());
        }
        !self.may_be_held
    }

    /// Whether the key, if it came again now, would be a repeat.
    pub fn is_repeat(&self, now: Millis) -> bool {
        let is_close = |last| (0..=SLOWEST_REPEAT).contains(&(now - last));
        self.may_be_held && self.last.is_some_and(is_close)
    }

    /// When the doubted keys will have proved to be presses.
    pub fn due(&self) -> Option<Millis> {
        self.last.filter(|_| !self.doubted.is_empty()).map(|last| last + SLOWEST_REPEAT + 1)
    }

    pub fn take_doubted(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.doubted)
    }
}
