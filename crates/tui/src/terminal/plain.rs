//! Plain prompts on standard error, answered line by line.

use std::io::{self, Write};

use crate::Arming;
use crate::inbox::plain::{self as spoken, InboxCommand, Numbers};
use crate::inbox::{InboxAction, Item};
use crate::prompts::origin;
use crate::prompts::plain::Plain;
use anyhow::Result;
use querent_config::{Assist, Settings};
use querent_core::Origin;

use super::ending::{SECRET_CUT_SHORT, SECRET_PAUSE, has_closed_by_itself, unsent_lines};
use super::inbox_watcher::InboxWatcher;
use super::line_editor::Entered;
use super::lines::{Lines, PASTE_GAP};
use super::surface::{ExitReason, FromInbox, Surface};
use crate::session::{SessionHandle, SessionTasks};
use querent_answering::{Session, SessionRole};
use querent_system::events::Events;
use querent_system::{OrLog, console, now};

const BAD_LINE: &str =
    "That text is not UTF-8, so it was not taken. Check the terminal's encoding.";
const SECRET_GONE: &str =
    "The question for a secret has gone, so what you type is thrown away. Press Enter to go on.";

pub struct PlainSurface {
    lines: Lines,
    numbers: Numbers,
    is_inbox: bool,
    /// A line for the inbox's list, which it has yet to act on.
    list_command: Option<String>,
    assist: Assist,
    /// Whether a secret's question has closed while the person may be away fetching the value.
    expects_secret: bool,
}

impl PlainSurface {
    pub fn open(reads_stdin: bool, settings: &Settings, events: &Events) -> Result<Self> {
        Ok(Self {
            lines: Lines::open(reads_stdin, events)?,
            numbers: Numbers::default(),
            is_inbox: false,
            list_command: None,
            assist: settings.assist.clone(),
            expects_secret: false,
        })
    }

    fn is_list_command(&self, line: &str) -> bool {
        self.is_inbox && spoken::is_command(line)
    }

    /// Shows a line that was not typed for the prompt that it would reach. A command of the list
    /// means the same at every prompt, and still counts.
    fn refuse(&mut self, line: String) {
        if self.list_command.is_none() && self.is_list_command(&line) {
            self.list_command = Some(line);
        } else if self.lines.is_hidden() && !line.trim().is_empty() {
            self.lines.tell("A line was typed ahead, and so not taken.");
        } else if !line.trim().is_empty() {
            self.lines.tell(&format!("Typed ahead, and so not taken: {line}"));
        }
    }

    /// Lets lines go by that were meant for what was there before.
    fn await_quiet(&mut self, mut arming: Arming, events: &Events) -> Result<ExitReason> {
        while let Some(ready) = arming.ready_at(now()) {
            match self.lines.next(events, ready)? {
                Some(Entered::Line(line) | Entered::EarlyLine(line)) => {
                    self.refuse(line);
                    arming.interrupt(now(), false);
                }
                Some(Entered::Interrupt) => return Ok(ExitReason::Interrupted),
                _ => {}
            }
        }
        self.refuse_typed_ahead(events)
    }

    /// Lines that came before a prompt was printed were not typed for it.
    fn refuse_typed_ahead(&mut self, events: &Events) -> Result<ExitReason> {
        while self.lines.is_terminal()
            && let Some(entered) = self.lines.next(events, now() + PASTE_GAP)?
        {
            match entered {
                Entered::Line(line) | Entered::EarlyLine(line) => self.refuse(line),
                Entered::Interrupt => return Ok(ExitReason::Interrupted),
                Entered::BadLine | Entered::Wake => {}
            }
        }
        Ok(ExitReason::Left)
    }

    fn announce(&mut self, arrivals: Vec<Item>) -> io::Result<()> {
        arrivals
            .iter()
            .try_for_each(|item| self.lines.print(&(self.numbers.arrival(item, now()) + "\n")))
    }

    /// Replies with `line`. If it is the person's own words, the rest of a paste belongs to it, and
    /// a last line that has not ended is waited for.
    fn reply(
        &mut self,
        mut line: String,
        prompts: &mut Plain,
        handle: &mut SessionHandle<'_>,
        events: &Events,
    ) -> Result<ExitReason> {
        let is_words = self.lines.is_terminal()
            && (prompts.takes_as_words(&line, handle.session.interview())
                || prompts.takes_as_secret(&line));
        let (mut reason, mut is_text) = (ExitReason::Left, true);
        while is_words && let Some(entered) = self.lines.next_pasted(events)? {
            match entered {
                Entered::Line(more) | Entered::EarlyLine(more) => line.extend(["\n", &more]),
                Entered::BadLine => is_text = false,
                Entered::Interrupt => reason = ExitReason::Interrupted,
                Entered::Wake => {}
            }
        }
        if !is_text {
            self.lines.tell(BAD_LINE);
        } else if is_words && !self.lines.begun().is_empty() {
            prompts.continue_after(&line, handle);
        } else {
            prompts.reply(&line, handle);
        }
        handle.session.save_drafts();
        Ok(reason)
    }

