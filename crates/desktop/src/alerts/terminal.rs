//! What the person's terminal can do: ring, show a title, and take a link for the clipboard.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};

use querent_config::Alerts;
use querent_system::OrLog;

const PUSH_TITLE: &str = "\x1b[22;0t";
const POP_TITLE: &str = "\x1b[23;0t";

static ROUTE: OnceLock<fn(Signal)> = OnceLock::new();

pub enum Signal {
    Codes(String),
    /// Codes that set the title, and those that bring the old one back.
    Title {
        set: String,
        restore: String,
    },
    RestoreTitle,
}

/// Sends every signal of this process there. Otherwise they go to standard error, if that is a
/// terminal.
pub fn route(to: fn(Signal)) {
    // A process has one transport, so a second call could only name the same route.
    let _ = ROUTE.set(to);
}

/// A route for servers and hooks, whose standard error is their agent's log.
pub fn to_agents_terminal(signal: Signal) {
    let mut options = std::fs::File::options();
    // A terminal that has been paused must not hold up the question.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, nix::libc::O_NONBLOCK);
    if let Ok(terminal) = options.write(true).open(if cfg!(unix) { "/dev/tty" } else { "CONOUT$" })
    {
        write(terminal, signal);
    }
}

/// Whether this process shares a terminal with the agent that started it.
pub fn agent_has_terminal() -> bool {
    !cfg!(unix) || std::fs::File::open("/dev/tty").is_ok()
}

/// Whether that agent has a screen up. It then reads keys one by one, which a headless run does not.
pub fn agent_is_interactive() -> bool {
    #[cfg(unix)]
    {
        use nix::sys::termios::{LocalFlags, tcgetattr};
        let modes = std::fs::File::open("/dev/tty").ok().and_then(|it| tcgetattr(it).ok());
        modes.is_some_and(|modes| !modes.local_flags.contains(LocalFlags::ICANON))
    }
    #[cfg(not(unix))]
    false
}

/// The bell has rung, and the title holds until this is dropped.
pub struct TerminalAlert {
    _title: Option<Title>,
}

impl TerminalAlert {
    pub(super) fn show(label: &str, alerts: &Alerts) -> Self {
        let title = alerts.title.then(|| Title::set(&format!("🔔 {label}")));
        if alerts.bell {
            send(Signal::Codes("\x07".into()));
        }
        Self { _title: title }
    }
}

/// The terminal's title, until this is dropped. Its words must be clean.
pub struct Title(());

impl Title {
    pub fn set(words: &str) -> Self {
        if takes_codes() {
            let set = format!("{PUSH_TITLE}\x1b]0;{words}\x1b\\");
            send(Signal::Title { set, restore: POP_TITLE.into() });
        }
        Self(())
    }

    pub fn change(self, words: &str) -> Self {
        send_codes(format!("\x1b]0;{words}\x1b\\"));
        self
    }
}

impl Drop for Title {
    fn drop(&mut self) {
        if takes_codes() {
            send(Signal::RestoreTitle);
        }
    }
}

/// OSC 52, which also reaches the person's clipboard over SSH.
pub(crate) fn copy(text: &str) {
    send_codes(format!("\x1b]52;c;{}\x1b\\", BASE64_STANDARD.encode(text)));
}

pub(super) fn send_codes(codes: String) {
    if takes_codes() {
        send(Signal::Codes(codes));
    }
}

fn takes_codes() -> bool {
    std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

fn send(signal: Signal) {
    match ROUTE.get() {
        Some(route) => route(signal),
        None if io::stderr().is_terminal() => write(io::stderr(), signal),
        None => {}
    }
}

fn write(mut terminal: impl Write, signal: Signal) {
    let codes = match signal {
        Signal::Codes(codes) | Signal::Title { set: codes, .. } => codes,
        // An empty title is the usual one, for terminals that keep no stack of them.
        Signal::RestoreTitle => format!("\x1b]0;\x1b\\{POP_TITLE}"),
    };
    terminal.write_all(codes.as_bytes()).or_log("send an alert to the terminal");
}
