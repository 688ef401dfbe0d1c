//! A project's dotenv file that may take a secret.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use querent_core::secret::dotenv::{self, Dotenv, NotDotenv};
use querent_core::secret::{SecretError, SecretValue};
use querent_core::text;

use crate::{files, paths};

const LARGEST_FILE: usize = 1 << 20;

/// A file inside its project that git does not track. It may not exist yet.
pub struct EnvFile {
    /// Absolute, and free of links.
    path: PathBuf,
    /// As the call gave it.
    written: String,
}

#[derive(Debug, thiserror::Error)]
pub enum EnvFileError {
    #[error("A secret cannot go into {}, because {why}.", text::excerpt(file))]
    Unfit { file: String, why: Unfit },
    #[error(transparent)]
    Value(#[from] SecretError),
}

#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("it leads out of the project")]
    Outside,
    #[error("it is one of git's own files")]
    GitsOwn,
    #[error("it is not named as a private dotenv file is, such as .env, .env.local or app.env")]
    OtherName,
    #[error("git tracks it")]
    Tracked,
    #[error("git did not say whether it tracks it")]
    GitFailed,
    #[error("it is not UTF-8 text of at most 1 MiB")]
    NotText,
    #[error("{0}")]
    NotDotenv(#[from] NotDotenv),
    #[error("it cannot be used: {0}")]
    Io(#[from] io::Error),
}

impl EnvFile {
    /// A relative path starts at `folder`, which is in `project`.
    pub fn find(written: &str, folder: &Path, project: &Path) -> Result<Self, EnvFileError> {
        let path = resolve(&folder.join(paths::expand(written.as_ref())), project);
        let path = path.map_err(|why| EnvFileError::Unfit { file: written.into(), why })?;
        let file = Self { path, written: written.into() };
        file.require_untracked().map_err(|why| file.unfit(why))?;
        // Fails unless it can be read as a dotenv file.
        file.has_value_for("")?;
        if !dotenv::is_file_name(&file.path) {
            return Err(file.unfit(Unfit::OtherName));
        }
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has_value_for(&self, name: &str) -> Result<bool, EnvFileError> {
        let text = self.read().map_err(|why| self.unfit(why))?;
        Ok(Dotenv::parse(&text).map_err(|why| self.unfit(why))?.has_value_for(name))
    }

    pub fn could_be_committed(&self) -> bool {
        paths::repository_of(&self.path).is_some()
            && self.git(&["check-ignore", "--quiet", "--no-index"], "./") == Some(1)
    }

    /// Replaces the file with one that has this variable set, and that only this user can read.
    pub fn set(&self, name: &str, value: &SecretValue) -> Result<(), EnvFileError> {
        let text = self.read().map_err(|why| self.unfit(why))?;
        let changed = Dotenv::parse(&text).map_err(|why| self.unfit(why))?.with(name, value)?;
        std::fs::create_dir_all(self.path.with_file_name(""))
            .and_then(|()| files::write_atomically(&self.path, changed.as_bytes(), None))
            .map_err(|why| self.unfit(why))
    }

    fn read(&self) -> Result<String, Unfit> {
        match files::read_up_to(&self.path, LARGEST_FILE) {
            Ok(bytes) if bytes.len() > LARGEST_FILE => Err(Unfit::NotText),
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| Unfit::NotText),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            Err(error) => Err(error.into()),
        }
    }

    fn require_untracked(&self) -> Result<(), Unfit> {
        let Some(git) = paths::repository_of(&self.path).map(|root| root.join(".git")) else {
            return Ok(());
        };
        if git.is_dir() && !git.join("index").exists() {
            return Ok(());
        }
        // Some file systems ignore case, so `.ENV` may be the tracked `.env`.
        match self.git(&["ls-files", "--error-unmatch"], ":(literal,icase)") {
            Some(0) => Err(Unfit::Tracked),
            Some(1) => Ok(()),
            _ => Err(Unfit::GitFailed),
        }
    }

    /// The exit code of a git command on this file, in the innermost repository that holds it.
    fn git(&self, arguments: &[&str], path_prefix: &str) -> Option<i32> {
        let root = paths::repository_of(&self.path)?;
        let mut path = std::ffi::OsString::from(path_prefix);
        path.push(self.path.strip_prefix(root).ok()?);
        let mut git = Command::new("git");
        // The monitor is the one program that a repository's config could have these commands run.
        git.args(["-c", "core.fsmonitor=", "-C"]).arg(root).args(arguments).arg("--").arg(path);
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS"] {
            git.env_remove(name);
        }
        git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().ok()?.code()
    }

    fn unfit(&self, why: impl Into<Unfit>) -> EnvFileError {
        EnvFileError::Unfit { file: self.written.clone(), why: why.into() }
    }
}

/// Resolves the links in as much of `path` as exists.
fn resolve(path: &Path, project: &Path) -> Result<PathBuf, Unfit> {
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(path);
    let missing = path.strip_prefix(existing).map_err(|_| Unfit::Outside)?;
    if !missing.components().all(|it| matches!(it, Component::Normal(_))) {
        return Err(Unfit::Outside);
    }
    let mut resolved = existing.canonicalize()?;
    resolved.extend(missing);
    let inside = resolved.strip_prefix(project.canonicalize()?).map_err(|_| Unfit::Outside)?;
    if inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
        return Err(Unfit::GitsOwn);
    }
    Ok(resolved)
}
