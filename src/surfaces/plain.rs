//! Plain prompts on standard error, answered line by line.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Context, Result};
use querent_core::Millis;
use querent_tui::inbox::plain::{self as spoken, Numbers};
use querent_tui::inbox::{InboxAction, Item};
use querent_tui::prompts::plain::Plain;
use querent_tui::{Arming, InterviewHandle};

use super::events::{Event, Events};
use super::{Lobby, Parting, Surface, Visit};
use crate::session::Session;
use crate::{console, now};

/// Lines that reach a terminal this close together were pasted, not typed.
const PASTE_GAP: Millis = 15;

pub struct PlainSurface {
    /// The input, if it is a terminal and not a pipe.
    terminal: Option<File>,
    numbers: Numbers,
}

impl PlainSurface {
    pub fn open(reads_stdin: bool, events: &Events) -> Result<Self> {
        let keyboard = || File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" });
        let reads_stdin = reads_stdin || io::stdin().is_terminal();
        let input: Box<dyn Read + Send> = match reads_stdin {
            true => Box::new(io::stdin()),
            false => Box::new(keyboard().context("there is no terminal to read answers from")?),
        };
        let is_terminal = !reads_stdin || io::stdin().is_terminal();
        let terminal = keyboard().ok().filter(|_| is_terminal);
        let surface = Self { terminal, numbers: Numbers::default() };
        surface.forget_typed_ahead();
        events.forward_lines(input);
        Ok(surface)
    }

    /// What was typed before a question showed was not meant for it. It stays on screen.
    fn forget_typed_ahead(&self) {
        #[cfg(unix)]
        if let Some(terminal) = &self.terminal {
            let _ = nix::sys::termios::tcflush(terminal, nix::sys::termios::FlushArg::TCIFLUSH);
        }
    }

    /// Lets lines go by that were meant for what was there before.
    fn await_quiet(&self, mut arming: Arming, events: &Events) -> Result<Parting> {
        while let Some(ready) = arming.ready_at(now()) {
            match events.next(ready)? {
                Some(Event::Line(_)) => arming.interrupt(now(), false),
                Some(Event::Interrupt) => return Ok(Parting::Interrupted),
                _ => {}
            }
        }
        self.forget_typed_ahead();
        Ok(Parting::Left)
    }

    fn announce(&mut self, arrivals: Vec<Item>) {
        arrivals.iter().for_each(|item| console::tell(&self.numbers.arrival(item, now())));
    }

    /// In an inbox, arrivals are named between questions, so that none breaks into a typed line.
    fn run(
        &mut self,
        session: &mut Session,
        mut visit: Option<Visit<'_>>,
        events: &Events,
    ) -> Result<Parting> {
        let mut arrivals = Vec::new();
        let mut prompts = Plain::new(session.interview());
        let mut warned = false;
        while session.is_open() && !visit.as_ref().is_some_and(|visit| visit.is_over(session)) {
            if let Some(warning) = session.warning().filter(|_| !warned) {
                console::warn(warning);
                warned = true;
            }
            self.announce(std::mem::take(&mut arrivals));
            write!(io::stderr(), "{}", prompts.prompt(session.interview()))?;
            let has_news = |session: &Session| {
                arrivals.extend(visit.iter_mut().flat_map(|it| catch_up(it.lobby)));
                prompts.has_news(session)
            };
            let mut line = match next_line(session, events, has_news)? {
                Heard::Line(line) if visit.is_some() && line.trim() == spoken::WAY_BACK => break,
                Heard::Line(line) => line,
                Heard::News => {
                    console::tell("");
                    continue;
                }
                Heard::End(parting) => {
                    console::tell("");
                    return Ok(parting);
                }
            };
            // The later lines of a paste must not answer the later questions.
            let mut interrupted = false;
            if self.terminal.is_some() && prompts.takes_as_words(&line, session.interview()) {
                while let Some(event) = events.next(now() + PASTE_GAP)? {
                    match event {
                        Event::Line(more) => line.extend(["\n", &more]),
                        other => interrupted |= matches!(other, Event::Interrupt),
                    }
                }
            }
            prompts.reply(&line, session);
            session.save_drafts();
            if interrupted {
                return Ok(Parting::Interrupted);
            }
        }
        Ok(Parting::Left)
    }
}

impl Surface for PlainSurface {
    fn attend(&mut self, session: &mut Session, events: &Events) -> Result<Parting> {
        self.run(session, None, events)
    }

    fn choose(&mut self, lobby: &mut Lobby, events: &Events) -> Result<InboxAction> {
        let mut is_listed = false;
        loop {
            let arrivals = catch_up(lobby);
            if let Some(item) = lobby.inbox.offer(now()) {
                return Ok(InboxAction::Open(item));
            }
            if is_listed {
                self.announce(arrivals);
            } else if self.await_quiet(Arming::new(now(), None), events)? == Parting::Interrupted {
                return Ok(InboxAction::Leave);
            } else {
                console::tell(&self.numbers.list(&lobby.inbox, now()));
                is_listed = true;
                // The wait may have used up a wake.
                continue;
            }
            match events.next(lobby.inbox.next_change(now()))? {
                Some(Event::Interrupt) => return Ok(InboxAction::Leave),
                Some(Event::Line(line)) => match self.numbers.reply(&line, &mut lobby.inbox, now())
                {
                    Ok(choice) => return Ok(choice),
                    Err(remark) => console::tell(&remark),
                },
                _ => {}
            }
        }
    }

    fn visit(
        &mut self,
        session: &mut Session,
        visit: Visit<'_>,
        events: &Events,
    ) -> Result<Parting> {
        let arming = visit.lobby.inbox.enter(&visit.item.id, now());
        if self.await_quiet(arming, events)? == Parting::Interrupted {
            return Ok(Parting::Interrupted);
        }
        console::tell(&spoken::introduce(visit.item, now()));
        self.run(session, Some(visit), events)
    }

    fn say(&mut self, line: &str) -> Result<()> {
        console::tell(line);
        Ok(())
    }
}

/// Returns what has arrived in the inbox, and rings the bell for it.
fn catch_up(lobby: &mut Lobby) -> Vec<Item> {
    let arrivals = lobby.catch_up();
    if !arrivals.is_empty() && lobby.rings {
        let _ = write!(io::stderr(), "\x07");
    }
    arrivals
}

enum Heard {
    Line(String),
    /// The prompt has something new to say.
    News,
    End(Parting),
}

fn next_line(
    session: &mut Session,
    events: &Events,
    mut has_news: impl FnMut(&Session) -> bool,
) -> Result<Heard> {
    while session.is_open() {
        match events.next(session.next_tick())? {
            Some(Event::Line(line)) => return Ok(Heard::Line(line)),
            Some(Event::Interrupt) => return Ok(Heard::End(Parting::Interrupted)),
            _ => session.tick(),
        }
        if has_news(session) {
            return Ok(Heard::News);
        }
    }
    Ok(Heard::End(Parting::Left))
}
