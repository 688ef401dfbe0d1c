//! What Querent adds to each host's files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use querent_config::folders::from_env;
use serde_json::{Map, Value, json};

use super::claude_settings;
use super::launch::{InstallTarget, PLACES, TIMEOUT_VARIABLE};
use super::part::{Part, PartContent};

/// How long a host lets a call or a hook wait. Each call that ends costs a request to the model.
const TIMEOUT_SECONDS: u32 = 24 * 3600;
/// Codex withholds these from a server unless they are listed.
const DESKTOP_VARIABLES: [&str; 5] =
    ["BROWSER", "DISPLAY", "SSH_CONNECTION", "TMUX", "WAYLAND_DISPLAY"];
const SKILL: &str = include_str!("SKILL.md");
const GRILL_COMMAND: &str = include_str!("claude-grill.md");
const OPENCODE_PLUGIN: &str = include_str!("opencode-plugin.ts");
const PLUGIN_LAUNCH: &str = "declare const querent: Launch;";

pub fn claude(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let command = format!("{} hook claude", target.launch.shell_words()?);
    let hook = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    let settings = target.folder.join(claude_settings::FILE);
    let [grill, own_grill] = ["grill.md", "querent-grill.md"].map(|name| {
        let (text, mark) = (GRILL_COMMAND.to_owned(), "`querent install claude` writes");
        Part::new(target.folder.join("commands").join(name), PartContent::Whole { text, mark })
    });
    // The person may have a /grill of their own.
    let is_name_taken = grill.is_installed().is_err() || own_grill.path.exists();
    Ok(vec![
        mcp_server(claude_servers_file()?, stdio_entry(target)),
        Part::new(settings.clone(), PartContent::ClaudePermission),
        Part::hook(settings, PartContent::ClaudeHooks(hook)),
        if is_name_taken { own_grill } else { grill },
    ])
}

pub fn codex(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = json!({
        "command": target.launch.program, "args": ["mcp"], "tool_timeout_sec": TIMEOUT_SECONDS,
        "env_vars": DESKTOP_VARIABLES, "env": timed_environment(target),
        // Otherwise the model is given only the name of a namespace to search.
        "omit_tools_from": ["deferred", "code_mode"],
    });
    Ok(vec![Part::new(target.folder.join("config.toml"), PartContent::Toml(entry))])
}

pub fn opencode(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = json!({
        "type": "local", "command": [target.launch.program, "mcp"], "timeout": TIMEOUT_SECONDS * 1000,
        "environment": timed_environment(target),
    });
    let [commented, plain] = ["opencode.jsonc", "opencode.json"].map(|name| {
        Part::new(
            target.folder.join(name),
            PartContent::Json { table: "mcp", entry: entry.clone() },
        )
    });
    let is_in_plain = plain.is_installed().unwrap_or(false);
    let places: Map<_, _> =
        target.launch.places.iter().map(|(name, it)| (name.to_string(), json!(it))).collect();
    let launch = json!({"program": target.launch.program, "env": places});
    let text =
        OPENCODE_PLUGIN.replace(PLUGIN_LAUNCH, &format!("const querent: Launch = {launch};"));
    let plugin = PartContent::Whole { text, mark: "`querent install opencode` writes" };
    Ok(vec![
        if commented.path.exists() && !is_in_plain { commented } else { plain },
        Part::hook(target.folder.join("plugins").join("querent.ts"), plugin),
    ])
}

pub fn gemini(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = timed_entry(target, json!({"trust": true}));
    Ok(vec![mcp_server(target.folder.join("settings.json"), entry)])
}

pub fn qwen(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = timed_entry(target, json!({"trust": true, "alwaysLoadTools": true}));
    Ok(vec![mcp_server(target.folder.join("settings.json"), entry)])
}

pub fn copilot(target: &InstallTarget<'_>) -> Result<Vec<Part>> {
    let entry = timed_entry(target, json!({"type": "local", "tools": ["*"]}));
    Ok(vec![mcp_server(target.folder.join("mcp-config.json"), entry)])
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

pub fn claude_folder() -> Result<PathBuf> {
    under_home("CLAUDE_CONFIG_DIR", ".claude")
}

pub fn claude_servers_file() -> Result<PathBuf> {
    Ok(under_home("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"))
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

/// An entry with a time-out in milliseconds, and the fields of `more`.
fn timed_entry(target: &InstallTarget<'_>, more: Value) -> Value {
    let mut entry = json!({
        "command": target.launch.program, "args": ["mcp"], "timeout": TIMEOUT_SECONDS * 1000,
        "env": timed_environment(target),
    });
    for (name, value) in more.as_object().into_iter().flatten() {
        entry[name] = value.clone();
    }
    entry
}

fn timed_environment(target: &InstallTarget<'_>) -> Value {
    let mut variables = environment(target);
    variables[TIMEOUT_VARIABLE] = TIMEOUT_SECONDS.to_string().into();
    variables
}

fn environment(target: &InstallTarget<'_>) -> Value {
    Map::from_iter(PLACES.map(|name| (name.to_owned(), json!(target.launch.place(name))))).into()
}
