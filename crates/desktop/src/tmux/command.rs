//! Running tmux.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use querent_core::TmuxPane;
use querent_system::OrLog;

use crate::detached::quiet;

/// A server that is stopped never replies.
const TIMEOUT: Duration = Duration::from_secs(3);

pub fn is_inside_server_of(pane: &TmuxPane) -> bool {
    let server = format!("{},{},", pane.socket, pane.server_pid);
    std::env::var("TMUX").is_ok_and(|own| own.starts_with(&server))
}

/// What a command prints on the pane's server, if it succeeds.
pub fn output(pane: &TmuxPane, args: &[&str]) -> Option<String> {
    read_output(command(pane, args))
}

pub fn command(pane: &TmuxPane, args: &[&str]) -> Command {
    let mut command = Command::new("tmux");
    // Without -u, names lose what is not ASCII unless the locale is UTF-8.
    command.args(["-u", "-S", &pane.socket]).args(args);
    if !is_inside_server_of(pane) {
        // Or that server would take our pane's id for one of its own.
        command.env_remove("TMUX").env_remove("TMUX_PANE");
    }
    command
}

pub fn read_output(mut command: Command) -> Option<String> {
    let mut tmux = quiet(&mut command).stdout(Stdio::piped()).spawn().ok()?;
    let (mut pipe, (sender, printed)) = (tmux.stdout.take()?, channel());
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes))
    });
    let printed = printed.recv_timeout(TIMEOUT);
    if printed.is_err() {
        tmux.kill().or_log("end a tmux that hangs");
    }
    tmux.wait().or_log("wait for tmux").filter(|status| status.success())?;
    Some(String::from_utf8_lossy(&printed.ok()?.ok()?).into_owned())
}
