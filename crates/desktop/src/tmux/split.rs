//! A pane beside the agent that shows one interview, and closes when that ends.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use querent_answering::InterviewId;
use querent_config::folders;
use querent_core::TmuxPane;

/// A new pane gets the variables of tmux's server, which may lead to another store.
const PASSED_VARIABLES: [&str; 4] = ["HOME", "QUERENT_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

pub struct Split(TmuxPane);

impl Split {
    /// The focus stays where it is, since the person may be typing there.
    pub fn open(agent: &TmuxPane, id: &InterviewId, folder: &Path) -> Result<Self> {
        ensure!(exists(agent), "the agent's pane has gone");
        let mut tmux = command(agent, "split-window");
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
        Ok(Self(TmuxPane { id: output(tmux)?, ..agent.clone() }))
    }

    pub fn is_open(&self) -> bool {
        exists(&self.0)
    }

    pub fn close(self) {
        if self.is_open()
            && let Err(error) = output(command(&self.0, "kill-pane"))
        {
            tracing::warn!(cause = format!("{error:#}"), "cannot close the tmux pane");
        }
    }
}

fn exists(pane: &TmuxPane) -> bool {
    let mut tmux = command(pane, "display-message");
    tmux.args(["-p", "#{pid} #{pane_id}"]);
    output(tmux).is_ok_and(|found| found == format!("{} {}", pane.server_pid, pane.id))
}

fn command(pane: &TmuxPane, verb: &str) -> Command {
    let mut tmux = Command::new("tmux");
    tmux.args(["-S", &pane.socket, verb, "-t", &pane.id]).stdin(Stdio::null());
    tmux
}

fn output(mut tmux: Command) -> Result<String> {
    let output = tmux.output().context("cannot run tmux")?;
    ensure!(output.status.success(), "tmux: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
