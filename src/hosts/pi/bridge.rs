//! `querent bridge`: one conversation's queue of interviews, for as long as any is outstanding.
//! It ends with its standard input, so it cannot outlive pi.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use querent_core::{Edit, Interview, Report, Status};
use querent_store::{Asker, SAFETY_POLL};
use querent_tui::{Desk, Input, decode};

use super::protocol::{self, FromBridge, Mode, ToBridge, ToolCall};
use super::stage::Stage;
use super::transcript;
use crate::session::{Session, Wake};
use crate::settings::{self, Settings};
use crate::surfaces::editor;
use crate::{folders, now};

const FOLLOW_UP: &str = "The answers will reach you as a message; do not ask again.";

enum Event {
    Line(String),
    Wake,
    End,
}

struct Bridge {
    asker: Asker,
    mode: Mode,
    settings: Settings,
    /// Open interviews in the order of asking. The person sees the first.
    queue: Vec<Open>,
    /// Ended, and sent to the extension, which has yet to confirm that the model has them.
    unconfirmed: Vec<Session>,
    stage: Stage,
    events: Sender<Event>,
    outbox: Vec<FromBridge>,
}

struct Open {
    session: Session,
    /// The tool calls that wait for it.
    calls: Vec<u32>,
}

pub fn run() -> Result<()> {
    let (sender, events) = channel();
    let lines = sender.clone();
    std::thread::spawn(move || {
        io::stdin()
            .lock()
            .lines()
            .map_while(Result::ok)
            .for_each(|it| drop(lines.send(Event::Line(it))));
        let _ = lines.send(Event::End);
    });
    let Event::Line(hello) = events.recv()? else { return Ok(()) };
    Bridge::greet(&hello, sender)?.serve(&events)
}

impl Bridge {
    fn greet(hello: &str, events: Sender<Event>) -> Result<Self> {
        let Ok(ToBridge::Hello { protocol: protocol::VERSION, conversation, folder, mode, calls }) =
            serde_json::from_str(hello)
        else {
            bail!(
                "the pi extension is from another version; run `querent install pi`, then /reload"
            );
        };
        let mut bridge = Self {
            asker: Asker { host: "pi".into(), conversation, folder },
            mode,
            settings: Settings::default(),
            queue: Vec::new(),
            unconfirmed: Vec::new(),
            stage: Stage::new(mode),
            events,
            outbox: Vec::new(),
        };
        if calls.is_empty() {
            bridge.load_settings();
        }
        calls.into_iter().for_each(|call| bridge.ask(call));
        // A store that cannot be read has nothing to resume, and the panel says so when asked.
        let _ = bridge.resume();
        Ok(bridge)
    }

    fn serve(mut self, events: &Receiver<Event>) -> Result<()> {
        let mut patience = Duration::ZERO;
        loop {
            // Everything that has arrived is handled before one frame is drawn.
            for event in events.recv_timeout(patience).into_iter().chain(events.try_iter()) {
                match event {
                    Event::Line(line) => {
                        self.handle(serde_json::from_str(&line).context("bad message")?)
                    }
                    Event::Wake => {}
                    Event::End => return Ok(()),
                }
            }
            self.settle();
            self.flush()?;
            let ticks = self.queue.iter().map(|open| open.session.next_tick());
            let due = ticks.chain(self.stage.next_change()).min();
            patience =
                due.map_or(SAFETY_POLL, |due| Duration::from_millis((due - now()).max(0) as u64));
        }
    }

    fn handle(&mut self, message: ToBridge) {
        let head = self.queue.first_mut().map(|open| &mut open.session);
        match (message, head) {
            (ToBridge::Ask { call }, _) => self.ask(call),
            (ToBridge::Abort { call }, _) => {
                for open in self.queue.iter_mut().filter(|open| open.calls.contains(&call)) {
                    let _ = open.session.edit(Edit::Cancel);
                }
            }
            (ToBridge::Delivered { id }, _) => {
                self.unconfirmed
                    .extract_if(.., |it| it.id() == id)
                    .for_each(|it| it.mark_delivered());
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

    fn ask(&mut self, call: ToolCall) {
        if let Err(error) = self.try_ask(&call) {
            let (text, details) = (format!("{error:#}"), transcript::failure(&error));
            self.outbox.push(FromBridge::Returned {
                call: call.number,
                text,
                is_error: true,
                details,
            });
        }
    }

    fn try_ask(&mut self, call: &ToolCall) -> Result<()> {
        self.load_settings();
        let read = querent_core::read(call.arguments.as_bytes())?;
        let waits = read.request.wait && !call.interrupted;
        let interview = Interview::new(read, self.settings.policy, now());
        let has_surface = self.mode != Mode::Headless;
        let session =
            Session::ask(&self.asker, interview, has_surface, &self.settings, self.waker())?;
        self.outbox
            .push(FromBridge::Asking { call: call.number, details: transcript::asking(&session) });

        let joined = self.queue.iter().position(|open| open.session.id() == session.id());
        let place = joined.unwrap_or_else(|| {
            self.queue.push(Open { session, calls: Vec::new() });
            self.queue.len() - 1
        });
        let open = &mut self.queue[place];
        open.calls.push(call.number);
        if !waits && open.session.is_open() {
            self.outbox.extend(open.release(&open.session.report()));
        }
        if !call.interrupted {
            self.stage.reveal();
        }
        Ok(())
    }

    /// Picks up what this conversation left open, or never read, before it last ended.
    fn resume(&mut self) -> Result<()> {
        for record in folders::open_store()?.outstanding(&self.asker)? {
            if self.queue.iter().all(|open| open.session.id() != record.id) {
                let store = folders::open_store()?;
                let mut session = Session::collect(store, record, &self.settings, self.waker());
                let _ = session.edit(Edit::Touch);
                self.queue.push(Open { session, calls: Vec::new() });
            }
        }
        self.queue.sort_by_key(|open| open.session.record().created_at);
        Ok(())
    }

    /// Brings every interview up to date, and hands over those that have ended.
    fn settle(&mut self) {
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
        for mut open in self.queue.extract_if(.., |open| !open.session.is_open()) {
            let report = open.session.report();
            if open.calls.is_empty() {
                let heading = format!("About your earlier ask_human call (id {}):", report.id);
                self.outbox.push(FromBridge::Message {
                    text: format!("{heading}\n{}", report.to_text(FOLLOW_UP)),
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
        let idle =
            (self.queue.is_empty() && self.unconfirmed.is_empty()).then_some(FromBridge::Idle);
        let mut lines = Vec::new();
        for message in picture.into_iter().chain(self.outbox.drain(..)).chain(idle) {
            serde_json::to_writer(&mut lines, &message)?;
            lines.push(b'\n');
        }
        Ok(io::stdout().write_all(&lines)?)
    }

    /// Read for each call, so that a change holds from the next question.
    fn load_settings(&mut self) {
        let (settings, problems) = settings::load(Path::new(&self.asker.folder));
        self.settings = settings;
        let notice =
            |problem: String| FromBridge::Notice { text: querent_core::text::clean(&problem) };
        self.outbox.extend(problems.into_iter().map(notice));
    }

    fn waker(&self) -> impl Wake + use<> {
        let events = self.events.clone();
        move || drop(events.send(Event::Wake))
    }
}

impl Open {
    /// Lets every waiting call return with this report.
    fn release(&mut self, report: &Report) -> Vec<FromBridge> {
        let returned = |call| FromBridge::Returned {
            call,
            text: report.to_text(FOLLOW_UP),
            is_error: false,
            details: transcript::result(&self.session, report),
        };
        self.calls.drain(..).map(returned).collect()
    }
}
