//! Reading within a limit, and writing whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use querent_core::text;

/// A file's bytes up to one past `limit`, which is enough to refuse it.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // A pipe or a terminal would never end.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file's text, without its byte order mark. `limit` is in bytes.
pub fn read_text(path: &Path, limit: usize) -> io::Result<String> {
    let bytes = read_up_to(path, limit)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
    }
    let text = text::decode(&bytes).map_err(|why| io::Error::other(format!("it is {why}")))?;
    Ok(text.into_owned())
}

/// Writes a file so that neither a reader nor a power cut finds half of it. Without
/// `permissions`, only this user can read it.
pub fn write_atomically(
    path: &Path,
    contents: impl AsRef<[u8]>,
    permissions: Option<fs::Permissions>,
) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(contents.as_ref())?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Options for a file that, if they create it, only this user can read.
pub fn private_file() -> fs::OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// A builder of folders that only this user can enter.
pub fn private_folder() -> fs::DirBuilder {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

/// Creates what is missing of this path, for this user alone. What exists keeps its mode.
pub fn create_private_folders(path: &Path) -> io::Result<()> {
    private_folder().recursive(true).create(path)
}

/// Deletes a file or a folder. One that is gone already is no error.
pub fn remove(path: &Path) -> io::Result<()> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// Whether the file belongs to the user that this process runs as.
#[cfg(unix)]
pub fn is_own(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    Ok(path.metadata()?.uid() == nix::unistd::geteuid().as_raw())
}

/// Each user has their own folder for temporary files here.
#[cfg(not(unix))]
pub fn is_own(path: &Path) -> io::Result<bool> {
    path.metadata().map(|_| true)
}
