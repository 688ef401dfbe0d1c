//! Plain prompts on standard error, answered line by line.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};

use crate::Arming;
use crate::inbox::plain::{self as spoken, InboxCommand, Numbers};
use crate::inbox::{InboxAction, Item};
use crate::prompts::origin;
use crate::prompts::plain::Plain;
use anyhow::{Context, Result};
use querent_config::{Assist, Settings};
use querent_core::{Millis, Origin, text};

use super::ending::unsent_lines;
use super::inbox_watcher::InboxWatcher;
use super::lines::Lines;
use super::surface::{ExitReason, FromInbox, Surface};
use crate::session::{SessionHandle, SessionTasks};
use querent_answering::{Session, SessionRole};
use querent_system::events::{Event, Events};
use querent_system::{OrLog, console, now};

/// Lines that reach a terminal this close together were pasted, not typed.
const PASTE_GAP: Millis = 15;
const BAD_LINE: &str =
    "That text is not UTF-8, so it was not taken. Check the terminal's encoding.";

pub struct PlainSurface {
    /// The input, if it is a terminal and not a pipe.
    terminal: Option<File>,
    lines: Lines,
    numbers: Numbers,
    assist: Assist,
}

impl PlainSurface {
    pub fn open(reads_stdin: bool, settings: &Settings, events: &Events) -> Result<Self> {
        let keyboard = || File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" });
        let reads_stdin = reads_stdin || io::stdin().is_terminal();
        let input: Box<dyn Read + Send> = match reads_stdin {
            true => Box::new(io::stdin()),
            false => Box::new(keyboard().context("there is no terminal to read answers from")?),
        };
        let is_terminal = !reads_stdin || io::stdin().is_terminal();
        // It only serves to handle pastes and typed-ahead keys, so the prompts work without it.
        let terminal = keyboard().ok().filter(|_| is_terminal);
        let surface = Self {
            terminal,
            lines: Lines::new(is_terminal),
            numbers: Numbers::default(),
            assist: settings.assist.clone(),
        };
        surface.forget_typed_ahead();
        events.forward_lines(input);
        Ok(surface)
    }

    /// What was typed before a question showed was not meant for it. It stays on screen.
    fn forget_typed_ahead(&self) {
        #[cfg(unix)]
        if let Some(terminal) = &self.terminal {
            let flushed =
                nix::sys::termios::tcflush(terminal, nix::sys::termios::FlushArg::TCIFLUSH);
            flushed.map_err(io::Error::from).or_log("drop typed-ahead input");
        }
    }

    /// Lets lines go by that were meant for what was there before.
    fn await_quiet(&mut self, mut arming: Arming, events: &Events) -> Result<ExitReason> {
        while let Some(ready) = arming.ready_at(now()) {
            match self.lines.next(events, ready)? {
                Some(Event::Line(_)) => arming.interrupt(now(), false),
                Some(Event::Interrupt) => return Ok(ExitReason::Interrupted),
                _ => {}
            }
        }
        self.forget_typed_ahead();
        Ok(ExitReason::Left)
    }

    /// Lines that came before a prompt was printed were not typed for it.
    fn refuse_typed_ahead(&mut self, events: &Events) -> Result<ExitReason> {
        while self.terminal.is_some()
            && let Some(event) = self.lines.next(events, now() + PASTE_GAP)?
        {
            match event {
                Event::Line(line) if !line.trim().is_empty() => {
                    console::tell(&format!("Typed ahead, and so not taken: {}", text::clean(&line)))
                }
                Event::Interrupt => return Ok(ExitReason::Interrupted),
                _ => {}
            }
        }
        Ok(ExitReason::Left)
    }

    fn announce(&mut self, arrivals: Vec<Item>) {
        for item in &arrivals {
            console::tell(&self.numbers.arrival(item, now()));
        }
    }

