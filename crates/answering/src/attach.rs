//! Attaching images by their paths on the machine that the person is at.

use std::path::Path;

use querent_core::{image, limits};
use querent_system::{files, paths};

use crate::api::{AddedImage, Answering};
use crate::error::{Error, Result};
use crate::record::InterviewId;

/// Keeps the images at typed, pasted or dropped paths. Relative ones start at `folder`.
pub fn add_image_files(
    api: &dyn Answering,
    id: &InterviewId,
    typed: &str,
    folder: &Path,
) -> Result<Vec<AddedImage>> {
    let found = paths::find_all(typed, folder).ok_or_else(|| Error::NoFile(typed.trim().into()))?;
    found.iter().map(|path| add_image_file(api, id, path)).collect()
}

fn add_image_file(api: &dyn Answering, id: &InterviewId, path: &Path) -> Result<AddedImage> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes = files::read_up_to(path, limits::UPLOAD_BYTES)
        .map_err(|cause| Error::ImageUnreadable { name: name.clone(), cause })?;
    match api.add_image(id, &name, &bytes) {
        // Where no copy can be made, the original is still what the person meant.
        Err(Error::ImageNotSaved { .. }) if image::check(&bytes).is_ok() => {
            Ok(AddedImage { path: path.to_string_lossy().into_owned(), remark: None })
        }
        added => added,
    }
}
