//! Where each agent keeps its configuration, and what Querent adds to it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::{Map, Value, json};

use super::launch::{Launch, PLACES};
use super::part::{Content, Part};
use super::pi;
use crate::folders::{self, from_env};
use crate::settings::Settings;

/// Longer than `querent mcp` holds any call.
const CALL_SECONDS: u32 = 3600;
/// When this runs out, Claude Code takes the question back into its own dialog.
const HOOK_SECONDS: u32 = 24 * 3600;
/// Codex withholds these from a server unless they are listed.
const SURROUNDINGS: [&str; 5] = ["BROWSER", "DISPLAY", "SSH_CONNECTION", "TMUX", "WAYLAND_DISPLAY"];
const SKILL: &str = include_str!("SKILL.md");

#[derive(ValueEnum, Clone, Copy, PartialEq)]
pub enum Agent {
    /// pi, as an extension
    Pi,
    /// oh-my-pi, as an extension
    Omp,
    /// Claude Code, over MCP
    Claude,
    /// Codex, over MCP
    Codex,
    /// opencode, over MCP
    Opencode,
    /// Gemini CLI, over MCP
    Gemini,
    /// Cursor, over MCP
    Cursor,
    /// Any agent with a shell, as an Agent Skill
    Skill,
}

impl Agent {
    pub fn name(self) -> String {
        self.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
    }

    /// The agent's own folder, which is there once it has been used.
    pub fn folder(self) -> Result<PathBuf> {
        let under_home = |name: &str| anyhow::Ok(home()?.join(name));
        let moved_by = |variable, usual| from_env(variable).map_or_else(|| under_home(usual), Ok);
        Ok(match self {
            Agent::Pi => folders::pi_agent()?,
            Agent::Omp => pi::omp_agent(&home()?),
            Agent::Claude => moved_by("CLAUDE_CONFIG_DIR", ".claude")?,
            Agent::Codex => moved_by("CODEX_HOME", ".codex")?,
            Agent::Opencode => moved_by("XDG_CONFIG_HOME", ".config")?.join("opencode"),
            Agent::Gemini => moved_by("GEMINI_CLI_HOME", "")?.join(".gemini"),
            Agent::Cursor => under_home(".cursor")?,
            Agent::Skill => under_home(".agents")?.join("skills"),
        })
    }

    pub fn parts(self, launch: &Launch, settings: &Settings) -> Result<Vec<Part>> {
        let (folder, program) = (self.folder()?, &launch.program);
        let places = PLACES.map(|name| (name.to_owned(), json!(launch.place(name))));
        let env = Value::Object(Map::from_iter(places));
        let millis = CALL_SECONDS * 1000;
        let server = |path, entry| Part::new(path, Content::Json { table: "mcpServers", entry });
        let stdio = json!({"type": "stdio", "command": program, "args": ["mcp"], "env": env});
        Ok(match self {
            Agent::Pi | Agent::Omp => pi::parts(&folder, program, settings)?,
            Agent::Claude => {
                let state = from_env("CLAUDE_CONFIG_DIR").map_or_else(home, Ok)?;
                let command = format!("{} hook claude", launch.shell_words()?);
                let hook = json!({"type": "command", "command": command, "timeout": HOOK_SECONDS});
                vec![
                    server(state.join(".claude.json"), stdio),
                    Part::new(folder.join("settings.json"), Content::Hook(hook)),
                ]
            }
            Agent::Codex => {
                let entry = json!({
                    "command": program, "args": ["mcp"], "tool_timeout_sec": CALL_SECONDS,
                    "env_vars": SURROUNDINGS, "env": env,
                });
                vec![Part::new(folder.join("config.toml"), Content::Toml(entry))]
            }
            Agent::Opencode => {
                let entry = json!({
                    "type": "local", "command": [program, "mcp"], "timeout": millis,
                    "environment": env,
                });
                let [commented, plain] = ["opencode.jsonc", "opencode.json"].map(|name| {
                    let content = Content::Json { table: "mcp", entry: entry.clone() };
                    Part::new(folder.join(name), content)
                });
                let is_in_plain = plain.is_installed().unwrap_or(false);
                vec![if commented.path.exists() && !is_in_plain { commented } else { plain }]
            }
            Agent::Gemini => {
                let entry =
                    json!({"command": program, "args": ["mcp"], "timeout": millis, "env": env});
                vec![server(folder.join("settings.json"), entry)]
            }
            Agent::Cursor => vec![server(folder.join("mcp.json"), stdio)],
            Agent::Skill => {
                let is_bare = launch.is_on_path && launch.places.is_empty();
                let words = if is_bare { "querent".to_owned() } else { launch.shell_words()? };
                let text = SKILL.replace("{querent}", &words);
                let content = Content::Whole { text, mark: "`querent install skill` writes" };
                vec![Part::new(folder.join("querent").join("SKILL.md"), content)]
            }
        })
    }

    pub fn next_step(self) -> &'static str {
        match self {
            Agent::Pi => "Start pi, or run /reload in it.",
            Agent::Omp => "Start omp, or start it again.",
            Agent::Gemini => {
                "Restart Gemini CLI in a trusted folder, and answer in `querent inbox`."
            }
            _ => "Restart the agent, and answer in `querent inbox`.",
        }
    }
}

fn home() -> Result<PathBuf> {
    std::env::home_dir().context("there is no home folder; set HOME")
}
