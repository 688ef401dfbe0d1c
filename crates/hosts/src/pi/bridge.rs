//! `querent bridge`: passes the extension's messages to the queue and the presenter, and theirs back.
//! It ends with its standard input, so it cannot outlive pi.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use querent_answering::{Asker, AskerId, AskerKind};
use querent_assist::HostModels;
use querent_compat::grill;
use querent_core::Millis;
use querent_desktop::alerts;
use querent_store::{ModelReply, ModelRequestId};
use querent_system::events::{Event, Events};
use querent_system::now;
use querent_tui::{Input, decode};

use super::attention::{self, Attention};
use super::presenter::Presenter;
use super::protocol::{self, FromBridge, Reopened, ToBridge, ToolCall};
use super::queue::{Queue, notice};

struct Bridge {
    queue: Queue,
    presenter: Presenter,
    attention: Attention,
    /// As the extension was last told.
    is_grilling: Option<bool>,
    is_chat_requested: bool,
}

pub fn run() -> Result<()> {
    alerts::terminal::route(attention::to_extension);
    let events = Events::listen()?;
    events.forward_lines(io::stdin());
    let Some(Event::Line(hello)) = events.next(Millis::MAX)? else { return Ok(()) };
    Bridge::greet(&hello, &events)?.serve(&events)
}

impl Bridge {
    fn greet(hello: &str, events: &Events) -> Result<Self> {
        let Ok(ToBridge::Hello {
            protocol: protocol::VERSION,
            conversation,
            folder,
            mode,
            relays_models,
            calls,
            unstarted,
            is_chat_requested,
        }) = serde_json::from_str(hello)
        else {
            bail!(
                "the pi extension is from another version; run `querent install pi`, then /reload"
            );
        };
        let asker =
            Asker::at(AskerId::new("pi", AskerKind::Extension, conversation), folder.as_ref());
        let mut bridge = Self {
            queue: Queue::new(asker, mode, relays_models, events.waker()),
            presenter: Presenter::new(mode, is_chat_requested),
            attention: Attention::default(),
            is_grilling: None,
            is_chat_requested,
        };
        // A call comes before the resuming, or answers that it must ask again for would go out as a
        // message. But one that adds to the design interview needs that to be there.
        let (adding, asking): (Vec<_>, Vec<_>) =
            calls.iter().partition(|call| call.tool.as_deref() == Some(grill::TOOL));
        asking.into_iter().for_each(|call| bridge.ask(call));
        bridge.queue.watch_late_answers();
        bridge.queue.resume();
        adding.into_iter().for_each(|call| bridge.ask(call));
        unstarted.iter().for_each(|call| bridge.queue.ask_late(call));
        Ok(bridge)
    }

    fn serve(mut self, events: &Events) -> Result<()> {
        let ended = self.handle_events(events);
        // The terminal may have been closed under the person's editor.
        self.poll_editor();
        ended
    }

    fn handle_events(&mut self, events: &Events) -> Result<()> {
        let mut due = now();
        loop {
            let (before, mut deadline) = (self.head_revision(), due);
            let mut is_only_keys = None;
            // Everything that has arrived is handled before one frame is drawn.
            while let Some(event) = events.next(std::mem::take(&mut deadline))? {
                let message = match event {
                    Event::Line(line) => Some(serde_json::from_str(&line).context("bad message")?),
                    Event::BadLine(why) => return Err(why).context("bad message"),
                    Event::Interrupt => {
                        self.queue.end_demos();
                        return Ok(());
                    }
                    _ => None,
                };
                *is_only_keys.get_or_insert(true) &=
                    matches!(message, Some(ToBridge::Input { .. }));
                if let Some(message) = message {
                    self.handle(message);
                }
            }
            // The frame for a key that saved nothing does not wait for a look at the store.
            if is_only_keys != Some(true) || now() >= due || self.head_revision() != before {
                self.poll();
                due = Millis::MAX;
            }
            self.flush()?;
            let ticks = [self.queue.engine.next_tick(now()), self.presenter.next_change()];
            due = ticks.into_iter().flatten().fold(due, Millis::min);
        }
    }

    /// Of the interview that takes the keys, while it is open.
    fn head_revision(&self) -> Option<i64> {
        let session = self.queue.sessions().next()?;
        session.is_open().then(|| session.record().revision)
    }

    fn poll(&mut self) {
        self.poll_editor();
        self.queue.poll(self.presenter.is_in_editor());
    }

    fn poll_editor(&mut self) {
        if let Some((mut head, _)) = self.queue.head() {
            self.presenter.poll_editor(&mut head);
        }
    }

