//! One SQLite file that every process opens. No daemon owns it: an edit is one transaction,
//! checked by the core, after which the writer wakes whoever is watching.
//!
//! Surfaces use it through [`querent_answering::Answering`]. The other methods are the asker's side.

mod answering;
mod attachments;
mod calls;
mod corrections;
mod database;
mod decisions;
mod error;
mod events;
mod exports;
mod file_system;
mod forget;
mod health;
mod migrations;
mod model_requests;
mod observer;
mod presence;
mod readers;
mod reviews;
mod rows;
mod script_questions;
mod secrets;
mod slots;
mod store;
mod waiting;
mod whole_notes;

pub use crate::calls::{EarlierCall, ResultUse, Start};
pub use crate::corrections::UnreadCorrection;
pub use crate::error::{Error, Result};
pub use crate::exports::Export;
pub use crate::forget::{Forgotten, Scope};
pub use crate::model_requests::{ModelReply, ModelRequestId};
pub use crate::presence::Presence;
pub use crate::script_questions::SCRIPT_FINGERPRINT;
pub use crate::store::Store;
pub use crate::waiting::Waiting;
