//! The files that add Querent to a host, and changing them safely.

mod claude_settings;
mod entry;
mod json;
mod launch;
mod part;
pub(crate) mod parts;
pub mod pi;
mod state;
mod toml;

pub use self::launch::{InstallTarget, Launch, TIMEOUT_VARIABLE, find_on_path};
pub use self::part::{Direction, FileChange, Part, plan};
pub use self::state::InstallState;
