//! Telling a held Enter from a pressed one, where the terminal does not. A held key pauses once,
//! and then repeats faster than a finger can. A busy host delivers repeats late, in batches.

use std::ops::RangeInclusive;

use querent_core::Millis;

use crate::Input;

const FIRST_PAUSE: RangeInclusive<Millis> = 200..=800;
const SLOWEST_REPEAT: Millis = 100;
const SAME_READ: Millis = 10;

/// Tracks one run of the same key. Any other key resets it.
#[derive(Debug, Default)]
pub struct RepeatFilter {
    last: Option<Millis>,
    may_be_held: bool,
    /// Keys that are acted on only if no repeat follows them.
    deferred: Vec<Input>,
}

impl RepeatFilter {
    /// Returns whether to act on this key now. If not, it is deferred or dropped as a repeat.
    pub fn accepts(&mut self, input: &Input, now: Millis) -> bool {
        let is_repeat = self.is_repeat(now);
        let Some(gap) = self.last.replace(now).map(|last| now - last) else { return true };
        self.may_be_held |= FIRST_PAUSE.contains(&gap);
        // Two keys read together may be two real presses that the host passed on late.
        let is_pair = gap < SAME_READ && self.deferred.len() == 1;
        if is_repeat && !is_pair {
            self.deferred.clear();
        } else if self.may_be_held {
            self.deferred.push(input.clone());
        }
        !self.may_be_held
    }

    /// Whether the key, if it came again now, would be a repeat.
    pub fn is_repeat(&self, now: Millis) -> bool {
        let is_close = |last| (0..=SLOWEST_REPEAT).contains(&(now - last));
        self.may_be_held && self.last.is_some_and(is_close)
    }

    /// When the deferred keys can be acted on, if no repeat comes first.
    pub fn due(&self) -> Option<Millis> {
        self.last.filter(|_| !self.deferred.is_empty()).map(|last| last + SLOWEST_REPEAT + 1)
    }

    pub fn take_deferred(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.deferred)
    }
}
