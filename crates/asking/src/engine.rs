//! Every interview that one process awaits. `start` has the ways in.

use std::rc::Rc;

use querent_answering::{AskerId, InterviewId, Session};
use querent_core::Millis;
use querent_desktop::alerts::Alert;
use querent_store::Store;
use querent_system::OrLog;
use querent_system::clock::ClockJumpDetector;
use querent_system::events::Waker;

use crate::call::Input;
use crate::delivery::{Ack, CallId, Delivery};
use crate::error::Result;
use crate::held::Held;
use crate::place::{Capabilities, Place};
use crate::store::open_store;

pub struct Engine {
    pub(crate) host: Capabilities,
    pub(crate) wake: Waker,
    pub(crate) held: Vec<Held>,
    pub(crate) last_call: u64,
    /// The corrections that the host was given as messages, and has yet to acknowledge.
    pub(crate) corrections: Vec<(AskerId, Ack)>,
    store: Option<Rc<Store>>,
    /// Made between two polls.
    ready: Vec<Delivery>,
    clock: ClockJumpDetector,
}

impl Engine {
    /// `wake` is called from another thread when it is time to poll.
    pub fn new(host: Capabilities, wake: Waker) -> Self {
        let clock = ClockJumpDetector::start();
        let (held, corrections, ready) = Default::default();
        Self { host, wake, held, last_call: 0, corrections, store: None, ready, clock }
    }

    /// Opened when it is first needed, and again if it has been replaced.
    pub fn store(&mut self) -> Result<Rc<Store>> {
        match &self.store {
            Some(store) if !store.is_replaced() => Ok(store.clone()),
            _ => Ok(self.store.insert(Rc::new(open_store()?)).clone()),
        }
    }

    /// Brings every interview up to date, and returns what the host should now pass on.
    pub fn poll(&mut self, now: Millis) -> Vec<Delivery> {
        self.follow_replaced_store();
        let (jump, mut ready) = (self.clock.take(), std::mem::take(&mut self.ready));
        for held in &mut self.held {
            if let Some(jump) = jump {
                held.input_all(Input::ClockJump(jump), now, &mut ready);
            }
            held.poll(now, &mut ready);
        }
        self.drop_finished();
        ready
    }

    /// When to poll next, if nothing wakes the process before.
    pub fn next_tick(&self, now: Millis) -> Option<Millis> {
        let at_once = (!self.ready.is_empty()).then_some(now);
        self.held.iter().map(|held| held.next_tick(now)).chain(at_once).min()
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_empty() && self.corrections.is_empty()
    }

    /// The host has passed on what came with `ack`.
    pub fn acknowledge(&mut self, ack: &Ack, now: Millis) {
        for held in self.held.iter_mut().filter(|held| *held.session.id() == ack.interview) {
            held.acknowledge(ack.through, now);
        }
        self.acknowledge_correction(ack);
        self.drop_finished();
    }

    /// The host has passed on what this call returned.
    pub fn acknowledge_call(&mut self, call: CallId, now: Millis) {
        self.input(call, Input::Acknowledge, now);
    }

    /// The host takes no result for this call, or could not pass on the one that it had. The
    /// interview stays as it is.
    pub fn disconnect(&mut self, call: CallId, now: Millis) {
        self.input(call, Input::Disconnect, now);
    }

    /// Lets this call return at the next poll, even if it is still pending.
    pub fn release(&mut self, call: CallId, now: Millis) {
        self.input(call, Input::Release, now);
    }

    /// Lets this call return with nothing, and cancels its interview after `grace`.
    pub fn abort(&mut self, call: CallId, grace: Millis, now: Millis) {
        self.input(call, Input::Abort(grace), now);
    }

    /// Cancels an interview on its asker's behalf, so there is nothing to deliver.
    pub fn withdraw(&mut self, id: &InterviewId) {
        if let Some(held) = self.find_mut(id) {
            held.withdraw();
        }
    }

    /// Holds an interview's ending back, while what the person writes elsewhere must still find it.
    pub fn pin(&mut self, id: Option<&InterviewId>) {
        for held in &mut self.held {
            held.is_pinned = Some(held.session.id()) == id;
        }
    }

    /// The interviews that a surface of the host's could show, each with the place where it is.
    pub fn interviews(&self) -> impl Iterator<Item = (&Session, Place)> {
        let is_shown =
            |held: &&Held| (held.session.is_open() || held.is_pinned) && !held.is_aborted();
        self.held.iter().filter(is_shown).map(|held| (&held.session, held.reach.place))
    }

    pub fn session(&self, id: &InterviewId) -> Option<&Session> {
        self.held.iter().map(|held| &held.session).find(|session| session.id() == id)
    }

    pub fn session_mut(&mut self, id: &InterviewId) -> Option<&mut Session> {
        Some(&mut self.find_mut(id)?.session)
    }

    /// Raises an alert for each interview that wants the person and that `is_meant`, and ends the
    /// others. An alert lasts until its interview has nothing open, however many calls wait in turn.
    pub fn update_alerts(&mut self, is_meant: impl Fn(&InterviewId) -> bool) {
        let mut raised = Vec::new();
        for held in &mut self.held {
            let id = held.session.id();
            let is_wanted = held.is_own() && held.session.interview().calls_for_alert();
            if !is_wanted || !is_meant(id) || raised.contains(id) {
                held.alert = None;
                continue;
            }
            raised.push(id.clone());
            held.alert.get_or_insert_with(|| {
                tracing::debug!(%id, "alert raised");
                Alert::raise(held.session.record(), held.arguments.as_deref(), &held.settings)
            });
        }
    }

    /// Cancels the interviews of aborted calls at once: a host that makes a new call is not quitting.
    pub(crate) fn end_aborted_calls(&mut self, now: Millis) {
        for held in self.held.iter_mut().filter(|held| held.is_aborted()) {
            held.input_all(Input::Release, now, &mut self.ready);
        }
    }

    pub(crate) fn find_mut(&mut self, id: &InterviewId) -> Option<&mut Held> {
        self.held.iter_mut().find(|held| held.session.id() == id)
    }

    fn input(&mut self, call: CallId, input: Input, now: Millis) {
        for held in &mut self.held {
            held.input(call, input, now, &mut self.ready);
        }
        self.drop_finished();
    }

    fn drop_finished(&mut self) {
        for held in self.held.extract_if(.., |held| !held.is_needed()) {
            held.export();
        }
    }

    /// A store that was restored from a copy may have the interviews too. One that was deleted is
    /// not created again for them.
    fn follow_replaced_store(&mut self) {
        let is_behind = |held: &Held| held.store.is_replaced() && held.store.exists();
        if !self.held.iter().any(is_behind) {
            return;
        }
        let Some(store) = self.store().or_log("open the new store") else { return };
        for held in self.held.iter_mut().filter(|held| is_behind(held)) {
            if held
                .session
                .move_to(store.clone(), self.wake.clone())
                .or_log("find an interview in the new store")
                .is_some()
            {
                held.store = store.clone();
            }
        }
    }
}
