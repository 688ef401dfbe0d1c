//! From a call to its result. One thread has every interview, and the protocol posts to it.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow, bail};
use querent_core::live::{Door, interviewing_prompt};
use querent_core::{Format, Millis, text};
use querent_store::{Asker, Error, Jumps, Record, Store};
use querent_tui::InterviewHandle;
use tokio::sync::oneshot;

use super::client::{Client, USUAL_WAIT};
use super::conversation::Seats;
use super::handover::Handovers;
use super::held::{Held, Waiter, Wants};
use super::protocol::CallId;
use super::tools::{self, Outcome, Tool};
use crate::alerts::terminal;
use crate::hosts::identity;
use crate::live::Feed;
use crate::live::grill::{Earlier, Grill};
use crate::session::Session;
use crate::surfaces::{Event, Events};
use crate::{calls, folders, now, settings};

pub enum Message {
    Call(Call, oneshot::Sender<Outcome>),
    /// The person wants to be interviewed about this idea. The reply is the model's prompt.
    Grill(Client, String, oneshot::Sender<Result<String>>),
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
    handovers: Handovers,
    has_input: bool,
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
            handovers: Handovers::default(),
            has_input: true,
        };
        (exchange, Mailbox { messages: sender, bell: events.sender() })
    }

    pub fn run(mut self) -> Result<()> {
        terminal::route(terminal::to_agents_terminal);
        let mut jumps = Jumps::watch();
        loop {
            let ticks = self.held.iter().map(Held::next_tick);
            let due = ticks.chain(self.handovers.next_certain()).min();
            let mut end = match self.events.next(due.unwrap_or(Millis::MAX)) {
                Ok(Some(Event::Interrupt)) => Some(Ok(())),
                Ok(_) => None,
                Err(killed) => Some(Err(killed)),
            };
            // The host's own limit does not follow the wall clock.
            let jump = jumps.take().unwrap_or(0);
            let waiters = self.held.iter_mut().flat_map(|held| &mut held.waiters);
            waiters.for_each(|waiter| waiter.deadline += jump);
            while let Ok(message) = self.messages.try_recv() {
                match message {
                    Message::Call(call, reply) => self.take(call, reply),
                    Message::Grill(client, idea, reply) => {
                        drop(reply.send(self.grill(&client, &idea)))
                    }
                    Message::Sent(id) if self.has_input => self.handovers.sent(&id),
                    Message::Sent(id) | Message::Cancelled(id) => self.handovers.lost(&id),
                    Message::InputEnded => self.has_input = false,
                    Message::Ended(outcome) => end = Some(outcome),
                }
            }
            if let Some(outcome) = end {
                self.handovers.confirm(Millis::MAX);
                return outcome;
            }
            self.handovers.confirm(now());
            self.settle();
        }
    }

    fn take(&mut self, call: Call, reply: oneshot::Sender<Outcome>) {
        // A cancellation would have come before this call, which may ask the same thing anew.
        self.handovers.confirm(Millis::MAX);
        let started = now();
        let (held, wants) = match self.interview_for(&call) {
            Ok(found) => found,
            Err(error) => return drop(reply.send(Outcome::failure(&error))),
        };
        let deadline = started + call.max_wait;
        // After `unavailable` the person needs a while to come, and the model must not spin.
        let alone_until = started + if call.tool == Tool::Wait { USUAL_WAIT } else { 0 };
        held.waiters.push(Waiter { id: call.id, reply, deadline, alone_until, wants });
    }

    /// The interview that a call starts, repeats or names, and what the call is to return.
    fn interview_for(&mut self, call: &Call) -> Result<(&mut Held, Wants)> {
        let asker = self.seats.asker(&call.client)?;
        // Read for each call, so that a change holds from the next question.
        let settings = settings::load_and_warn(asker.folder.as_ref());
        let wake = self.events.waker();
        let (session, receipt) = match call.tool {
            Tool::Ask => {
                let read = querent_core::read(call.arguments.as_bytes())?;
                calls::take(read, &asker, false, &settings, wake)?
            }
            Tool::Wait => {
                let store = folders::open_store()?;
                let record = named(&store, &asker, &call.arguments)?;
                (Session::collect(store, record, &settings, wake), None)
            }
        };
        let is_own = identity::stands_for(&asker, &session.record().asker);
        let is_live = session.interview().is_live();
        if is_own && is_live {
            session.store().succeed(session.record(), &asker)?;
        }
        let feed = is_live.then(|| Feed::open(&session, &asker));
        let wants = match (receipt, feed.transpose()?) {
            (Some(receipt), Some(feed)) => Wants::Receipt(receipt, feed),
            (None, Some(feed)) => Wants::News(feed),
            (_, None) => Wants::Ending(asker),
        };
        let joined = self.held.iter().position(|held| held.session.id() == session.id());
        let place = joined.unwrap_or_else(|| {
            self.held.push(Held::new(session, is_own));
            self.held.len() - 1
        });
        self.held[place].session.tick();
        let arguments = (call.tool == Tool::Ask).then_some(call.arguments.as_str());
        self.held[place].raise_alert(arguments, &settings);
        self.held[place].reach_person(&settings);
        Ok((&mut self.held[place], wants))
    }

    /// MCP gives a prompt no way to ask back, so an earlier interview is always carried on.
    fn grill(&mut self, client: &Client, idea: &str) -> Result<String> {
        let (asker, store) = (self.seats.asker(client)?, folders::open_store()?);
        let settings = settings::load_and_warn(asker.folder.as_ref());
        let grill = Grill::about(idea, Format::Native, (&store, &asker), &settings)?;
        let remark = match &grill.earlier {
            Some(Earlier::Corrupt(why)) => format!("\n\nFirst tell me this: {why}"),
            _ => String::new(),
        };
        let record = grill.resume()?;
        Ok(interviewing_prompt(&record.id, &record.interview, Door::Mcp) + &remark)
    }

    fn settle(&mut self) {
        for mut held in std::mem::take(&mut self.held) {
            if !self.has_input {
                held.waiters.iter_mut().for_each(|waiter| waiter.deadline = 0);
            }
            for (call, bookmark) in held.settle() {
                self.handovers.add(call, held.session.record(), bookmark);
            }
            if held.is_needed() {
                self.held.push(held);
            } else if held.is_own {
                held.session.keep_copies();
            }
        }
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
