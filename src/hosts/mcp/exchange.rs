//! From a call to its result. One thread has every interview, and the protocol posts to it.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow, bail};
use querent_core::{Interview, Millis, text};
use querent_store::{Asker, Error, Record, Store};
use tokio::sync::oneshot;

use super::client::{Client, USUAL_WAIT};
use super::conversation::{self, Seats};
use super::held::{Held, Waiter};
use super::protocol::CallId;
use super::tools::{self, Outcome, Tool};
use crate::session::Session;
use crate::settings::{self, Settings};
use crate::surfaces::{Event, Events};
use crate::{console, folders, now};

/// A cancellation may cross a result in the pipes, and then the client throws the result away.
const CROSSING: Millis = 500;

pub enum Message {
    Call(Call, oneshot::Sender<Outcome>),
    /// This call's result has been written out.
    Sent(CallId),
    Cancelled(CallId),
    /// The client has hung up, so no call should wait.
    InputEnded,
    Ended(Result<()>),
}

pub struct Call {
    pub id: CallId,
    pub tool: Tool,
    /// As the client wrote them.
    pub arguments: String,
    pub client: Client,
    pub max_wait: Millis,
}

#[derive(Clone)]
pub struct Mailbox {
    messages: Sender<Message>,
    bell: Sender<Event>,
}

pub struct Exchange<'a> {
    events: &'a Events,
    messages: Receiver<Message>,
    seats: Seats,
    held: Vec<Held>,
    handovers: Vec<Handover>,
    has_input: bool,
}

/// An ending on its way to the model. Its session is as it was when the result was made.
struct Handover {
    session: Session,
    /// The calls that carry it, each with when it was written out.
    calls: Vec<(CallId, Option<Millis>)>,
}

impl Mailbox {
    pub fn post(&self, message: Message) {
        let _ = self.messages.send(message);
        let _ = self.bell.send(Event::Wake);
    }
}

impl<'a> Exchange<'a> {
    pub fn new(events: &'a Events) -> (Self, Mailbox) {
        let (sender, messages) = channel();
        let exchange = Self {
            events,
            messages,
            seats: Seats::default(),
            held: Vec::new(),
            handovers: Vec::new(),
            has_input: true,
        };
        (exchange, Mailbox { messages: sender, bell: events.sender() })
    }

    pub fn run(mut self) -> Result<()> {
        loop {
            let ticks = self.held.iter().map(Held::next_tick);
            let due = ticks.chain(self.handovers.iter().filter_map(Handover::certain_at)).min();
            let mut end = match self.events.next(due.unwrap_or(Millis::MAX)) {
                Ok(Some(Event::Interrupt)) => Some(Ok(())),
                Ok(_) => None,
                Err(killed) => Some(Err(killed)),
            };
            while let Ok(message) = self.messages.try_recv() {
                match message {
                    Message::Call(call, reply) => self.take(call, reply),
                    Message::Sent(id) if self.has_input => {
                        self.handovers.iter_mut().for_each(|it| it.sent(&id))
                    }
                    Message::Sent(id) | Message::Cancelled(id) => {
                        self.handovers.retain_mut(|it| it.goes_on_without(&id))
                    }
                    Message::InputEnded => self.has_input = false,
                    Message::Ended(outcome) => end = Some(outcome),
                }
            }
            if let Some(outcome) = end {
                self.confirm(Millis::MAX);
                return outcome;
            }
            self.confirm(now());
            self.settle();
        }
    }

    fn take(&mut self, call: Call, reply: oneshot::Sender<Outcome>) {
        // A cancellation would have come before this call, which may ask the same thing anew.
        self.confirm(Millis::MAX);
        let started = now();
        let (held, is_waiting) = match self.interview_for(&call) {
            Ok(found) => found,
            Err(error) => return drop(reply.send(Outcome::failure(&error))),
        };
        let deadline = started + if is_waiting { call.max_wait } else { 0 };
        // After `unavailable` the person needs a while to come, and the model must not spin.
        let alone_until = started + if call.tool == Tool::Wait { USUAL_WAIT } else { 0 };
        held.waiters.push(Waiter { id: call.id, reply, deadline, alone_until, is_waiting });
    }

