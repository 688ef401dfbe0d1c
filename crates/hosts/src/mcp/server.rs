//! Passes tool calls to the engine, and its deliveries back.

use std::sync::mpsc::Receiver;

use anyhow::{Result, anyhow, bail};
use querent_answering::{Asker, InterviewId, Record};
use querent_asking::design_interview::{DesignInterview, Earlier};
use querent_asking::{
    CallId, CallOptions, Capabilities, Engine, FormPolicy, HostSurface, Wait, read_call,
};
use querent_core::live::interviewing_prompt;
use querent_core::{Millis, text};
use querent_desktop::alerts::terminal;
use querent_system::events::{Event, Events};
use querent_system::{console, now};
use tokio::sync::oneshot;

use super::client::Client;
use super::conversation::ServerSlots;
use super::mailbox::{Message, RequestId, ToolCall};
use super::tools::{self, Tool, ToolResult};
use crate::table::USUAL_WAIT;

const CAPABILITIES: Capabilities = Capabilities {
    surface: HostSurface::None,
    form: FormPolicy::OnDesktop,
    shows_link: false,
    outlives_calls: true,
    takes_messages: false,
};

pub struct Server {
    engine: Engine,
    slots: ServerSlots,
    /// Until each one's result is written, or it is cancelled.
    requests: Vec<Request>,
}

struct Request {
    id: RequestId,
    call: CallId,
    /// Taken when the call returns.
    reply: Option<oneshot::Sender<ToolResult>>,
}

impl Server {
    pub fn new(events: &Events) -> Self {
        let engine = Engine::new(CAPABILITIES, events.waker());
        Self { engine, slots: ServerSlots::default(), requests: Vec::new() }
    }

    pub fn run(mut self, events: &Events, messages: &Receiver<Message>) -> Result<()> {
        terminal::route(terminal::to_agents_terminal);
        loop {
            let mut end = match events.next(self.engine.next_tick(now()).unwrap_or(Millis::MAX)) {
                Ok(Some(Event::Interrupt)) => Some(Ok(())),
                Ok(_) => None,
                Err(killed) => Some(Err(killed.into())),
            };
            for message in messages.try_iter() {
                end = self.handle(message).or(end);
            }
            if let Some(outcome) = end {
                return outcome;
            }
            self.deliver();
            self.engine.update_alerts(|_| true);
        }
    }

    /// Returns the server's outcome if this ends it.
    fn handle(&mut self, message: Message) -> Option<Result<()>> {
        match message {
            Message::Call(call, reply) => match self.start(&call) {
                Ok(started) => self.requests.push(Request {
                    id: call.request,
                    call: started,
                    reply: Some(reply),
                }),
                // A client that has cancelled meanwhile needs no reply.
                Err(error) => drop(reply.send(ToolResult::failure(&error))),
            },
            Message::Grill(client, idea, reply) => drop(reply.send(self.grill(&client, &idea))),
            // Some hosts cancel every call after its result, so a cancel after this changes nothing.
            Message::Written(id) => {
                for request in self.requests.extract_if(.., |it| it.id == id) {
                    self.engine.acknowledge_call(request.call, now());
                }
            }
            Message::Cancelled(id) => {
                for request in self.requests.extract_if(.., |it| it.id == id) {
                    self.engine.disconnect(request.call, now());
                }
            }
            Message::InputEnded => {
                for request in &self.requests {
                    self.engine.release(request.call, now());
                }
            }
            Message::Ended(outcome) => return Some(outcome),
        }
        None
    }

    fn start(&mut self, call: &ToolCall) -> Result<CallId> {
        let asker = self.slots.asker(&call.client, &*self.engine.store()?)?;
        // Read for each call, so that a change holds from the next question.
        let (settings, now) = (querent_config::load_and_warn(Some(&asker.folder)), now());
        let until = Some(now + call.max_wait);
        let started = match call.tool {
            Tool::Ask => {
                let options = CallOptions {
                    wait: Wait { until, alone_until: Some(now) },
                    arguments: Some(call.arguments.clone()),
                    ..CallOptions::default()
                };
                let read = read_call(call.arguments.as_bytes(), None)?;
                self.engine.ask(&asker, read, options, &settings, now)?
            }
            Tool::Wait => {
                let id = self.named(&asker, &call.arguments)?;
                // After `unavailable` the person needs a while to come, and the model must not spin.
                let wait = Wait { until, alone_until: Some(now + USUAL_WAIT) };
                self.engine.collect(&asker, &id, wait, &settings, now)?
            }
        };
        if let Some(Err(error)) = started.form {
            console::warn(&format!("{error:#}"));
        }
        Ok(started.call)
    }

    fn deliver(&mut self) {
        for delivery in self.engine.poll(now()) {
            let request = self.requests.iter_mut().find(|it| Some(it.call) == delivery.call);
            if let Some(Request { call, reply, .. }) = request
                && let Some(reply) = reply.take()
                && reply.send(ToolResult::of(&delivery)).is_err()
            {
                self.engine.disconnect(*call, now());
            }
        }
    }

    /// MCP gives a prompt no way to ask back, so an earlier interview is always carried on.
    fn grill(&mut self, client: &Client, idea: &str) -> Result<String> {
        let store = self.engine.store()?;
        let asker = self.slots.asker(client, &store)?;
        let settings = querent_config::load_and_warn(Some(&asker.folder));
        let design = DesignInterview::about(idea, None, (&store, &asker), &settings, now())?;
        let remark = match &design.earlier {
            Some(Earlier::Unreadable(why)) => format!("\n\nFirst tell me this: {why}"),
            _ => String::new(),
        };
        let Record { id, interview, .. } = design.resume()?;
        Ok(interviewing_prompt(&id, &interview, &tools::for_design_interview(&id)) + &remark)
    }

    /// A call that timed out never gave its id, so with none named it is the only one outstanding.
    fn named(&mut self, asker: &Asker, arguments: &str) -> Result<InterviewId> {
        let (store, id) = (self.engine.store()?, tools::id_in(arguments).map(InterviewId::from));
        let problem = match id.as_ref().map(|id| (id, store.ensure_exists(id))) {
            None => "id: missing.".to_owned(),
            Some((id, Err(querent_store::Error::NotFound(_)))) => {
                format!("id: there is no {}.", text::excerpt(id))
            }
            Some((id, found)) => return Ok(found.map(|()| id.clone())?),
        };
        let mut own = store.outstanding(&asker.id)?;
        match own.len() {
            0 => bail!("{problem} Nothing of yours is pending; ask with ask_human."),
            1 if id.is_none() => Ok(own.remove(0).id),
            _ => {
                let line =
                    |it: &Record| format!("\n{}: {}", it.id, text::excerpt(&it.interview.name()));
                Err(anyhow!("{problem} Yours are:{}", own.iter().map(line).collect::<String>()))
            }
        }
    }
}
