//! Marking a herdr pane as blocked.

use std::env;
use std::process::Command;

use serde::{Deserialize, Serialize};

use querent_system::now;

const SOURCE: &str = "user:querent";

#[derive(Serialize, Deserialize)]
pub struct Pane {
    id: String,
    agent: String,
    /// Rises with time, so that a late release cannot undo the next question's report.
    sequence: i64,
}

impl Pane {
    /// The pane that this process runs in, if any.
    pub fn here(host: &str) -> Option<Self> {
        let id = env::var("HERDR_PANE_ID").ok().filter(|id| !id.is_empty())?;
        // herdr ignores a report that contradicts it, and knows "claude-code" as "claude".
        let mut words = host.split(|c: char| !c.is_ascii_alphanumeric());
        let agent = words.find(|word| !word.is_empty()).unwrap_or(host).to_lowercase();
        (env::var_os("HERDR_ENV")? == "1").then(|| Self { id, agent, sequence: now() * 2 })
    }

    pub fn block(&self, message: &str) -> [Command; 2] {
        [
            self.about_agent("report-agent", 0, &["--state", "blocked", "--message", message]),
            self.command("report-metadata", &["--token", "summary=answering question"]),
        ]
    }

    pub fn release(&self) -> [Command; 2] {
        [
            self.about_agent("release-agent", 1, &[]),
            self.command("report-metadata", &["--clear-token", "summary"]),
        ]
    }

    fn about_agent(&self, verb: &str, step: i64, more: &[&str]) -> Command {
        let mut command = self.command(verb, &["--agent", &self.agent]);
        command.args(more).args(["--seq", &(self.sequence + step).to_string()]);
        command
    }

    fn command(&self, verb: &str, more: &[&str]) -> Command {
        let mut command = Command::new("herdr");
        command.args(["pane", verb, &self.id, "--source", SOURCE]).args(more);
        command
    }
}
