//! pi: installing the extension, and the bridge that it starts.

mod bridge;
mod install;
mod protocol;
mod stage;
mod transcript;

pub use self::bridge::run as bridge;
pub use self::install::{install, uninstall};
