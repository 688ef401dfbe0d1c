//! An image, by its name and size.

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_core::text;

use super::figure::browser_hint;
use super::studio::{Pixels, Studio};
use crate::line::{Line, Tone};

/// `place` is a path, a URL or a data URI. Nothing is fetched.
pub fn describe(place: &str, alt: Line, studio: &mut Studio<'_>) -> Line {
    let (name, size) = match place.strip_prefix("data:") {
        Some(data) => (None, measure(data)),
        None if place.contains("://") => (Some(place), None),
        None => (Some(place), studio.image_size(place)),
    };
    let size = size.map(|(width, height)| format!("{width}×{height}"));
    let facts: Vec<String> = name.map(text::clean).into_iter().chain(size).collect();
    let facts = match facts.join(", ") {
        facts if alt.width() == 0 || facts.is_empty() => facts,
        facts => format!(" ({facts})"),
    };
    Line::new("Image: ", Tone::Muted).join(alt).and(facts, Tone::Muted).join(browser_hint(studio))
}

fn measure(data: &str) -> Option<Pixels> {
    let (_, encoded) = data.split_once(";base64,")?;
    let size = imagesize::blob_size(&BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    Some((size.width, size.height))
}
