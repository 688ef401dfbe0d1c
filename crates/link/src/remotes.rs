//! The list of remotes. It is a file of its own beside the person's settings, and no setting, so a
//! project has no way to name one.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use querent_core::text;
use querent_system::{files, ids};

const FILE_NAME: &str = "remotes.json";
const LONGEST_NAME: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Remote {
    pub name: String,
    /// Querent adds `querent link` to it.
    pub command: Vec<String>,
}

/// What links use on this machine.
#[derive(Debug, Clone)]
pub struct LinkPaths {
    pub config: PathBuf,
    pub data: PathBuf,
    /// This program.
    pub binary: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum RemoteError {
    #[error(
        "{} cannot be a remote's name. It starts with a letter or a digit, and goes on with those \
         or with . _ - @",
        text::excerpt(.0)
    )]
    BadName(String),
    #[error("the remote {0} has no command")]
    NoCommand(String),
    #[error(
        "{0} is a remote already, with another command; `querent remote remove {0}` frees the name"
    )]
    Taken(String),
    #[error("there is no remote {}; `querent remote list` shows them", text::excerpt(.0))]
    Unknown(String),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
}

impl Remote {
    /// Without a command, the name is a host for SSH.
    pub fn new(name: &str, mut command: Vec<String>) -> Result<Self, RemoteError> {
        // It goes into ids, paths and links, and SSH would read a leading dash as an option.
        let is_valid = name.len() <= LONGEST_NAME
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-@".contains(c));
        if !is_valid {
            return Err(RemoteError::BadName(name.to_owned()));
        }
        if command.is_empty() {
            command = ["ssh", "-T", name].map(String::from).into();
        }
        Ok(Self { name: name.to_owned(), command })
    }

    /// The command as it would be typed.
    pub fn command_line(&self) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=@,+%".contains(c);
        let quoted = self.command.iter().map(|word| match shlex::try_quote(word) {
            Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into_owned(),
            _ => word.clone(),
        });
        quoted.collect::<Vec<_>>().join(" ")
    }
}

impl LinkPaths {
    /// In the order of their names.
    pub fn remotes(&self) -> Result<Vec<Remote>, RemoteError> {
        let read = files::read_text(&self.config.join(FILE_NAME), 1 << 20);
        let commands: BTreeMap<String, Vec<String>> =
            match read.and_then(|json| Ok(serde_json::from_str(&json)?)) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => BTreeMap::new(),
                read => read.map_err(|cause| self.file_error(cause))?,
            };
        let remote = |(name, command): (String, Vec<String>)| match command.is_empty() {
            true => Err(RemoteError::NoCommand(text::excerpt(&name))),
            false => Remote::new(&name, command),
        };
        commands.into_iter().map(remote).collect()
    }

    pub fn add(&self, remote: &Remote) -> Result<(), RemoteError> {
        let mut remotes = self.remotes()?;
        if remotes.iter().any(|it| it.name == remote.name && it != remote) {
            return Err(RemoteError::Taken(remote.name.clone()));
        }
        remotes.push(remote.clone());
        self.write(&remotes)
    }

    pub fn remove(&self, name: &str) -> Result<Remote, RemoteError> {
        let mut remotes = self.remotes()?;
        let position = remotes.iter().position(|it| it.name == name);
        let removed = remotes.remove(position.ok_or_else(|| RemoteError::Unknown(name.into()))?);
        self.write(&remotes).map(|()| removed)
    }

    /// Where its drafts and counts are. Another command may lead to another machine, which must not
    /// get them.
    pub(crate) fn folder_of(&self, remote: &Remote) -> PathBuf {
        let command = ids::digest(remote.command.join("\0").as_bytes());
        self.shared_folder().join(format!("{}-{}", remote.name, &command[..8]))
    }

    pub(crate) fn shared_folder(&self) -> PathBuf {
        self.data.join("remotes")
    }

    fn write(&self, remotes: &[Remote]) -> Result<(), RemoteError> {
        let commands = BTreeMap::from_iter(remotes.iter().map(|it| (&it.name, &it.command)));
        let write = || {
            files::create_private_folders(&self.config)?;
            let json = serde_json::to_string_pretty(&commands)? + "\n";
            files::write_atomically(&self.config.join(FILE_NAME), json, None)
        };
        write().map_err(|cause| self.file_error(cause))
    }

    fn file_error(&self, cause: io::Error) -> RemoteError {
        RemoteError::File { path: self.config.join(FILE_NAME), cause }
    }
}