    fn handle(&mut self, message: ToBridge) {
        let Self { queue, presenter, .. } = self;
        match message {
            ToBridge::Hello { .. } => {}
            ToBridge::Ask { call } => {
                // Since the last call the branch may have changed, or the store been replaced.
                queue.asker = Asker::at(queue.asker.id.clone(), &queue.asker.folder);
                queue.watch_late_answers();
                self.ask(&call);
            }
            ToBridge::Abort { call } => queue.abort(call),
            ToBridge::Delivered { ack } => queue.acknowledge(&ack),
            ToBridge::Grill { idea, restarts } => {
                presenter.message_sent();
                queue.grill(&idea, restarts);
            }
            ToBridge::Reopen { id: None, was_sent: false } if !queue.items.is_empty() => {
                presenter.toggle();
                queue.outbox.push(FromBridge::Reopened { reply: Reopened::Opened });
            }
            ToBridge::Reopen { id, was_sent } => {
                if queue.reopen(id.as_deref(), was_sent) {
                    presenter.show_for_command();
                }
            }
            ToBridge::Resume => queue.resume(),
            ToBridge::StopGrill => queue.stop_grill(),
            ToBridge::Chat { interrupts } => {
                queue.offered_plan = None;
                presenter.message_sent();
                if interrupts {
                    queue.release_calls();
                }
            }
            ToBridge::Models { current, available } => {
                let models = HostModels { current, available };
                for relay in queue.items.iter_mut().filter_map(|item| item.relay.as_mut()) {
                    queue.outbox.extend(relay.choose_models(&models));
                }
            }
            ToBridge::Completing { request, text, is_done, failure } => {
                let reply = ModelReply { text, is_done, failure };
                for relay in queue.items.iter_mut().filter_map(|item| item.relay.as_mut()) {
                    queue.outbox.extend(relay.pass_on(ModelRequestId(request), &reply));
                }
            }
            ToBridge::View { view } => presenter.set_view(view),
            ToBridge::ChatState { is_in_use, key_ago, count } => {
                presenter.keyboard.report_chat(is_in_use, key_ago, count)
            }
            ToBridge::Pong => {
                presenter.keyboard.pong();
                self.act_on_input();
            }
            ToBridge::Toggle if queue.review_plan() => presenter.show_for_command(),
            ToBridge::Toggle if queue.items.is_empty() => {
                queue.outbox.push(notice("No questions are waiting.", false))
            }
            ToBridge::Toggle => presenter.toggle(),
            ToBridge::Input { data } => {
                decode(&data).into_iter().for_each(|input| self.input(input, Some(&data)))
            }
            ToBridge::Click { x, y } => self.input(Input::Click { x: x.into(), y: y.into() }, None),
            ToBridge::Wheel { rows } => self.input(Input::Wheel(rows.into()), None),
            ToBridge::Edited { error } => {
                if let Some((mut head, _)) = queue.head() {
                    presenter.edited(error, &mut head);
                }
            }
            ToBridge::Reply { dialog, value } => {
                if let Some((mut head, _)) = queue.head() {
                    let message = presenter.reply(dialog, value, &mut head);
                    queue.outbox.extend(message);
                }
            }
        }
    }

    fn ask(&mut self, call: &ToolCall) {
        if self.queue.ask(call) {
            self.presenter.expect_blocking();
        }
    }

    fn input(&mut self, input: Input, data: Option<&str>) {
        if self.queue.is_plan_key(&input) && self.queue.review_plan() {
            return self.presenter.show_for_command();
        }
        self.presenter.keyboard.push(input, data);
        self.act_on_input();
    }

    fn act_on_input(&mut self) {
        let messages = self.presenter.act_on_input(self.queue.head());
        self.queue.outbox.extend(messages);
    }

    fn flush(&mut self) -> Result<()> {
        let Self { queue, presenter, attention, is_grilling, is_chat_requested } = self;
        // What the person is looking at is never pushed aside.
        if queue.items.len() > 1
            && !queue
                .head()
                .is_some_and(|(head, settings)| presenter.keeps_showing(&head, settings))
        {
            queue.put_most_urgent_first();
        }
        let is_in_form = queue.items.first().is_some_and(|item| item.is_in_form);
        presenter.has_waiting_call = queue.has_waiting_call();
        let offer = queue.plan_offer();
        let mut messages = Vec::from_iter(presenter.update(queue.head(), is_in_form, offer));
        let is_requested = presenter.keyboard.focus.is_chat_requested();
        if std::mem::replace(is_chat_requested, is_requested) != is_requested {
            messages.push(FromBridge::ChatRequested { is_requested });
        }
        let has_grill = queue.design_interview().is_some();
        if is_grilling.replace(has_grill) != Some(has_grill) {
            messages.push(FromBridge::Grilling { tool: has_grill.then(grill::tool) });
        }
        queue.warn_once(std::mem::take(&mut presenter.warnings));
        messages.append(&mut queue.outbox);
        messages.extend(presenter.keyboard.ping());
        let is_idle = queue.engine.is_idle()
            && queue.offered_plan.is_none()
            && !presenter.keyboard.may_be_held();
        messages.extend(is_idle.then_some(FromBridge::Idle));
        let mut lines = Vec::new();
        for message in messages {
            serde_json::to_writer(&mut lines, &message)?;
            lines.push(b'\n');
        }
        // An alert ends before its call returns, and starts only once the question shows.
        let wanting = queue.sessions().find(|session| session.interview().calls_for_alert());
        let goes_on = attention.keep_only(wanting.map(|session| session.id()));
        match io::stdout().write_all(&lines) {
            // pi has died. Its last keys and acknowledgements are still to be read.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            written => written?,
        }
        if let Some(session) = wanting.filter(|_| !goes_on) {
            attention.start(session, &queue.settings.alerts);
        }
        let wanting = wanting.map(|session| session.id().clone());
        queue.engine.update_alerts(|id| Some(id) == wanting.as_ref());
        Ok(())
    }
}
