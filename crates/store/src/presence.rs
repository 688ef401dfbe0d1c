//! Who is there, and waking them.
//!
//! A process announces itself with a locked file, which the system unlocks however the process
//! dies. On Unix a FIFO beside it is its doorbell. Nothing here is needed for correctness: where
//! it fails, readers fall back on [`SAFETY_POLL`].

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Store, private_folder, random_id};

/// How often a reader looks for changes that it was not woken for.
pub const SAFETY_POLL: Duration = Duration::from_millis(if cfg!(unix) { 3000 } else { 200 });

const LOCK: &str = "lock";
const BELL: &str = "bell";
const ASKER: &str = "asker-";

#[derive(Debug, Clone, Copy)]
pub enum Role<'a> {
    /// Waits for the answers of the interview with this id.
    Asker(&'a str),
    /// Shows the interview with this id.
    Viewer(&'a str),
    /// Shows the person whatever arrives.
    Inbox,
    /// Lends its agent's models to the interview with this id.
    Lender(&'a str),
    /// Waits for the reply to an errand of the interview with this id.
    Borrower(&'a str),
    /// Reads the events of the interview with this id, and neither asked it nor shows it.
    Follower(&'a str),
}

type Wake = Box<dyn Fn() + Send>;

/// The folder of announcements.
#[derive(Default)]
pub struct Hall(Option<PathBuf>);

/// An announcement, withdrawn when dropped.
#[derive(Default)]
pub struct Presence {
    _held: Option<Held>,
}

struct Held {
    path: PathBuf,
    _lock: File,
    _bell: Option<bell::Bell>,
}

impl Role<'_> {
    fn prefix(self) -> String {
        match self {
            Role::Asker(id) => format!("{ASKER}{id}-"),
            Role::Viewer(id) => format!("viewer-{id}-"),
            Role::Inbox => "inbox-".to_owned(),
            Role::Lender(id) => format!("lender-{id}-"),
            Role::Borrower(id) => format!("borrower-{id}-"),
            Role::Follower(id) => format!("follower-{id}-"),
        }
    }
}

impl Store {
    /// The ids of all the interviews that a living asker waits for, in one look.
    pub fn awaited(&self) -> HashSet<String> {
        let id = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.strip_prefix(ASKER)?;
            Some(name.rsplit_once('-')?.0.to_owned())
        };
        self.hall.starting_with(&[ASKER.to_owned()]).into_iter().filter_map(id).collect()
    }
}

impl Hall {
    pub fn at(folder: PathBuf) -> Self {
        Self(Some(folder))
    }

    pub fn enter(&self, role: Role<'_>, wake: Wake) -> Presence {
        Presence { _held: self.0.as_ref().and_then(|folder| Held::new(folder, role, wake).ok()) }
    }

    pub fn holds(&self, role: Role<'_>) -> bool {
        !self.living(&[role]).is_empty()
    }

    /// Wakes everyone who cares about this interview.
    pub fn ring(&self, id: &str) {
        self.wake(&[Role::Asker(id), Role::Viewer(id), Role::Follower(id), Role::Inbox]);
    }

    pub fn ring_errands(&self, id: &str) {
        self.wake(&[Role::Lender(id), Role::Borrower(id)]);
    }

    fn wake(&self, roles: &[Role<'_>]) {
        for path in self.living(roles) {
            bell::ring(&path.with_extension(BELL));
        }
    }

    fn living(&self, roles: &[Role<'_>]) -> Vec<PathBuf> {
        self.starting_with(&roles.iter().map(|role| role.prefix()).collect::<Vec<_>>())
    }

    /// The announcements with such a name. Those of dead processes are cleared away.
    fn starting_with(&self, prefixes: &[String]) -> Vec<PathBuf> {
        let files = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let wanted = files.filter(|file| {
            let name = file.file_name();
            let name = name.to_string_lossy();
            name.ends_with(LOCK) && prefixes.iter().any(|prefix| name.starts_with(prefix))
        });
        wanted.map(|file| file.path()).filter(|path| is_held(path)).collect()
    }
}

impl Held {
    fn new(folder: &Path, role: Role<'_>, wake: Wake) -> io::Result<Self> {
        private_folder(folder)?;
        let unlocked = folder.join(role.prefix() + &random_id(8));
        let lock = File::create_new(&unlocked)?;
        lock.lock()?;
        let bell = bell::Bell::hang(&unlocked.with_extension(BELL), wake).ok();
        // Named only once it is locked, or a passer-by would clear it away.
        let path = unlocked.with_extension(LOCK);
        fs::rename(&unlocked, &path)?;
        Ok(Self { path, _lock: lock, _bell: bell })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        clear(&self.path);
    }
}

fn is_held(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    match file.try_lock_shared() {
        Err(TryLockError::WouldBlock) => return true,
        Err(TryLockError::Error(_)) => {}
        Ok(()) => clear(path),
    }
    false
}

fn clear(path: &Path) {
    let _ = fs::remove_file(path.with_extension(BELL));
    let _ = fs::remove_file(path);
}

#[cfg(unix)]
mod bell {
    use std::fs::File;
    use std::io::{self, Read, Write};
    use std::path::Path;

    use nix::fcntl::{OFlag, open};
    use nix::sys::stat::Mode;

    const RING: u8 = 1;
    const STOP: u8 = 0;

    pub struct Bell(File);

    impl Bell {
        pub fn hang(path: &Path, wake: super::Wake) -> io::Result<Self> {
            nix::unistd::mkfifo(path, Mode::S_IRUSR | Mode::S_IWUSR)?;
            // Open for writing too, so that a read waits instead of ending after each ringer.
            let fifo = File::options().read(true).write(true).open(path)?;
            let mut ear = fifo.try_clone()?;
            std::thread::Builder::new().name("bell".into()).spawn(move || {
                let mut heard = [STOP; 256];
                while ear.read(&mut heard).is_ok_and(|length| !heard[..length].contains(&STOP)) {
                    wake();
                }
            })?;
            Ok(Self(fifo))
        }
    }

    impl Drop for Bell {
        fn drop(&mut self) {
            let _ = self.0.write(&[STOP]);
        }
    }

    /// Never waits: a listener that is stopped or gone must not hold up the writer.
    pub fn ring(path: &Path) {
        let flags = OFlag::O_WRONLY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC;
        if let Ok(fifo) = open(path, flags, Mode::empty()) {
            let _ = File::from(fifo).write(&[RING]);
        }
    }
}

#[cfg(not(unix))]
mod bell {
    use std::io;
    use std::path::Path;

    pub struct Bell;

    impl Bell {
        pub fn hang(_: &Path, _: super::Wake) -> io::Result<Self> {
            Ok(Self)
        }
    }

    pub fn ring(_: &Path) {}
}
