//! The interview and its rules. Nothing here does I/O or reads a clock: time is an argument.
//!
//! A call is [`read`] into a [`Request`], which opens an [`Interview`]. Surfaces change that only
//! through [`Interview::apply`], and the asker reads a [`Report`] of it.

mod answer;
pub mod answer_values;
mod apply;
pub mod assist;
mod attachments;
mod consistency;
mod correction;
mod correction_changes;
mod credentials;
mod diff_steps;
pub mod document;
mod draft_values;
mod edit;
mod event;
mod fence;
mod form;
pub mod image;
mod image_paths;
mod interview;
mod invisible;
pub mod limits;
pub mod live;
mod origin;
mod past_decisions;
mod read;
mod report;
mod request;
pub mod review;
mod review_rules;
mod rule_error;
pub mod schema;
pub mod script_question;
pub mod secret;
mod secret_rules;
pub mod text;
pub mod tool;
mod typing;
mod unfinished;
pub mod view;

pub use answer::{Actor, Answer, Clarification, Decision, Draft, Verdict, Via, check_words};
pub use credentials::masked_note;
pub use edit::Edit;
pub use event::{Event, EventDetails, EventNumber, LoggedEvent};
pub use fence::Fence;
pub use form::{Field, Stance};
pub use image_paths::{image_paths, move_in_question};
pub use interview::{Analysis, Corrects, Entry, Interview, InterviewMeta, Policy, Response, State};
pub use origin::{Origin, TmuxPane};
pub use past_decisions::{PreviousAnswer, SentAnswer, sent_answers};
pub use read::{Call, CallError, Problem, read, read_within, read_yaml};
pub use report::{
    AnswerReport, AnswerStatus, CommentReport, Content, CorrectedAnswer, CorrectionReport, Report,
    Selected, Status, Unconfirmed, age_remark, line_name,
};
pub use request::{Choice, Conviction, Kind, Preset, Question, Request, Weight, When, Withdrawal};
pub use rule_error::RuleError;
pub use unfinished::{AbandonedText, EarlierText, PromptDraft, TextField, Unfinished, Upload};

/// A moment in milliseconds since the Unix epoch, or a span in milliseconds.
pub type Millis = i64;
