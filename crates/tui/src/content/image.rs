//! An image, described by its name and size. Nothing is fetched.

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_core::document::{Image, ImageSource};

use super::cache::ImageSize;
use super::context::RenderContext;
use crate::line::{Line, Style, Tone};

/// `style` is that of the text around the image.
pub fn describe(image: &Image, style: Style, context: &mut RenderContext<'_>) -> Line {
    let (name, size) = match &image.source {
        ImageSource::Data { uri } => (None, measure(uri)),
        ImageSource::Remote { url } => (Some(url), None),
        ImageSource::File { name, .. } if name.contains("://") => (Some(name), None),
        ImageSource::File { id: path, name } => (Some(name), context.image_size(path)),
    };
    let size = size.map(|(width, height)| format!("{width}×{height}"));
    let mut facts = name.cloned().into_iter().chain(size).collect::<Vec<_>>().join(", ");
    if !image.alt.is_empty() && !facts.is_empty() {
        facts = format!(" ({facts})");
    }
    let line = Line::new("Image: ", Tone::Muted).and(&image.alt, style).and(facts, Tone::Muted);
    line.join(context.layout.browser_hint())
}

fn measure(data_uri: &str) -> Option<ImageSize> {
    let (_, encoded) = data_uri.split_once(";base64,")?;
    let size = imagesize::blob_size(&BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    Some((size.width, size.height))
}
