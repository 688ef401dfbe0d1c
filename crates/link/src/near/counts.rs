//! How many interviews wait on a machine, and the file in which a link leaves that for others.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use querent_answering::Summary;
use querent_core::Millis;
use querent_system::{OrLog, files};
use serde::{Deserialize, Serialize};

use crate::wire::SILENCE;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub waiting: usize,
    pub askers_waiting: usize,
    pub oldest_created_at: Option<Millis>,
}

/// One link's file. Its counts hold for as long as it is being touched.
pub struct CountsFile {
    path: PathBuf,
    written: Option<Counts>,
}

impl Counts {
    pub fn of_one(created_at: Millis, is_awaited: bool) -> Self {
        Self { waiting: 1, askers_waiting: is_awaited.into(), oldest_created_at: Some(created_at) }
    }

    pub fn sum(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::default(), |a, b| Self {
            waiting: a.waiting + b.waiting,
            askers_waiting: a.askers_waiting + b.askers_waiting,
            oldest_created_at: a.oldest_created_at.into_iter().chain(b.oldest_created_at).min(),
        })
    }

    pub(super) fn of<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Self {
        let waiting = summaries.filter(|it| !it.is_resting);
        Self::sum(waiting.map(|it| Self::of_one(it.created_at, it.is_awaited)))
    }
}

impl CountsFile {
    pub fn new(folder: &Path) -> Self {
        Self { path: folder.join("counts.json"), written: None }
    }

    /// `None` if no process has a link now.
    pub fn read(&self) -> Option<Counts> {
        let json = fs::read(&self.path).ok().filter(|_| is_touched_within(&self.path, SILENCE))?;
        serde_json::from_slice(&json).ok()
    }

    pub fn update(&mut self, counts: Counts) {
        if self.written.replace(counts) != Some(counts) {
            self.write(counts).or_log("write a remote's counts");
        }
    }

    pub fn keep_fresh(&mut self) {
        let touch = |file: File| file.set_modified(SystemTime::now());
        if File::options().write(true).open(&self.path).and_then(touch).is_err() {
            self.written = None;
        }
    }

    pub fn remove(&mut self) {
        self.written = None;
        files::remove(&self.path).or_log("delete a remote's counts");
    }

    fn write(&self, counts: Counts) -> io::Result<()> {
        files::create_private_folders(&self.path.with_file_name(""))?;
        // Not synced, since a new question is shown only after this.
        let unfinished = self.path.with_extension(std::process::id().to_string());
        fs::write(&unfinished, serde_json::to_vec(&counts)?)?;
        fs::rename(unfinished, &self.path)
    }
}

pub fn is_touched_within(path: &Path, span: Duration) -> bool {
    let touched = path.metadata().and_then(|it| it.modified());
    touched.is_ok_and(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()) < span)
}
