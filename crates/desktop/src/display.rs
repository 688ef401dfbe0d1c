//! Whether a window opened here would be seen, and what to tell the person if not.

pub fn has_desktop() -> bool {
    let has_display =
        cfg!(any(target_os = "macos", windows)) || is_set(&["DISPLAY", "WAYLAND_DISPLAY"]);
    has_display && !is_over_ssh() && !is_wsl()
}

/// Editors that work over SSH set BROWSER to a helper that opens it on the person's side.
pub fn can_open_window() -> bool {
    has_desktop() || is_set(&["BROWSER"])
}

pub fn advice(port: u16) -> Option<String> {
    if has_desktop() {
        return None;
    }
    if is_wsl() && !is_over_ssh() {
        return Some("Open the link in a Windows browser; WSL forwards the port.".into());
    }
    let machine = querent_system::ids::machine_name();
    let forward = format!("ssh -L {port}:127.0.0.1:{port} {machine}");
    Some(format!("From another machine, forward the port first: {forward}"))
}

pub(crate) fn is_over_ssh() -> bool {
    is_set(&["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"])
}

pub(crate) fn is_wsl() -> bool {
    is_set(&["WSL_DISTRO_NAME", "WSL_INTEROP"])
}

pub(crate) fn is_set(names: &[&str]) -> bool {
    names.iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}
