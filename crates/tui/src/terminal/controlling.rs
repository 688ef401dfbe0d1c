//! Asking in the terminal that a script runs in, wherever its standard error goes.

/// While this lives, standard error is the script's terminal.
pub struct ControllingTerminal {
    /// Where standard error went before, if that was elsewhere.
    #[cfg(unix)]
    redirected: Option<std::os::fd::OwnedFd>,
}

#[cfg(unix)]
impl ControllingTerminal {
    /// `None` if there is no terminal, as under cron, or if another program has it.
    pub fn borrow() -> Option<Self> {
        use std::io::{IsTerminal, stderr};

        use nix::sys::termios::{LocalFlags, tcgetattr};
        use nix::unistd::{dup2_stderr, getpgrp, tcgetpgrp};

        let terminal = std::fs::File::options().read(true).write(true).open("/dev/tty").ok()?;
        // A background job would be stopped as soon as it touched the terminal.
        if tcgetpgrp(&terminal).ok()? != getpgrp() {
            return None;
        }
        if stderr().is_terminal() {
            return Some(Self { redirected: None });
        }
        // A program with a screen up, such as an agent that runs this script, reads keys one by one.
        if !tcgetattr(&terminal).ok()?.local_flags.contains(LocalFlags::ICANON) {
            return None;
        }
        let redirected = std::os::fd::AsFd::as_fd(&stderr()).try_clone_to_owned().ok()?;
        dup2_stderr(&terminal).ok()?;
        Some(Self { redirected: Some(redirected) })
    }
}

#[cfg(unix)]
impl Drop for ControllingTerminal {
    fn drop(&mut self) {
        use querent_system::OrLog;
        if let Some(redirected) = &self.redirected {
            let restored = nix::unistd::dup2_stderr(redirected).map_err(std::io::Error::from);
            restored.or_log("restore standard error");
        }
    }
}

#[cfg(not(unix))]
impl ControllingTerminal {
    pub fn borrow() -> Option<Self> {
        std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(Self {})
    }
}
