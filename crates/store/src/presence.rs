//! Who is there, and waking them.
//!
//! A process announces itself with a locked file, which the system unlocks however the process
//! dies. On Unix, writers wake it through a FIFO beside that file; where that fails, it still
//! polls. Versions run side by side, so the files' names never change.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use querent_answering::{InterviewId, Role};
use querent_system::events::Waker;
use querent_system::{Loggable, OrLog, files, ids};

const LOCK: &str = "lock";
const FIFO: &str = "bell";
const ASKER: &str = "asker-";

/// The folder of announcements.
#[derive(Default)]
pub struct PresenceDir(Option<PathBuf>);

/// An announcement, withdrawn when dropped.
#[derive(Default)]
pub struct Presence {
    _file: Option<LockFile>,
}

struct LockFile {
    path: PathBuf,
    _lock: File,
    _listener: Option<fifo::Listener>,
}

impl PresenceDir {
    pub fn at(folder: PathBuf) -> Self {
        Self(Some(folder))
    }

    pub fn announce(&self, role: Role<'_>, wake: Waker) -> Presence {
        self.announce_as(&prefix(role), Some(wake))
    }

    /// The file's name is `prefix`, which ends with a hyphen, and a random part.
    pub fn announce_as(&self, prefix: &str, wake: Option<Waker>) -> Presence {
        let create = |folder: &PathBuf| {
            LockFile::create(folder, prefix, wake).or_log("announce this process")
        };
        Presence { _file: self.0.as_ref().and_then(create) }
    }

    pub fn is_present(&self, role: Role<'_>) -> bool {
        self.is_any_present(&[role])
    }

    /// In one look, since the folder grows with the number of agents.
    pub fn is_any_present(&self, roles: &[Role<'_>]) -> bool {
        !self.starting_with(&Vec::from_iter(roles.iter().copied().map(prefix))).is_empty()
    }

    /// The ids of all the interviews that a living asker waits for, in one look.
    pub fn awaited(&self) -> HashSet<InterviewId> {
        let id = |name: String| Some(name.strip_prefix(ASKER)?.into());
        self.names_starting_with(ASKER).filter_map(id).collect()
    }

    /// The names of such announcements, without their random part.
    pub fn names_starting_with(&self, prefix: &str) -> impl Iterator<Item = String> + use<> {
        let name = |path: PathBuf| Some(path.file_name()?.to_str()?.rsplit_once('-')?.0.to_owned());
        self.starting_with(&[prefix.to_owned()]).into_iter().filter_map(name)
    }

    /// Wakes everyone who cares about this interview.
    pub fn wake_watchers(&self, id: &InterviewId) {
        let (asker, viewer, follower) = (Role::Asker(id), Role::Viewer(id), Role::Follower(id));
        self.wake(&[asker, viewer, follower, Role::Inbox, Role::Observer]);
    }

    pub fn wake(&self, roles: &[Role<'_>]) {
        for path in self.starting_with(&roles.iter().copied().map(prefix).collect::<Vec<_>>()) {
            fifo::wake(&path.with_extension(FIFO));
        }
    }

    /// The announcements with such a name. Those of dead processes are cleared away.
    fn starting_with(&self, prefixes: &[String]) -> Vec<PathBuf> {
        let files = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let wanted = files.filter(|file| {
            let name = file.file_name();
            let name = name.to_string_lossy();
            name.ends_with(LOCK) && prefixes.iter().any(|prefix| name.starts_with(prefix))
        });
        wanted.map(|file| file.path()).filter(|path| is_locked(path)).collect()
    }
}

impl LockFile {
    fn create(folder: &Path, prefix: &str, wake: Option<Waker>) -> io::Result<Self> {
        files::create_private_folders(folder)?;
        let unlocked = folder.join(format!("{prefix}{}", ids::random_id(8)));
        let lock = File::create_new(&unlocked)?;
        lock.lock()?;
        let listen = |wake| fifo::Listener::start(&unlocked.with_extension(FIFO), wake);
        let listener = wake.and_then(|wake| listen(wake).or_log("make a FIFO"));
        // Named only once it is locked, or another process would clear it away.
        let path = unlocked.with_extension(LOCK);
        fs::rename(&unlocked, &path)?;
        Ok(Self { path, _lock: lock, _listener: listener })
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        clear(&self.path);
    }
}

fn prefix(role: Role<'_>) -> String {
    match role {
        Role::Asker(id) => format!("{ASKER}{id}-"),
        Role::Viewer(id) => format!("viewer-{id}-"),
        Role::Inbox => "inbox-".to_owned(),
        Role::Observer => "observer-".to_owned(),
        Role::Device => "device-".to_owned(),
        Role::Follower(id) => format!("follower-{id}-"),
        Role::ModelHost(id) => format!("model-host-{id}-"),
        Role::ModelClient(id) => format!("model-client-{id}-"),
    }
}

fn is_locked(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    match file.try_lock_shared() {
        Err(TryLockError::WouldBlock) => return true,
        Err(TryLockError::Error(error)) => error.log("test a presence lock"),
        Ok(()) => clear(path),
    }
    false
}

fn clear(path: &Path) {
    files::remove(&path.with_extension(FIFO))
        .and(files::remove(path))
        .or_log("clear a presence file");
}

#[cfg(unix)]
mod fifo {
    use std::fs::File;
    use std::io::{self, Read, Write};
    use std::path::Path;

    use nix::fcntl::{OFlag, open};
    use nix::sys::stat::Mode;
    use querent_system::OrLog;

    const WAKE: u8 = 1;
    const STOP: u8 = 0;

    pub struct Listener(File);

    impl Listener {
        pub fn start(path: &Path, wake: super::Waker) -> io::Result<Self> {
            nix::unistd::mkfifo(path, Mode::S_IRUSR | Mode::S_IWUSR)?;
            // Open for writing too, so that a read waits instead of ending after each writer.
            let fifo = File::options().read(true).write(true).open(path)?;
            let mut reader = fifo.try_clone()?;
            std::thread::Builder::new().name("presence".into()).spawn(move || {
                let mut bytes = [STOP; 256];
                while reader.read(&mut bytes).is_ok_and(|length| !bytes[..length].contains(&STOP)) {
                    wake();
                }
            })?;
            Ok(Self(fifo))
        }
    }

    impl Drop for Listener {
        fn drop(&mut self) {
            self.0.write(&[STOP]).or_log("stop listening on a FIFO");
        }
    }

    /// Never waits: a listener that is stopped or gone must not hold up the writer.
    pub fn wake(path: &Path) {
        let flags = OFlag::O_WRONLY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC;
        if let Ok(fifo) = open(path, flags, Mode::empty()) {
            // This fails only if the FIFO is full, and then the listener has enough to wake it.
            let _ = File::from(fifo).write(&[WAKE]);
        }
    }
}

#[cfg(not(unix))]
mod fifo {
    use std::io;
    use std::path::Path;

    pub struct Listener;

    impl Listener {
        pub fn start(_: &Path, _: super::Waker) -> io::Result<Self> {
            Ok(Self)
        }
    }

    pub fn wake(_: &Path) {}
}
