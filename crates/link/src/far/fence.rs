//! Shutting out a link's earlier connections.
//!
//! A connection that the near side has given up on may still deliver an edit, after the person has
//! seen over a new one that it never arrived. So all connections of one client share a file that
//! holds the number of the latest, and only that one is served.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use querent_system::{OrLog, files, ids};

/// A file that is this old belongs to a connection that was killed.
const ABANDONED: Duration = Duration::from_secs(60 * 60);

pub struct Fence {
    path: PathBuf,
    file: File,
    attempt: u64,
}

/// No later connection starts while this is kept.
pub struct Turn<'a>(&'a File);

impl Fence {
    /// Waits for an earlier connection to finish the request that it is at.
    pub fn raise(folder: &Path, client: &str, attempt: u64) -> io::Result<Self> {
        files::create_private_folders(folder)?;
        for old in fs::read_dir(folder)?.flatten() {
            let touched = old.metadata().and_then(|it| it.modified());
            if touched.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED)) {
                files::remove(&old.path()).or_log("delete an old link's file");
            }
        }
        let path = folder.join(&ids::digest(client.as_bytes())[..24]);
        let file = files::private_file().create(true).read(true).write(true).open(&path)?;
        let turn = Turn::take(&file)?;
        if turn.latest()? < attempt {
            (&file).rewind()?;
            (&file).write_all(&attempt.to_le_bytes())?;
        }
        drop(turn);
        Ok(Self { path, file, attempt })
    }

    /// `None` if a later connection has started.
    pub fn pass(&self) -> io::Result<Option<Turn<'_>>> {
        let turn = Turn::take(&self.file)?;
        Ok((turn.latest()? == self.attempt).then_some(turn))
    }

    pub fn keep_fresh(&self) {
        self.file.set_modified(SystemTime::now()).or_log("touch a link's file");
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        // An earlier connection still has the file open, and so still reads this number.
        if let Ok(Some(_turn)) = self.pass() {
            files::remove(&self.path).or_log("delete a link's file");
        }
    }
}

impl<'a> Turn<'a> {
    fn take(file: &'a File) -> io::Result<Self> {
        file.lock().map(|()| Self(file))
    }

    fn latest(&self) -> io::Result<u64> {
        let (mut file, mut bytes) = (self.0, Vec::new());
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes.first_chunk().copied().map_or(0, u64::from_le_bytes))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.unlock().or_log("unlock a link's file");
    }
}

#[cfg(test)]
mod tests {
    use super::Fence;

    #[test]
    fn only_a_clients_latest_connection_passes() {
        let folder = tempfile::tempdir().unwrap();
        let raise = |client, attempt| Fence::raise(folder.path(), client, attempt).unwrap();
        let passes = |fence: &Fence| fence.pass().unwrap().is_some();
        let (first, other) = (raise("a", 1), raise("b", 1));
        assert!(passes(&first));
        let (third, late) = (raise("a", 3), raise("a", 2));
        assert_eq!([&first, &late, &third, &other].map(passes), [false, false, true, true]);
        drop(third);
        assert!(!passes(&first));
    }
}
