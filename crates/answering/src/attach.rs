//! Attaching images by their paths on the machine that the person is at.

use std::path::Path;

use querent_core::{image, limits};
use querent_system::{files, paths};

use crate::api::{AddedImage, Answering};
use crate::error::{Error, Result};
use crate::record::InterviewId;

/// What came of some paths. One bad file does not cost the others.
#[derive(Debug, Default)]
pub struct ImageFiles {
    pub added: Vec<AddedImage>,
    /// Each path as it was written, with the reason.
    pub refused: Vec<(String, Error)>,
}

impl ImageFiles {
    /// Names every file that was refused.
    pub fn refusal(&self) -> Option<String> {
        let reasons: Vec<String> = self.refused.iter().map(|(_, why)| why.to_string()).collect();
        (!reasons.is_empty()).then(|| reasons.join(" "))
    }
}

/// Keeps the images at typed, pasted or dropped paths. Relative ones start at `folder`.
pub fn add_image_files(
    api: &dyn Answering,
    id: &InterviewId,
    typed: &str,
    folder: &Path,
) -> ImageFiles {
    let mut files = ImageFiles::default();
    for written in paths::split(typed, folder) {
        let found = paths::find(&written, folder).ok_or_else(|| Error::NoFile(written.clone()));
        match found.and_then(|path| add_image_file(api, id, &path)) {
            Ok(image) => files.added.push(image),
            Err(why) => files.refused.push((written, why)),
        }
    }
    files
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
