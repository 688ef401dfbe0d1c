//! A program in a pseudo-terminal, and the screen that a person would see.

use std::cell::Cell;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{ESC, eventually, kill, pause};

/// Longer than the panel's pause before it takes keys.
pub const ARMING: u64 = 500;

/// Longer than the gap within which two presses of a key count as one.
const BETWEEN_PRESSES: u64 = 250;

pub struct Pty {
    master: Box<dyn MasterPty>,
    child: Box<dyn Child>,
    keyboard: Arc<Mutex<Box<dyn Write + Send>>>,
    display: Arc<Mutex<Display>>,
    modes_at_start: String,
    last_sent: Cell<Option<char>>,
    /// The page as it was before the last keys, if they ended with Enter.
    page_before_enter: Cell<Option<String>>,
}

struct Display {
    parser: vt100::Parser,
    bytes: Vec<u8>,
    closed: bool,
}

impl Pty {
    pub fn start(command: Command, (cols, rows): (u16, u16)) -> Self {
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let modes_at_start = format!("{:?}", pair.master.get_termios());
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env_clear();
        command.get_envs().for_each(|(name, value)| builder.env(name, value.unwrap()));
        let child = pair.slave.spawn_command(builder).unwrap();

        let keyboard = Arc::new(Mutex::new(pair.master.take_writer().unwrap()));
        let parser = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        let display = Arc::new(Mutex::new(Display { parser, bytes: Vec::new(), closed: false }));
        let (mut output, replies, shown) =
            (pair.master.try_clone_reader().unwrap(), keyboard.clone(), display.clone());
        std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                let mut shown = shown.lock().unwrap();
                shown.parser.process(&chunk[..length]);
                shown.bytes.extend(&chunk[..length]);
                if chunk[..length].windows(4).any(|bytes| bytes == b"\x1b[6n") {
                    let (row, column) = shown.parser.screen().cursor_position();
                    let reply = format!("\x1b[{};{}R", row + 1, column + 1);
                    let _ = replies.lock().unwrap().write_all(reply.as_bytes());
                }
            }
            shown.lock().unwrap().closed = true;
        });
        Self {
            master: pair.master,
            child,
            keyboard,
            display,
            modes_at_start,
            last_sent: Cell::new(None),
            page_before_enter: Cell::new(None),
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Presses each key once. Where the kitty protocol is on, a release parts two presses of Enter
    /// or Ctrl+S, so that they count as two however late the program reads them. Elsewhere a pause
    /// does, which is sure to work only if the test has seen the first take effect.
    pub fn send(&self, keys: &str) -> &Self {
        self.try_send(keys).unwrap();
        self
    }

    pub fn try_send(&self, keys: &str) -> std::io::Result<()> {
        self.await_next_page();
        self.await_plain_prompt();
        self.page_before_enter.set(keys.ends_with('\r').then(|| self.page()));
        let mut data = String::new();
        for key in keys.chars() {
            // The key that started the program may have been the same.
            let pressed = if key == '\n' { '\r' } else { key };
            let is_again = self.last_sent.replace(Some(pressed)).is_none_or(|last| last == pressed);
            match key {
                '\r' if is_again && self.takes_kitty_keys() => data += "\x1b[13;1:3u",
                '\x13' if is_again && self.takes_kitty_keys() => data += "\x1b[115;5:3u",
                '\r' | '\n' if is_again && data.is_empty() => pause(BETWEEN_PRESSES),
                _ => {}
            }
            data.push(key);
        }
        self.write(&data)
    }

    /// Sends the repeats of a key that is being held, as a terminal without the kitty protocol does.
    /// They come in threes, so that they are a hold even if this thread is kept waiting.
    pub fn repeats(&self, key: &str, first_delay: u64, times: usize) -> &Self {
        pause(first_delay);
        for _ in 0..times {
            self.write(&key.repeat(3)).unwrap();
            pause(50);
        }
        self
    }

    /// The panel refuses an answer to a page that it has not drawn, and a test cannot always tell
    /// that it has: a question's text may be in the sidebar already. An Enter may also change
    /// nothing, so the wait has an end.
    fn await_next_page(&self) {
        let Some(before) = self.page_before_enter.take() else { return };
        let is_waiting = || self.page() == before && !self.display.lock().unwrap().closed;
        for _ in (0..200).take_while(|_| is_waiting()) {
            pause(10);
        }
    }

    /// The screen without what moves by itself: clocks and spinners.
    fn page(&self) -> String {
        let screen = self.screen();
        let still = screen.lines().filter(|line| !line.starts_with(['─', '╌']));
        still.flat_map(str::chars).filter(|c| !('\u{2800}'..='\u{28ff}').contains(c)).collect()
    }

    /// Plain prompts refuse a line that comes between a reply and the prompt after it. No prompt
    /// comes in some states, such as an empty inbox, so the wait has an end.
    fn await_plain_prompt(&self) {
        let is_between = || {
            let written = self.written();
            !written.contains('\x1b') && written.contains("\n> ") && !written.ends_with("> ")
        };
        let has_ended_line = self.last_sent.get() == Some('\r');
        for _ in (0..200).take_while(|_| has_ended_line && is_between()) {
            pause(10);
        }
    }

    /// Sends keys at once, whatever came before them.
    pub fn write(&self, data: &str) -> std::io::Result<()> {
        self.keyboard.lock().unwrap().write_all(data.as_bytes())
    }

    fn takes_kitty_keys(&self) -> bool {
        let written = self.written();
        written.rfind("\x1b[>3u").max(written.rfind("\x1b[>7u")) > written.rfind("\x1b[<u")
    }

    pub fn click(&self, text: &str) -> &Self {
        let screen = self.sees(text).screen();
        let (y, line) =
            screen.lines().enumerate().filter(|(_, it)| it.contains(text)).last().unwrap();
        let x = line[..line.find(text).unwrap()].chars().count();
        self.write(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + 1, y + 1)).unwrap();
        self
    }

    pub fn resize(&self, cols: u16, rows: u16) -> &Self {
        self.display
            .lock()
            .unwrap()
            .parser
            .screen_mut()
            .set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    pub fn look<T>(&self, at: impl FnOnce(&vt100::Screen) -> T) -> T {
        at(self.display.lock().unwrap().parser.screen())
    }

    pub fn screen(&self) -> String {
        self.look(|screen| screen.rows(0, screen.size().1.get()).collect::<Vec<_>>().join("\n"))
    }

    pub fn bytes_written(&self) -> usize {
        self.display.lock().unwrap().bytes.len()
    }

    /// Every byte that the program has written.
    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.display.lock().unwrap().bytes).into_owned()
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&str) -> bool) -> &Self {
        eventually(
            || format!("{what} on:\n{}", self.screen()),
            || holds(&self.screen()).then_some(self),
        )
    }

    #[track_caller]
    pub fn sees(&self, text: &str) -> &Self {
        self.until(text, |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn escapes_to(&self, text: &str) -> &Self {
        self.escapes(text, |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn escapes_from(&self, text: &str) -> &Self {
        self.escapes(&format!("no {text}"), |screen| !screen.contains(text))
    }

    /// Cancels the panel inside pi, where a first Esc only asks.
    #[track_caller]
    pub fn cancels(&self) -> &Self {
        self.escapes_to("Press esc again").send(ESC)
    }

    /// A busy program reads Esc and the next key as one Alt chord, so this waits for proof that
    /// Esc was taken: something that did not hold before it.
    #[track_caller]
    fn escapes(&self, what: &str, holds: impl Fn(&str) -> bool) -> &Self {
        self.until(&format!("the opposite of {what}"), |screen| !holds(screen));
        self.send(ESC).until(what, holds)
    }

    /// Waits for a panel or an inbox that shows `text` to take keys. Its top line then turns from
    /// dashed to solid.
    #[track_caller]
    pub fn armed(&self, text: &str) -> &Self {
        self.until(&format!("{text} and a solid top line"), |screen| {
            let is_solid = |line: &str| line.starts_with('─') && line.trim_end().ends_with(" ─");
            screen.contains(text)
                && screen.lines().any(is_solid)
                && !screen.lines().any(|line| line.starts_with('╌'))
        })
    }

    /// Whether the program has begun a synchronized update and not yet ended it.
    fn is_mid_frame(&self) -> bool {
        let written = self.written();
        written.rfind("\x1b[?2026h") > written.rfind("\x1b[?2026l")
    }

    /// Pages down to the end, and returns all that came by.
    pub fn read_on_to(&self, last: &str) -> String {
        let mut seen = self.screen();
        while !seen.contains(last) {
            let body =
                |screen: &str| screen.lines().filter(|it| !it.contains('─')).collect::<String>();
            let before = body(&self.screen());
            self.send(super::PAGE_DOWN).until("the next page", |screen| body(screen) != before);
            self.until("the end of the frame", |_| !self.is_mid_frame());
            seen += &self.screen();
        }
        seen
    }

    /// Waits for the end and returns the exit code.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        let closed = || self.display.lock().unwrap().closed.then_some(());
        eventually(|| format!("the end of:\n{}", self.screen()), closed);
        self.child.wait().unwrap().exit_code()
    }

    pub fn is_restored(&self) -> bool {
        let kitty_pushes = self.written().matches("\x1b[>3u").count();
        format!("{:?}", self.master.get_termios()) == self.modes_at_start
            && self.written().matches("\x1b[<u").count() == kitty_pushes
            && self.look(|screen| {
                !screen.hide_cursor()
                    && !screen.bracketed_paste()
                    && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            })
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            kill(self.pid(), nix::sys::signal::SIGKILL);
            let _ = self.child.wait();
        }
    }
}
