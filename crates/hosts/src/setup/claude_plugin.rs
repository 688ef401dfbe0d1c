//! The plugin in `packaging/claude-plugin`, which runs the same server and hooks as
//! `querent install claude`. Where Claude Code has both, the plugin's copies do nothing, so that no
//! question is asked twice.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use serde_json::Value;

use super::entry::NAME;
use super::{claude_settings, parts};

/// The plugin sets this for what it starts. It is updated apart from the program, and an older
/// program would refuse a flag, which Claude Code takes for a hook's veto.
const VARIABLE: &str = "QUERENT_PLUGIN";

/// `folder` is Claude Code's.
pub fn is_enabled(folder: &Path) -> bool {
    let settings = parse(&read(Ok(folder.join(claude_settings::FILE))));
    let mut plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
    plugins.any(|(id, is_on)| id.split('@').next() == Some(NAME) && *is_on == true)
}

/// Whether this process is the plugin's server, and Claude Code also starts an installed one.
pub fn is_duplicate_server() -> bool {
    env::var_os(VARIABLE).is_some()
        && parse(&read(parts::claude_servers_file()))["mcpServers"][NAME].is_object()
}

/// Whether this process is the plugin's hook, and Claude Code also runs an installed one.
pub fn is_duplicate_hook(event: &str) -> bool {
    let settings = || read(parts::claude_folder().map(|it| it.join(claude_settings::FILE)));
    env::var_os(VARIABLE).is_some() && claude_settings::has_hook(&settings(), event)
}

/// Claude Code has nothing from a file that cannot be read, so that counts as empty.
fn read(path: Result<PathBuf>) -> String {
    let text = path.ok().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
    text.trim_start_matches('\u{feff}').to_owned()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_default()
}
