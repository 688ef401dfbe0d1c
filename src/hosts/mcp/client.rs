//! What a client's name says about its host.

use std::path::PathBuf;

use anyhow::Result;
use querent_core::{Millis, text};

use super::tools::Tool;
use crate::folders;

/// Inside the 60 s that most clients allow.
pub const USUAL_WAIT: Millis = 45_000;

const HOSTS: [&str; 5] = ["claude", "codex", "cursor", "gemini", "opencode"];
const LONGEST_NAME: usize = 24;

pub struct Client {
    pub name: String,
    /// Given by hosts that name the conversation which a call comes from.
    pub thread: Option<String>,
    pub takes_progress: bool,
}

impl Client {
    /// What the inbox calls this agent.
    pub fn host(&self) -> String {
        let name = text::one_line(&text::clean(&self.name)).to_lowercase();
        match HOSTS.into_iter().find(|host| name.contains(host)) {
            Some(host) => host.to_owned(),
            None if name.is_empty() => "mcp".to_owned(),
            None => name.chars().take(LONGEST_NAME).collect(),
        }
    }

    /// How long a call may take before its host would give up on it.
    pub fn max_wait(&self, tool: Tool) -> Millis {
        match (self.host().as_str(), tool) {
            // After two minutes it moves the call to the background, and the model carries on.
            ("claude", _) if self.name == "claude-code" => 110_000,
            // These drop a call without saying so. That loses nothing once the model has the id.
            ("codex", Tool::Wait) => 270_000,
            ("gemini", Tool::Wait) => 540_000,
            // Progress restarts their clocks.
            ("opencode" | "pi", _) if self.takes_progress => 1_800_000,
            _ => USUAL_WAIT,
        }
    }

    /// The project. Editors start a server in the home folder, and name the project beside it.
    pub fn folder(&self) -> Result<PathBuf> {
        let named = match self.host().as_str() {
            "claude" => folders::from_env("CLAUDE_PROJECT_DIR"),
            "cursor" => std::env::var("WORKSPACE_FOLDER_PATHS")
                .ok()
                .and_then(|list| list.split([',', ';']).next().map(PathBuf::from)),
            _ => None,
        };
        named.filter(|folder| folder.is_dir()).map_or_else(folders::current, Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_named_plainly_and_waits_within_its_limit() {
        for (name, takes_progress, host, seconds) in [
            ("claude-code", true, "claude", [110, 110]),
            ("claude-ai", true, "claude", [45, 45]),
            ("codex-mcp-client", true, "codex", [45, 270]),
            ("gemini-cli-mcp-client", true, "gemini", [45, 540]),
            ("Cursor", true, "cursor", [45, 45]),
            ("opencode", false, "opencode", [45, 45]),
            ("pi", true, "pi", [1800, 1800]),
            ("Copilot\n\u{1b}[2JCLI", true, "copilot cli", [45, 45]),
            ("", false, "mcp", [45, 45]),
        ] {
            let client = Client { name: name.into(), thread: None, takes_progress };
            let waits = [Tool::Ask, Tool::Wait].map(|tool| client.max_wait(tool) / 1000);
            assert_eq!((client.host().as_str(), waits), (host, seconds), "{name}");
        }
    }
}
