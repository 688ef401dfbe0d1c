//! `querent bridge`: one conversation's queue of interviews, for as long as any is outstanding.
//! It ends with its standard input, so it cannot outlive pi.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use querent_core::{Edit, Format, Interview, Millis, Status, formats, text};
use querent_store::{Asker, Role, random_id};
use querent_tui::{Desk, Input, decode};

use super::attention::{self, Attention};
use super::calls::{self, Asking};
use super::open::{self, Open};
use super::protocol::{self, FromBridge, Mode, ToBridge, ToolCall};
use super::stage::Stage;
use super::transcript;
use crate::session::Session;
use crate::settings::{self, Settings};
use crate::surfaces::{self, Event, Events, editor};
use crate::{alerts, browser, folders, hosts, now};

/// pi aborts the run before it quits, and a call cannot tell the two apart. An abort cancels the
/// interview only if pi is still there after this long.
const QUIT_GRACE: Millis = 500;

const DEMO_HOST: &str = "pi demo";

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
    attention: Attention,
    events: &'a Events,
    outbox: Vec<FromBridge>,
}

pub fn run() -> Result<()> {
    alerts::terminal::route(attention::to_extension);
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
            attention: Attention::default(),
            events,
            outbox: Vec::new(),
        };
        if calls.is_empty() {
            bridge.load_settings();
        }
        calls.into_iter().for_each(|call| bridge.ask(call));
        for call in unstarted {
            let _ = bridge.read(&call).and_then(|read| bridge.enqueue(&call, read));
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
                    Event::Interrupt => {
                        self.end_demos();
                        return Ok(());
                    }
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
                let holds_run = |it: &&mut Open| it.session.is_open() && !is_demo(&it.session);
                for open in self.queue.iter_mut().filter(|it| interrupts && holds_run(it)) {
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
        let waited_on =
            |open: &mut Open| open.calls.iter().any(|it| it.0 == call) && open.session.is_open();
        for mut open in self.queue.extract_if(.., waited_on) {
            self.outbox.extend(open.stop());
            self.aborted.push((now() + QUIT_GRACE, open.session));
        }
    }

    /// Nobody will come back for a demo.
    fn end_demos(&mut self) {
        for open in self.queue.iter_mut().filter(|it| is_demo(&it.session)) {
            let _ = open.session.edit(Edit::Cancel);
        }
    }

    fn cancel_aborted(&mut self, due_by: Millis) {
        for (_, mut session) in self.aborted.extract_if(.., |(at, _)| *at <= due_by) {
            // Declined if it was submitted elsewhere meanwhile; then the answers follow as a message.
            match session.edit(Edit::Cancel) {
                Ok(()) => session.mark_delivered(),
                Err(_) => self.queue.push(Open::new(session)),
            }
        }
    }

    fn ask(&mut self, call: ToolCall) {
        self.cancel_aborted(Millis::MAX);
        if let Err(error) = self.try_ask(&call) {
            self.outbox.push(open::refused(call.number, format_of(&call), &error));
        }
    }

    fn try_ask(&mut self, call: &ToolCall) -> Result<()> {
        self.load_settings();
        let asking = self.read(call)?;
        let Asking { prefers_form, is_verbose, .. } = asking;
        let waits = asking.call.request.wait;
        let place = self.enqueue(call, asking)?;
        let (open, web) = (&mut self.queue[place], &self.settings.web);
        self.outbox.push(FromBridge::Asking {
            call: call.number,
            details: transcript::asking(&open.session),
        });
        open.calls.push((call.number, format_of(call)));
        let count = open.session.interview().entries.len();
        if prefers_form {
            self.outbox
                .extend(open.move_to_form(web).err().map(|why| warning(&format!("{why:#}"))));
        } else if self.mode != Mode::Headless && self.settings.alerts.opens_browser_for(count) {
            browser::open_unasked(open.session.id(), web);
        }
        if is_verbose {
            let text = transcript::handling(&open.session, &open.url);
            self.outbox.push(FromBridge::Notice { text, warns: false });
        }
        if (!waits || call.interrupted) && open.session.is_open() {
            self.outbox.extend(open.release(&open.session.report()));
        }
        if !call.interrupted {
            self.stage.reveal();
        }
        Ok(())
    }

    fn read(&self, call: &ToolCall) -> Result<Asking> {
        let arguments = if call.tool.is_some() { &call.arguments } else { formats::DEMO };
        calls::of_tool(format_of(call), arguments, self.asker.folder.as_ref(), &self.settings)
    }

    /// The place in the queue of this call's interview, which a repeated call already has.
    fn enqueue(&mut self, call: &ToolCall, asking: Asking) -> Result<usize> {
        let interview = Interview::new(asking.call, asking.policy, now());
        let asker = match call.tool {
            Some(_) => self.asker.clone(),
            // Its own conversation, so that its answers never reach the model.
            None => hosts::asker(DEMO_HOST, random_id(16), self.asker.folder.as_ref()),
        };
        let has_surface = self.mode != Mode::Headless;
        let session =
            Session::ask(&asker, interview, has_surface, &self.settings, self.events.waker())?;
        let joined = self.queue.iter().position(|open| open.session.id() == session.id());
        let place = joined.unwrap_or_else(|| {
            self.queue.push(Open::new(session));
            self.queue.len() - 1
        });
        self.queue[place].arguments = call.tool.as_ref().map(|_| call.arguments.clone());
        Ok(place)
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
                self.queue.push(Open::new(session));
            }
        }
        self.queue.sort_by_key(|open| open.session.record().created_at);
        Ok(())
    }

    /// Brings every interview up to date, and hands over those that have ended.
    fn settle(&mut self) {
        self.cancel_aborted(now());
        for (place, open) in self.queue.iter_mut().enumerate() {
            open.check_form();
            let is_alone =
                self.mode == Mode::Headless && !open.is_in_form() && !open.session.is_attended();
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
                let wakes = report.status == Status::Submitted && self.mode != Mode::Headless;
                self.outbox.push(open.message(&report, wakes));
            }
            self.outbox.extend(open.release(&report));
            self.unconfirmed.push(open.session);
        }
    }

    fn flush(&mut self) -> Result<()> {
        let wanting = self.queue.iter().find(|open| open.session.interview().wants_person());
        self.attention
            .follow(wanting.map(|it| (&it.session, it.arguments.as_deref())), &self.settings);
        let head = self.queue.first();
        self.stage.follow_form(head.is_some_and(Open::is_in_form));
        let picture = self.stage.update(head.map(|open| &open.session), &self.settings);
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
        self.outbox.extend(problems.iter().map(|problem| warning(problem)));
    }
}

fn format_of(call: &ToolCall) -> Format {
    call.tool.as_deref().map_or(Format::AskUser, |name| Format::of_tool(name).unwrap_or_default())
}

fn is_demo(session: &Session) -> bool {
    session.record().asker.host == DEMO_HOST
}

fn warning(problem: &str) -> FromBridge {
    FromBridge::Notice { text: text::clean(problem), warns: true }
}
