//! After a sleep, or when the clock is set, a countdown starts again, as it does in a terminal.

use std::sync::{Mutex, PoisonError};

use querent_answering::{Answering, Record};
use querent_core::{Edit, Millis, Via};
use querent_system::clock::ClockJumpDetector;
use querent_system::{OrLog, now};

/// The watch on the clock, and when it last saw a jump.
pub struct Countdowns(Mutex<(ClockJumpDetector, Option<Millis>)>);

impl Countdowns {
    pub fn new() -> Self {
        Self(Mutex::new((ClockJumpDetector::start(), None)))
    }

    /// Restarts a countdown that began before the last jump. If that fails, the next look tries again.
    pub fn restart_after_jump(&self, api: &dyn Answering, record: &mut Record) {
        let interview = &record.interview;
        let is_off = |jumped_at| !(jumped_at..=now()).contains(&interview.active_at);
        if self.jumped_at().is_some_and(is_off) && interview.expires_at().is_some() {
            api.edit(record, &[Edit::Touch], &Via::Browser.into(), now())
                .or_log("restart a countdown");
        }
    }

    fn jumped_at(&self) -> Option<Millis> {
        let (jumps, jumped_at) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *jumped_at = jumps.take().map(|_| now()).or(*jumped_at);
        *jumped_at
    }
}
