//! The life of a call, the same for every host.
//!
//! A host hands each call to the [`Engine`], polls it for [`Delivery`]s, puts those into its own
//! words and acknowledges them. The decisions are pure functions: `call` is the state machine,
//! `place` says where a question shows, and `repeat` says what a repeated call gets.

mod call;
mod corrections;
mod delivery;
pub mod design_interview;
mod documents;
mod engine;
mod error;
mod feed;
mod held;
mod host_answers;
mod live_call;
mod place;
mod plan;
mod reach;
mod read;
mod repeat;
mod secrets;
mod start;
mod store;

pub use querent_core::{Origin, TmuxPane};

pub use crate::call::{ReturnReason, Wait};
pub use crate::delivery::{Ack, Body, CallId, Delivery};
pub use crate::documents::{DocumentError, copy_files, read_document};
pub use crate::engine::Engine;
pub use crate::error::{Error, Result};
pub use crate::live_call::LiveCallOutcome;
pub use crate::place::{Capabilities, FormPolicy, HostSurface, Place};
pub use crate::reach::{CallWays, has_device};
pub use crate::read::{read_call, read_call_file};
pub use crate::start::{CallOptions, Started};
pub use crate::store::open_store;
