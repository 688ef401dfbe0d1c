//! When to ring, and when to take a ring back. It does no I/O, and time is an argument.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use querent_core::Millis;
use querent_desktop::alerts::ntfy::{NtfyError, RingState};
use querent_system::ids;

/// Questions that come this soon after a ring belong to it.
const BURST: Duration = Duration::from_secs(10);
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(15 * 60);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// An interview that has open questions.
pub struct Waiting {
    pub id: String,
    pub questions: usize,
    /// When it last changed, if the person has entered anything. It is by its own machine's
    /// clock, so only a change in it means something.
    pub entered_at: Option<Millis>,
}

/// Each has the ring's sequence id.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Ring(String),
    Withdraw(String),
}

#[derive(Default)]
pub struct Schedule {
    pub state: RingState,
    unrung: HashMap<String, Unrung>,
    rang_at: Option<Instant>,
    retry_at: Option<Instant>,
    failures: u32,
}

struct Unrung {
    questions: usize,
    entered_at: Option<Millis>,
    /// Somebody who is in the middle of answering needs no ring.
    quiet_since: Instant,
}

impl Schedule {
    pub fn resume(state: RingState) -> Self {
        Self { state, ..Self::default() }
    }

    /// Takes in what waits now. `is_unknown` says which ids are on a machine that cannot be asked.
    pub fn observe(&mut self, all: &[Waiting], is_unknown: impl Fn(&str) -> bool, now: Instant) {
        let rung = &mut self.state.interviews;
        rung.retain(|id, _| is_unknown(id) || all.iter().any(|it| it.id == *id));
        let is_in_burst = !rung.is_empty() && self.rang_at.is_some_and(|at| now < at + BURST);
        let mut before = std::mem::take(&mut self.unrung);
        for &Waiting { ref id, questions, entered_at } in all {
            if is_in_burst || rung.get(id).is_some_and(|known| questions <= *known) {
                rung.insert(id.clone(), questions);
                continue;
            }
            let unchanged = before.remove(id).filter(|it| it.entered_at == entered_at);
            let quiet_since = unchanged.map_or(now, |it| it.quiet_since);
            self.unrung.insert(id.clone(), Unrung { questions, entered_at, quiet_since });
        }
    }

    pub fn due(&self, delay: Duration, now: Instant) -> Option<Action> {
        let standing = self.state.sequence_id.clone();
        if self.retry_at.is_some_and(|at| now < at) {
            None
        } else if self.unrung.values().any(|it| now >= it.quiet_since + delay) {
            Some(Action::Ring(standing.unwrap_or_else(|| ids::random_id(12))))
        } else {
            standing.filter(|_| self.state.interviews.is_empty()).map(Action::Withdraw)
        }
    }

    pub fn record(&mut self, action: Action, outcome: Result<(), NtfyError>, now: Instant) {
        self.state.failure = outcome.as_ref().err().map(ToString::to_string);
        match (action, outcome) {
            (Action::Ring(id), Ok(())) => {
                // One ring stands for all that wait, also those whose time has not come.
                self.state
                    .interviews
                    .extend(self.unrung.drain().map(|(id, it)| (id, it.questions)));
                (self.state.sequence_id, self.rang_at, self.failures) = (Some(id), Some(now), 0);
            }
            (Action::Withdraw(_), Ok(())) => (self.state.sequence_id, self.failures) = (None, 0),
            // An older server knows no withdrawal, and asking again would hold up the next ring.
            (Action::Withdraw(_), Err(NtfyError::Refused { status, .. }))
                if matches!(status.as_u16(), 400 | 404 | 405) =>
            {
                (self.state.sequence_id, self.state.failure) = (None, None);
            }
            (_, Err(NtfyError::Refused { retry_after, .. })) => self.back_off(retry_after, now),
            (Action::Ring(id) | Action::Withdraw(id), Err(NtfyError::Unreachable(_))) => {
                // It may have arrived, so the next try replaces it, or else it is withdrawn.
                self.state.sequence_id = Some(id);
                self.back_off(None, now);
            }
        }
    }

    /// For another topic, of which the last one's failures say nothing.
    pub fn forget_failures(&mut self) {
        (self.retry_at, self.failures, self.state.failure) = (None, 0, None);
    }

