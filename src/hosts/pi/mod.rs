//! pi: the bridge that its extension starts.

mod arguments;
mod attention;
mod bridge;
mod grill;
mod lending;
mod open;
mod protocol;
mod queue;
mod stage;
mod transcript;
mod visibility;

use std::path::Path;

use querent_core::Format;
use serde_json::{Value, json};

pub use self::bridge::run as bridge;
pub use self::protocol::VERSION;
use crate::settings::{self, File, Settings};

/// The extension as one file, with what it must know before any process runs.
pub fn extension(binary: &str, settings: &Settings) -> String {
    const BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/extension.mjs"));
    let tool = querent_core::tool::definition(settings.schema);
    let setup =
        json!({"binary": binary, "protocol": VERSION, "tool": tool, "names": Format::tool_names()});
    format!("const QUERENT = {setup};\n{BUNDLE}")
}

/// The tools that are turned on in `folder`, and the files whose change could change them.
pub fn offer(folder: &Path) -> Value {
    let (settings, _) = settings::load(Some(folder));
    let tool = |name: &&str| Format::of_tool(name)?.tool(settings.schema);
    let files = File::persons().into_iter().chain([File::projects(folder)]);
    json!({
        "tools": settings.pi_tools.iter().filter_map(tool).collect::<Vec<_>>(),
        "files": files.map(|file| file.path.display().to_string()).collect::<Value>(),
    })
}
