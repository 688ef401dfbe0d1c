//! One interview that this process holds for one caller, and the calls that wait for it. This is
//! where the state machine's effects are carried out.

use std::rc::Rc;

use querent_answering::{Asker, AskerId, AskerKind, Record, Session};
use querent_config::Settings;
use querent_core::live::Update;
use querent_core::{CorrectionReport, Event, EventNumber, Millis, State, Status};
use querent_desktop::alerts::Alert;
use querent_store::Store;
use querent_system::OrLog;

use crate::call::{CallState, Effect, Input, Observation, ReturnReason, Wait};
use crate::delivery::{Ack, Body, CallId, Delivery};
use crate::feed::{Feed, Unread};
use crate::live_call::LiveCallOutcome;
use crate::place::{Capabilities, Place};
use crate::reach::{Reach, has_device};

pub struct Held {
    pub session: Session,
    pub store: Rc<Store>,
    pub caller: Asker,
    pub host: Capabilities,
    pub settings: Settings,
    pub reach: Reach,
    pub alert: Option<Alert>,
    /// The latest call as the model wrote it.
    pub arguments: Option<String>,
    /// While it is set, an ending is not delivered.
    pub is_pinned: bool,
    calls: Vec<HeldCall>,
    /// Set for a live interview whose host takes updates one by one.
    feed: Option<Feed>,
    /// Whether the host has been given the ending, or needs none.
    is_ending_handed: bool,
    has_written_plan: bool,
}

struct HeldCall {
    /// `None` for a message.
    id: Option<CallId>,
    state: CallState,
    /// Set for a call that started a live interview or added to one.
    live_outcome: Option<LiveCallOutcome>,
    /// What counts as read once it is acknowledged.
    read: Option<Read>,
    corrections: Vec<Ack>,
}

struct Read {
    reader: AskerId,
    through: EventNumber,
    /// Whether the ending that was delivered had yet to be saved.
    is_unsaved: bool,
}

impl Held {
    pub fn new(
        session: Session,
        store: Rc<Store>,
        caller: &Asker,
        host: Capabilities,
        settings: &Settings,
    ) -> Self {
        Self {
            feed: (host.outlives_calls && session.interview().is_live()).then(Feed::default),
            session,
            store,
            caller: caller.clone(),
            host,
            settings: settings.clone(),
            reach: Reach::default(),
            alert: None,
            arguments: None,
            is_pinned: false,
            calls: Vec::new(),
            is_ending_handed: false,
            has_written_plan: false,
        }
    }

    pub fn add_call(&mut self, id: CallId, wait: Wait, outcome: Option<LiveCallOutcome>) {
        self.has_written_plan |= outcome.as_ref().is_some_and(|it| it.has_plan);
        self.calls.push(HeldCall {
            id: Some(id),
            state: CallState::Waiting(wait),
            live_outcome: outcome,
            read: None,
            corrections: Vec::new(),
        });
    }

    /// Another agent's interview is that agent's to announce and to await.
    pub fn is_own(&self) -> bool {
        collects_for(&self.store, &self.caller, &self.session.record().asker)
    }

    pub fn is_aborted(&self) -> bool {
        self.calls.iter().any(|call| matches!(call.state, CallState::Aborted { .. }))
    }

    pub fn is_needed(&self) -> bool {
        let awaits = self.host.takes_messages || self.host.outlives_calls && self.is_own();
        let owes_ending = self.host.takes_messages && !self.is_ending_handed;
        !self.calls.is_empty()
            || self.is_pinned
            || if self.is_over() { owes_ending } else { awaits }
    }

    pub fn next_tick(&self, now: Millis) -> Millis {
        if self.is_held_back() {
            return self.session.next_tick(now);
        }
        let calls = self.calls.iter().filter_map(|call| call.state.next_change(now));
        let updates = self.feed.iter().filter_map(|feed| feed.due_at).filter(|_| self.has_reader());
        calls.chain(updates).fold(self.session.next_tick(now), Millis::min)
    }

    /// Catches up with the store, and delivers what is due.
    pub fn poll(&mut self, now: Millis, out: &mut Vec<Delivery>) {
        // Judged before the tick, so that a submit just before the inbox closed is not missed.
        let is_reachable = self.reach.check(&self.session, self.host, now)
            || has_device(&self.session, &self.settings);
        self.session.tick(now);
        self.reach.serve_bookmark(&self.session, &self.settings, now);
        let wants_person = self.session.interview().wants_person();
        self.alert.take_if(|_| !wants_person);
        if self.is_held_back() {
            return;
        }
        let (unread, is_store_lost) = (self.unread(now), self.is_store_lost());
        let seen =
            Observation { wants_person, is_reachable, has_updates: unread.is_due, is_store_lost };
        let is_told = self.step(|_| true, Input::Observe(seen), &unread, now, out);
        if self.is_aborted() {
            return;
        }
        if self.host.takes_messages && !is_told && !(self.is_over() && self.is_ending_handed) {
            self.send_messages(unread, now, out);
        }
        self.is_ending_handed = self.is_over();
    }