    fn back_off(&mut self, asked: Option<Duration>, now: Instant) {
        let doubled = LONGEST_RETRY.min(FIRST_RETRY * 2_u32.pow(self.failures.min(16)));
        self.retry_at = Some(now + asked.unwrap_or_default().clamp(doubled, LONGEST_RETRY_AFTER));
        self.failures += 1;
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;

    use super::*;

    const DELAY: Duration = Duration::from_secs(60);

    /// Runs second by second, and gives when it rang (`true`) and when it withdrew.
    fn run(
        seconds: u64,
        waiting_at: impl Fn(u64) -> Vec<Waiting>,
        outcome_at: impl Fn(u64) -> Result<(), NtfyError>,
    ) -> Vec<(u64, bool)> {
        let (start, mut schedule, mut sent) = (Instant::now(), Schedule::default(), Vec::new());
        for second in 0..seconds {
            let now = start + Duration::from_secs(second);
            schedule.observe(&waiting_at(second), |id| id.starts_with("offline:"), now);
            if let Some(action) = schedule.due(DELAY, now) {
                sent.push((second, matches!(action, Action::Ring(_))));
                schedule.record(action, outcome_at(second), now);
            }
        }
        sent
    }

    /// Each interview waits from one second until another.
    fn spans(all: &'static [(&str, u64, u64)]) -> impl Fn(u64) -> Vec<Waiting> {
        move |second| {
            let open = all.iter().filter(|(_, from, to)| (*from..*to).contains(&second));
            open.map(|(id, ..)| Waiting { id: (*id).into(), questions: 1, entered_at: None })
                .collect()
        }
    }

    #[test]
    fn a_question_rings_once_and_its_ring_ends_with_it() {
        let sent = |all| run(900, spans(all), |_| Ok(()));
        assert_eq!(sent(&[("a", 0, 60)]), []);
        assert_eq!(sent(&[("a", 0, 500)]), [(60, true), (500, false)]);
        assert_eq!(
            sent(&[("a", 0, 90), ("b", 30, 200), ("c", 65, 80)]),
            [(60, true), (200, false)]
        );
        assert_eq!(
            sent(&[("a", 0, 300), ("b", 100, 200)]),
            [(60, true), (160, true), (300, false)]
        );
        assert_eq!(sent(&[("a", 0, 62), ("a", 64, 999)]), [(60, true), (62, false), (124, true)]);
        assert_eq!(sent(&[("offline:a", 0, 70), ("offline:a", 200, 999)]), [(60, true)]);
    }

    #[test]
    fn answering_puts_a_ring_off_and_an_added_question_rings_again() {
        let one = |questions, entered_at| vec![Waiting { id: "a".into(), questions, entered_at }];
        let typing = |second: u64| one(1, Some(second.min(100) as Millis));
        assert_eq!(run(900, typing, |_| Ok(())), [(160, true)]);
        let growing = |second| one(if second < 200 { 1 } else { 2 }, None);
        assert_eq!(run(900, growing, |_| Ok(())), [(60, true), (260, true)]);
    }

    #[test]
    fn a_failure_is_tried_again_ever_later() {
        let refused = |status, seconds: Option<u64>| {
            Err(NtfyError::Refused { status, retry_after: seconds.map(Duration::from_secs) })
        };
        let busy = |seconds| refused(StatusCode::TOO_MANY_REQUESTS, seconds);
        let one = || spans(&[("a", 0, 140)]);
        let rings = |times: &[u64]| times.iter().map(|at| (*at, true)).collect::<Vec<_>>();
        assert_eq!(run(900, one(), |_| busy(None)), rings(&[60, 65, 75, 95, 135]));
        assert_eq!(run(900, one(), |_| busy(Some(50))), rings(&[60, 110]));
        assert_eq!(run(900, one(), |_| busy(Some(u64::MAX))), rings(&[60]));

        let lost = |at| if at == 60 { Err(NtfyError::Unreachable("lost".into())) } else { Ok(()) };
        assert_eq!(run(900, spans(&[("a", 0, 62)]), lost), [(60, true), (65, false)]);
        let old_server = |at| if at == 60 { Ok(()) } else { refused(StatusCode::NOT_FOUND, None) };
        assert_eq!(run(900, one(), old_server), [(60, true), (140, false)]);
    }
}
