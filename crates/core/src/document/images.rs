//! The images in some Markdown, and pointing it at copies of them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::parser::{DIALECT, parse_with_image_ids};
use crate::fence::Fence;

/// The local images in some Markdown.
pub fn image_paths_in(markdown: &str) -> Vec<String> {
    let mut paths = Vec::new();
    parse_with_image_ids(markdown, |path| {
        paths.push(path.to_owned());
        String::new()
    });
    paths
}

/// Gives the new path of the image at a path, or `None` to leave it.
pub type NewPath<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Replaces the path of each image that has a new one, and leaves the rest as it was written.
pub fn move_in(markdown: &mut Option<String>, new_path: NewPath<'_>) {
    let Some(source) = markdown else { return };
    let mut moves = Vec::new();
    let mut events = Parser::new_ext(source, DIALECT).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let path = match event {
            Event::Start(Tag::Image { dest_url, .. }) => dest_url,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if Fence::parse(&info).language == "image" =>
            {
                let Some((Event::Text(body), _)) = events.next() else { continue };
                body
            }
            _ => continue,
        };
        let path = path.trim();
        if let Some(start) = source[range.clone()].rfind(path).map(|at| range.start + at)
            && let Some(replacement) = new_path(path)
        {
            moves.push((start..start + path.len(), as_destination(replacement)));
        }
    }
    // From the end, so that the earlier positions hold. An image in another's text may overlap it.
    moves.sort_by_key(|(range, _)| range.start);
    let mut untouched = source.len();
    for (range, replacement) in moves.into_iter().rev() {
        if range.end <= untouched {
            untouched = range.start;
            source.replace_range(range, &replacement);
        }
    }
}

/// A space or a bracket would end the path early, so such a path becomes a link.
fn as_destination(path: String) -> String {
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/.-_".contains(c));
    if is_plain { path } else { format!("file://{}", url_encoded(&path)) }
}

/// `path` with everything that has a meaning in a URL or in Markdown percent-encoded.
pub fn url_encoded(path: &str) -> String {
    const ENCODED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, ENCODED).to_string()
}
