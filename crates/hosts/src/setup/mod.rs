//! The files that add Querent to a host, and changing them safely.

pub(crate) mod claude_plugin;
mod claude_settings;
mod entry;
mod json;
mod launch;
mod part;
pub(crate) mod parts;
pub mod pi;
mod state;
mod toml;

pub use self::launch::{InstallTarget, Launch, TIMEOUT_VARIABLE};
pub use self::part::{Direction, FileChange, Part, plan};
pub use self::state::InstallState;