    /// The interview that a call starts, repeats or names, and whether the call waits for it.
    fn interview_for(&mut self, call: &Call) -> Result<(&mut Held, bool)> {
        let asker = self.seats.asker(&call.client)?;
        let settings = load_settings(&asker);
        let wake = self.events.waker();
        let (session, is_waiting) = match call.tool {
            Tool::Ask => {
                let read = querent_core::read(call.arguments.as_bytes())?;
                let is_waiting = read.request.wait;
                let interview = Interview::new(read, settings.policy, now());
                (Session::ask(&asker, interview, false, &settings, wake)?, is_waiting)
            }
            Tool::Wait => {
                let store = folders::open_store()?;
                let record = named(&store, &asker, &call.arguments)?;
                (Session::collect(store, record, &settings, wake), true)
            }
        };
        let joined = self.held.iter().position(|held| held.session.id() == session.id());
        let place = joined.unwrap_or_else(|| {
            let is_own = conversation::continues(&asker, &session.record().asker);
            self.held.push(Held::new(session, is_own));
            self.held.len() - 1
        });
        self.held[place].reach_person(&settings);
        Ok((&mut self.held[place], is_waiting))
    }

    fn settle(&mut self) {
        for mut held in std::mem::take(&mut self.held) {
            if !self.has_input {
                held.waiters.iter_mut().for_each(|waiter| waiter.deadline = 0);
            }
            let returned = held.settle();
            if held.is_needed() {
                self.held.push(held);
            } else if held.is_own && !returned.is_empty() {
                let calls = returned.into_iter().map(|id| (id, None)).collect();
                self.handovers.push(Handover { session: held.session, calls });
            }
        }
    }

    fn confirm(&mut self, due_by: Millis) {
        let is_certain = |it: &mut Handover| it.certain_at().is_some_and(|at| at <= due_by);
        self.handovers.extract_if(.., is_certain).for_each(|mut it| it.session.mark_delivered());
    }
}

impl Handover {
    fn sent(&mut self, call: &CallId) {
        self.calls.iter_mut().filter(|(id, _)| id == call).for_each(|(_, at)| *at = Some(now()));
    }

    fn goes_on_without(&mut self, call: &CallId) -> bool {
        self.calls.retain(|(id, _)| id != call);
        !self.calls.is_empty()
    }

    fn certain_at(&self) -> Option<Millis> {
        self.calls.iter().filter_map(|(_, sent)| Some((*sent)? + CROSSING)).min()
    }
}

/// A call that timed out never gave its id, so with none named it is the only one outstanding.
fn named(store: &Store, asker: &Asker, arguments: &str) -> Result<Record> {
    let id = tools::id_in(arguments);
    let problem = match id.as_deref().map(|id| store.get(id)) {
        None => "id: missing.".to_owned(),
        Some(Err(Error::NotFound(id))) => format!("id: there is no {id}."),
        Some(found) => return Ok(found?),
    };
    let mut own = store.outstanding(asker)?;
    match own.len() {
        0 => bail!("{problem} Nothing of yours is pending; ask with ask_human."),
        1 if id.is_none() => Ok(own.remove(0)),
        _ => {
            let line =
                |it: &Record| format!("\n{}: {}", it.id, text::excerpt(&it.interview.name()));
            Err(anyhow!("{problem} Yours are:{}", own.iter().map(line).collect::<String>()))
        }
    }
}

/// Read for each call, so that a change holds from the next question.
fn load_settings(asker: &Asker) -> Settings {
    let (settings, problems) = settings::load(Some(asker.folder.as_ref()));
    problems.iter().for_each(|problem| console::warn(problem));
    settings
}