    /// In an inbox, arrivals are named between questions, so that none breaks into a typed line.
    fn run(
        &mut self,
        session: &mut Session,
        mut from_inbox: Option<FromInbox<'_>>,
        events: &Events,
    ) -> Result<ExitReason> {
        let mut arrivals = Vec::new();
        let mut prompts = Plain::new(session.interview());
        let mut warned = false;
        let shows_origin = session.role() != SessionRole::Asker;
        let mut told_origin = Origin::default();
        let tasks = &mut SessionTasks::new(&self.assist, events.waker());
        let handle = &mut SessionHandle { session, tasks };
        while handle.session.is_open()
            && !from_inbox.as_ref().is_some_and(|from_inbox| from_inbox.is_over(handle.session))
        {
            if let Some(warning) = handle.session.warning().filter(|_| !warned) {
                console::warn(warning);
                warned = true;
            }
            self.announce(std::mem::take(&mut arrivals));
            if shows_origin && handle.session.interview().meta.origin != told_origin {
                told_origin = handle.session.interview().meta.origin.clone();
                origin::describe(&told_origin).iter().for_each(|line| console::tell(line));
            }
            write!(io::stderr(), "{}", prompts.prompt(handle.session.interview()))?;
            let has_output = |handle: &SessionHandle<'_>| {
                arrivals.extend(from_inbox.iter_mut().flat_map(|it| catch_up(it.watcher)));
                prompts.has_output(handle)
            };
            let mut line = match next_line(&mut self.lines, handle, events, has_output)? {
                PromptInput::Line(line)
                    if from_inbox.is_some() && line.trim() == spoken::WAY_BACK =>
                {
                    break;
                }
                PromptInput::Line(line) => Some(line),
                PromptInput::BadLine => None,
                PromptInput::Change => {
                    console::tell("");
                    continue;
                }
                PromptInput::End(reason) => {
                    console::tell("");
                    return Ok(reason);
                }
            };
            let command = line.as_deref().filter(|_| shows_origin && !prompts.is_continued());
            if let Some(reply) = command.and_then(|it| origin::run_command(it, &told_origin)) {
                console::tell(&reply);
                continue;
            }
            // The later lines of a paste must not answer the later questions.
            let mut interrupted = false;
            let is_words = |line: &String| prompts.takes_as_words(line, handle.session.interview());
            if self.terminal.is_some() && line.as_ref().is_some_and(is_words) {
                while let Some(event) = events.next(now() + PASTE_GAP)? {
                    match event {
                        Event::Line(more) => {
                            line.iter_mut().for_each(|it| it.extend(["\n", &more]))
                        }
                        Event::BadLine(_) => line = None,
                        other => interrupted |= matches!(other, Event::Interrupt),
                    }
                }
            }
            match line {
                Some(line) => prompts.reply(&line, handle),
                None => {
                    console::tell(BAD_LINE);
                    // A pipe cannot try again, and its later lines are for the later questions.
                    interrupted |= self.terminal.is_none();
                }
            }
            handle.session.save_drafts();
            let goes_on = handle.session.is_open() && !prompts.is_continued();
            if interrupted || goes_on && self.refuse_typed_ahead(events)? == ExitReason::Interrupted
            {
                return Ok(ExitReason::Interrupted);
            }
            // The waits may have used up a wake.
            handle.tick(now());
        }
        unsent_lines(handle.session.interview()).iter().for_each(|line| console::tell(line));
        Ok(ExitReason::Left)
    }
}

impl Surface for PlainSurface {
    fn ask(&mut self, session: &mut Session, events: &Events) -> Result<ExitReason> {
        self.run(session, None, events)
    }

    fn choose(&mut self, watcher: &mut InboxWatcher, events: &Events) -> Result<InboxAction> {
        let mut is_listed = false;
        loop {
            let arrivals = catch_up(watcher);
            if let Some(item) = watcher.inbox.offer(now()) {
                return Ok(InboxAction::Open(item));
            }
            if is_listed {
                self.announce(arrivals);
            } else if self.await_quiet(Arming::new(now(), None), events)? == ExitReason::Interrupted
            {
                return Ok(InboxAction::Leave);
            } else {
                console::tell(&self.numbers.list(&watcher.inbox, now()));
                is_listed = true;
                // The wait may have used up a wake.
                continue;
            }
            match self.lines.next(events, watcher.inbox.next_change(now()))? {
                Some(Event::Interrupt) => return Ok(InboxAction::Leave),
                Some(Event::Line(line)) => {
                    match self.numbers.read_command(&line, &mut watcher.inbox, now()) {
                        Ok(InboxCommand::Act(action)) => return Ok(action),
                        Ok(InboxCommand::List) => {
                            console::tell(&self.numbers.list(&watcher.inbox, now()))
                        }
                        Err(error) => console::tell(&error.to_string()),
                    }
                }
                _ => {}
            }
        }
    }

    fn ask_from_inbox(
        &mut self,
        session: &mut Session,
        from_inbox: FromInbox<'_>,
        events: &Events,
    ) -> Result<ExitReason> {
        let arming = from_inbox.watcher.inbox.enter(&from_inbox.item.id, now());
        if self.await_quiet(arming, events)? == ExitReason::Interrupted {
            return Ok(ExitReason::Interrupted);
        }
        console::tell(&spoken::introduce(from_inbox.item, now()));
        self.run(session, Some(from_inbox), events)
    }

    fn say(&mut self, line: &str) -> Result<()> {
        console::tell(line);
        Ok(())
    }
}

/// Returns what has arrived in the inbox, and rings the bell for it.
fn catch_up(watcher: &mut InboxWatcher) -> Vec<Item> {
    let arrivals = watcher.catch_up();
    if !arrivals.is_empty() && watcher.rings_bell {
        write!(io::stderr(), "\x07").or_log("ring the bell");
    }
    arrivals
}

enum PromptInput {
    Line(String),
    /// A line that is not UTF-8.
    BadLine,
    /// The prompt has something new to say.
    Change,
    End(ExitReason),
}

fn next_line(
    lines: &mut Lines,
    handle: &mut SessionHandle<'_>,
    events: &Events,
    mut has_output: impl FnMut(&SessionHandle<'_>) -> bool,
) -> Result<PromptInput> {
    while handle.session.is_open() {
        match lines.next(events, handle.session.next_tick(now()))? {
            Some(Event::Line(line)) => return Ok(PromptInput::Line(line)),
            Some(Event::BadLine(_)) => return Ok(PromptInput::BadLine),
            Some(Event::Interrupt) => return Ok(PromptInput::End(ExitReason::Interrupted)),
            _ => handle.tick(now()),
        }
        if has_output(handle) {
            return Ok(PromptInput::Change);
        }
    }
    Ok(PromptInput::End(ExitReason::Left))
}
