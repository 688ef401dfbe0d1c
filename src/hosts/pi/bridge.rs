//! `querent bridge`: passes the extension's messages to the queue and the stage, and theirs back.
//! It ends with its standard input, so it cannot outlive pi.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use querent_assist::Catalogue;
use querent_core::Millis;
use querent_core::live::grill_tool;
use querent_store::Reply;
use querent_tui::{Input, InterviewHandle, decode};

use super::attention::{self, Attention};
use super::open::Open;
use super::protocol::{self, FromBridge, ToBridge, ToolCall};
use super::queue::Queue;
use super::stage::Stage;
use crate::surfaces::{Event, Events, editor};
use crate::{alerts, hosts, now};

struct Bridge<'a> {
    queue: Queue<'a>,
    stage: Stage,
    attention: Attention,
    /// As the extension was last told.
    is_grilling: Option<bool>,
}

pub fn run() -> Result<()> {
    alerts::terminal::route(attention::to_extension);
    let events = Events::listen()?;
    events.forward_lines(io::stdin());
    let Some(Event::Line(hello)) = events.next(Millis::MAX)? else { return Ok(()) };
    Bridge::greet(&hello, &events)?.serve(&events)
}

impl<'a> Bridge<'a> {
    fn greet(hello: &str, events: &'a Events) -> Result<Self> {
        let Ok(ToBridge::Hello {
            protocol: protocol::VERSION,
            conversation,
            folder,
            mode,
            lends,
            calls,
            unstarted,
        }) = serde_json::from_str(hello)
        else {
            bail!(
                "the pi extension is from another version; run `querent install pi`, then /reload"
            );
        };
        let asker = hosts::asker("pi", conversation, folder.as_ref());
        let mut bridge = Self {
            queue: Queue::new(asker, mode, lends, events),
            stage: Stage::new(mode),
            attention: Attention::default(),
            is_grilling: None,
        };
        // A store that cannot be read has nothing to resume, and the panel says so when asked.
        let _ = bridge.queue.resume();
        calls.iter().for_each(|call| bridge.ask(call));
        unstarted.iter().for_each(|call| bridge.queue.ask_late(call));
        Ok(bridge)
    }

    fn serve(mut self, events: &Events) -> Result<()> {
        let mut due = now();
        loop {
            let (before, mut deadline) = (self.open_revision(), due);
            let mut is_only_keys = None;
            // Everything that has arrived is handled before one frame is drawn.
            while let Some(event) = events.next(std::mem::take(&mut deadline))? {
                let message = match event {
                    Event::Line(line) => Some(serde_json::from_str(&line).context("bad message")?),
                    Event::Interrupt => {
                        self.queue.end_demos();
                        return Ok(());
                    }
                    _ => None,
                };
                *is_only_keys.get_or_insert(true) &=
                    matches!(message, Some(ToBridge::Input { .. }));
                message.into_iter().for_each(|message| self.handle(message));
            }
            // The frame for a key that saved nothing does not wait for a look at the store.
            if is_only_keys != Some(true) || now() >= due || self.open_revision() != before {
                self.settle();
                due = Millis::MAX;
            }
            self.flush()?;
            let ticks = [self.queue.next_tick(), self.stage.next_change()];
            due = ticks.into_iter().flatten().fold(due, Millis::min);
        }
    }

    /// Of the interview that takes the keys, while it is open.
    fn open_revision(&self) -> Option<i64> {
        let session = &self.queue.open.first()?.session;
        session.is_open().then(|| session.record().revision)
    }

    fn settle(&mut self) {
        if let Some(head) = self.queue.open.first_mut() {
            self.stage.tick(&mut head.session);
        }
        self.queue.settle(self.stage.is_in_editor());
    }

