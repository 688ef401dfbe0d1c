//! Which window a pane is in now, and going there.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::mpsc::channel;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use querent_core::{TmuxPane, text};

use super::command::{is_inside_server_of, output, read_output};

/// How long a frame waits for a name that was never looked up.
const FIRST_WAIT: Duration = Duration::from_millis(100);
const FRESH_FOR: Duration = Duration::from_secs(2);

/// The last listing of each socket's panes, and when it was asked for.
static LISTINGS: Mutex<BTreeMap<String, (Instant, String)>> = Mutex::new(BTreeMap::new());

#[derive(Debug, thiserror::Error)]
pub enum JumpError {
    #[error("The agent is not known to be in tmux.")]
    NoPane,
    #[error("The agent's tmux pane is gone, or on another machine.")]
    Gone,
    #[error("No terminal is attached to the agent's tmux, where it is in {0}.")]
    Detached(String),
    #[error("tmux did not go to {0}.")]
    Refused(String),
}

/// As `session:window`, or `None` if the pane is gone. It is cheap enough for every frame: the name
/// may be a moment old, and is renewed on another thread.
pub fn window_name(pane: &TmuxPane) -> Option<String> {
    let known = listings().get(&pane.socket).cloned();
    if known.as_ref().is_none_or(|(at, _)| at.elapsed() > FRESH_FOR) {
        let old = known.as_ref().map(|(_, listing)| listing.clone()).unwrap_or_default();
        listings().insert(pane.socket.clone(), (Instant::now(), old));
        let (pane, (listing, listed)) = (pane.clone(), channel::<()>());
        std::thread::spawn(move || {
            let panes = list_panes(&pane);
            listings().insert(pane.socket, (Instant::now(), panes));
            drop(listing);
        });
        if known.is_none() {
            // Nothing is ever sent: the error is the signal.
            let _ = listed.recv_timeout(FIRST_WAIT);
        }
    }
    find_window(&listings().get(&pane.socket)?.1, pane)
}

/// Shows the pane in the terminal that is attached to its tmux, and returns its window's name.
pub fn jump_to(pane: Option<&TmuxPane>) -> Result<String, JumpError> {
    let pane = pane.ok_or(JumpError::NoPane)?;
    let window = find_window(&list_panes(pane), pane).ok_or(JumpError::Gone)?;
    if output(pane, &["list-clients"]).is_none_or(|clients| clients.is_empty()) {
        return Err(JumpError::Detached(window));
    }
    if output(pane, &["switch-client", "-t", &pane.id]).is_none() {
        return Err(JumpError::Refused(window));
    }
    // A popup is in tmux but in no pane, and would cover the one that the person asked for.
    if is_inside_server_of(pane) && std::env::var_os("TMUX_PANE").is_none() {
        output(pane, &["display-popup", "-C"]);
    }
    Ok(window)
}

/// The `TERM` of the terminal around the tmux that this process runs in.
pub(crate) fn outer_terminal() -> Option<String> {
    let mut command = Command::new("tmux");
    command.args(["display-message", "-p", "#{client_termname}"]);
    read_output(command)
}

fn listings() -> MutexGuard<'static, BTreeMap<String, (Instant, String)>> {
    LISTINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn list_panes(pane: &TmuxPane) -> String {
    let format = "#{pid} #{pane_id} #{session_name}:#{window_name}";
    output(pane, &["list-panes", "-a", "-F", format]).unwrap_or_default()
}

fn find_window(listing: &str, pane: &TmuxPane) -> Option<String> {
    let start = format!("{} {} ", pane.server_pid, pane.id);
    listing.lines().find_map(|line| line.strip_prefix(&start)).map(text::clean)
}
