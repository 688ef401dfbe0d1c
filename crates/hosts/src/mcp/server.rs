//! Passes tool calls to the engine, and its deliveries back.

use std::sync::mpsc::Receiver;

use anyhow::{Result, anyhow, bail};
use querent_answering::{Asker, InterviewId, Record};
use querent_asking::{
    CallId, CallOptions, CallWays, Capabilities, Engine, FormPolicy, HostSurface, Place, Started,
    Wait, read_call,
};
use querent_config::Settings;
use querent_core::{Millis, text};
use querent_desktop::alerts::terminal;
use querent_system::events::{Event, Events, Waker};
use querent_system::{console, now};
use tokio::sync::mpsc::UnboundedSender;

use super::client::Client;
use super::conversation::ServerSlots;
use super::elicitation::{self, Elicitation};
use super::grill::OfferedInterviews;
use super::mailbox::{CallUpdate, Message, RequestId, ToolCall};
use super::tools::{self, Tool, ToolResult};
use crate::table::Trait;

const CAPABILITIES: Capabilities = Capabilities {
    surface: HostSurface::None,
    form: FormPolicy::OnDesktop,
    shows_link: false,
    outlives_calls: true,
    takes_messages: false,
};

pub struct Server {
    engine: Engine,
    wake: Waker,
    slots: ServerSlots,
    offered: OfferedInterviews,
    /// Until each one's result is written, or it is cancelled.
    requests: Vec<Request>,
}

struct Request {
    id: RequestId,
    call: CallId,
    updates: UnboundedSender<CallUpdate>,
    elicitation: Option<Elicitation>,
}

