//! One file of an agent's that Querent adds to, and changing it safely.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{json, toml};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Part {
    pub path: PathBuf,
    content: PartContent,
}

pub enum PartContent {
    /// An MCP server, in this table of a JSON file.
    Json { table: &'static str, entry: Value },
    /// An MCP server in Codex's file.
    Toml(Value),
    /// A hook in Claude Code's settings.
    Hook(Value),
    /// A file of Querent's own. One without the mark is somebody else's.
    Whole { text: String, mark: &'static str },
}

/// A planned change. All are planned before any is made, so that one bad file stops them all.
pub struct FileChange {
    part: Part,
    old: Option<String>,
    new: String,
    adds: bool,
}

impl Part {
    pub fn new(path: PathBuf, content: PartContent) -> Self {
        Self { path, content }
    }

    pub fn is_hook(&self) -> bool {
        matches!(self.content, PartContent::Hook(_))
    }

    /// Where the person would look for it.
    pub fn place(&self) -> String {
        let own_folder =
            self.path.parent().filter(|_| matches!(self.content, PartContent::Whole { .. }));
        own_folder.unwrap_or(&self.path).display().to_string()
    }

    pub fn is_installed(&self) -> Result<bool> {
        Ok(self.rewrite(PartContent::taken_from)?.is_some())
    }

    /// `None` if it is there and up to date.
    pub fn adding(self) -> Result<Option<FileChange>> {
        let texts = self.rewrite(PartContent::added_to)?;
        Ok(texts.map(|(old, new)| FileChange { part: self, old, new, adds: true }))
    }

    pub fn removing(self) -> Result<Option<FileChange>> {
        let texts = self.rewrite(PartContent::taken_from)?;
        Ok(texts.map(|(old, new)| FileChange { part: self, old, new, adds: false }))
    }

    /// The file as it is and as it would be, if they differ.
    fn rewrite(
        &self,
        change: fn(&PartContent, &str) -> Result<String>,
    ) -> Result<Option<(Option<String>, String)>> {
        let left_alone = || format!("{} was left alone", self.path.display());
        let old = read(&self.path).with_context(left_alone)?;
        let whole = old.as_deref().unwrap_or_default();
        let body = whole.trim_start_matches(BYTE_ORDER_MARK);
        let new = change(&self.content, body).with_context(left_alone)?;
        let mark = &whole[..whole.len() - body.len()];
        let new = (new != body).then(|| format!("{mark}{new}"));
        Ok(new.map(|new| (old, new)))
    }
}

impl PartContent {
    fn added_to(&self, old: &str) -> Result<String> {
        match self {
            PartContent::Json { table, entry } => json::with_server(old, table, entry),
            PartContent::Toml(entry) => toml::with_server(old, entry),
            PartContent::Hook(hook) => json::with_hook(old, hook),
            PartContent::Whole { text, .. } => self.taken_from(old).map(|_| text.clone()),
        }
    }

    fn taken_from(&self, old: &str) -> Result<String> {
        match self {
            PartContent::Json { table, .. } => json::without_server(old, table),
            PartContent::Toml(_) => toml::without_server(old),
            PartContent::Hook(_) => json::without_hook(old),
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
        let Part { path, content } = &self.part;
        let path = path.display();
        match (content, self.adds) {
            (PartContent::Whole { .. }, true) => format!("Would write {path}"),
            (PartContent::Whole { .. }, false) => format!("Would delete {path}"),
            (_, true) => {
                let entry = content.added_to("").unwrap_or_default();
                format!("Would add to {path}:\n{}", entry.trim_end())
            }
            (_, false) => format!("Would take Querent's entry out of {path}"),
        }
    }

    /// Returns what was done, for the person.
    pub fn make(&self) -> Result<String> {
        self.write().with_context(|| format!("cannot change {}", self.part.path.display()))
    }

    fn write(&self) -> Result<String> {
        let Part { path, content } = &self.part;
        let is_own = matches!(content, PartContent::Whole { .. });
        if is_own && !self.adds {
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
