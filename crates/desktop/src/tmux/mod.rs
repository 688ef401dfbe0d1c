//! The tmux that an agent runs in.

mod command;
mod split;
mod windows;

pub use querent_core::TmuxPane;

pub use self::split::Split;
pub(crate) use self::windows::outer_terminal;
pub use self::windows::{JumpError, jump_to, window_name};

/// The pane that this process runs in, going by its environment.
pub fn current_pane() -> Option<TmuxPane> {
    let (server, id) = (std::env::var("TMUX").ok()?, std::env::var("TMUX_PANE").ok()?);
    // It is `SOCKET,PID,SESSION`, and the socket's path may hold commas.
    let mut fields = server.rsplitn(3, ',').skip(1);
    let (server_pid, socket) = (fields.next()?.parse().ok()?, fields.next()?.to_owned());
    // Anything else would be a pattern to tmux, and might match another pane.
    id.strip_prefix('%')?.parse::<u32>().ok()?;
    Some(TmuxPane { socket, server_pid, id })
}
