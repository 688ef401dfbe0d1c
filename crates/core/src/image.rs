//! Which files count as images, judged by their bytes and not their names.

use imagesize::ImageType;

use crate::limits;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ImageError {
    #[error("is not a PNG, JPEG, GIF or WebP image")]
    Format,
    #[error("is larger than 5 MB")]
    Bytes,
    #[error("is {0}x{1} pixels; the limit is {side}x{side}", side = limits::IMAGE_SIDE)]
    Pixels(usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ImageKind {
    pub extension: &'static str,
    pub media_type: &'static str,
}

pub fn kind_of(bytes: &[u8]) -> Option<ImageKind> {
    let (extension, media_type) = match imagesize::image_type(bytes).ok()? {
        ImageType::Png => ("png", "image/png"),
        ImageType::Jpeg => ("jpg", "image/jpeg"),
        ImageType::Gif => ("gif", "image/gif"),
        ImageType::Webp => ("webp", "image/webp"),
        _ => return None,
    };
    Some(ImageKind { extension, media_type })
}

/// Checks an image against the limits of an attachment.
pub fn check(bytes: &[u8]) -> Result<ImageKind, ImageError> {
    let format = kind_of(bytes).ok_or(ImageError::Format)?;
    if bytes.len() > limits::IMAGE_BYTES {
        return Err(ImageError::Bytes);
    }
    let size = imagesize::blob_size(bytes).map_err(|_| ImageError::Format)?;
    if size.width.max(size.height) > limits::IMAGE_SIDE {
        return Err(ImageError::Pixels(size.width, size.height));
    }
    Ok(format)
}
