//! Running a remote's command.

use std::io;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};

use querent_system::OrLog;

use crate::remotes::Remote;

/// It is ended when this is dropped. What it has started ends with its input, since a shared SSH
/// connection may be among that.
pub struct Process(Child);

pub struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub errors: ChildStderr,
}

impl Process {
    /// `binary` is this program.
    pub fn start(remote: &Remote, binary: &Path) -> io::Result<(Self, Pipes)> {
        let words = remote.command.iter().map(String::as_str).chain(["querent", "link"]);
        let mut command = without_terminal(words.collect(), binary);
        // A project's files must have no say in what runs.
        let home = std::env::home_dir().filter(|home| home.is_dir());
        command.current_dir(home.unwrap_or_else(|| std::path::MAIN_SEPARATOR_STR.into()));
        // Otherwise SSH would open a password dialog at every attempt.
        command.env("SSH_ASKPASS_REQUIRE", "never");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(output), Some(errors)) = pipes else {
            unreachable!("all three were asked for");
        };
        Ok((Self(child), Pipes { input, output, errors }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).or_log("end a remote's command");
    }
}

/// A password prompt opens the terminal itself, and would write over the panel and take its keys.
/// Safe Rust can leave a terminal only after a start, so the command goes through this program.
#[cfg(unix)]
fn without_terminal(words: Vec<&str>, binary: &Path) -> Command {
    let mut command = Command::new(binary);
    command.args(["without-terminal", "--"]).args(words);
    command
}

#[cfg(not(unix))]
fn without_terminal(words: Vec<&str>, _: &Path) -> Command {
    const NO_WINDOW: u32 = 0x0800_0000;
    let mut command = Command::new(words[0]);
    std::os::windows::process::CommandExt::creation_flags(command.args(&words[1..]), NO_WINDOW);
    command
}

/// `querent without-terminal`: becomes the program, in a session of its own. It returns only if
/// that fails.
#[cfg(unix)]
pub fn exec_without_terminal(program: &str, arguments: &[String]) -> io::Error {
    match nix::unistd::setsid() {
        Ok(_) => std::os::unix::process::CommandExt::exec(Command::new(program).args(arguments)),
        Err(cause) => cause.into(),
    }
}

#[cfg(not(unix))]
pub fn exec_without_terminal(_: &str, _: &[String]) -> io::Error {
    io::ErrorKind::Unsupported.into()
}
