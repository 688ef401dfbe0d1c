//! Finding and reading the files that a person or a model names.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use querent_core::text;

/// The text as one path, or else as the quoted and escaped paths that a terminal drops.
pub fn find_all(typed: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let typed = typed.trim();
    let lines = typed.lines().map(String::from).collect();
    let readings = [Some(vec![typed.to_owned()]), shlex::split(typed), Some(lines)];
    let all_found = |words: Vec<String>| words.iter().map(|word| find(word, folder)).collect();
    let mut found = readings.into_iter().flatten().filter_map(all_found);
    let found = found.find(|files: &Vec<PathBuf>| !files.is_empty());
    found.ok_or_else(|| format!("There is no file at {}.", text::excerpt(typed)))
}

pub fn find(written: &str, folder: &Path) -> Option<PathBuf> {
    let path = match written.strip_prefix("file://") {
        Some(url) => percent_decode_str(url.trim_start_matches("localhost")).decode_utf8_lossy(),
        None => written.into(),
    };
    // macOS names screenshots with a narrow no-break space that gets typed as a plain one.
    let screenshot = path.replace(" AM", "\u{202f}AM").replace(" PM", "\u{202f}PM");
    let candidates = [&*path, &screenshot].map(|it| folder.join(expand(Path::new(it))));
    candidates.into_iter().find(|candidate| candidate.is_file())
}

/// A file's bytes up to one past `limit`, which is enough to refuse it.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // A pipe or a terminal would never end.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The root of the repository that `folder` is in, or else the folder itself.
pub fn project_of(folder: &Path) -> String {
    let root = folder.ancestors().find(|it| it.join(".git").exists());
    root.unwrap_or(folder).to_string_lossy().into_owned()
}

/// Replaces a leading `~` with the home folder.
pub fn expand(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
