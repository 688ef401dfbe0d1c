//! Everything that can wake a command, on one channel.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use querent_core::Millis;
use querent_core::text::{self, DecodeError};

use crate::now;

/// Called from any thread, to make a command look for changes.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// A signal to end. It travels as an error so that drafts are saved and the terminal is restored.
#[derive(Debug, thiserror::Error)]
#[error("ended by signal {0}")]
pub struct Killed(pub i32);

/// Sends events from another thread.
#[derive(Clone)]
pub struct EventSender(Sender<Event>);

impl EventSender {
    /// Whether the command is still listening. Once it is not, no event matters.
    pub fn send(&self, event: Event) -> bool {
        self.0.send(event).is_ok()
    }
}

pub enum Event {
    /// The store or the size of the terminal may have changed.
    Wake,
    Terminal(Vec<termina::Event>),
    /// Keys as a terminal sent them, for plain prompts to make lines of.
    Typed(Vec<u8>),
    Line(String),
    /// A line that is not text in UTF-8.
    BadLine(DecodeError),
    /// SIGINT, or the end of input.
    Interrupt,
    Suspend,
    Kill(i32),
}

pub struct Events {
    sender: EventSender,
    receiver: Receiver<Event>,
    /// Whether the terminal is raw, and must be restored before the process stops.
    raw: Arc<AtomicBool>,
    /// Whether another program has the terminal, so that Ctrl+C is meant for it.
    in_child: Arc<AtomicBool>,
}

impl Events {
    pub fn listen() -> io::Result<Self> {
        let (sender, receiver) = channel();
        let events = Self {
            sender: EventSender(sender),
            receiver,
            raw: Arc::default(),
            in_child: Arc::default(),
        };
        #[cfg(unix)]
        events.forward_signals()?;
        Ok(events)
    }

    pub fn sender(&self) -> EventSender {
        self.sender.clone()
    }

    pub fn waker(&self) -> Waker {
        let sender = self.sender();
        Arc::new(move || {
            sender.send(Event::Wake);
        })
    }

    /// Sends each line of `input` as an event, and its end as an interrupt.
    pub fn forward_lines(&self, input: impl Read + Send + 'static) {
        let sender = self.sender();
        std::thread::spawn(move || {
            for line in BufReader::new(input).split(b'\n').map_while(Result::ok) {
                sender.send(
                    text::decode(&line).map_or_else(Event::BadLine, |it| Event::Line(it.into())),
                );
            }
            sender.send(Event::Interrupt);
        });
    }

    /// The next event, or `None` at `deadline`. A signal to end comes as an error.
    pub fn next(&self, deadline: Millis) -> Result<Option<Event>, Killed> {
        let timeout = Duration::from_millis((deadline - now()).max(0) as u64);
        match self.receiver.recv_timeout(timeout).ok() {
            Some(Event::Kill(signal)) => Err(Killed(signal)),
            event => Ok(event),
        }
    }

    pub fn raw_flag(&self) -> Arc<AtomicBool> {
        self.raw.clone()
    }

    pub fn while_child_has_terminal<T>(&self, run: impl FnOnce() -> T) -> T {
        self.in_child.store(true, Ordering::SeqCst);
        let result = run();
        self.in_child.store(false, Ordering::SeqCst);
        result
    }

    #[cfg(unix)]
    fn forward_signals(&self) -> io::Result<()> {
        use signal_hook::consts::signal::*;
        let caught =
            [SIGWINCH, SIGINT, SIGTSTP, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2];
        let mut signals = signal_hook::iterator::Signals::new(caught)?;
        let (sender, raw, in_child) = (self.sender(), self.raw.clone(), self.in_child.clone());
        std::thread::spawn(move || {
            for signal in &mut signals {
                sender.send(match signal {
                    SIGWINCH => Event::Wake,
                    SIGINT | SIGQUIT if in_child.load(Ordering::SeqCst) => continue,
                    SIGINT => Event::Interrupt,
                    SIGTSTP if raw.load(Ordering::SeqCst) => Event::Suspend,
                    SIGTSTP => {
                        suspend();
                        continue;
                    }
                    _ => Event::Kill(signal),
                });
            }
        });
        Ok(())
    }
}

/// Stops the process as Ctrl+Z does, and returns when it is continued.
pub fn suspend() {
    #[cfg(unix)]
    act_on(signal_hook::consts::SIGTSTP);
}

/// Does what the signal would have done, had it not been caught.
#[cfg(unix)]
pub fn act_on(signal: i32) {
    use crate::OrLog;
    signal_hook::low_level::emulate_default_handler(signal).or_log("act on a signal");
}
