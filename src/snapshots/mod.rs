//! Snapshots and recovery files on disk.

mod names;
mod recovery;
mod reopening;
mod saving;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use querent_core::{Format, State, Via};
use querent_store::{Record, Store, paths};

pub use self::reopening::{is_snapshot, revive};
use crate::console;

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
    /// Writes a new snapshot, which is the person's to keep, and returns the path of its page.
    pub fn save(&self, record: &Record) -> Result<PathBuf> {
        saving::save(record, &self.folder)
    }

    /// Writes the snapshot or recovery file that this interview's ending calls for, if any.
    /// A failure is only mentioned: the store has the interview in any case.
    pub fn keep_if_due(&self, store: &Store, record: &Record) {
        let is_interview_tool = record.interview.meta.format == Format::Interview;
        match record.interview.state {
            State::Submitted(via) => {
                recovery::discard(store, record);
                recovery::clean(&self.recovery_folder);
                let is_due = match self.on_submit {
                    OnSubmit::Form => via == Via::Browser || is_interview_tool,
                    OnSubmit::Always => true,
                    OnSubmit::Never => false,
                };
                if is_due {
                    mention(saving::save_once(store, record, &self.folder));
                }
            }
            State::TimedOut => self.keep_for_recovery(store, record),
            State::Cancelled if is_interview_tool => self.keep_for_recovery(store, record),
            State::Cancelled | State::Open => recovery::clean(&self.recovery_folder),
        }
    }

    /// Writes the interview's recovery file, or brings it up to date.
    pub fn keep_for_recovery(&self, store: &Store, record: &Record) {
        mention(recovery::write(store, record, &self.recovery_folder));
    }
}

fn mention(outcome: Result<()>) {
    if let Err(error) = outcome {
        console::warn(&format!("{error:#}"));
    }
}

/// Creates a folder for this user alone. With `or_use`, one that exists is left as it is.
fn create_folder(path: &Path, or_use: bool) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(or_use).create(path)
}
