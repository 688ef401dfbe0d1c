//! Counts for `querent status`, which cannot wait for a link. Every link leaves its own in a file,
//! and a background process keeps links open for as long as `status` is being run.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant, SystemTime};

use querent_system::files;

use super::counts::{Counts, CountsFile, is_touched_within};
use super::machines::Links;
use crate::remotes::{LinkPaths, Remote};

/// The background process holds its lock, and each `status` touches it.
const WATCHER: &str = "status.lock";
const UNASKED_LIFETIME: Duration = Duration::from_secs(10 * 60);
/// After this it makes way, for a newer version or a newer SSH agent.
const LIFETIME: Duration = Duration::from_secs(60 * 60);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const START_INTERVAL: Duration = Duration::from_millis(10);

pub struct StatusFiles<'a>(pub &'a LinkPaths);

impl StatusFiles<'_> {
    /// `None` if no process has a link to it now.
    pub fn counts(&self, remote: &Remote) -> Option<Counts> {
        CountsFile::new(&self.0.folder_of(remote)).read()
    }

    /// Notes that the counts are wanted, and says whether a process is seeing to them.
    pub fn ask(&self) -> io::Result<bool> {
        let file = self.watcher_file()?;
        file.set_modified(SystemTime::now())?;
        Ok(file.try_lock_shared().is_err())
    }

    /// Keeps the counts fresh until they are no longer wanted, unless another process does.
    /// `on_ready` runs once each remote has its counts or is offline, and `on_check` now and then.
    pub fn watch(&self, on_ready: impl FnOnce(), mut on_check: impl FnMut()) -> io::Result<()> {
        let (lock, path) = (self.watcher_file()?, self.0.shared_folder().join(WATCHER));
        if lock.try_lock().is_err() {
            return Ok(());
        }
        let (links, started) = (Links::new(self.0.clone()), Instant::now());
        let mut on_ready = Some(on_ready);
        while started.elapsed() < LIFETIME
            && is_touched_within(&path, UNASKED_LIFETIME)
            && links.connect_all() > 0
        {
            if let Some(on_ready) = on_ready.take_if(|_| links.connecting().is_empty()) {
                on_ready();
            }
            on_check();
            std::thread::sleep(if on_ready.is_some() { START_INTERVAL } else { CHECK_INTERVAL });
        }
        Ok(())
    }

    fn watcher_file(&self) -> io::Result<File> {
        let folder = self.0.shared_folder();
        files::create_private_folders(&folder)?;
        files::private_file().create(true).read(true).write(true).open(folder.join(WATCHER))
    }
}
