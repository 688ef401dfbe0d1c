//! Which files count as images, judged by their bytes and not their names.

use imagesize::ImageType;

use crate::limits;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ImageError {
    #[error("is not a PNG, JPEG, GIF or WebP image")]
    Format,
    #[error("is cut off: the end of the image is missing")]
    CutOff,
    #[error("is larger than 5 MB")]
    Bytes,
    #[error("is larger than {} MB", limits::UPLOAD_BYTES >> 20)]
    TooLargeToScale,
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
    if bytes.len() > limits::UPLOAD_BYTES {
        return Err(ImageError::TooLargeToScale);
    }
    let end = match format.extension {
        "png" => png_end(bytes),
        "jpg" => jpeg_end(bytes),
        "gif" => gif_end(bytes),
        _ => webp_end(bytes),
    };
    if end.is_none_or(|end| end > bytes.len()) {
        return Err(ImageError::CutOff);
    }
    if bytes.len() > limits::IMAGE_BYTES {
        return Err(ImageError::Bytes);
    }
    let size = imagesize::blob_size(bytes).map_err(|_| ImageError::Format)?;
    if size.width.max(size.height) > limits::IMAGE_SIDE {
        return Err(ImageError::Pixels(size.width, size.height));
    }
    Ok(format)
}

// These follow a file's blocks to the one that ends it. Decoders cannot tell, because they draw
// as much as there is. Bytes may follow the end, as the video does in a phone's motion photo.

fn png_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 8;
    loop {
        let header = bytes.get(at..)?.first_chunk::<8>()?;
        let length = u32::from_be_bytes(*header.first_chunk()?);
        at = at.checked_add(length as usize)?.checked_add(12)?;
        if header.ends_with(b"IEND") {
            return Some(at);
        }
    }
}

fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += bytes.get(at..)?.iter().position(|byte| *byte == 0xff)? + 1;
        match bytes.get(at)? {
            0xd9 => return Some(at + 1),
            // Escapes, padding and markers without a length.
            0x00 | 0x01 | 0xd0..=0xd8 | 0xff => {}
            // A segment is skipped whole, since it may hold a thumbnail with an end of its own.
            _ => at += 1 + usize::from(u16::from_be_bytes(*bytes.get(at + 1..)?.first_chunk()?)),
        }
    }
}

fn gif_end(bytes: &[u8]) -> Option<usize> {
    let palette = |flags: &u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let mut at = 13 + palette(bytes.get(10)?);
    loop {
        at += match bytes.get(at)? {
            b';' => return Some(at + 1),
            b'!' => 2,
            b',' => 11 + palette(bytes.get(at + 9)?),
            _ => return None,
        };
        while *bytes.get(at)? != 0 {
            at += 1 + usize::from(bytes[at]);
        }
        at += 1;
    }
}

fn webp_end(bytes: &[u8]) -> Option<usize> {
    (u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?) as usize).checked_add(8)
}
