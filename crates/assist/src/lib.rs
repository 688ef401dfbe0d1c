//! Assist ("model help" on screen). A [`Job`] sends one task to a model and applies the reply.
//! The model is the asking agent's if that relays requests, and otherwise the person's endpoint.

mod endpoint;
mod error;
mod host_models;
mod job;
mod model;
mod relay;

pub use crate::error::AssistError;
pub use crate::host_models::HostModels;
pub use crate::job::{Job, JobState};
pub use crate::model::{is_offered, models, why_no_endpoint};
pub use crate::relay::ModelRequest;
