//! `querent bridge`: one conversation's queue of interviews, for as long as any is outstanding.
//! It ends with its standard input, so it cannot outlive pi.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use querent_core::{Call, Edit, Interview, Millis, Report, Status};
use querent_store::{Asker, Role};
use querent_tui::{Desk, Input, decode};

use super::protocol::{self, FromBridge, Mode, ToBridge, ToolCall};
use super::stage::Stage;
use super::transcript;
use crate::session::Session;
use crate::settings::{self, Settings};
use crate::surfaces::{self, Event, Events, editor};
use crate::{console, folders, hosts, now};

const FOLLOW_UP: &str = "The answers will reach you as a message; do not ask again.";
const STOPPED: &str = "Cancelled: the run was stopped before the person answered. \
    Nothing was chosen; do not assume an answer.";

/// pi aborts the run before it quits, and a call cannot tell the two apart. An abort cancels the
/// interview only if pi is still there after this long.
const QUIT_GRACE: Millis = 500;

struct Bridge<'a> {
    asker: Asker,
    mode: Mode,
    settings: Settings,
    /// Open interviews in the order of asking. The person sees the first.
    queue: Vec<Open>,
    /// Ended, and sent to the extension, which has yet to confirm that the model has them.
    unconfirmed: Vec<Session>,
    /// Those whose run was aborted, each with the time at which it is cancelled.
    aborted: Vec<(Millis, Session)>,
    stage: Stage,
    events: &'a Events,
    outbox: Vec<FromBridge>,
}

struct Open {
    session: Session,
    /// The tool calls that wait for it.
    calls: Vec<u32>,
}

pub fn run() -> Result<()> {
    let events = Events::listen()?;
    events.forward_lines(io::stdin());
    let Some(Event::Line(hello)) = events.next(Millis::MAX)? else { return Ok(()) };
    Bridge::greet(&hello, &events)?.serve()
}

impl<'a> Bridge<'a> {
    fn greet(hello: &str, events: &'a Events) -> Result<Self> {
        let Ok(ToBridge::Hello {
            protocol: protocol::VERSION,
            conversation,
            folder,
            mode,
            calls,
            unstarted,
        }) = serde_json::from_str(hello)
        else {
            bail!(
                "the pi extension is from another version; run `querent install pi`, then /reload"
            );
        };
        let mut bridge = Self {
            asker: hosts::asker("pi", conversation, folder.as_ref()),
            mode,
            settings: Settings::default(),
            queue: Vec::new(),
            unconfirmed: Vec::new(),
            aborted: Vec::new(),
            stage: Stage::new(mode),
            events,
            outbox: Vec::new(),
        };
        if calls.is_empty() {
            bridge.load_settings();
        }
        calls.into_iter().for_each(|call| bridge.ask(call));
        for arguments in unstarted {
            let _ = querent_core::read(arguments.as_bytes()).map(|call| bridge.enqueue(call));
        }
        // A store that cannot be read has nothing to resume, and the panel says so when asked.
        let _ = bridge.resume();
        Ok(bridge)
    }

    fn serve(mut self) -> Result<()> {
        let mut due = now();
        loop {
            // Everything that has arrived is handled before one frame is drawn.
            while let Some(event) = self.events.next(std::mem::take(&mut due))? {
                match event {
                    Event::Line(line) => {
                        self.handle(serde_json::from_str(&line).context("bad message")?)
                    }
                    Event::Interrupt => return Ok(()),
                    _ => {}
                }
            }
            self.settle();
            self.flush()?;
            let ticks = self.queue.iter().map(|open| open.session.next_tick());
            let cancels = self.aborted.iter().map(|(at, _)| *at);
            due = ticks.chain(cancels).chain(self.stage.next_change()).min().unwrap_or(Millis::MAX);
        }
    }

