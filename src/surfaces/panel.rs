//! The panel in a terminal of its own.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use querent_core::Millis;
use querent_tui::{Action, Arming, Desk, Effect, Host, Input, Line, Panel, Tone};

use termina::escape::csi::{Csi, Cursor};

use super::events::{self, Event, Events};
use super::screen::Screen;
use super::{IDLE, Parting, Surface, editor};
use crate::now;
use crate::session::Session;
use crate::settings::Settings;

const SIGHUP: i32 = 1;

pub struct PanelSurface {
    screen: Screen,
    host: Host,
    settings: Settings,
    /// Lets the reader go on. It pauses after each batch, so that it takes no keys from `$EDITOR`.
    read_on: Sender<()>,
    reader_is_paused: bool,
    /// A click that waits to learn where on the screen the panel is.
    click: Option<(usize, usize)>,
}

impl PanelSurface {
    pub fn open(host: Host, settings: &Settings, events: &Events) -> Result<Self> {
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
}

impl Surface for PanelSurface {
    fn attend(&mut self, session: &mut Session, events: &Events) -> Result<Parting> {
        let (keys, arming) = (self.settings.keys.clone(), Arming::new(now(), None));
        let mut panel = Panel::new(session.interview(), keys, self.host, arming, now());
        while session.is_open() {
            let frame = panel.draw(session, self.screen.size(), now());
            self.screen.show(frame)?;
            let deadline = session.next_tick().min(panel.next_change(now()));
            let Some(inputs) = self.next_inputs(events, deadline)? else {
                return Ok(Parting::Interrupted);
            };
            for input in inputs {
                match panel.handle(&input, session, now()) {
                    Some(Effect::Hide) => return Ok(Parting::Interrupted),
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
            session.tick();
        }
        Ok(Parting::Left)
    }

    fn idle(&mut self, events: &Events, deadline: Millis) -> Result<Parting> {
        self.screen.show(vec![Line::new(IDLE, Tone::Muted).clip(self.screen.size().width)])?;
        let inputs = self.next_inputs(events, deadline)?;
        let mut leaving = self.settings.keys.chords(Action::Cancel).map(Input::Key);
        let stays = inputs.is_some_and(|inputs| !leaving.any(|key| inputs.contains(&key)));
        Ok(if stays { Parting::Left } else { Parting::Interrupted })
    }

    fn say(&mut self, line: &str) -> Result<()> {
        Ok(self.screen.say(&Line::new(line, Tone::Muted))?)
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
