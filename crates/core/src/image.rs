//! Which files count as images, judged by their bytes and not their names.

use imagesize::ImageType;

use crate::limits;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("is not a PNG, JPEG, GIF or WebP image")]
    Format,
    #[error("is larger than 5 MB")]
    Bytes,
    #[error("is {0}x{1} pixels; the limit is {side}x{side}", side = limits::IMAGE_SIDE)]
    Pixels(usize, usize),
}

/// Checks an image against the limits and returns its usual file extension.
pub fn check(bytes: &[u8]) -> Result<&'static str, Unfit> {
    let extension = match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => "png",
        Ok(ImageType::Jpeg) => "jpg",
        Ok(ImageType::Gif) => "gif",
        Ok(ImageType::Webp) => "webp",
        _ => return Err(Unfit::Format),
    };
    if bytes.len() > limits::IMAGE_BYTES {
        return Err(Unfit::Bytes);
    }
    let size = imagesize::blob_size(bytes).map_err(|_| Unfit::Format)?;
    if size.width.max(size.height) > limits::IMAGE_SIDE {
        return Err(Unfit::Pixels(size.width, size.height));
    }
    Ok(extension)
}
