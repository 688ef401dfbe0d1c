//! Why a link is down, and what the person can do about it.

use std::time::Duration;

use super::translation::label;
use crate::frames::FrameError;
use crate::remotes::Remote;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LONGEST_QUOTE: usize = 500;
/// Each attempt counts as a wrong password, and many of those get a machine banned.
const AFTER_PASSWORD_PROMPT: Duration = Duration::from_secs(15 * 60);
const AFTER_REFUSED_KEY: Duration = Duration::from_secs(60);

pub enum Ending {
    NotStarted(std::io::Error),
    Frame(FrameError),
    Silent,
    /// This machine has slept, or its clock was set.
    Slept,
    /// The near side has dropped it.
    Dropped,
}

/// How far a connection got, and what its command printed beside the messages.
#[derive(Default)]
pub struct Attempt {
    pub version: Option<String>,
    pub was_online: bool,
    pub noise_lines: usize,
    /// The end of its standard error, and of its output before the greeting.
    pub said: String,
}

pub struct Diagnosis {
    /// It follows "NAME is offline: ", and has no full stop.
    pub why: String,
    /// Set where trying again soon would do harm.
    pub pause: Option<Duration>,
}

impl Attempt {
    pub fn hear(&mut self, text: &str) {
        self.said += text;
        let excess = self.said.len().saturating_sub(4096);
        self.said.drain(..self.said.ceil_char_boundary(excess));
    }

    /// With no terminal to ask on, SSH tries an empty password, and then does so again.
    pub fn is_trying_passwords(&self) -> bool {
        self.version.is_none() && self.said.contains("Permission denied, please try again")
    }

    pub fn diagnose(&self, ending: &Ending, remote: &Remote) -> Diagnosis {
        let why = match ending {
            Ending::NotStarted(cause) => format!("cannot run {}: {cause}", remote.command[0]),
            Ending::Frame(FrameError::OtherProtocol { is_newer, version }) => format!(
                "it has Querent {version}, which cannot link with {VERSION}; upgrade Querent {}",
                if *is_newer { "here" } else { "there" }
            ),
            Ending::Frame(FrameError::Terminal) => {
                "its command gives it a terminal, which changes what is sent; use `ssh -T`, or \
                 `docker exec -i` without -t"
                    .into()
            }
            Ending::Frame(FrameError::TooMuchNoise) => {
                "it prints too much before Querent starts; make the shell's start-up files there \
                 print only in an interactive shell"
                    .into()
            }
            Ending::Frame(FrameError::Malformed) => {
                "it sent something that is no message of Querent's; see that the shell's start-up \
                 files there leave nothing running that prints"
                    .into()
            }
            Ending::Frame(FrameError::TooLarge) => {
                "it sent more than a link takes; dismiss some of its interviews there".into()
            }
            Ending::Silent | Ending::Dropped if self.version.is_some() => {
                "it has stopped answering".into()
            }
            Ending::Slept => "this machine was asleep".into(),
            Ending::Frame(FrameError::Ended) if self.was_online => "the connection was lost".into(),
            Ending::Frame(FrameError::Ended) if self.version.is_some() => match self.last_line() {
                Some(said) if said.starts_with("querent: ") => format!("it says \"{said}\""),
                _ => "the connection ended at once; its command must pass standard input on, as \
                      `docker exec -i` does"
                    .into(),
            },
            _ => return self.diagnose_start(ending, remote),
        };
        Diagnosis { why, pause: None }
    }

    /// For a command that never got as far as Querent's greeting.
    fn diagnose_start(&self, ending: &Ending, remote: &Remote) -> Diagnosis {
        let (name, command, said) = (&remote.name, remote.command_line(), self.said.to_lowercase());
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let is_missing = |line: &str| {
            let names_it = ["querent:", "querent\"", "querent'", "querent’", ": querent"];
            let lacks_it = ["not found", "no such file", "unknown command", "not recognized"];
            let has_any = |phrases: &[&str]| phrases.iter().any(|it| line.contains(it));
            !line.starts_with("querent: cannot") && has_any(&names_it) && has_any(&lacks_it)
        };
        let mut pause = None;
        let why = if says(&["host key verification failed"]) {
            format!(
                "SSH does not know its host key, or the key has changed; run `{command} true` to check it"
            )
        } else if says(&["please try again", "password", "keyboard-interactive", "passphrase"]) {
            pause = Some(AFTER_PASSWORD_PROMPT);
            format!(
                "it asks for a password, which Querent cannot type; set up a key with ssh-copy-id \
                 and ssh-add, so that `{command} true` asks nothing"
            )
        } else if says(&["permission denied (", "too many authentication failures"]) {
            pause = Some(AFTER_REFUSED_KEY);
            format!(
                "it took no SSH key; load yours with ssh-add, so that `{command} true` asks nothing"
            )
        } else if says(&["unrecognized subcommand 'link'"]) {
            format!("its Querent is too old for a link; install {VERSION} there")
        } else if says(&["unrecognized subcommand 'querent'", "unexpected argument 'querent'"]) {
            "Querent adds `querent link` to the command itself; add the remote again without it"
                .into()
        } else if said.lines().any(is_missing) {
            format!(
                "querent is not on its PATH. Install it there, or remove the remote and name the \
                 folder that has it: `querent remote add {name} -- {command} env \
                 PATH=FOLDER:/usr/bin:/bin`"
            )
        } else {
            let advice = format!("try `{command} querent --version`");
            match (self.last_line(), ending) {
                (_, Ending::Silent) => format!("it did not answer; {advice}"),
                (Some(said), _) => format!("its command says \"{said}\""),
                (None, _) => format!("its command ended without starting Querent; {advice}"),
            }
        };
        Diagnosis { why, pause }
    }

    fn last_line(&self) -> Option<String> {
        let line = self.said.lines().rfind(|line| !line.trim().is_empty())?;
        Some(label(line).chars().take(LONGEST_QUOTE).collect())
    }
}
