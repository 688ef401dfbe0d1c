//! Copying text, such as the form's link.

use std::io::Write;
use std::process::{Command, Stdio};

use querent_system::OrLog;

use crate::alerts::terminal;
use crate::detached;

/// Each program, after the variable that shows it would reach the person's clipboard.
const COPIERS: &[(&str, &[&str])] = &[
    ("TMUX", &["tmux", "load-buffer", "-w", "-"]),
    ("WAYLAND_DISPLAY", &["wl-copy"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard"]),
    ("DISPLAY", &["xsel", "--input", "--clipboard"]),
    ("WSL_DISTRO_NAME", &["clip.exe"]),
    #[cfg(target_os = "macos")]
    ("HOME", &["pbcopy"]),
    #[cfg(windows)]
    ("OS", &["clip"]),
];

/// Tries every method, since none reports whether it worked. The text goes through a pipe,
/// because other users can read a command line.
pub fn copy(text: &str) {
    terminal::copy(text);
    let text = text.to_owned();
    std::thread::spawn(move || {
        for (_, words) in COPIERS.iter().filter(|(name, _)| std::env::var_os(name).is_some()) {
            let mut command = Command::new(words[0]);
            command.args(&words[1..]).current_dir(std::env::temp_dir());
            // Most of these programs are not installed on any one machine.
            if let Ok(mut copier) = detached::quiet(&mut command).stdin(Stdio::piped()).spawn() {
                if let Some(mut pipe) = copier.stdin.take() {
                    pipe.write_all(text.as_bytes()).or_log("pass text to a clipboard program");
                }
                copier.wait().or_log("wait for a clipboard program");
            }
        }
    });
}