    /// Gives one call an input from its host.
    pub fn input(&mut self, id: CallId, input: Input, now: Millis, out: &mut Vec<Delivery>) {
        // An abort is too late for a call that is about to return: one that only added to a live
        // interview, or one whose interview has ended.
        let is_open = self.session.is_open();
        let is_in_time = |call: &HeldCall| is_open && call.live_outcome.is_none();
        let is_meant = |call: &HeldCall| {
            call.id == Some(id) && (is_in_time(call) || !matches!(input, Input::Abort(_)))
        };
        let had_calls = !self.calls.is_empty();
        self.step(is_meant, input, &Unread::default(), now, out);
        let is_given_up = input == Input::Disconnect && had_calls && self.calls.is_empty();
        if is_given_up && !self.session.interview().is_live() {
            self.reach.close_pane(&self.session);
        }
    }

    pub fn input_all(&mut self, input: Input, now: Millis, out: &mut Vec<Delivery>) {
        self.step(|_| true, input, &Unread::default(), now, out);
    }

    pub fn acknowledge(&mut self, through: EventNumber, now: Millis) {
        let is_covered =
            |call: &HeldCall| call.read.as_ref().is_some_and(|read| read.through <= through);
        self.step(is_covered, Input::Acknowledge, &Unread::default(), now, &mut Vec::new());
    }

    /// Cancels the interview. Its asker is not told, since it is the one that wants this.
    pub fn withdraw(&mut self) {
        if self.session.cancel() {
            let record = self.session.record();
            self.store
                .mark_read(&record.id, &self.caller.id, record.last_event)
                .or_log("mark a cancel as read");
            self.is_ending_handed = true;
        }
    }

    /// Writes the snapshot or recovery file that its ending calls for.
    pub fn export(&self) {
        if self.is_own() || self.has_written_plan {
            querent_snapshots::export_ending(
                &self.store,
                self.session.record(),
                &self.settings.snapshots,
            );
        }
    }

    fn is_over(&self) -> bool {
        !self.session.is_open() || self.is_store_lost()
    }

    fn is_held_back(&self) -> bool {
        self.is_pinned && !self.session.is_open()
    }

    /// Whether an update could go to the agent now.
    fn has_reader(&self) -> bool {
        self.host.takes_messages
            || self.calls.iter().any(|call| matches!(call.state, CallState::Waiting(_)))
    }

    /// A surface of the host's own can still ask, and hand a blocking interview's answers over
    /// from memory. A live one's come from the event log.
    fn is_store_lost(&self) -> bool {
        self.session.is_open()
            && self.session.is_store_replaced()
            && (self.reach.place != Place::Host || self.feed.is_some())
    }

    fn unread(&mut self, now: Millis) -> Unread {
        let has_reader = self.has_reader();
        let Some(feed) = self.feed.as_mut().filter(|_| has_reader) else {
            return Unread::default();
        };
        // What cannot be read now stays unread, and the next poll tries again.
        let unread = feed.unread(&self.store, self.session.record(), &self.caller.id, now);
        unread.or_log("read a live interview's events").unwrap_or_default()
    }

    /// Says whether a call has returned with all that a message would have said.
    fn step(
        &mut self,
        is_meant: impl Fn(&HeldCall) -> bool,
        input: Input,
        unread: &Unread,
        now: Millis,
        out: &mut Vec<Delivery>,
    ) -> bool {
        let (mut calls, mut is_told) = (std::mem::take(&mut self.calls), false);
        for call in calls.iter_mut().filter(|call| is_meant(call)) {
            match call.state.step(input, now) {
                Some(Effect::Return(reason)) => {
                    let takes_updates = call.live_outcome.as_ref().is_none_or(|it| it.has_plan);
                    let updates = if takes_updates { &unread.updates[..] } else { &[] };
                    is_told |= !updates.is_empty() || self.feed.is_none() || self.is_store_lost();
                    out.push(self.deliver(call, reason, updates, now));
                }
                Some(Effect::CancelInterview) => self.withdraw(),
                Some(Effect::MarkDelivered) => self.mark_delivered(call),
                Some(Effect::MarkUndelivered) => self.mark_undelivered(),
                None => {}
            }
        }
        calls.retain(|call| call.state != CallState::Finished);
        self.calls = calls;
        is_told
    }

    fn send_messages(&mut self, unread: Unread, now: Millis, out: &mut Vec<Delivery>) {
        let is_open = self.session.is_open();
        let (reason, messages): (_, Vec<&[(EventNumber, Update)]>) = match self.feed {
            _ if self.is_store_lost() => (ReturnReason::StoreLost, vec![&[]]),
            Some(_) if unread.is_due || !is_open => {
                (ReturnReason::Updates, unread.updates.chunks(1).collect())
            }
            // The agent hears of a correction through the interview that it corrects.
            None if self.session.interview().corrects().is_some() => return,
            None if !is_open => (ReturnReason::Done, vec![&[]]),
            _ => return,
        };
        for updates in messages {
            let mut call = HeldCall {
                id: None,
                state: CallState::Returned,
                live_outcome: None,
                read: None,
                corrections: Vec::new(),
            };
            out.push(self.deliver(&mut call, reason, updates, now));
            self.calls.extend((call.state == CallState::Returned).then_some(call));
        }
    }

