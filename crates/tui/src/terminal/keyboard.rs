//! Reading the terminal's input, a burst at a time.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use querent_core::Millis;
use querent_system::events::{self, Events, Killed};
use querent_system::now;
use termina::Event;

#[cfg(unix)]
pub use self::unix::Keyboard;
use crate::RepeatFilter;

/// A process that wakes this much too late was busy, and keys may have come meanwhile.
const LATE: Millis = 10;
/// How long the reading thread then gets to pass them on.
const CATCH_UP: Millis = 40;

/// The next event, or `None` at `deadline` or when `repeats` has something to act on.
pub fn next_event(
    events: &Events,
    deadline: Millis,
    repeats: &mut RepeatFilter,
) -> Result<Option<events::Event>, Killed> {
    let Some(due) = repeats.due() else { return events.next(deadline) };
    let mut event = events.next(deadline.min(due))?;
    if event.is_none() && now() > due + LATE {
        event = events.next(now() + CATCH_UP)?;
    }
    if event.is_none() {
        repeats.settle(now());
    }
    Ok(event)
}

/// termina's own reader takes 64 bytes at a time and parses a paste again for each, which makes
/// a large one take minutes.
#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::Read;
    use std::os::fd::AsFd;
    use std::sync::atomic::Ordering;
    use std::time::Duration;

    use crate::decoder::{Decoder, PASTE_END, PASTE_START};
    use nix::errno::Errno;
    use nix::sys::select::{FdSet, select};
    use termina::PlatformTerminal;

    use super::{Arc, AtomicBool, Event, io};

    pub struct Keyboard {
        input: File,
        decoder: Decoder,
        /// Unset while another program has the terminal.
        raw: Arc<AtomicBool>,
    }

    impl Keyboard {
        pub fn open(_: &PlatformTerminal, raw: Arc<AtomicBool>) -> io::Result<Self> {
            let stdin = |_| io::stdin().as_fd().try_clone_to_owned().map(File::from);
            let input = File::open("/dev/tty").or_else(stdin)?;
            Ok(Self { input, decoder: Decoder::default(), raw })
        }

        /// A read that waited instead would take the first keys of an editor that starts meanwhile.
        fn await_own_input(&self) -> io::Result<()> {
            loop {
                let mut inputs = FdSet::new();
                inputs.insert(self.input.as_fd());
                // macOS cannot `poll` a terminal.
                match select(None, &mut inputs, None, None, None) {
                    Ok(_) if self.raw.load(Ordering::SeqCst) => return Ok(()),
                    Ok(_) => std::thread::sleep(Duration::from_millis(10)),
                    Err(Errno::EINTR) => {}
                    Err(error) => return Err(error.into()),
                }
            }
        }

        pub fn read(&mut self) -> io::Result<Vec<Event>> {
            self.await_own_input()?;
            let (mut bytes, mut chunk, mut in_paste) = (Vec::new(), [0; 8192], false);
            while bytes.is_empty() || in_paste {
                let length = match self.input.read(&mut chunk) {
                    Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    other => other?,
                };
                let seen = bytes.len().saturating_sub(PASTE_END.len());
                bytes.extend(&chunk[..length]);
                let mut marks = bytes[seen..].windows(PASTE_END.len());
                let last = marks.rfind(|mark| [PASTE_START, PASTE_END].contains(mark));
                in_paste = last.map_or(in_paste, |mark| mark == PASTE_START);
            }
            Ok(self.decoder.read(&bytes))
        }
    }
}

#[cfg(not(unix))]
pub struct Keyboard(termina::EventReader);

#[cfg(not(unix))]
impl Keyboard {
    pub fn open(terminal: &termina::PlatformTerminal, _: Arc<AtomicBool>) -> io::Result<Self> {
        Ok(Self(termina::Terminal::event_reader(terminal)))
    }

    pub fn read(&mut self) -> io::Result<Vec<Event>> {
        let mut burst = vec![self.0.read(|_| true)?];
        while self.0.poll(Some(std::time::Duration::ZERO), |_| true)? {
            burst.push(self.0.read(|_| true)?);
        }
        Ok(burst)
    }
}
