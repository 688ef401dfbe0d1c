//! Finding the files and folders that a person or a model names.

use std::borrow::Cow;
use std::env;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::files;

/// The paths in a text: it is one path, or else the quoted and escaped ones that a terminal drops,
/// or one on each line. The reading that finds the most files wins.
pub fn split(typed: &str, folder: &Path) -> Vec<String> {
    let typed = typed.trim();
    let lines = typed.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from);
    let whole = vec![typed.to_owned()];
    if find(typed, folder).is_some() {
        return whole;
    }
    let found = |words: &Vec<String>| words.iter().filter_map(|word| find(word, folder)).count();
    let readings = [shlex::split(typed).unwrap_or_default(), lines.collect()];
    readings.into_iter().filter(|words| found(words) > 0).max_by_key(found).unwrap_or(whole)
}

/// The path that a `file://` link names. Any other text is a path already.
pub fn from_link(written: &str) -> Cow<'_, str> {
    match written.strip_prefix("file://") {
        Some(url) => percent_decode_str(url.trim_start_matches("localhost")).decode_utf8_lossy(),
        None => written.into(),
    }
}

pub fn find(written: &str, folder: &Path) -> Option<PathBuf> {
    let path = from_link(written);
    // macOS names screenshots with a narrow no-break space that gets typed as a plain one.
    let screenshot = path.replace(" AM", "\u{202f}AM").replace(" PM", "\u{202f}PM");
    let candidates = [&*path, &screenshot].map(|it| folder.join(expand(Path::new(it))));
    candidates.into_iter().find(|candidate| candidate.is_file())
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let mut found = env::split_paths(&env::var_os("PATH")?).collect::<Vec<_>>().into_iter();
    found.find_map(|folder| Some(folder.join(&name)).filter(|it| it.is_absolute() && it.is_file()))
}

/// The root of the repository that `folder` is in.
pub fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(".git").exists())
}

/// What past decisions are grouped by: the root of the folder's repository, or else the folder.
pub fn project_of(folder: &Path) -> String {
    repository_of(folder).unwrap_or(folder).to_string_lossy().into_owned()
}

/// The branch that is checked out. It is read from the repository's files, because running git
/// would cost time and obey a stranger's config.
pub fn branch_of(folder: &Path) -> Option<String> {
    let root = repository_of(folder)?;
    let read = |path: &Path| files::read_text(path, 4096).ok();
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    let link = read(&root.join(".git"));
    let git = link.as_deref().and_then(|it| it.strip_prefix("gitdir:")).map_or(".git", str::trim);
    let head = read(&root.join(git).join("HEAD"))?;
    Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
}

/// Replaces a leading `~` with the home folder.
pub fn expand(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// The path for a person to read, with `~` for the home folder.
pub fn abbreviate(path: &Path) -> String {
    let below_home = env::home_dir().and_then(|home| path.strip_prefix(home).ok());
    let short = below_home.map(|rest| Path::new("~").iter().chain(rest).collect::<PathBuf>());
    short.as_deref().unwrap_or(path).to_string_lossy().into_owned()
}