    fn deliver(
        &mut self,
        call: &mut HeldCall,
        reason: ReturnReason,
        updates: &[(EventNumber, Update)],
        now: Millis,
    ) -> Delivery {
        self.session.save_drafts();
        let mut corrections = Vec::new();
        if !matches!(reason, ReturnReason::Aborted | ReturnReason::StoreLost) {
            call.read = self.hand_out(updates.last().map(|(through, _)| *through));
            (corrections, call.corrections) = self.unread_corrections();
        }
        if call.read.is_none() && call.corrections.is_empty() && call.state == CallState::Returned {
            call.state = CallState::Finished;
        }
        let updates = updates.iter().map(|(_, update)| update.clone()).collect();
        let body = match call.live_outcome.take() {
            Some(outcome) => Body::LiveCall { outcome, missed: updates },
            None if self.feed.is_some() => Body::Updates(updates),
            None => Body::Report,
        };
        let (session, id) = (&self.session, self.session.id());
        tracing::info!(%id, ?reason, status = ?Status::from(session.interview().state), is_own = self.is_own(), "call returned");
        Delivery {
            call: call.id,
            reason,
            body,
            record: Record { interview: session.interview().clone(), ..session.record().clone() },
            at: now,
            ack: call
                .read
                .as_ref()
                .map(|read| Ack { interview: id.clone(), through: read.through }),
            corrections,
            ended_elsewhere: session.ended_elsewhere(),
            save_warning: session.warning().map(String::from),
            mirror: self.store.mirror_path(id),
            form_address: self.reach.form_address(),
        }
    }

    /// The corrections to the caller's other interviews, which go with this result. A host that
    /// takes messages gets them as messages instead.
    fn unread_corrections(&self) -> (Vec<CorrectionReport>, Vec<Ack>) {
        if self.host.takes_messages {
            return Default::default();
        }
        // What cannot be read now stays unread, and goes with the next result.
        let unread = self.store.unread_corrections(&self.caller.id).or_log("find corrections");
        let others = unread.into_iter().flatten().filter(|it| it.record.id != *self.session.id());
        others.map(|it| (it.report, Ack::of_all(&it.record))).unzip()
    }

    /// Notes that something is about to leave, and says what reading it will come to.
    fn hand_out(&mut self, updates_through: Option<EventNumber>) -> Option<Read> {
        let (record, interview) = (self.session.record(), self.session.interview());
        if let Some(feed) = &mut self.feed {
            feed.mark_handed(updates_through?);
            return Some(Read {
                reader: self.caller.id.clone(),
                through: updates_through?,
                is_unsaved: false,
            });
        }
        if !self.is_own() {
            return None;
        }
        // Written first: if this process dies now, a repeated call must ask again.
        if matches!(interview.state, State::Submitted(_)) {
            self.store.set_sent(&record.id, true).or_log("mark a result as sent");
        } else if interview.is_open() && !self.host.outlives_calls {
            self.store.detach(&record.id).or_log("note that the asker has the id");
        }
        (!interview.is_open() || interview.is_live()).then(|| Read {
            reader: record.asker.id.clone(),
            through: self.read_through(),
            is_unsaved: record.interview.state != interview.state,
        })
    }

    /// A command without a name may be a person who is only checking. It leaves the corrections for
    /// a named asker's next result.
    fn read_through(&self) -> EventNumber {
        let record = self.session.record();
        if record.asker.id.kind != AskerKind::NamedScript || self.caller.id == record.asker.id {
            return record.last_event;
        }
        let unread = self.store.events(record, record.read_through).or_log("read events");
        let before =
            unread.iter().flatten().take_while(|it| !matches!(it.event, Event::Corrected { .. }));
        before.last().map_or(record.read_through, |it| it.number)
    }

    fn mark_delivered(&mut self, call: &HeldCall) {
        for Ack { interview, through } in &call.corrections {
            self.store
                .mark_read(interview, &self.caller.id, *through)
                .or_log("mark a correction as read");
        }
        let Some(read) = &call.read else { return };
        let mut through = read.through;
        if read.is_unsaved {
            // An ending that is saved only afterwards would count as unread.
            self.session.flush();
            through = self.session.record().last_event;
        }
        let id = self.session.id();
        if self.store.mark_read(id, &read.reader, through).or_log("mark a result as read").is_some()
        {
            tracing::info!(%id, through = through.0, "delivered");
        }
    }

    fn mark_undelivered(&mut self) {
        tracing::warn!(id = %self.session.id(), "the host did not take the result, which stays unread");
        match &mut self.feed {
            Some(feed) => *feed = Feed::default(),
            None => {
                self.store.set_sent(self.session.id(), false).or_log("mark a result as unsent");
            }
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.reach.close_pane(&self.session);
    }
}

/// Whether `caller` is the asker, or stands in for one whose server has ended.
pub fn collects_for(store: &Store, caller: &Asker, asker: &Asker) -> bool {
    caller.collects_for(asker)
        && (caller.id == asker.id || !store.is_slot_taken(&asker.id.conversation))
}
