//! From a typed, pasted or dropped path to an image kept in the store.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use querent_core::{image, limits, text};
use querent_store::Store;

use crate::folders;

/// Checks each image named in `typed`, keeps a copy, and returns the copies' paths.
pub fn keep(
    typed: &str,
    folder: &Path,
    interview: &str,
    store: &Store,
) -> Result<Vec<String>, String> {
    let keep_one = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = read(path).map_err(|error| format!("Cannot read {name}: {error}."))?;
        let extension = image::check(&bytes).map_err(|unfit| format!("{name} {unfit}."))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Where no copy can be made, the original is still what the person meant.
        let copy = store.keep_image(interview, &stem, extension, &bytes).ok().flatten();
        Ok(copy.as_ref().unwrap_or(path).to_string_lossy().into_owned())
    };
    files(typed.trim(), folder)?.iter().map(keep_one).collect()
}

/// The text as one path, or else as the quoted and escaped paths that a terminal drops.
fn files(typed: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let each = |words: Vec<String>| {
        words.iter().map(|word| find(word, folder)).collect::<Option<Vec<_>>>()
    };
    let readings = [Some(vec![typed.to_owned()]), shlex::split(typed)];
    let mut readings =
        readings.into_iter().flatten().chain([typed.lines().map(String::from).collect()]);
    let found = readings.find_map(|words| each(words).filter(|files| !files.is_empty()));
    found.ok_or_else(|| format!("There is no file at {}.", text::excerpt(typed)))
}

fn find(written: &str, folder: &Path) -> Option<PathBuf> {
    let path = match written.strip_prefix("file://") {
        Some(url) => percent_decode_str(url.trim_start_matches("localhost")).decode_utf8_lossy(),
        None => written.into(),
    };
    // macOS names screenshots with a narrow no-break space that gets typed as a plain one.
    let screenshot = path.replace(" AM", "\u{202f}AM").replace(" PM", "\u{202f}PM");
    let candidates = [&*path, &screenshot].map(|it| folder.join(folders::expand(Path::new(it))));
    candidates.into_iter().find(|candidate| candidate.is_file())
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::IMAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
