//! pi: the bridge that its extension starts.

mod bridge;
mod protocol;
mod stage;
mod transcript;

pub use self::bridge::run as bridge;
pub use self::protocol::VERSION;
use crate::settings::Settings;

/// The extension as one file, with what it must know before any process runs.
pub fn extension(binary: &str, settings: &Settings) -> String {
    const BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/extension.mjs"));
    let tool = querent_core::tool::definition(settings.schema);
    let setup = serde_json::json!({"binary": binary, "protocol": VERSION, "tool": tool});
    format!("const QUERENT = {setup};\n{BUNDLE}")
}