    fn handle(&mut self, message: ToBridge) {
        let Self { queue, stage, .. } = self;
        match message {
            ToBridge::Hello { .. } => {}
            ToBridge::Ask { call } => self.ask(&call),
            ToBridge::Abort { call } => queue.abort(call),
            ToBridge::Delivered { receipt } => queue.delivered(&receipt),
            ToBridge::Grill { idea, restarts } => {
                stage.message_sent();
                queue.grill(&idea, restarts);
            }
            ToBridge::StopGrill => queue.stop_grill(),
            ToBridge::Chat { interrupts } => {
                stage.message_sent();
                if interrupts {
                    queue.release_calls();
                }
            }
            ToBridge::Models { current, available } => {
                let catalogue = Catalogue { current, available };
                for Open { lending, session, .. } in &mut queue.open {
                    queue.outbox.extend(lending.choose(&catalogue, session));
                }
            }
            ToBridge::Completing { errand, text, is_done, failure } => {
                let reply = Reply { text, is_done, failure };
                for Open { lending, session, .. } in &mut queue.open {
                    queue.outbox.extend(lending.hear(errand, &reply, session));
                }
            }
            ToBridge::View { view } => stage.set_view(view),
            ToBridge::Typed { ago, count } => stage.typed(ago, count),
            ToBridge::Toggle if queue.open.is_empty() => {
                let text = "No questions are waiting.".to_owned();
                queue.outbox.push(FromBridge::Notice { text, warns: false });
            }
            ToBridge::Toggle => stage.toggle(),
            ToBridge::Input { data } => decode(&data).iter().for_each(|input| self.input(input)),
            ToBridge::Click { x, y } => self.input(&Input::Click { x: x.into(), y: y.into() }),
            ToBridge::Wheel { rows } => self.input(&Input::Wheel(rows.into())),
            ToBridge::Edited { text, error } => {
                let program = &editor::command(&queue.settings)[0];
                let outcome =
                    text.ok_or_else(|| editor::failure(program, &error.unwrap_or_default()));
                if let Some(head) = queue.open.first_mut() {
                    stage.edited(outcome, &mut head.session);
                }
            }
            ToBridge::Reply { dialog, value } => {
                if let Some(head) = queue.open.first_mut() {
                    stage.reply(dialog, value, &mut head.session);
                }
            }
        }
    }

    fn ask(&mut self, call: &ToolCall) {
        if self.queue.ask(call) {
            self.stage.expect_blocking();
        }
    }

    fn input(&mut self, input: &Input) {
        let Queue { open, settings, outbox, .. } = &mut self.queue;
        if let Some(head) = open.first_mut() {
            outbox.extend(self.stage.input(input, &mut head.session, settings));
        }
    }

    fn flush(&mut self) -> Result<()> {
        let Self { queue, stage, attention, is_grilling } = self;
        // What the person is looking at is never pushed aside.
        if let [head, _, ..] = &queue.open[..]
            && !stage.holds(&head.session, &queue.settings)
        {
            queue.put_most_urgent_first();
        }
        let picture = stage.update(queue.open.first(), &queue.settings);
        let has_grill = queue.open.iter().any(Open::is_grill);
        let grilling = (is_grilling.replace(has_grill) != Some(has_grill))
            .then(|| FromBridge::Grilling { tool: has_grill.then(grill_tool) });
        let idle = queue.is_idle().then_some(FromBridge::Idle);
        let mut lines = Vec::new();
        for message in picture.into_iter().chain(grilling).chain(queue.outbox.drain(..)).chain(idle)
        {
            serde_json::to_writer(&mut lines, &message)?;
            lines.push(b'\n');
        }
        // An alert ends before its call returns, and starts only once the question shows.
        let wanting = queue.open.iter().find(|open| open.session.interview().wants_person());
        attention.keep_only(wanting.map(|open| &open.session));
        io::stdout().write_all(&lines)?;
        if let Some(Open { session, arguments, .. }) = wanting {
            attention.raise(session, arguments.as_deref(), &queue.settings);
        }
        Ok(())
    }
}
