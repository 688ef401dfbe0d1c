//! Hosts start a server with a handful of variables. The host's own environment still says where
//! the store and the desktop are.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::Command;

use querent_config::folders;
use querent_system::Loggable;

/// Places only. A host's keys and tokens stay with the host.
const NAMES: &[&str] = &[
    "BROWSER",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "GLIMPSE_BINARY_PATH",
    "PI_CODING_AGENT_DIR",
    "QUERENT_HOME",
    "QUERENT_LOG",
    "SSH_CLIENT",
    "SSH_CONNECTION",
    "SSH_TTY",
    "TMUX",
    "TMUX_PANE",
    "WAYLAND_DISPLAY",
    "WSL_DISTRO_NAME",
    "WSL_INTEROP",
    "XAUTHORITY",
];
const PREFIXES: &[&str] = &["HERDR_", "XDG_"];

/// Starts this process over with the variables that it lacks, since setting them in place is
/// unsafe. It returns if there are none, as it does the second time round.
pub fn recover() {
    let Ok(listing) = std::fs::read(format!("/proc/{}/environ", parent_id())) else { return };
    let mut variables: Vec<_> = listing.split(|byte| *byte == 0).filter_map(variable).collect();
    // A server that was given a home of its own is meant to be apart from the host's.
    let is_apart = env::var_os("HOME").is_some_and(|own| !variables.contains(&("HOME", &own)));
    variables.retain(|(name, _)| is_wanted(name) && env::var_os(name).is_none());
    if !is_apart
        && !variables.is_empty()
        && let Ok(binary) = folders::binary()
    {
        let error = Command::new(binary).args(env::args_os().skip(1)).envs(variables).exec();
        error.log("restart with the host's variables");
    }
}

fn variable(entry: &[u8]) -> Option<(&str, &OsStr)> {
    let (name, value) = entry.split_at(entry.iter().position(|byte| *byte == b'=')?);
    Some((str::from_utf8(name).ok()?, OsStr::from_bytes(&value[1..])))
}

fn is_wanted(name: &str) -> bool {
    NAMES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