    /// Stores all of a reply of several lines that is cut short, however the prompts end.
    fn run(
        &mut self,
        session: &mut Session,
        from_inbox: Option<FromInbox<'_>>,
        events: &Events,
    ) -> Result<ExitReason> {
        let mut prompts = Plain::new(session.interview());
        let tasks = &mut SessionTasks::new(&self.assist, events.waker());
        let handle = &mut SessionHandle { session, tasks };
        let reason = self.run_prompts(&mut prompts, handle, from_inbox, events);
        if matches!(reason, Ok(ExitReason::Left)) {
            self.expects_secret = self.lines.is_terminal()
                && self.lines.is_hidden()
                && self.lines.begun().is_empty()
                && has_closed_by_itself(handle.session);
            self.discard_rest_of_secret(events)?;
        }
        if prompts.is_continued() && !prompts.asks_secret() && self.list_command.is_none() {
            prompts.keep_continued(&self.lines.begun(), handle);
            handle.session.save_drafts();
            self.lines.mark_early();
        }
        self.lines.set_hidden(false);
        if matches!(reason, Ok(ExitReason::Left)) {
            unsent_lines(handle.session.interview()).iter().for_each(|line| self.lines.tell(line));
        }
        reason
    }

    /// Keeps it from the shell, or from the next prompt, when its question has closed.
    fn discard_rest_of_secret(&mut self, events: &Events) -> Result<()> {
        if !self.lines.is_hidden() || self.lines.begun().is_empty() {
            return Ok(());
        }
        self.lines.tell(SECRET_CUT_SHORT);
        loop {
            let (length, deadline) = (self.lines.begun().len(), now() + SECRET_PAUSE);
            match self.lines.next(events, deadline)? {
                Some(Entered::Wake) => {}
                None if self.lines.begun().len() != length => {}
                _ => return Ok(()),
            }
        }
    }

    /// In an inbox, arrivals are named between questions, so that none breaks into a typed line.
    fn run_prompts(
        &mut self,
        prompts: &mut Plain,
        handle: &mut SessionHandle<'_>,
        mut from_inbox: Option<FromInbox<'_>>,
        events: &Events,
    ) -> Result<ExitReason> {
        let mut arrivals = Vec::new();
        let (mut warned, mut is_new_prompt) = (false, true);
        let shows_origin = handle.session.role() != SessionRole::Asker;
        let mut was_offline = false;
        let mut told_origin = Origin::default();
        while handle.session.is_open()
            && self.list_command.is_none()
            && !from_inbox.as_ref().is_some_and(|from_inbox| from_inbox.is_over(handle.session))
        {
            if let Some(warning) = handle.session.warning().filter(|_| !warned) {
                console::warn(warning);
                warned = true;
            }
            let offline = handle.session.offline_notice();
            if offline.is_some() != std::mem::replace(&mut was_offline, offline.is_some()) {
                self.lines.tell(offline.unwrap_or("The machine that asked is online again."));
            }
            if !prompts.is_continued() {
                self.announce(std::mem::take(&mut arrivals))?;
            }
            if shows_origin && handle.session.interview().meta.origin != told_origin {
                told_origin = handle.session.interview().meta.origin.clone();
                origin::describe(&told_origin).iter().for_each(|line| self.lines.tell(line));
            }
            if self.lines.can_hide() {
                prompts.find_destination(handle);
            }
            let mut prompt = prompts.prompt(handle.session.interview());
            self.expects_secret &= !prompts.asks_secret();
            if self.expects_secret {
                prompt = format!("{}{SECRET_GONE}\n> ", prompt.trim_end_matches("> "));
            }
            self.lines.set_hidden(prompts.asks_secret() || self.expects_secret);
            if is_new_prompt {
                self.lines.prompt(&prompt)?;
            } else if !prompts.is_continued() || self.lines.begun().is_empty() {
                self.lines.print(&prompt)?;
            }
            let has_output = |handle: &SessionHandle<'_>| {
                arrivals.extend(from_inbox.iter_mut().flat_map(|it| catch_up(it.watcher)));
                prompts.has_output(handle)
            };
            let mut reason = ExitReason::Left;
            match next_line(&mut self.lines, handle, events, has_output)? {
                Entered::Line(line) if self.is_list_command(&line) => {
                    self.list_command = Some(line);
                }
                Entered::Line(_) if self.expects_secret => self.expects_secret = false,
                Entered::Line(line)
                    if shows_origin
                        && !prompts.is_continued()
                        && let Some(reply) = origin::run_command(&line, &told_origin) =>
                {
                    self.lines.tell(&reply)
                }
                Entered::Line(line) => reason = self.reply(line, prompts, handle, events)?,
                Entered::EarlyLine(line) => self.refuse(line),
                Entered::BadLine => {
                    self.lines.tell(BAD_LINE);
                    // A pipe cannot try again, and its later lines are for the later questions.
                    if !self.lines.is_terminal() {
                        reason = ExitReason::Interrupted;
                    }
                }
                Entered::Wake => {
                    self.lines.tell("");
                    // The prompt stays the same, and only says that a question has come.
                    if prompts.is_resting() {
                        is_new_prompt = false;
                        continue;
                    }
                }
                Entered::Interrupt => {
                    self.lines.tell("");
                    reason = ExitReason::Interrupted;
                }
            }
            is_new_prompt = !prompts.is_continued();
            if reason == ExitReason::Left && is_new_prompt && handle.session.is_open() {
                reason = self.refuse_typed_ahead(events)?;
            }
            if reason == ExitReason::Interrupted {
                return Ok(reason);
            }
            // The waits may have used up a wake.
            handle.tick(now());
        }
        Ok(ExitReason::Left)
    }
}