    fn handle(&mut self, message: ToBridge) {
        let head = self.queue.first_mut().map(|open| &mut open.session);
        match (message, head) {
            (ToBridge::Ask { call }, _) => self.ask(call),
            (ToBridge::Abort { call }, _) => self.abort(call),
            (ToBridge::Delivered { id }, _) => {
                self.unconfirmed
                    .extract_if(.., |it| it.id() == id)
                    .for_each(|mut it| it.mark_delivered());
            }
            (ToBridge::Chat { interrupts }, _) => {
                self.stage.message_sent();
                for open in self.queue.iter_mut().filter(|it| interrupts && it.session.is_open()) {
                    self.outbox.extend(open.release(&open.session.report()));
                }
            }
            (ToBridge::View { view }, _) => self.stage.set_view(view),
            (ToBridge::Typed { ago, count }, _) => self.stage.typed(ago, count),
            (ToBridge::Toggle, _) => self.stage.toggle(),
            (ToBridge::Input { data }, _) => {
                decode(&data).iter().for_each(|input| self.input(input))
            }
            (ToBridge::Click { x, y }, _) => self.input(&Input::Click { x: x.into(), y: y.into() }),
            (ToBridge::Wheel { rows }, _) => self.input(&Input::Wheel(rows.into())),
            (ToBridge::Edited { text, error }, Some(session)) => {
                let program = &editor::command(&self.settings)[0];
                let outcome =
                    text.ok_or_else(|| editor::failure(program, &error.unwrap_or_default()));
                self.stage.edited(outcome, session);
            }
            (ToBridge::Reply { dialog, value }, Some(session)) => {
                self.stage.reply(dialog, value, session)
            }
            (ToBridge::Hello { .. } | ToBridge::Edited { .. } | ToBridge::Reply { .. }, _) => {}
        }
    }

    fn input(&mut self, input: &Input) {
        if let Some(Open { session, .. }) = self.queue.first_mut() {
            self.outbox.extend(self.stage.input(input, session, &self.settings));
        }
    }

    fn abort(&mut self, call: u32) {
        let waited_on = |open: &mut Open| open.calls.contains(&call) && open.session.is_open();
        for Open { session, calls } in self.queue.extract_if(.., waited_on) {
            self.outbox.extend(calls.into_iter().map(|call| FromBridge::Returned {
                call,
                text: STOPPED.to_owned(),
                images: Vec::new(),
                is_error: false,
                details: transcript::stopped(&session),
            }));
            self.aborted.push((now() + QUIT_GRACE, session));
        }
    }

    fn cancel_aborted(&mut self, due_by: Millis) {
        for (_, mut session) in self.aborted.extract_if(.., |(at, _)| *at <= due_by) {
            // Declined if it was submitted elsewhere meanwhile; then the answers follow as a message.
            match session.edit(Edit::Cancel) {
                Ok(()) => session.mark_delivered(),
                Err(_) => self.queue.push(Open { session, calls: Vec::new() }),
            }
        }
    }

    fn ask(&mut self, call: ToolCall) {
        self.cancel_aborted(Millis::MAX);
        if let Err(error) = self.try_ask(&call) {
            let (text, details) = (format!("{error:#}"), transcript::failure(&error));
            self.outbox.push(FromBridge::Returned {
                call: call.number,
                text,
                images: Vec::new(),
                is_error: true,
                details,
            });
        }
    }

    fn try_ask(&mut self, call: &ToolCall) -> Result<()> {
        self.load_settings();
        let read = querent_core::read(call.arguments.as_bytes())?;
        let waits = read.request.wait && !call.interrupted;
        let place = self.enqueue(read)?;
        let open = &mut self.queue[place];
        self.outbox.push(FromBridge::Asking {
            call: call.number,
            details: transcript::asking(&open.session),
        });
        open.calls.push(call.number);
        if !waits && open.session.is_open() {
            self.outbox.extend(open.release(&open.session.report()));
        }
        if !call.interrupted {
            self.stage.reveal();
        }
        Ok(())
    }

    /// The place in the queue of this call's interview, which a repeated call already has.
    fn enqueue(&mut self, call: Call) -> Result<usize> {
        let interview = Interview::new(call, self.settings.policy, now());
        let has_surface = self.mode != Mode::Headless;
        let session =
            Session::ask(&self.asker, interview, has_surface, &self.settings, self.events.waker())?;
        let joined = self.queue.iter().position(|open| open.session.id() == session.id());
        Ok(joined.unwrap_or_else(|| {
            self.queue.push(Open { session, calls: Vec::new() });
            self.queue.len() - 1
        }))
    }

