//! Asking again from a snapshot or a recovery file.

use std::path::Path;

use anyhow::Result;
use querent_config::folders;
use querent_core::{Call, image, limits};
use querent_system::BadInput;
use querent_system::files::read_up_to;

use super::names;
use super::saving::PAGE;
use crate::data;
use crate::parse::{self, MissingImage};

/// Whether this is for [`reopen`]: a snapshot's folder or page, or a recovery file.
pub fn is_snapshot(file: &Path) -> bool {
    let is_ours = || read_up_to(file, 32).is_ok_and(|it| data::is_recovery(&it));
    file.join(PAGE).is_file()
        || is_page(file)
        || names::time_of_recovery(file).is_some()
        || is_ours()
}

/// The saved questions as a call, with what was entered as unsent drafts.
pub fn reopen(file: &Path) -> Result<Call> {
    let file = if file.is_dir() { file.join(PAGE) } else { file.to_owned() };
    let unreadable =
        |error| anyhow::Error::from(BadInput(format!("cannot read {}: {error}", file.display())));
    let damaged =
        |error| anyhow::Error::from(BadInput(format!("cannot reopen {}: {error}", file.display())));
    if file.metadata().is_ok_and(|it| it.len() > parse::LARGEST_FILE as u64) {
        return Err(damaged(parse::SnapshotError::TooLarge));
    }
    let bytes = read_up_to(&file, parse::LARGEST_FILE).map_err(unreadable)?;
    let call = if is_page(&file) {
        let page = file.canonicalize().map_err(unreadable)?;
        let folder = page.parent().unwrap_or(&page);
        parse::read_page(&bytes, &|path| image_within(folder, "the snapshot's folder", path))
    } else {
        // A recovery file has no images of its own; it names the store's.
        let attachments = folders::data()?.join("attachments");
        parse::read_recovery(&bytes, &|path| image_within(&attachments, "the store", path))
    };
    call.map_err(damaged)
}

fn is_page(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["html", "htm"].iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// The image at `written`, if it lies in `folder` once every link is followed.
fn image_within(
    folder: &Path,
    folder_name: &'static str,
    written: &str,
) -> Result<String, MissingImage> {
    let outside = || MissingImage::Outside(folder_name);
    let named = folder.join(written);
    // Checked before the disk is asked, since on Windows a path can name another machine.
    if !named.starts_with(folder) {
        return Err(outside());
    }
    let path = named.canonicalize().map_err(|_| outside())?;
    let folder = folder.canonicalize().map_err(|_| outside())?;
    if !path.starts_with(folder) || !path.is_file() {
        return Err(outside());
    }
    let bytes = read_up_to(&path, limits::UPLOAD_BYTES)?;
    image::check(&bytes)?;
    Ok(path.to_string_lossy().into_owned())
}
