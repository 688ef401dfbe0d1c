//! Asking again from a snapshot or a recovery file.

use std::path::Path;

use anyhow::Result;
use querent_core::{Call, image};
use querent_snapshots as snapshot;
use querent_store::paths::read_up_to;
use querent_store::read_image;

use super::names;
use super::saving::PAGE;
use crate::exit::bad_input;
use crate::folders;

/// Whether this is for [`revive`]: a snapshot's folder or page, or a recovery file.
pub fn is_snapshot(file: &Path) -> bool {
    let is_ours = || read_up_to(file, 32).is_ok_and(|it| snapshot::is_recovery(&it));
    file.join(PAGE).is_file()
        || is_page(file)
        || names::time_of_recovery(file).is_some()
        || is_ours()
}

/// The saved questions as a call, with what was entered as unsent drafts.
pub fn revive(file: &Path) -> Result<Call> {
    let file = if file.is_dir() { file.join(PAGE) } else { file.to_owned() };
    let unreadable = |error| bad_input(format!("cannot read {}: {error}", file.display()));
    let damaged = |damage| bad_input(format!("cannot reopen {}: {damage}", file.display()));
    if file.metadata().is_ok_and(|it| it.len() > snapshot::LARGEST_FILE as u64) {
        return Err(damaged(snapshot::SnapshotError::TooLarge));
    }
    let bytes = read_up_to(&file, snapshot::LARGEST_FILE).map_err(unreadable)?;
    let call = if is_page(&file) {
        let page = file.canonicalize().map_err(unreadable)?;
        let folder = page.parent().unwrap_or(&page);
        snapshot::read_page(&bytes, &|path| image_within(folder, "the snapshot's folder", path))
    } else {
        // A recovery file has no images of its own; it names the store's.
        let attachments = folders::data()?.join("attachments");
        snapshot::read_recovery(&bytes, &|path| image_within(&attachments, "the store", path))
    };
    call.map_err(damaged)
}

fn is_page(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["html", "htm"].iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// The image at `written`, if it lies in `folder` once every link is followed.
fn image_within(folder: &Path, folder_name: &str, written: &str) -> Result<String, String> {
    let outside = || format!("is not a file in {folder_name}");
    let named = folder.join(written);
    // Checked before the disk is asked, since on Windows a path can name another machine.
    let path = named.starts_with(folder).then(|| named.canonicalize().ok()).flatten();
    let folder = folder.canonicalize().map_err(|_| outside())?;
    let path =
        path.filter(|path| path.starts_with(folder) && path.is_file()).ok_or_else(outside)?;
    let bytes = read_image(&path).map_err(|error| format!("cannot be read: {error}"))?;
    image::check(&bytes).map_err(|unfit| unfit.to_string())?;
    Ok(path.to_string_lossy().into_owned())
}