    /// Picks up what this conversation left open, or never read, before it last ended.
    fn resume(&mut self) -> Result<()> {
        let store = folders::open_store()?;
        for record in store.outstanding(&self.asker)? {
            // One that is waited for belongs to a call here, or to another pi on this session.
            let is_queued = self.queue.iter().any(|open| open.session.id() == record.id);
            if !is_queued && !store.is_present(Role::Asker(&record.id)) {
                let store = folders::open_store()?;
                let mut session =
                    Session::collect(store, record, &self.settings, self.events.waker());
                let _ = session.edit(Edit::Touch);
                self.queue.push(Open { session, calls: Vec::new() });
            }
        }
        self.queue.sort_by_key(|open| open.session.record().created_at);
        Ok(())
    }

    /// Brings every interview up to date, and hands over those that have ended.
    fn settle(&mut self) {
        self.cancel_aborted(now());
        for (place, open) in self.queue.iter_mut().enumerate() {
            let is_alone = self.mode == Mode::Headless && !open.session.is_attended();
            // Nobody is inactive on a question that is queued out of sight, or open in their editor.
            if self.mode != Mode::Headless && (place > 0 || self.stage.is_in_editor()) {
                open.session.hold_countdown();
            }
            open.session.tick();
            if is_alone && open.session.is_open() {
                self.outbox.extend(open.release(&open.session.report().unavailable()));
            }
        }
        // What is being written in an editor must still find its interview when it is saved.
        let first = usize::from(self.stage.is_in_editor()).min(self.queue.len());
        for mut open in self.queue.extract_if(first.., |open| !open.session.is_open()) {
            let report = open.session.report();
            if open.session.ended_elsewhere() && self.mode != Mode::Headless {
                self.outbox.push(FromBridge::Notice {
                    text: surfaces::ending(&open.session),
                    warns: false,
                });
            }
            if open.calls.is_empty() {
                let heading = format!("About your earlier ask_human call (id {}):", report.id);
                self.outbox.push(FromBridge::Message {
                    text: format!("{heading}\n{}", report.to_text(FOLLOW_UP)),
                    images: transcript::images(&report),
                    wakes: report.status == Status::Submitted && self.mode != Mode::Headless,
                    details: transcript::result(&open.session, &report),
                });
            }
            self.outbox.extend(open.release(&report));
            self.unconfirmed.push(open.session);
        }
    }

    fn flush(&mut self) -> Result<()> {
        let head = self.queue.first().map(|open| &open.session);
        let picture = self.stage.update(head, &self.settings);
        let is_idle =
            self.queue.is_empty() && self.unconfirmed.is_empty() && self.aborted.is_empty();
        let idle = is_idle.then_some(FromBridge::Idle);
        let mut lines = Vec::new();
        for message in picture.into_iter().chain(self.outbox.drain(..)).chain(idle) {
            serde_json::to_writer(&mut lines, &message)?;
            lines.push(b'\n');
        }
        Ok(io::stdout().write_all(&lines)?)
    }

    /// Read for each call, so that a change holds from the next question.
    fn load_settings(&mut self) {
        let (settings, problems) = settings::load(Some(Path::new(&self.asker.folder)));
        self.settings = settings;
        let notice = |problem: String| FromBridge::Notice {
            text: querent_core::text::clean(&problem),
            warns: true,
        };
        self.outbox.extend(problems.into_iter().map(notice));
    }
}

impl Open {
    /// Lets every waiting call return with this report.
    fn release(&mut self, report: &Report) -> Vec<FromBridge> {
        // With nobody there, the run is likely over before any answer comes.
        let text = match report.status {
            Status::Unavailable => report.to_text(&console::how_to_collect(&report.id)),
            _ => report.to_text(FOLLOW_UP),
        };
        let returned = |call| FromBridge::Returned {
            call,
            text: text.clone(),
            images: transcript::images(report),
            is_error: false,
            details: transcript::result(&self.session, report),
        };
        self.calls.drain(..).map(returned).collect()
    }
}
