//! The files that add Querent to a host, and changing them safely.

mod entry;
mod json;
mod launch;
mod part;
pub(crate) mod parts;
pub mod pi;
mod toml;

pub use self::launch::{InstallTarget, Launch, find_on_path};
pub use self::part::{FileChange, Part};
