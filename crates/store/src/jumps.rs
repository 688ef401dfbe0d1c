//! Noticing that the wall clock was set, or that the machine slept.

use std::time::Instant;

use querent_core::Millis;

use crate::now;

/// Less is taken for the two clocks being read at slightly different moments.
const LEAST: Millis = 2000;

pub struct Jumps(Millis, Instant);

impl Jumps {
    pub fn watch() -> Self {
        Self(now(), Instant::now())
    }

    /// How far the clock has jumped since this was last asked. Negative is back.
    pub fn take(&mut self) -> Option<Millis> {
        let before = std::mem::replace(self, Self::watch());
        let jump = self.0 - before.0 - (self.1 - before.1).as_millis() as Millis;
        (jump.abs() >= LEAST).then_some(jump)
    }
}
