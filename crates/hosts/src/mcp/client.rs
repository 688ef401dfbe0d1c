//! What a client's name says about its host.

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use querent_config::folders;
use querent_core::{Millis, Origin, text};
use querent_desktop::alerts::terminal;
use querent_desktop::tmux;
use serde::Deserialize;
use serde_json::Value;

use super::tools::{ORIGIN_FIELD, Tool};
use crate::claude_transcript;
use crate::setup::TIMEOUT_VARIABLE;
use crate::table::{self, Applies, McpClient, Trait, USUAL_WAIT};

const LONGEST_NAME: usize = 24;
/// How long before its host's time-out a call returns.
const MARGIN: Millis = 60_000;

/// Kept from the start, since the project may be deleted while its answers are still awaited.
static WORKING_FOLDER: OnceLock<Option<PathBuf>> = OnceLock::new();

pub fn remember_folder() -> Option<&'static PathBuf> {
    WORKING_FOLDER.get_or_init(|| folders::current().ok()).as_ref()
}

#[derive(Default)]
pub struct Client {
    pub name: String,
    /// Given by hosts that name the conversation which a call comes from.
    pub thread: Option<String>,
    pub takes_progress: bool,
    /// Whether it declares elicitation, and the server can send it requests.
    pub takes_forms: bool,
}

impl Client {
    /// What the inbox calls this agent.
    pub fn host(&self) -> String {
        let name = self.plain_name();
        match table::of_mcp_client(&name) {
            Some((host, _)) => host.name.to_owned(),
            None if name.is_empty() => "mcp".to_owned(),
            None => name.chars().take(LONGEST_NAME).collect(),
        }
    }

    /// How long a call may take before its host would give up on it.
    pub fn max_wait(&self, tool: Tool) -> Millis {
        let installed = env::var(TIMEOUT_VARIABLE).ok().and_then(|it| it.parse::<u32>().ok());
        let installed = installed.filter(|_| tool == Tool::Wait || !self.has(Trait::DropsCalls));
        if let Some(limit) = installed.map(|seconds| Millis::from(seconds) * 1000) {
            return limit - MARGIN.min(limit / 4);
        }
        let waits = self.known().map(|client| client.waits).filter(|waits| match waits.applies {
            Applies::Always => true,
            Applies::WithProgress => self.takes_progress,
        });
        waits.map_or(USUAL_WAIT, |waits| if tool == Tool::Wait { waits.wait } else { waits.ask })
    }

    /// Any other client that declares forms might have its model fill them in.
    pub fn shows_forms(&self) -> bool {
        self.takes_forms && self.has(Trait::ShowsForms)
    }

    pub fn shows_progress(&self) -> bool {
        self.takes_progress && self.has(Trait::ShowsProgress) && terminal::agent_is_interactive()
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.known().is_some_and(|client| client.traits.contains(&wanted))
    }

    /// Where this call comes from, as far as its host tells.
    pub fn origin(&self, arguments: &str) -> Origin {
        let call: Value = serde_json::from_str(arguments).unwrap_or_default();
        let given =
            match self.has(Trait::HasTranscript).then(claude_transcript::of_parent).flatten() {
                Some(transcript) => claude_transcript::read_origin(&transcript),
                None => Origin::deserialize(&call[ORIGIN_FIELD]).unwrap_or_default(),
            };
        Origin { pane: tmux::current_pane().filter(|_| !self.has(Trait::SharesServers)), ..given }
    }

    /// The project. An editor's variable may list several folders, of which the first counts.
    pub fn folder(&self) -> Result<PathBuf> {
        let named = self.known().and_then(|client| folders::from_env(client.project_variable?));
        let first = named
            .iter()
            .filter_map(|list| list.to_str()?.split([',', ';']).next())
            .map(PathBuf::from);
        let found = named.clone().into_iter().chain(first).find(|folder| folder.is_dir());
        found.or_else(|| remember_folder().cloned()).map_or_else(folders::current, Ok)
    }

    fn known(&self) -> Option<&'static McpClient> {
        table::of_mcp_client(&self.plain_name()).map(|(_, client)| client)
    }

    fn plain_name(&self) -> String {
        text::one_line(&text::clean(&self.name)).to_lowercase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_named_plainly_and_waits_within_its_limit() {
        for (name, takes_progress, host, seconds) in [
            ("claude-code", true, "claude", [110, 110]),
            ("claude-ai", true, "claude-ai", [45, 45]),
            ("codex-mcp-client", true, "codex", [45, 270]),
            ("gemini-cli-mcp-client", true, "gemini", [45, 540]),
            ("Cursor", true, "cursor", [45, 45]),
            ("opencode", false, "opencode", [45, 45]),
            ("pi", true, "pi", [14400, 14400]),
            ("Other\n\u{1b}[2JCLI", true, "other cli", [45, 45]),
            ("", false, "mcp", [45, 45]),
        ] {
            let client = Client { name: name.into(), takes_progress, ..Client::default() };
            let waits = [Tool::Ask, Tool::Wait].map(|tool| client.max_wait(tool) / 1000);
            assert_eq!((client.host().as_str(), waits), (host, seconds), "{name}");
        }
    }
}
