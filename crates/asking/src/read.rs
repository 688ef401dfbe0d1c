//! Reading a call from its arguments or from a file.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;

use querent_core::{Call, limits};

use crate::error::{Error, Result};

/// A call that names no interview adds to `interview`, if that is given.
pub fn read_call(arguments: &[u8], interview: Option<&str>) -> Result<Call> {
    querent_core::read_within(arguments, interview)
        .map_err(Error::from)
        .inspect_err(Error::log_refusal)
}

/// Takes a request, a snapshot or a recovery file. `-` is standard input.
pub fn read_call_file(path: &Path) -> Result<Call> {
    // A snapshot's address is what the person can copy from a browser.
    let linked = path.to_str().map(querent_system::paths::from_link);
    let path = linked.as_deref().map_or(path, Path::new);
    if querent_snapshots::is_snapshot(path) {
        return querent_snapshots::reopen(path)
            .map_err(Error::Snapshot)
            .inspect_err(Error::log_refusal);
    }
    let read = || {
        let source: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(std::io::stdin()),
            false => Box::new(std::fs::File::open(path)?),
        };
        // One byte past the limit is enough for the reader to refuse it.
        let mut bytes = Vec::new();
        source.take(limits::REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|cause| Error::UnreadableFile { path: path.to_owned(), cause });
    let bytes = bytes.inspect_err(Error::log_refusal)?;
    let is_yaml = |it: &OsStr| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml");
    match path.extension().is_some_and(is_yaml) {
        true => {
            querent_core::read_yaml(&bytes).map_err(Error::from).inspect_err(Error::log_refusal)
        }
        false => read_call(&bytes, None),
    }
}
