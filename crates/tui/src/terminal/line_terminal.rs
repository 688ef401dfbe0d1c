//! The terminal, borrowed for plain prompts: it passes on each key at once and echoes nothing, and
//! is put back as it was on a drop. Its keys for signals keep working.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::libc::SIGHUP;
use nix::sys::termios::SpecialCharacterIndices::{
    VEOF, VERASE, VKILL, VMIN, VREPRINT, VTIME, VWERASE,
};
use nix::sys::termios::{_POSIX_VDISABLE, LocalFlags, SetArg, Termios, tcgetattr, tcsetattr};
use querent_system::OrLog;
use querent_system::events::{self, Event, Events};

use super::line_editor::EditKey;

pub struct LineTerminal {
    input: File,
    output: Box<dyn Write>,
    modes_before: Termios,
    raw: Arc<AtomicBool>,
}

impl LineTerminal {
    /// Sends keys as [`Event::Typed`] from now on, and also returns those that were typed before.
    pub fn open(events: &Events) -> io::Result<(Self, Vec<u8>)> {
        let mut input = match io::stdin().is_terminal() {
            true => File::from(io::stdin().as_fd().try_clone_to_owned()?),
            false => File::open("/dev/tty")?,
        };
        let output: Box<dyn Write> = match File::options().write(true).open("/dev/tty") {
            Ok(terminal) if !io::stderr().is_terminal() => Box::new(terminal),
            _ => Box::new(io::stderr()),
        };
        let (modes_before, raw) = (tcgetattr(&input)?, events.raw_flag());
        let terminal = Self { input: input.try_clone()?, output, modes_before, raw };
        let mut typed_ahead = Vec::new();
        terminal.take(0)?;
        input.read_to_end(&mut typed_ahead)?;
        terminal.take(1)?;

        let sender = events.sender();
        std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            loop {
                match input.read(&mut chunk) {
                    Ok(length @ 1..) => sender.send(Event::Typed(chunk[..length].to_vec())),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    _ => return sender.send(Event::Kill(SIGHUP)),
                };
            }
        });
        Ok((terminal, typed_ahead))
    }

    /// The editing keys, as `stty` has set them.
    pub fn keys(&self) -> Vec<(u8, EditKey)> {
        let keys = [
            (VERASE, EditKey::Erase),
            (VWERASE, EditKey::EraseWord),
            (VKILL, EditKey::EraseLine),
            (VREPRINT, EditKey::Reprint),
            (VEOF, EditKey::EndOfInput),
        ];
        let keys = keys.map(|(index, key)| (self.modes_before.control_chars[index as usize], key));
        keys.into_iter().filter(|(byte, _)| *byte != _POSIX_VDISABLE).collect()
    }

    /// A terminal that had its echo off, such as a shell in Emacs, shows the line by itself.
    pub fn echo(&mut self, bytes: &[u8]) {
        if self.modes_before.local_flags.contains(LocalFlags::ECHO) {
            self.output.write_all(bytes).or_log("echo a key");
        }
    }

    pub fn suspend(&self) -> io::Result<()> {
        self.give_back()?;
        events::suspend();
        self.take(1)
    }

    /// A read waits for `least_bytes`.
    fn take(&self, least_bytes: u8) -> io::Result<()> {
        let mut modes = self.modes_before.clone();
        modes.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO);
        modes.control_chars[VMIN as usize] = least_bytes;
        modes.control_chars[VTIME as usize] = 0;
        self.raw.store(true, Ordering::SeqCst);
        Ok(tcsetattr(&self.input, SetArg::TCSANOW, &modes)?)
    }

    fn give_back(&self) -> io::Result<()> {
        self.raw.store(false, Ordering::SeqCst);
        Ok(tcsetattr(&self.input, SetArg::TCSANOW, &self.modes_before)?)
    }
}

impl Drop for LineTerminal {
    fn drop(&mut self) {
        self.give_back().or_log("restore the terminal");
    }
}
