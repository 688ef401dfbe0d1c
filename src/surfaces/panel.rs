//! The panel in a terminal of its own.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use querent_core::Millis;
use querent_tui::inbox::InboxAction;
use querent_tui::{Arming, Effect, Input, InterviewHandle, Line, Panel, PanelMode, Size, Tone};

use termina::escape::csi::{Csi, Cursor};

use super::events::{self, Event, Events};
use super::screen::Screen;
use super::{Lobby, Parting, Surface, Visit, editor};
use crate::now;
use crate::session::Session;
use crate::settings::Settings;

const SIGHUP: i32 = 1;

pub struct PanelSurface {
    screen: Screen,
    host: PanelMode,
    settings: Settings,
    /// Lets the reader go on. It pauses after each batch, so that it takes no keys from `$EDITOR`.
    read_on: Sender<()>,
    reader_is_paused: bool,
    /// A click that waits to learn where on the screen the panel is.
    click: Option<(usize, usize)>,
}

impl PanelSurface {
    pub fn open(host: PanelMode, settings: &Settings, events: &Events) -> Result<Self> {
        let screen = Screen::open(settings.mouse, events.raw_flag());
        let screen = screen.context("cannot use the terminal")?;
        let (read_on, may_read) = channel();
        let (mut keyboard, sender) = (screen.keyboard()?, events.sender());
        std::thread::spawn(move || {
            while let Ok(batch) = keyboard.read() {
                if sender.send(Event::Terminal(batch)).is_err() || may_read.recv().is_err() {
                    return;
                }
            }
            let _ = sender.send(Event::Kill(SIGHUP));
        });
        Ok(Self {
            screen,
            host,
            settings: settings.clone(),
            read_on,
            reader_is_paused: false,
            click: None,
        })
    }

    /// Waits for input. `None` means that the person interrupted.
    fn next_inputs(&mut self, events: &Events, deadline: Millis) -> Result<Option<Vec<Input>>> {
        if std::mem::take(&mut self.reader_is_paused) {
            let _ = self.read_on.send(());
        }
        let mut inputs = Vec::new();
        match events.next(deadline)? {
            Some(Event::Interrupt) => return Ok(None),
            Some(Event::Suspend) => {
                self.screen.give_back()?;
                events::suspend();
                self.screen.take()?;
            }
            Some(Event::Terminal(batch)) => {
                self.reader_is_paused = true;
                for event in batch {
                    inputs.extend(self.input_of(event)?);
                }
            }
            _ => {}
        }
        Ok(Some(inputs))
    }