impl Surface for PlainSurface {
    fn ask(&mut self, session: &mut Session, events: &Events) -> Result<ExitReason> {
        if self.refuse_typed_ahead(events)? == ExitReason::Interrupted {
            return Ok(ExitReason::Interrupted);
        }
        // The wait may have used up a wake.
        session.tick(now());
        self.run(session, None, events)
    }

    fn choose(&mut self, watcher: &mut InboxWatcher, events: &Events) -> Result<InboxAction> {
        self.is_inbox = true;
        let (mut is_listed, mut told_footnote) = (false, None);
        loop {
            if let Some(line) = self.list_command.take() {
                match self.numbers.read_command(&line, &mut watcher.inbox, now()) {
                    Ok(InboxCommand::Act(action)) => return Ok(action),
                    Ok(InboxCommand::List) => is_listed = false,
                    Err(error) => self.lines.tell(&error.to_string()),
                }
            }
            let arrivals = catch_up(watcher);
            if let Some(item) = watcher.inbox.offer(now()) {
                return Ok(InboxAction::Open(item));
            }
            if !is_listed {
                if self.await_quiet(Arming::new(now(), None), events)? == ExitReason::Interrupted {
                    return Ok(InboxAction::Leave);
                }
                if self.list_command.is_none() {
                    let list = self.numbers.list(&watcher.inbox, now());
                    self.lines.prompt(&(list + "\n"))?;
                    (is_listed, told_footnote) = (true, watcher.inbox.footnote.clone());
                }
                // The wait may have used up a wake.
                continue;
            }
            self.announce(arrivals)?;
            if told_footnote != watcher.inbox.footnote {
                told_footnote.clone_from(&watcher.inbox.footnote);
                told_footnote.iter().try_for_each(|note| self.lines.print(&format!("{note}\n")))?;
            }
            match self.lines.next(events, watcher.inbox.next_change(now()))? {
                Some(Entered::Interrupt) => return Ok(InboxAction::Leave),
                Some(Entered::Line(line)) => {
                    (self.list_command, self.expects_secret) = (Some(line), false)
                }
                Some(Entered::EarlyLine(line)) => self.refuse(line),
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
        let reason = self.await_quiet(arming, events)?;
        if reason == ExitReason::Interrupted || self.list_command.is_some() {
            return Ok(reason);
        }
        self.lines.tell(&spoken::introduce(from_inbox.item, now()));
        self.run(session, Some(from_inbox), events)
    }

    fn say(&mut self, line: &str) -> Result<()> {
        self.lines.tell(line);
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

/// A wake means that the prompt has something new to say, or that the interview has ended.
fn next_line(
    lines: &mut Lines,
    handle: &mut SessionHandle<'_>,
    events: &Events,
    mut has_output: impl FnMut(&SessionHandle<'_>) -> bool,
) -> Result<Entered> {
    loop {
        match lines.next(events, handle.session.next_tick(now()))? {
            None | Some(Entered::Wake) => handle.tick(now()),
            Some(entered) => return Ok(entered),
        }
        if has_output(handle) || !handle.session.is_open() {
            return Ok(Entered::Wake);
        }
    }
}
