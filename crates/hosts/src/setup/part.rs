//! One file of an agent's that Querent adds to, and changing it safely.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::entry::NAME;
use super::{claude_settings, json, toml};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Part {
    pub path: PathBuf,
    content: PartContent,
    /// Whether it takes the questions of the host's own tool. The rest works without it.
    pub is_hook: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Add,
    Remove,
}

pub enum PartContent {
    /// An MCP server, in this table of a JSON file.
    Json {
        table: &'static str,
        entry: Value,
    },
    /// An MCP server in Codex's file.
    Toml(Value),
    ClaudeHooks(Value),
    ClaudePermission,
    /// A file of Querent's own. One without the mark is somebody else's.
    Whole {
        text: String,
        mark: &'static str,
    },
}

/// A planned change. All are planned before any is made, so that one bad file stops them all.
pub struct FileChange {
    /// They are all in one file.
    parts: Vec<Part>,
    old: Option<String>,
    new: String,
    direction: Direction,
}

/// One change for each file that would differ.
pub fn plan(parts: Vec<Part>, direction: Direction) -> Result<Vec<FileChange>> {
    let mut changes: Vec<FileChange> = Vec::new();
    for part in parts {
        match changes.iter_mut().find(|change| change.parts[0].path == part.path) {
            Some(change) => {
                change.new = part.rewrite(&change.new, direction)?;
                change.parts.push(part);
            }
            None => {
                let old = part.read()?;
                let new = part.rewrite(old.as_deref().unwrap_or_default(), direction)?;
                changes.push(FileChange { parts: vec![part], old, new, direction });
            }
        }
    }
    changes.retain(|change| change.new != change.old.as_deref().unwrap_or_default());
    Ok(changes)
}

impl Part {
    pub fn new(path: PathBuf, content: PartContent) -> Self {
        Self { path, content, is_hook: false }
    }

    pub fn hook(path: PathBuf, content: PartContent) -> Self {
        Self { path, content, is_hook: true }
    }

    /// Where the person would look for it.
    pub fn place(&self) -> String {
        let own_folder = self.path.parent().filter(|folder| folder.ends_with(NAME));
        own_folder.unwrap_or(&self.path).display().to_string()
    }

    pub fn is_installed(&self) -> Result<bool> {
        self.would_change(Direction::Remove)
    }

    pub fn would_change(&self, direction: Direction) -> Result<bool> {
        let old = self.read()?.unwrap_or_default();
        Ok(self.rewrite(&old, direction)? != old)
    }

    fn read(&self) -> Result<Option<String>> {
        read(&self.path).with_context(|| self.left_alone())
    }

    fn rewrite(&self, whole: &str, direction: Direction) -> Result<String> {
        let body = whole.trim_start_matches(BYTE_ORDER_MARK);
        let new = match direction {
            Direction::Add => self.content.added_to(body),
            Direction::Remove => self.content.taken_from(body),
        };
        Ok(whole[..whole.len() - body.len()].to_owned()
            + &new.with_context(|| self.left_alone())?)
    }

    fn left_alone(&self) -> String {
        format!("{} was left alone", self.path.display())
    }
}

impl PartContent {
    fn added_to(&self, old: &str) -> Result<String> {
        match self {
            PartContent::Json { table, entry } => json::with_server(old, table, entry),
            PartContent::Toml(entry) => toml::with_server(old, entry),
            PartContent::ClaudeHooks(hook) => claude_settings::with_hooks(old, hook),
            PartContent::ClaudePermission => claude_settings::with_permission(old),
            PartContent::Whole { text, .. } => self.taken_from(old).map(|_| text.clone()),
        }
    }

    fn taken_from(&self, old: &str) -> Result<String> {
        match self {
            PartContent::Json { table, .. } => json::without_server(old, table),
            PartContent::Toml(_) => toml::without_server(old),
            PartContent::ClaudeHooks(_) => claude_settings::without_hooks(old),
            PartContent::ClaudePermission => claude_settings::without_permission(old),
            PartContent::Whole { mark, .. } if old.is_empty() || old.contains(mark) => {
                Ok(String::new())
            }
            PartContent::Whole { .. } => bail!("Querent did not write it"),
        }
    }
}

impl FileChange {
    /// It shows only Querent's own entry, since the rest of such a file often holds keys.
    pub fn describe_dry_run(&self) -> String {
        let Part { path, content, .. } = &self.parts[0];
        let path = path.display();
        match (content, self.direction == Direction::Add) {
            (PartContent::Whole { .. }, true) => format!("Would write {path}"),
            (PartContent::Whole { .. }, false) => format!("Would delete {path}"),
            (_, true) => {
                let add = |text: String, part: &Part| part.content.added_to(&text);
                let entry = self.parts.iter().try_fold(String::new(), add).unwrap_or_default();
                format!("Would add to {path}:\n{}", entry.trim_end())
            }
            (_, false) => format!("Would take Querent's entry out of {path}"),
        }
    }

    /// Returns what was done, for the person.
    pub fn make(&self) -> Result<String> {
        self.write().with_context(|| format!("cannot change {}", self.parts[0].path.display()))
    }

    fn write(&self) -> Result<String> {
        let Part { path, content, .. } = &self.parts[0];
        let is_own = matches!(content, PartContent::Whole { .. });
        if is_own && self.direction == Direction::Remove {
            fs::remove_file(path)?;
            // This fails if the folder holds anything else, and then it should stay.
            let _ = path.parent().map(fs::remove_dir);
            return Ok(format!("Deleted {}", path.display()));
        }
        // The file may be a link into the person's dotfiles.
        let target = path.canonicalize().unwrap_or_else(|_| path.clone());
        ensure!(!target.is_symlink(), "it is a link to nothing");
        // A new file has no permissions to keep, and the write reports any other failure.
        let permissions = target.metadata().ok().map(|it| it.permissions());
        ensure!(!permissions.as_ref().is_some_and(fs::Permissions::readonly), "it is read-only");
        let mut done = format!("Wrote {}", path.display());
        if let Some(old) = self.old.as_ref().filter(|_| !is_own) {
            let backup = path.with_added_extension("querent-backup");
            replace(&backup, old, permissions.clone())?;
            let name = backup.file_name().unwrap_or_default().display();
            done = format!("Changed {} (the old one is {name})", path.display());
        }
        ensure!(read(path)? == self.old, "another program has just changed it; try again");
        replace(&target, &self.new, permissions)?;
        Ok(done)
    }
}

fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

fn replace(path: &Path, text: &str, permissions: Option<fs::Permissions>) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(querent_system::files::write_atomically(path, text, permissions)?)
}
