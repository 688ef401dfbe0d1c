//! The interview and its rules. Nothing here does I/O or reads a clock: time is an argument.
//!
//! A call is [`read`] into a [`Request`], which opens an [`Interview`]. Surfaces change that only
//! through [`Interview::apply`], and the asker reads a [`Report`] of it.

mod answer;
mod apply;
pub mod assist;
mod edit;
mod event;
mod fence;
mod form;
pub mod formats;
pub mod image;
mod interview;
pub mod limits;
pub mod live;
mod memory;
mod read;
mod rejection;
mod report;
mod request;
mod schema;
pub mod script;
pub mod snapshot;
pub mod text;
pub mod tool;

pub use answer::{Answer, Clarification, Decision, Draft, Verdict, Via};
pub use edit::Edit;
pub use event::Event;
pub use fence::Fence;
pub use form::{Field, Stance};
pub use formats::Format;
pub use interview::{Brief, Entry, Insight, Interview, Policy, Response, State};
pub use memory::Precedent;
pub use read::{Call, Problem, Refusal, read, read_within};
pub use rejection::Rejection;
pub use report::{AnswerReport, AnswerStatus, Content, Report, Selected, Status};
pub use request::{Choice, Conviction, Kind, Preset, Question, Request, Weight, When, Withdrawal};

/// A moment in milliseconds since the Unix epoch, or a span in milliseconds.
pub type Millis = i64;
