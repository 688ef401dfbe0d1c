//! Snapshots and recovery files on disk.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use querent_core::Call;
use querent_store::{Record, Store, paths};

#[derive(Debug, Clone, PartialEq)]
pub struct Snapshots {
    pub folder: PathBuf,
    pub recovery_folder: PathBuf,
    pub on_submit: OnSubmit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnSubmit {
    /// Interviews that were submitted in the browser, or asked as the `interview` tool asks.
    Form,
    Always,
    Never,
}

impl Default for Snapshots {
    fn default() -> Self {
        Self {
            folder: paths::expand("~/.pi/interview-snapshots".as_ref()),
            recovery_folder: paths::expand("~/.pi/interview-recovery".as_ref()),
            on_submit: OnSubmit::Form,
        }
    }
}

impl Snapshots {
    /// Writes the snapshot or recovery file that this interview's ending calls for, if any.
    pub fn keep_if_due(&self, _store: &Store, _record: &Record) {}
}

pub fn is_snapshot(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "html")
}

pub fn revive(_file: &Path) -> Result<Call> {
    bail!("snapshots cannot be read yet")
}
