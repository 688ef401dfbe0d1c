//! Marking a herdr pane as blocked.

use std::env;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use querent_system::now;

use super::programs::Running;

const SOURCE: &str = "user:querent";
const WORKING_LABEL: &str = "working=waiting for your answer";
const TIMEOUT: Duration = Duration::from_secs(2);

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

    /// herdr drops the report if its own integration owns the pane. It still takes the label, and
    /// then it is asked for the notification that it would have shown by itself.
    pub fn block(&self, message: &str) {
        run(self.about_agent("report-agent", 0, &["--state", "blocked", "--message", message]));
        let label = ["--token", "summary=answering question", "--state-label", WORKING_LABEL];
        run(self.command("report-metadata", &label));
        let status = run(herdr(&["agent", "get", &self.id]));
        if status.contains("agent_status") && !status.contains("\"blocked\"") {
            run(herdr(&[
                "notification",
                "show",
                "Querent",
                "--body",
                message,
                "--sound",
                "request",
            ]));
        }
    }

    pub fn release(&self) {
        run(self.about_agent("release-agent", 1, &[]));
        run(self.command("report-metadata", &["--clear-token", "summary", "--clear-state-labels"]));
    }

    fn about_agent(&self, verb: &str, step: i64, more: &[&str]) -> Command {
        let mut command = self.command(verb, &["--agent", &self.agent]);
        command.args(more).args(["--seq", &(self.sequence + step).to_string()]);
        command
    }

    fn command(&self, verb: &str, more: &[&str]) -> Command {
        let mut command = herdr(&["pane", verb, &self.id, "--source", SOURCE]);
        command.args(more);
        command
    }
}

fn herdr(arguments: &[&str]) -> Command {
    let own = env::var_os("HERDR_BIN_PATH").filter(|path| !path.is_empty());
    let mut command = Command::new(own.unwrap_or("herdr".into()));
    command.args(arguments);
    command
}

/// What it prints, if it ends in time.
fn run(command: Command) -> String {
    Running::output(command, TIMEOUT).unwrap_or_default()
}