    fn input_of(&mut self, event: termina::Event) -> Result<Option<Input>> {
        if let termina::Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { line, .. })) = event {
            let top = usize::from(line.get_zero_based()).saturating_sub(self.screen.cursor_row());
            let click = self.click.take();
            return Ok(click.and_then(|(x, y)| Some(Input::Click { x, y: y.checked_sub(top)? })));
        }
        let input = Input::from_event(event);
        if let Some(Input::Click { x, y }) = input {
            self.click = Some((x, y));
            self.screen.request_position()?;
            return Ok(None);
        }
        Ok(input)
    }

    fn catch_up(&mut self, lobby: &mut Lobby) -> Result<()> {
        if !lobby.catch_up().is_empty() && lobby.rings {
            self.screen.ring()?;
        }
        Ok(())
    }

    /// In an inbox the panel has a banner above it, and keys that lead back to the list.
    fn run(
        &mut self,
        session: &mut Session,
        mut visit: Option<Visit<'_>>,
        events: &Events,
    ) -> Result<Parting> {
        let arming = match &mut visit {
            Some(Visit { lobby, item }) => lobby.inbox.enter(&item.id, now()),
            None => Arming::new(now(), None),
        };
        let keys = self.settings.keys.clone();
        let mut panel = Panel::new(session.interview(), keys, self.host, arming, now());
        panel.most_options = self.settings.options_shown;
        while session.is_open() && !visit.as_ref().is_some_and(|visit| visit.is_over(session)) {
            let Size { width, height } = self.screen.size();
            let mut frame = Vec::new();
            if let Some(Visit { lobby, item }) = &mut visit {
                self.catch_up(lobby)?;
                frame.extend((height > 1).then(|| lobby.inbox.banner(item, width)));
            }
            let above = frame.len();
            frame.extend(panel.draw(session, Size { width, height: height - above }, now()));
            self.screen.show(frame)?;
            let deadline = session.next_tick().min(panel.next_change(now()));
            let Some(inputs) = self.next_inputs(events, deadline)? else {
                return Ok(Parting::Interrupted);
            };
            let inbox = visit.as_ref().map(|visit| &visit.lobby.inbox);
            for input in inputs.into_iter().filter_map(|input| below(above, input)) {
                if inbox.is_some_and(|inbox| inbox.is_way_back(&input, &panel)) {
                    return Ok(Parting::Left);
                }
                match panel.handle(&input, session, now()) {
                    Some(Effect::Hide) => {
                        let leaves = inbox.is_some_and(|inbox| inbox.is_way_out(&input));
                        return Ok(if leaves { Parting::Interrupted } else { Parting::Left });
                    }
                    Some(Effect::EditExternally(text)) => {
                        session.save_drafts();
                        self.screen.give_back()?;
                        let outcome =
                            events.while_lent(|| edit_in_time(&text, &self.settings, session));
                        self.screen.take()?;
                        panel.edited(outcome, session);
                    }
                    Some(Effect::OpenBrowser) => {
                        panel.tell(session.open_in_browser(&self.settings.web))
                    }
                    None if session.is_open() => {}
                    None => break,
                }
            }
            panel.tick(session, now());
            session.tick();
        }
        Ok(Parting::Left)
    }
}

impl Surface for PanelSurface {
    fn attend(&mut self, session: &mut Session, events: &Events) -> Result<Parting> {
        self.run(session, None, events)
    }

    fn choose(&mut self, lobby: &mut Lobby, events: &Events) -> Result<InboxAction> {
        loop {
            self.catch_up(lobby)?;
            if let Some(item) = lobby.inbox.offer(now()) {
                return Ok(InboxAction::Open(item));
            }
            self.screen.show(lobby.inbox.draw(self.screen.size(), now()))?;
            let Some(inputs) = self.next_inputs(events, lobby.inbox.next_change(now()))? else {
                return Ok(InboxAction::Leave);
            };
            if let Some(choice) = inputs.iter().find_map(|it| lobby.inbox.handle(it, now())) {
                return Ok(choice);
            }
        }
    }

    fn visit(
        &mut self,
        session: &mut Session,
        visit: Visit<'_>,
        events: &Events,
    ) -> Result<Parting> {
        self.run(session, Some(visit), events)
    }

    fn say(&mut self, line: &str) -> Result<()> {
        Ok(self.screen.say(&Line::new(line, Tone::Muted))?)
    }
}

/// The input as a panel sees it that has `rows` above it.
fn below(rows: usize, input: Input) -> Option<Input> {
    match input {
        Input::Click { x, y } => Some(Input::Click { x, y: y.checked_sub(rows)? }),
        other => Some(other),
    }
}

/// Runs the editor, and meanwhile keeps the time-out from ending the interview.
fn edit_in_time(text: &str, settings: &Settings, session: &mut Session) -> Result<String, String> {
    let (done, outcome) = channel();
    std::thread::scope(|threads| {
        threads.spawn(move || done.send(editor::edit(text, settings)));
        loop {
            match outcome.recv_timeout(Duration::from_millis(250)) {
                Err(RecvTimeoutError::Timeout) => session.hold_countdown(),
                outcome => return outcome.map_err(|error| error.to_string())?,
            }
        }
    })
}
