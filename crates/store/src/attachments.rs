//! Attached images, kept as copies: the originals are often screenshots that soon get deleted.

use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use querent_answering::{AddedImage, Error, InterviewId, Record, Result};
use querent_core::image::{ImageError, ImageKind, check, kind_of};
use querent_core::{Millis, limits};
use querent_system::{OrLog, files, ids, paths};

use crate::store::Store;

impl Store {
    /// The folder that holds every interview's attachments.
    pub fn attachments_folder(&self) -> Option<PathBuf> {
        Some(self.folder()?.join("attachments"))
    }

    /// Gives an interview its own copies of the images that came with its drafts, so that they
    /// outlive the snapshot or the interview that they came from.
    pub fn copy_attachments(&self, record: &Record, now: Millis) -> crate::error::Result<()> {
        let mut copies = HashMap::new();
        for path in record.interview.attachments() {
            let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            let copy = read(&record.asker.folder, path)
                .and_then(|bytes| add(self, &record.id, &name, &bytes));
            copies.extend(copy.or_log("copy an attachment").map(|copy| (path.clone(), copy.path)));
        }
        if copies.is_empty() {
            return Ok(());
        }
        self.update(&record.id, now, |_, interview| {
            interview.move_attachments(&copies);
            Ok(Vec::new())
        })
        .map(drop)
    }
}

pub fn add(store: &Store, id: &InterviewId, name: &str, bytes: &[u8]) -> Result<AddedImage> {
    let save = |bytes: &[u8], kind, remark| match write_copy(store, id, name, kind, bytes) {
        Ok(path) => Ok(AddedImage { path: path.to_string_lossy().into_owned(), remark }),
        Err(cause) => Err(Error::ImageNotSaved { name: name.to_owned(), cause }),
    };
    let cause = match check(bytes) {
        Ok(kind) => return save(bytes, kind, None),
        Err(cause) => cause,
    };
    let Some((smaller, kind, size)) = shrink(bytes, &cause) else {
        return Err(Error::ImageRefused { name: name.to_owned(), cause });
    };
    save(&smaller, kind, Some(format!("{name} was too large, and was scaled down to {size}.")))
}

/// Reads a file only if its bytes are an image.
pub fn read(folder: &Path, written: &str) -> Result<Vec<u8>> {
    let path = paths::find(written, folder).ok_or_else(|| Error::NoFile(written.into()))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match files::read_up_to(&path, limits::UPLOAD_BYTES) {
        Ok(bytes) if kind_of(&bytes).is_none() => {
            Err(Error::ImageRefused { name, cause: ImageError::Format })
        }
        Ok(bytes) => Ok(bytes),
        Err(cause) => Err(Error::ImageUnreadable { name, cause }),
    }
}

fn write_copy(
    store: &Store,
    id: &InterviewId,
    name: &str,
    kind: ImageKind,
    bytes: &[u8],
) -> io::Result<PathBuf> {
    let all = store.attachments_folder().ok_or_else(|| io::Error::other("there is no store"))?;
    let folder = all.join(id.as_str()).join(&ids::digest(bytes)[..8]);
    files::create_private_folders(&folder)?;
    // The path goes to an agent, which may well put it in a shell command.
    let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem: String = stem.chars().take(60).map(safe).collect();
    let path = folder.join(format!("{stem}.{}", kind.extension));
    files::write_atomically(&path, bytes, None)?;
    std::path::absolute(path)
}

/// The image within the limits, with its format and its new size in words.
fn shrink(bytes: &[u8], error: &ImageError) -> Option<(Vec<u8>, ImageKind, String)> {
    if !matches!(error, ImageError::Bytes | ImageError::Pixels(..)) {
        return None;
    }
    let mut decoder =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_decoder().ok()?;
    image::Limits::default().reserve(decoder.total_bytes()).ok()?;
    let orientation = decoder.orientation().ok()?;
    let mut original = DynamicImage::from_decoder(decoder).ok()?;
    original.apply_orientation(orientation);

    // A photo stays a JPEG; anything else may hold text, which PNG keeps sharp.
    let is_photo = kind_of(bytes)?.extension == "jpg";
    let mut side = original.width().max(original.height()).min(limits::IMAGE_SIDE as u32);
    loop {
        let (smaller, mut encoded) = (original.thumbnail(side, side), Cursor::new(Vec::new()));
        smaller
            .write_to(&mut encoded, if is_photo { ImageFormat::Jpeg } else { ImageFormat::Png })
            .ok()?;
        if let Ok(format) = check(encoded.get_ref()) {
            return Some((
                encoded.into_inner(),
                format,
                format!("{}x{}", smaller.width(), smaller.height()),
            ));
        }
        side = Some(side * 3 / 4).filter(|side| *side > 0)?;
    }
}
