//! What Querent adds to each host's files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use querent_config::folders::from_env;
use serde_json::{Map, Value, json};

use super::launch::{InstallTarget, PLACES};
use super::part::{Part, PartContent};

/// Longer than `querent mcp` holds any call.
const CALL_SECONDS: u32 = 3600;
/// When this runs out, Claude Code takes the question back into its own dialog.
const HOOK_SECONDS: u32 = 24 * 3600;
/// Codex withholds these from a server unless they are listed.
const DESKTOP_VARIABLES: [&str; 5] =
    ["BROWSER", "DISPLAY", "SSH_CONNECTION", "TMUX", "WAYLAND_DISPLAY"];
const SKILL: &str = include_str!("SKILL.md");

pub fn claude(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let command = format!("{} hook claude", target.launch.shell_words()?);
    let hook = json!({"type": "command", "command": command, "timeout": HOOK_SECONDS});
    Ok(vec![
        mcp_server(under_home("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"), stdio_entry(target)),
        Part::new(target.folder.join("settings.json"), PartContent::Hook(hook)),
    ])
}

pub fn codex(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = json!({
        "command": target.launch.program, "args": ["mcp"], "tool_timeout_sec": CALL_SECONDS,
        "env_vars": DESKTOP_VARIABLES, "env": environment(target),
    });
    Ok(vec![Part::new(target.folder.join("config.toml"), PartContent::Toml(entry))])
}

pub fn opencode(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = json!({
        "type": "local", "command": [target.launch.program, "mcp"], "timeout": CALL_SECONDS * 1000,
        "environment": environment(target),
    });
    let [commented, plain] = ["opencode.jsonc", "opencode.json"].map(|name| {
        Part::new(
            target.folder.join(name),
            PartContent::Json { table: "mcp", entry: entry.clone() },
        )
    });
    let is_in_plain = plain.is_installed().unwrap_or(false);
    Ok(vec![if commented.path.exists() && !is_in_plain { commented } else { plain }])
}

pub fn gemini(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = json!({
        "command": target.launch.program, "args": ["mcp"], "timeout": CALL_SECONDS * 1000,
        "env": environment(target),
    });
    Ok(vec![mcp_server(target.folder.join("settings.json"), entry)])
}

pub fn cursor(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    Ok(vec![mcp_server(target.folder.join("mcp.json"), stdio_entry(target))])
}

pub fn skill(InstallTarget { folder, launch, .. }: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let is_bare = launch.is_on_path && launch.places.is_empty();
    let words = if is_bare { "querent".to_owned() } else { launch.shell_words()? };
    let content = PartContent::Whole {
        text: SKILL.replace("{querent}", &words),
        mark: "`querent install skill` writes",
    };
    Ok(vec![Part::new(folder.join("querent").join("SKILL.md"), content)])
}

pub fn home() -> Result<PathBuf> {
    std::env::home_dir().context("there is no home folder; set HOME")
}

/// The folder that `variable` names, or else `usual` in the home folder.
pub fn under_home(variable: &str, usual: &str) -> Result<PathBuf> {
    from_env(variable).map_or_else(|| Ok(home()?.join(usual)), Ok)
}

fn mcp_server(path: PathBuf, entry: Value) -> Part {
    Part::new(path, PartContent::Json { table: "mcpServers", entry })
}

fn stdio_entry(target: &InstallTarget<'_>) -> Value {
    json!({"type": "stdio", "command": target.launch.program, "args": ["mcp"], "env": environment(target)})
}

fn environment(target: &InstallTarget<'_>) -> Value {
    Map::from_iter(PLACES.map(|name| (name.to_owned(), json!(target.launch.place(name))))).into()
}
