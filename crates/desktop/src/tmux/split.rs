//! A pane beside the agent that shows one interview, and closes when that ends.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use querent_answering::InterviewId;
use querent_config::folders;
use querent_core::TmuxPane;

use super::command::{command, output, read_output};

/// A new pane gets the variables of tmux's server, which may lead to another store.
const PASSED_VARIABLES: [&str; 4] = ["HOME", "QUERENT_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

pub struct Split(TmuxPane);

impl Split {
    /// The focus stays where it is, since the person may be typing there.
    pub fn open(agent: &TmuxPane, id: &InterviewId, folder: &Path) -> Result<Self> {
        ensure!(exists(agent), "the agent's pane has gone");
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
        Ok(Self(TmuxPane { id: id.trim().to_owned(), ..agent.clone() }))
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
