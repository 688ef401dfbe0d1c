//! Attached images, kept as copies: the originals are often screenshots that soon get deleted.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use querent_core::image::{Format, ImageError, check, format_of};
use querent_core::limits;

use crate::{Store, digest, paths, private_folder};

#[derive(Debug, Clone, PartialEq)]
pub struct Kept {
    pub path: String,
    /// Says so if the image had to be scaled down.
    pub remark: Option<String>,
}

impl Store {
    /// Keeps the images at typed, pasted or dropped paths. An error is a sentence for the person.
    pub fn keep_files(
        &self,
        interview: &str,
        typed: &str,
        folder: &Path,
    ) -> Result<Vec<Kept>, String> {
        let keep = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let bytes =
                read_image(&path).map_err(|error| format!("Cannot read {name}: {error}."))?;
            // Where no copy can be made, the original is still what the person meant.
            self.keep_image(interview, &name, &bytes).or_else(|why| {
                let original = Kept { path: path.to_string_lossy().into_owned(), remark: None };
                check(&bytes).map(|_| original).map_err(|_| why)
            })
        };
        paths::find_all(typed, folder)?.into_iter().map(keep).collect()
    }

    /// Keeps an image with its interview, scaled down if it is past the limits.
    pub fn keep_image(&self, interview: &str, name: &str, bytes: &[u8]) -> Result<Kept, String> {
        let keep = |bytes: &[u8], format, remark| {
            let path = self.write_copy(interview, name, format, bytes);
            let path = path.map_err(|error| format!("Cannot keep {name}: {error}."))?;
            Ok(Kept { path: path.to_string_lossy().into_owned(), remark })
        };
        match check(bytes) {
            Ok(format) => keep(bytes, format, None),
            Err(unfit) => {
                let (smaller, format, size) =
                    shrink(bytes, &unfit).ok_or_else(|| format!("{name} {unfit}."))?;
                keep(
                    &smaller,
                    format,
                    Some(format!("{name} was too large, and was scaled down to {size}.")),
                )
            }
        }
    }

    fn write_copy(
        &self,
        interview: &str,
        name: &str,
        format: Format,
        bytes: &[u8],
    ) -> io::Result<PathBuf> {
        let home = self.folder.as_ref().ok_or_else(|| io::Error::other("there is no store"))?;
        let folder = home.join("attachments").join(interview).join(&digest(bytes)[..8]);
        private_folder(&folder)?;
        // The path goes to an agent, which may well put it in a shell command.
        let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stem: String = stem.chars().take(60).map(safe).collect();
        let path = folder.join(format!("{stem}.{}", format.extension));
        let mut file = File::create(&path)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        std::path::absolute(path)
    }
}

/// A file's bytes, up to one past the most that is ever taken in.
pub fn read_image(path: &Path) -> io::Result<Vec<u8>> {
    paths::read_up_to(path, limits::UPLOAD_BYTES)
}

/// The image within the limits, with its format and its new size in words.
fn shrink(bytes: &[u8], unfit: &ImageError) -> Option<(Vec<u8>, Format, String)> {
    if *unfit == ImageError::Format || bytes.len() > limits::UPLOAD_BYTES {
        return None;
    }
    let mut decoder =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_decoder().ok()?;
    image::Limits::default().reserve(decoder.total_bytes()).ok()?;
    let orientation = decoder.orientation().ok()?;
    let mut original = DynamicImage::from_decoder(decoder).ok()?;
    original.apply_orientation(orientation);

    // A photo stays a JPEG; anything else may hold text, which PNG keeps sharp.
    let is_photo = format_of(bytes)?.extension == "jpg";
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