impl Server {
    pub fn new(events: &Events) -> Self {
        let (engine, wake) = (Engine::new(CAPABILITIES, events.waker()), events.waker());
        let (slots, offered, requests) = Default::default();
        Self { engine, wake, slots, offered, requests }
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
            self.show_forms();
            self.deliver();
            self.engine.update_alerts(|_| true);
        }
    }

    /// Returns the server's outcome if this ends it. A client that has cancelled meanwhile needs
    /// no reply, so one that cannot be sent is dropped.
    fn handle(&mut self, message: Message) -> Option<Result<()>> {
        match message {
            Message::Call(call, updates) => {
                if let Err(error) = self.start(call, &updates) {
                    drop(updates.send(CallUpdate::Done(ToolResult::failure(&error))));
                }
            }
            Message::FormReply(id, form, value) => self.take_form_reply(&id, form, value),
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
                for request in &mut self.requests {
                    request.elicitation = None;
                    self.engine.release(request.call, now());
                }
            }
            Message::Ended(outcome) => return Some(outcome),
        }
        None
    }

    fn start(&mut self, call: ToolCall, updates: &UnboundedSender<CallUpdate>) -> Result<()> {
        let arguments = tools::without_hosts_fields(&call.arguments);
        if let Some(idea) = tools::idea_in(&arguments).filter(|_| call.tool == Tool::Ask) {
            let prompt = ToolResult::text(self.grill(&call.client, &idea)?);
            drop(updates.send(CallUpdate::Done(prompt)));
            return Ok(());
        }
        let asker = self.slots.asker(&call.client, &*self.engine.store()?)?;
        // Read for each call, so that a change holds from the next question.
        let mut settings = querent_config::load_and_warn(Some(&asker.folder));
        // Under a daemon, the pane that the environment names may be another agent's.
        settings.alerts.herdr &=
            !call.client.has(Trait::SharesServers) || terminal::agent_has_terminal();
        let until = Some(now() + call.max_wait);
        let started = match call.tool {
            Tool::Ask | Tool::SavePlan => self.ask(&call, &arguments, &asker, until, &settings)?,
            Tool::Wait => {
                let id = self.named(&asker, &call.arguments)?;
                // Each return costs a request to the model, so it waits even if nobody is there yet.
                let wait = Wait { until, alone_until: until };
                self.engine.collect(&asker, &id, wait, &settings, now())?
            }
        };
        if let Some(Err(error)) = started.form {
            console::warn(&format!("{error:#}"));
        }
        let mut elicitation = None;
        if let Some(session) = self.engine.session(&started.id) {
            drop(
                updates
                    .send(CallUpdate::Progress(tools::progress(&started.id, session.interview()))),
            );
            elicitation = (started.place == Place::HostDialog).then(|| {
                Elicitation::new(
                    session,
                    call.client.has(Trait::SendsOnDigit),
                    &settings.assist,
                    self.wake.clone(),
                )
            });
        }
        let (id, updates) = (call.request, updates.clone());
        self.requests.push(Request { id, call: started.call, updates, elicitation });
        Ok(())
    }

    fn ask(
        &mut self,
        ToolCall { arguments: from_host, client, tool, .. }: &ToolCall,
        arguments: &str,
        asker: &Asker,
        until: Option<Millis>,
        settings: &Settings,
    ) -> Result<Started> {
        let mut read = read_call(arguments.as_bytes(), None)?;
        if read.request.plan.is_some() && *tool == Tool::Ask && client.has(Trait::PromptsForWrites)
        {
            bail!(
                "Nothing was done. Send \"interview\" and \"plan\" to {} instead.",
                tools::SAVE_PLAN
            );
        }
        if let Some(id) = &mut read.request.interview {
            *id = self.offered.take(id.as_str().into(), &*self.engine.store()?, asker)?.to_string();
        }
        let origin = client.origin(from_host);
        let options = CallOptions {
            wait: Wait { until, alone_until: Some(now()) },
            arguments: Some(arguments.to_owned()),
            ways: CallWays {
                tmux: origin.pane.clone(),
                has_dialog: client.shows_forms()
                    && elicitation::can_carry(&read.request, client.has(Trait::CutsForms)),
                shows_progress: client.shows_progress(),
            },
            origin,
            ..CallOptions::default()
        };
        Ok(self.engine.ask(asker, read, options, settings, now())?)
    }

    fn show_forms(&mut self) {
        for Request { elicitation, updates, .. } in &mut self.requests {
            if let Some(elicitation) = elicitation
                && let Some(session) = self.engine.session_mut(&elicitation.id)
                && let Some((number, form)) = elicitation.next_form(session)
            {
                drop(updates.send(CallUpdate::Form(number, form)));
            }
        }
    }

    fn take_form_reply(&mut self, id: &RequestId, form: u32, value: Option<String>) {
        if let Some(request) = self.requests.iter_mut().find(|it| it.id == *id)
            && let Some(elicitation) = &mut request.elicitation
            && let Some(session) = self.engine.session_mut(&elicitation.id)
            && !elicitation.reply(form, value, session)
        {
            self.engine.move_off_dialog(request.call, &elicitation.id, now());
            request.elicitation = None;
        }
    }

    fn deliver(&mut self) {
        for delivery in self.engine.poll(now()) {
            let request = self.requests.iter_mut().find(|it| Some(it.call) == delivery.call);
            let Some(Request { call, updates, elicitation, .. }) = request else { continue };
            *elicitation = None;
            if updates.send(CallUpdate::Done(ToolResult::of(&delivery))).is_err() {
                self.engine.disconnect(*call, now());
            }
        }
    }

    fn grill(&mut self, client: &Client, idea: &str) -> Result<String> {
        let store = self.engine.store()?;
        let asker = self.slots.asker(client, &store)?;
        let prompt = self.offered.prompt(idea, &store, &asker)?;
        let has_own_tool = client.has(Trait::PromptsForWrites);
        Ok(if has_own_tool { format!("{prompt}\n\n{}", tools::PLAN_GOES_APART) } else { prompt })
    }

    /// A call that timed out never gave its id, so with none named it is the only one outstanding.
    fn named(&mut self, asker: &Asker, arguments: &str) -> Result<InterviewId> {
        let store = self.engine.store()?;
        let id = tools::id_in(arguments).map(|id| self.offered.take(id.into(), &store, asker));
        let id = id.transpose()?;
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
