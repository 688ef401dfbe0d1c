//! Snapshots, recovery files and mirrors on disk.

mod mirror;
mod names;
mod recovery;
mod reopening;
mod saving;

use querent_answering::Record;
use querent_compat::ResultFormat;
use querent_config::{OnSubmit, Snapshots};
use querent_core::{State, Via};
use querent_store::Store;
use querent_system::console;

pub use self::mirror::write_mirrors;
pub use self::reopening::{is_snapshot, reopen};
pub use self::saving::save;

/// Writes the snapshot or recovery file that this interview's ending calls for, if any.
pub fn export_ending(store: &Store, record: &Record, settings: &Snapshots) {
    let is_interview_tool = ResultFormat::of(&record.interview) == ResultFormat::Interview;
    match record.interview.state {
        // A correction's copy is only a way to edit the original.
        _ if record.interview.corrects().is_some() => {}
        _ if record.interview.is_from_script() => {}
        State::Submitted(via) => {
            recovery::discard(store, record);
            recovery::clean(&settings.recovery_folder);
            let is_due = match settings.on_submit {
                OnSubmit::Form => via == Via::Browser || is_interview_tool,
                OnSubmit::Always => true,
                OnSubmit::Never => false,
            };
            if is_due {
                warn_of(saving::save_once(store, record, &settings.folder));
            }
        }
        State::TimedOut => export_recovery(store, record, settings),
        State::Cancelled if is_interview_tool => export_recovery(store, record, settings),
        State::Cancelled | State::TakenOver | State::Open => {
            recovery::clean(&settings.recovery_folder)
        }
    }
}

/// Writes the interview's recovery file, or brings it up to date. A correction gets none.
pub fn export_recovery(store: &Store, record: &Record, settings: &Snapshots) {
    if record.interview.corrects().is_none() && !record.interview.is_from_script() {
        warn_of(recovery::write(store, record, &settings.recovery_folder));
    }
}

/// A failure is only mentioned: the store has the interview in any case.
fn warn_of(outcome: anyhow::Result<()>) {
    if let Err(error) = outcome {
        console::warn(&format!("{error:#}"));
    }
}
