//! The state machine of one call. It does no I/O and reads no clock.
//!
//! ```text
//! Waiting ──returns──► Returned ──acknowledged or lost──► Finished
//!    ├──aborted──► Aborted ──the host is still there──► Finished, and the interview is cancelled
//!    └──disconnected──► Finished
//! ```

use querent_core::Millis;

/// How long a call waits. The default is without limit, even if nobody is there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wait {
    /// When it returns in any case.
    pub until: Option<Millis>,
    /// From when it returns if there is no way to reach the person.
    pub alone_until: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallState {
    Waiting(Wait),
    /// The host gave it up, which cancels the interview at this time.
    Aborted {
        cancel_at: Millis,
    },
    /// The host has the result, and has yet to say that it passed it on.
    Returned,
    Finished,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Observe(Observation),
    /// The wall clock jumped by this much. A host's own limit does not follow it.
    ClockJump(Millis),
    /// The host wants the call back now, and the interview stays open.
    Release,
    /// The host gives the call up. The interview is cancelled after this long, unless the host
    /// turns out to have been quitting.
    Abort(Millis),
    /// The result was written to the host.
    Acknowledge,
    /// The host takes no result for this call, or the one that it had was not written.
    Disconnect,
}

/// How the interview stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Observation {
    pub wants_person: bool,
    pub is_reachable: bool,
    /// Whether a live interview has updates that are due.
    pub has_updates: bool,
    pub is_store_lost: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Return(ReturnReason),
    CancelInterview,
    MarkDelivered,
    MarkUndelivered,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReturnReason {
    /// It has ended, or is live with nothing open.
    Done,
    Updates,
    StillPending,
    NobodyThere,
    Aborted,
    StoreLost,
}

impl CallState {
    pub fn step(&mut self, input: Input, now: Millis) -> Option<Effect> {
        let (next, effect) = match (*self, input) {
            (Self::Waiting(wait), Input::Observe(seen)) => {
                (Self::Returned, Some(Effect::Return(wait.reason_to_return(seen, now)?)))
            }
            (Self::Waiting(Wait { until, alone_until }), Input::ClockJump(jump)) => {
                let moved = |time: Option<Millis>| time.map(|time| time + jump);
                (Self::Waiting(Wait { until: moved(until), alone_until: moved(alone_until) }), None)
            }
            (Self::Waiting(wait), Input::Release) => {
                (Self::Waiting(Wait { until: Some(now), ..wait }), None)
            }
            (Self::Waiting(_), Input::Abort(grace)) => (
                Self::Aborted { cancel_at: now + grace },
                Some(Effect::Return(ReturnReason::Aborted)),
            ),
            (Self::Waiting(_), Input::Disconnect) => (Self::Finished, None),
            (Self::Aborted { cancel_at }, Input::Observe(_)) if now >= cancel_at => {
                (Self::Finished, Some(Effect::CancelInterview))
            }
            (Self::Aborted { cancel_at }, Input::ClockJump(jump)) => {
                (Self::Aborted { cancel_at: cancel_at + jump }, None)
            }
            (Self::Aborted { .. }, Input::Release) => {
                (Self::Finished, Some(Effect::CancelInterview))
            }
            (Self::Returned, Input::Acknowledge) => (Self::Finished, Some(Effect::MarkDelivered)),
            (Self::Returned, Input::Disconnect) => (Self::Finished, Some(Effect::MarkUndelivered)),
            _ => return None,
        };
        *self = next;
        effect
    }

    /// When the passing of time alone can next change it.
    pub fn next_change(self, now: Millis) -> Option<Millis> {
        match self {
            Self::Waiting(Wait { until, alone_until }) => {
                until.into_iter().chain(alone_until.filter(|time| *time > now)).min()
            }
            Self::Aborted { cancel_at } => Some(cancel_at),
            Self::Returned | Self::Finished => None,
        }
    }
}

impl Wait {
    fn reason_to_return(self, seen: Observation, now: Millis) -> Option<ReturnReason> {
        let has_passed = |time: Option<Millis>| time.is_some_and(|time| now >= time);
        let is_alone = !seen.is_reachable && self.alone_until.is_some();
        let is_due = seen.has_updates || has_passed(self.until);
        Some(match () {
            () if seen.is_store_lost => ReturnReason::StoreLost,
            () if !seen.wants_person => ReturnReason::Done,
            () if is_alone && (is_due || has_passed(self.alone_until)) => ReturnReason::NobodyThere,
            () if seen.has_updates => ReturnReason::Updates,
            () if is_due => ReturnReason::StillPending,
            () => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::ReturnReason::*;
    use super::*;

    const OPEN: Observation = Observation {
        wants_person: true,
        is_reachable: true,
        has_updates: false,
        is_store_lost: false,
    };
    const ALONE: Observation = Observation { is_reachable: false, ..OPEN };
    const ENDED: Observation = Observation { wants_person: false, ..ALONE };
    const WAITING: CallState = CallState::Waiting(Wait { until: Some(100), alone_until: Some(50) });

    #[test]
    fn a_waiting_call_returns_for_the_right_reason() {
        for (seen, now, reason) in [
            (OPEN, 99, None),
            (OPEN, 100, Some(StillPending)),
            (ALONE, 49, None),
            (ALONE, 50, Some(NobodyThere)),
            (ENDED, 0, Some(Done)),
            (ENDED, 100, Some(Done)),
            (Observation { has_updates: true, ..OPEN }, 0, Some(Updates)),
            (Observation { is_store_lost: true, ..OPEN }, 0, Some(StoreLost)),
        ] {
            let mut call = WAITING;
            assert_eq!(
                call.step(Input::Observe(seen), now),
                reason.map(Effect::Return),
                "{seen:?} at {now}"
            );
        }
    }

    #[test]
    fn a_call_keeps_its_length_when_the_clock_jumps() {
        let mut call = WAITING;
        call.step(Input::ClockJump(1000), 1010);
        assert_eq!(call.step(Input::Observe(OPEN), 1099), None);
        assert_eq!(call.next_change(1099), Some(1100));
    }

    #[test]
    fn an_abort_cancels_only_after_its_grace() {
        let mut call = WAITING;
        assert_eq!(call.step(Input::Abort(500), 0), Some(Effect::Return(Aborted)));
        assert_eq!(call.step(Input::Observe(OPEN), 499), None);
        assert_eq!(call.step(Input::Observe(OPEN), 500), Some(Effect::CancelInterview));
    }

    #[test]
    fn in_any_order_of_inputs_a_call_returns_once_and_is_settled_once() {
        use Input::*;
        let inputs = [Observe(OPEN), Observe(ENDED), Release, Abort(1), Acknowledge, Disconnect];
        for order in 0..inputs.len().pow(5) {
            let mut call = WAITING;
            let nth = |step: u32| inputs[order / inputs.len().pow(step) % inputs.len()];
            let effects: Vec<Effect> =
                (0..5).filter_map(|step| call.step(nth(step), step.into())).collect();
            assert!(
                matches!(
                    effects[..],
                    [] | [Effect::Return(_)]
                        | [Effect::Return(Aborted), Effect::CancelInterview]
                        | [
                            Effect::Return(Done | StillPending),
                            Effect::MarkDelivered | Effect::MarkUndelivered
                        ]
                ),
                "{effects:?}"
            );
        }
    }
}
