//! The programs that alerts run. A model's text reaches them only as one argument, with a fixed
//! prefix so that it cannot be read as an option.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use querent_system::OrLog;

use crate::detached::quiet;

const SPEAKERS: [&str; 5] = ["attn", "say", "spd-say --wait", "espeak-ng", "espeak"];

/// A program that is ended, with all that it started, when this is dropped.
pub struct Running(Child);

impl Running {
    pub fn start(mut command: Command) -> Option<Self> {
        quiet(&mut command).spawn().or_log("start an alert's program").map(Self)
    }

    /// Runs a program that prints little, for no longer than `timeout`.
    pub fn output(mut command: Command, timeout: Duration) -> Option<String> {
        let started = quiet(&mut command).stdout(Stdio::piped()).spawn();
        let mut running = Self(started.or_log("start an alert's program")?);
        let pipe = running.0.stdout.take()?;
        running.wait_up_to(timeout);
        drop(running);
        std::io::read_to_string(pipe).or_log("read an alert's program")
    }

    /// Lets it finish, if it does so in time.
    fn wait_up_to(&mut self, timeout: Duration) {
        let started = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) && started.elapsed() < timeout {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use nix::sys::signal::{SIGKILL, SIGTERM, killpg};
            let group = nix::unistd::Pid::from_raw(self.0.id() as i32);
            // Both signals fail if the group has ended already, which is the aim.
            let _ = killpg(group, SIGTERM);
            self.wait_up_to(Duration::from_millis(500));
            let _ = killpg(group, SIGKILL);
        }
        self.0.kill().or_log("end an alert's program");
        self.0.wait().or_log("wait for an alert's program");
    }
}

pub fn shell(line: &str) -> Command {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, line]);
    command
}

/// With the person's own program, or else the first of the usual ones that is there.
pub fn speak(own: Option<&str>, message: &str) -> Option<Running> {
    own.map_or(SPEAKERS.to_vec(), |own| vec![own]).into_iter().find_map(|line| {
        let words = shlex::split(line)?;
        let (program, options) = words.split_first()?;
        let mut command = Command::new(querent_system::paths::expand(program.as_ref()));
        command.args(options).arg(message);
        // Most of the usual programs are not installed, so only the person's own is logged.
        match own {
            Some(_) => Running::start(command),
            None => quiet(&mut command).spawn().ok().map(Running),
        }
    })
}

pub fn notification(title: &str, message: &str) -> Command {
    if cfg!(target_os = "macos") {
        const SCRIPT: &str = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
        let mut command = Command::new("osascript");
        command.args(["-e", SCRIPT, title, message]);
        return command;
    }
    // The body is read for backslash escapes, and then as markup.
    let escapes = [("\\", "\\\\"), ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")];
    let body = escapes.iter().fold(message.to_owned(), |body, (raw, safe)| body.replace(raw, safe));
    let mut command = Command::new("notify-send");
    command.args(["--app-name=Querent", "--", title, &body]);
    command
}
