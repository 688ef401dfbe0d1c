//! The lines that plain prompts read, and printing around one that is half typed. In a terminal, a
//! held Enter ends one line and no more.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use querent_config::keys::Chord;
use querent_core::{Millis, text};
use querent_system::events::{Event, Events};
use querent_system::{console, now};
use termina::event::{KeyCode, Modifiers};

use super::keyboard;
use super::line_editor::{Entered, LineEditor};
#[cfg(unix)]
use super::line_terminal::LineTerminal;
use crate::key_repeat::ignored_notice;
use crate::{Filtered, Input, RepeatFilter, RepeatRule};

/// Input that reaches a terminal this close together was pasted, not typed.
pub const PASTE_GAP: Millis = 15;
const NO_TERMINAL: &str = "there is no terminal to read answers from";

#[derive(Default)]
pub struct Lines {
    #[cfg(unix)]
    terminal: Option<LineTerminal>,
    /// Stays empty where whole lines arrive: from a pipe, and on Windows.
    editor: LineEditor,
    entered: VecDeque<Entered>,
    /// Whether the cursor stands after something that was typed.
    is_after_echo: bool,
    /// `None` for a pipe, whose every line is meant.
    repeats: Option<RepeatFilter>,
    /// The text of the line whose Enter is next.
    text: String,
    has_told_of_hold: bool,
    /// Whether a secret is being read, of which only the line breaks are echoed.
    is_hidden: bool,
}

impl Lines {
    /// Reads the terminal, or with `reads_stdin`, whatever standard input is.
    pub fn open(reads_stdin: bool, events: &Events) -> Result<Self> {
        if reads_stdin && !io::stdin().is_terminal() {
            events.forward_lines(io::stdin());
            return Ok(Self::default());
        }
        let mut lines =
            Self { repeats: Some(RepeatFilter::after_unknown_key(now())), ..Self::default() };
        lines.read_terminal(events).context(NO_TERMINAL)?;
        Ok(lines)
    }

    #[cfg(unix)]
    fn read_terminal(&mut self, events: &Events) -> io::Result<()> {
        let (terminal, typed_ahead) = LineTerminal::open(events)?;
        self.editor = LineEditor::new(terminal.keys());
        // The terminal has echoed these itself.
        self.edit(&typed_ahead);
        self.terminal = Some(terminal);
        Ok(())
    }

    #[cfg(not(unix))]
    fn read_terminal(&mut self, events: &Events) -> io::Result<()> {
        match io::stdin().is_terminal() {
            true => events.forward_lines(io::stdin()),
            false => events.forward_lines(std::fs::File::open("CONIN$")?),
        }
        Ok(())
    }

    pub fn is_terminal(&self) -> bool {
        self.repeats.is_some()
    }

    /// Windows echoes a console's lines by itself.
    pub fn can_hide(&self) -> bool {
        cfg!(unix) || !self.is_terminal()
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// What was typed while hidden never shows afterwards.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) && !is_hidden {
            self.editor.clear();
            self.entered.retain(|it| !matches!(it, Entered::Line(_) | Entered::EarlyLine(_)));
        }
    }

    /// The line that has not ended yet.
    pub fn begun(&self) -> String {
        self.editor.begun()
    }

    /// See [`LineEditor::mark_early`].
    pub fn mark_early(&mut self) {
        self.editor.mark_early();
    }

    /// Prints a message on a row of its own.
    pub fn tell(&mut self, message: &str) {
        if std::mem::take(&mut self.is_after_echo) && !message.is_empty() {
            console::tell("");
        }
        console::tell(message);
    }

    /// Prints a prompt that a line which is already begun does not answer.
    pub fn prompt(&mut self, text: &str) -> io::Result<()> {
        if !self.begun().is_empty() {
            self.mark_early();
        }
        self.print(text)
    }

    /// Prints `text`, cleaned, and after it the line that is begun, so that it can still be edited.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let new_row = if std::mem::take(&mut self.is_after_echo) { "\n" } else { "" };
        write!(io::stderr(), "{new_row}{}", text::clean(text))?;
        self.echo(&self.editor.echo());
        Ok(())
    }

    /// What was entered next, or `None` at `deadline`.
    pub fn next(&mut self, events: &Events, deadline: Millis) -> Result<Option<Entered>> {
        loop {
            if let Some(line) = self.pressed_line() {
                return Ok(Some(Entered::Line(line)));
            }
            let event = match (self.entered.pop_front(), &mut self.repeats) {
                (Some(Entered::Line(line)), Some(repeats)) => {
                    if !line.is_empty() {
                        repeats.push(Input::Paste(line), now());
                    }
                    let enter = Chord::new(KeyCode::Enter, Modifiers::NONE);
                    repeats.push(Input::Key(enter), now());
                    continue;
                }
                (Some(refused @ (Entered::BadLine | Entered::EarlyLine(_))), Some(repeats)) => {
                    *repeats = RepeatFilter::after_unknown_key(now());
                    return Ok(Some(refused));
                }
                (Some(entered), _) => return Ok(Some(entered)),
                (None, Some(repeats)) => keyboard::next_event(events, deadline, repeats)?,
                (None, None) => events.next(deadline)?,
            };
            match event {
                Some(event) => self.take_in(event)?,
                None if now() < deadline => {}
                None => return Ok(None),
            }
        }
    }

    /// The next part of a paste, in which an empty line is no held Enter. `None` at its end.
    pub fn next_pasted(&mut self, events: &Events) -> Result<Option<Entered>> {
        while self.entered.is_empty()
            && let Some(event) = events.next(now() + PASTE_GAP)?
        {
            self.take_in(event)?;
        }
        Ok(self.entered.pop_front())
    }

    /// The next line whose Enter counts.
    fn pressed_line(&mut self) -> Option<String> {
        loop {
            match self.repeats.as_mut()?.next(|_| RepeatRule::Decides)? {
                Filtered::Press(Input::Paste(text), _) => self.text = text,
                Filtered::Press(..) => {
                    self.has_told_of_hold = false;
                    return Some(std::mem::take(&mut self.text));
                }
                Filtered::Ignored(_) if self.has_told_of_hold => {}
                Filtered::Ignored(key) => {
                    self.tell(&ignored_notice(key));
                    self.has_told_of_hold = true;
                }
            }
        }
    }

    fn take_in(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Typed(bytes) => self.edit(&bytes),
            Event::Line(line) => self.entered.push_back(Entered::Line(line)),
            Event::BadLine(_) => self.entered.push_back(Entered::BadLine),
            Event::Interrupt => self.entered.push_back(Entered::Interrupt),
            Event::Suspend => {
                #[cfg(unix)]
                self.terminal.iter().try_for_each(LineTerminal::suspend)?;
                self.print("> ")?;
            }
            _ => self.entered.push_back(Entered::Wake),
        }
        Ok(())
    }

    fn edit(&mut self, bytes: &[u8]) {
        let mut echo = Vec::new();
        self.entered.extend(bytes.iter().filter_map(|byte| self.editor.push(*byte, &mut echo)));
        self.echo(&echo);
    }

    fn echo(&mut self, bytes: &[u8]) {
        let line_break: &[u8] = if bytes.contains(&b'\n') { b"\n" } else { b"" };
        let bytes = if self.is_hidden { line_break } else { bytes };
        self.is_after_echo = bytes.last().map_or(self.is_after_echo, |last| *last != b'\n');
        #[cfg(unix)]
        if let Some(terminal) = &mut self.terminal {
            terminal.echo(bytes);
        }
    }
}
