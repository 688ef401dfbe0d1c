//! The terminal, borrowed: raw while a frame is drawn under what is already there, and put back
//! as it was on a drop or a panic.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Line, Palette, Size};
use termina::{PlatformTerminal, Terminal};

use super::keyboard::Keyboard;
use querent_system::{OrLog, console};

/// Bracketed paste, kitty keys with their repeats and releases, and no wrapping at the right edge.
const MODES_ON: &str = "\x1b[?2004h\x1b[>3u\x1b[?7l";
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const ALL_OFF: &str = "\x1b[0m\x1b[?1006l\x1b[?1000l\x1b[?7h\x1b[<u\x1b[?2004l\x1b[?25h";

pub struct Screen {
    terminal: PlatformTerminal,
    palette: Palette,
    mouse: bool,
    raw: Arc<AtomicBool>,
    /// The frame on screen, and the size of the terminal that it was drawn in.
    shown: Vec<Line>,
    size: Option<Size>,
}

impl Screen {
    pub fn open(mouse: bool, raw: Arc<AtomicBool>) -> io::Result<Self> {
        let mut terminal = PlatformTerminal::new()?;
        let was_raw = raw.clone();
        terminal.set_panic_hook(move |output| {
            if was_raw.swap(false, Ordering::SeqCst) {
                // The process is panicking, and has nowhere to report a second failure.
                let _ = write!(output, "{ALL_OFF}\r\n\x1b[J");
            }
        });
        let palette =
            if console::wants_colour() { Palette::terminal() } else { Palette::default() };
        let mut screen = Self { terminal, palette, mouse, raw, shown: Vec::new(), size: None };
        screen.take()?;
        Ok(screen)
    }

    pub fn keyboard(&self) -> io::Result<Keyboard> {
        Keyboard::open(&self.terminal, self.raw.clone())
    }

    pub fn size(&self) -> Size {
        let size = self.terminal.get_dimensions().map_or((80, 24), |size| (size.cols, size.rows));
        Size { width: size.0.into(), height: size.1.into() }
    }

    pub fn take(&mut self) -> io::Result<()> {
        self.raw.store(true, Ordering::SeqCst);
        enter_raw_mode(&mut self.terminal)?;
        self.send(&format!("{MODES_ON}{}", if self.mouse { MOUSE_ON } else { "" }))
    }

    pub fn give_back(&mut self) -> io::Result<()> {
        if !self.raw.swap(false, Ordering::SeqCst) {
            return Ok(());
        }
        let erase = self.erase();
        let sent = self.send(&format!("{erase}{ALL_OFF}"));
        self.terminal.enter_cooked_mode().and(sent)
    }

    /// Replaces the frame, writing only the lines that changed.
    pub fn show(&mut self, frame: Vec<Line>) -> io::Result<()> {
        let mut out = String::from("\x1b[?2026h\x1b[?25l");
        if self.size != Some(self.size()) {
            out += &self.erase();
            self.size = Some(self.size());
        } else if frame == self.shown {
            return Ok(());
        }
        out += &up(self.cursor_row());
        for (row, line) in frame.iter().enumerate() {
            out += if row == 0 { "\r" } else { "\r\n" };
            if self.shown.get(row) != Some(line) {
                out += "\x1b[2K";
                out += &self.palette.paint(line);
            }
        }
        if frame.len() < self.shown.len() {
            out += "\r\n\x1b[J\x1b[A";
        }
        self.shown = frame;
        out += &up(self.shown.len().saturating_sub(self.cursor_row() + 1));
        out += &match self.caret() {
            Some((_, column)) => format!("\x1b[{}G\x1b[?25h", column + 1),
            None => "\r".to_owned(),
        };
        self.send(&(out + "\x1b[?2026l"))
    }

    pub fn replace_last_line(&mut self, line: Line) -> io::Result<()> {
        let mut frame = self.shown.clone();
        frame.pop();
        frame.push(line.clip(self.size().width));
        self.show(frame)
    }

    /// Prints a line where the frame was; the next frame goes under it.
    pub fn say(&mut self, line: &Line) -> io::Result<()> {
        let erase = self.erase();
        self.send(&format!("{erase}\x1b[?7h{}\x1b[?7l\r\n", self.palette.paint(line)))
    }

    pub fn ring(&mut self) -> io::Result<()> {
        self.send("\x07")
    }

    /// Asks where the cursor is, which tells where on the screen the frame has ended up.
    pub fn request_position(&mut self) -> io::Result<()> {
        self.send("\x1b[6n")
    }

    /// The row of the frame that the cursor rests on: the caret's, or else the first.
    pub fn cursor_row(&self) -> usize {
        self.caret().map_or(0, |(row, _)| row)
    }

    fn caret(&self) -> Option<(usize, usize)> {
        self.shown.iter().enumerate().find_map(|(row, line)| Some((row, line.caret()?)))
    }

    /// The codes that remove the frame. A terminal that has narrowed has rewrapped its lines.
    fn erase(&mut self) -> String {
        let width = self.size().width.max(1);
        let (row, column) = self.caret().unwrap_or((0, 0));
        let above: usize =
            self.shown[..row].iter().map(|it| it.width().div_ceil(width).max(1)).sum();
        self.shown.clear();
        format!("{}\r\x1b[J", up(above + column / width))
    }

    fn send(&mut self, codes: &str) -> io::Result<()> {
        self.terminal.write_all(codes.as_bytes())?;
        self.terminal.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.give_back().or_log("restore the terminal");
    }
}

fn up(rows: usize) -> String {
    if rows == 0 { String::new() } else { format!("\x1b[{rows}A") }
}

/// termina's own way throws away what was typed ahead, and that is how the panel learns that the
/// person is in mid-sentence.
#[cfg(unix)]
fn enter_raw_mode(_: &mut PlatformTerminal) -> io::Result<()> {
    use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};
    let mut modes = tcgetattr(io::stderr())?;
    cfmakeraw(&mut modes);
    Ok(tcsetattr(io::stderr(), SetArg::TCSANOW, &modes)?)
}

#[cfg(not(unix))]
fn enter_raw_mode(terminal: &mut PlatformTerminal) -> io::Result<()> {
    terminal.enter_raw_mode()
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// No input makes the binary panic, so the test runs itself in a pty and panics there.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        if std::env::var_os("PANIC_IN_PTY").is_some() {
            let _screen = Screen::open(true, Arc::default()).unwrap();
            panic!("on purpose");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_restores", "--nocapture"]);
        command.env("PANIC_IN_PTY", "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut written = String::new();
        pty.master.try_clone_reader().unwrap().read_to_string(&mut written).unwrap();
        assert!(!child.wait().unwrap().success());
        assert!(written.find(ALL_OFF).unwrap() < written.find("on purpose\r\n").unwrap());
        assert_eq!(pty.master.get_termios(), modes);
    }
}
