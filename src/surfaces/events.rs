//! Everything that can wake a command, on one channel.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::Result;
use querent_core::Millis;

use crate::exit::Killed;
use crate::now;
use crate::session::Wake;

pub enum Event {
    /// The store or the size of the terminal may have changed.
    Wake,
    Terminal(Vec<termina::Event>),
    Line(String),
    /// SIGINT, or the end of input.
    Interrupt,
    #[cfg_attr(not(unix), expect(dead_code))]
    Suspend,
    Kill(i32),
}

pub struct Events {
    sender: Sender<Event>,
    receiver: Receiver<Event>,
    /// Whether the terminal is raw, and must be restored before the process stops.
    raw: Arc<AtomicBool>,
    /// Whether another program has the terminal, so that Ctrl+C is meant for it.
    lent: Arc<AtomicBool>,
}

impl Events {
    pub fn listen() -> Result<Self> {
        let (sender, receiver) = channel();
        let events = Self { sender, receiver, raw: Arc::default(), lent: Arc::default() };
        #[cfg(unix)]
        events.forward_signals()?;
        Ok(events)
    }

    pub fn sender(&self) -> Sender<Event> {
        self.sender.clone()
    }

    pub fn waker(&self) -> impl Wake + use<> {
        let sender = self.sender();
        move || drop(sender.send(Event::Wake))
    }

    /// Sends each line of `input` as an event, and its end as an interrupt.
    pub fn forward_lines(&self, input: impl Read + Send + 'static) {
        let sender = self.sender();
        std::thread::spawn(move || {
            for line in BufReader::new(input).split(b'\n').map_while(Result::ok) {
                let _ = sender.send(Event::Line(String::from_utf8_lossy(&line).into_owned()));
            }
            let _ = sender.send(Event::Interrupt);
        });
    }

    /// The next event, or `None` at `deadline`. A signal to end comes as an error.
    pub fn next(&self, deadline: Millis) -> Result<Option<Event>> {
        let patience = Duration::from_millis((deadline - now()).max(0) as u64);
        match self.receiver.recv_timeout(patience).ok() {
            Some(Event::Kill(signal)) => Err(Killed(signal).into()),
            event => Ok(event),
        }
    }

    pub fn raw_flag(&self) -> Arc<AtomicBool> {
        self.raw.clone()
    }

    pub fn while_lent<T>(&self, run: impl FnOnce() -> T) -> T {
        self.lent.store(true, Ordering::SeqCst);
        let result = run();
        self.lent.store(false, Ordering::SeqCst);
        result
    }

    #[cfg(unix)]
    fn forward_signals(&self) -> Result<()> {
        use signal_hook::consts::signal::*;
        let caught =
            [SIGWINCH, SIGINT, SIGTSTP, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2];
        let mut signals = signal_hook::iterator::Signals::new(caught)?;
        let (sender, raw, lent) = (self.sender(), self.raw.clone(), self.lent.clone());
        std::thread::spawn(move || {
            for signal in &mut signals {
                match signal {
                    SIGWINCH => drop(sender.send(Event::Wake)),
                    SIGINT | SIGQUIT if lent.load(Ordering::SeqCst) => {}
                    SIGINT => drop(sender.send(Event::Interrupt)),
                    SIGTSTP if raw.load(Ordering::SeqCst) => drop(sender.send(Event::Suspend)),
                    SIGTSTP => suspend(),
                    _ => drop(sender.send(Event::Kill(signal))),
                }
            }
        });
        Ok(())
    }
}

/// Stops the process as Ctrl+Z does, and returns when it is continued.
pub fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP);
}
