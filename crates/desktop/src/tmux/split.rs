//! A pane beside the agent that shows one interview, and closes when that ends.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use querent_answering::InterviewId;
use querent_config::folders;
use querent_core::TmuxPane;

use super::command::{command, output, read_output};

/// A new pane gets the variables of tmux's server, which may lead to another store.
const PASSED_VARIABLES: [&str; 4] = ["HOME", "QUERENT_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
/// A smaller pane would leave neither the agent nor the question readable.
const FEWEST_ROWS: u32 = 20;

pub struct Split(TmuxPane);

impl Split {
    /// The focus stays where it is, since the person may be typing there.
    pub fn open(agent: &TmuxPane, id: &InterviewId, folder: &Path) -> Result<Self> {
        ensure!(exists(agent), "the agent's pane has gone");
        let size =
            ["display-message", "-t", &agent.id, "-p", "#{window_zoomed_flag} #{pane_height}"];
        let rows = output(agent, &size).and_then(|it| it.trim().strip_prefix("0 ")?.parse().ok());
        ensure!(
            rows >= Some(FEWEST_ROWS),
            "the agent's pane is too small, or its window is zoomed"
        );
        let mut tmux = command(agent, &["split-window", "-t", &agent.id]);
        tmux.args(["-d", "-l", "45%", "-P", "-F", "#{pane_id}"]);
        for name in PASSED_VARIABLES {
            let value = std::env::var(name).unwrap_or_default();
            tmux.arg("-e").arg(format!("{name}={value}"));
        }
        // With several words, tmux runs no shell. The pane starts in the folder of this command.
        tmux.arg(folders::binary()?).args(["inbox", id.as_str()]);
        if folder.is_dir() {
            tmux.current_dir(folder);
        }
        let id = read_output(tmux).context("tmux did not split the window")?;
        let pane = TmuxPane { id: id.trim().to_owned(), ..agent.clone() };
        // Otherwise it could get the agent's keys, or stay when it has ended.
        for option in ["synchronize-panes", "remain-on-exit"] {
            output(&pane, &["set-option", "-p", "-t", &pane.id, option, "off"]);
        }
        Ok(Self(pane))
    }

    pub fn is_open(&self) -> bool {
        exists(&self.0)
    }

    pub fn close(self) {
        if self.is_open() && output(&self.0, &["kill-pane", "-t", &self.0.id]).is_none() {
            tracing::warn!("tmux did not close the pane");
        }
    }
}

fn exists(pane: &TmuxPane) -> bool {
    let found = output(pane, &["display-message", "-t", &pane.id, "-p", "#{pid} #{pane_id}"]);
    found.is_some_and(|found| found.trim() == format!("{} {}", pane.server_pid, pane.id))
}
