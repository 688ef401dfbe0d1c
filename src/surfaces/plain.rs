//! Plain prompts on standard error, answered line by line.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Context, Result};
use querent_core::Millis;
use querent_tui::prompts::plain::Plain;
use querent_tui::{Arming, Desk};

use super::events::{Event, Events};
use super::{IDLE, Parting, Surface};
use crate::session::Session;
use crate::{console, now};

/// Lines that reach a terminal this close together were pasted, not typed.
const PASTE_GAP: Millis = 15;

pub struct PlainSurface {
    /// The input, if it is a terminal and not a pipe.
    terminal: Option<File>,
    has_spoken: bool,
    said_idle: bool,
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
        let surface = Self { terminal, has_spoken: false, said_idle: false };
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
}

impl Surface for PlainSurface {
    fn attend(&mut self, session: &mut Session, events: &Events) -> Result<Parting> {
        self.said_idle = false;
        // In the inbox, lines meant for the last interview must not answer this one.
        if std::mem::replace(&mut self.has_spoken, true) {
            let mut arming = Arming::new(now(), None);
            while let Some(ready) = arming.ready_at(now()) {
                match events.next(ready)? {
                    Some(Event::Line(_)) => arming.interrupt(now(), false),
                    Some(Event::Interrupt) => return Ok(Parting::Interrupted),
                    _ => {}
                }
            }
            self.forget_typed_ahead();
        }
        let mut prompts = Plain::new(session.interview());
        let mut warned = false;
        while session.is_open() {
            if let Some(warning) = session.warning().filter(|_| !warned) {
                console::warn(warning);
                warned = true;
            }
            write!(io::stderr(), "{}", prompts.prompt(session.interview()))?;
            let mut line = match next_line(session, events)? {
                Ok(line) => line,
                Err(parting) => {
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

    fn idle(&mut self, events: &Events, deadline: Millis) -> Result<Parting> {
        self.has_spoken = true;
        if !std::mem::replace(&mut self.said_idle, true) {
            console::tell(IDLE);
        }
        let interrupted = matches!(events.next(deadline)?, Some(Event::Interrupt));
        Ok(if interrupted { Parting::Interrupted } else { Parting::Left })
    }

    fn say(&mut self, line: &str) -> Result<()> {
        console::tell(line);
        Ok(())
    }
}

/// The next line, or why none will come.
fn next_line(session: &mut Session, events: &Events) -> Result<Result<String, Parting>> {
    while session.is_open() {
        match events.next(session.next_tick())? {
            Some(Event::Line(line)) => return Ok(Ok(line)),
            Some(Event::Interrupt) => return Ok(Err(Parting::Interrupted)),
            _ => session.tick(),
        }
    }
    Ok(Err(Parting::Left))
}
