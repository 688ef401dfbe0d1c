//! What the other crates need of the operating system. Nothing here knows of interviews.

pub mod clock;
pub mod console;
pub mod env_file;
pub mod events;
pub mod files;
pub mod http;
pub mod ids;
pub mod log;
pub mod paths;

pub use crate::clock::now;
pub use crate::log::{Loggable, OrLog};

/// An error that is the fault of what the caller gave, and so exits with code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);
