//! pi: the bridge that its extension starts.

mod arguments;
mod attention;
mod bridge;
mod ended;
mod grill;
mod key_bindings;
mod keyboard;
mod model_relay;
mod plan_review;
mod presenter;
mod protocol;
mod queue;
mod results;
mod status_line;
mod transcript;
mod visibility;

use std::path::Path;

use querent_compat::ResultFormat;
use querent_config::{Settings, SettingsFile};
use serde_json::{Value, json};

pub use self::bridge::run as bridge;
pub use self::protocol::VERSION;

/// The extension as one file, with what it must know before any process runs.
pub fn extension(bundle: &str, binary: &str, settings: &Settings) -> String {
    let tool = querent_core::tool::definition(settings.schema);
    let setup = json!({"binary": binary, "protocol": VERSION, "tool": tool, "names": ResultFormat::tool_names()});
    format!("const QUERENT = {setup};\n{bundle}")
}

/// The tools that are turned on in `folder`, and the files whose change could change them.
pub fn offer(folder: &Path) -> Value {
    let (settings, _) = querent_config::load(Some(folder));
    let tool = |name: &&str| ResultFormat::of_tool(name)?.tool(settings.schema);
    let files = SettingsFile::persons().into_iter().chain([SettingsFile::projects(folder)]);
    json!({
        "tools": settings.pi_tools.iter().filter_map(tool).collect::<Vec<_>>(),
        "files": files.map(|file| file.path.display().to_string()).collect::<Value>(),
    })
}
