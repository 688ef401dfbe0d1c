//! The image files that an interview names, and pointing its Markdown at copies of them.

use std::collections::HashSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{DIALECT, Reader};
use crate::{Fence, Interview, Question};

/// Every attachment and every local image in the Markdown, once each, as it is written there.
pub fn image_paths(interview: &Interview) -> Vec<String> {
    let mut reader = Reader::new(str::to_owned);
    reader.read(interview.meta.context.as_ref());
    for entry in &interview.entries {
        let previews = entry.question.options.iter().map(|choice| &choice.preview);
        for markdown in previews.chain([&entry.question.context]) {
            reader.read(markdown.as_ref());
        }
    }
    let answers = interview.entries.iter().filter_map(|entry| entry.answer());
    let attached = interview.attachments().chain(answers.flat_map(|answer| &answer.attachments));
    let mut seen = HashSet::new();
    let all = attached.cloned().chain(reader.image_paths);
    all.filter(|path| seen.insert(path.clone())).collect()
}

type NewPlace<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn move_in_question(question: &mut Question, new_place: NewPlace<'_>) {
    let previews = question.options.iter_mut().map(|choice| &mut choice.preview);
    previews.chain([&mut question.context]).for_each(|markdown| move_in(markdown, new_place));
}

/// Replaces the path of each image that has a new place, and nothing else.
pub fn move_in(markdown: &mut Option<String>, new_place: NewPlace<'_>) {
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
            && let Some(place) = new_place(path)
        {
            moves.push((start..start + path.len(), as_destination(place)));
        }
    }
    // From the end, so that the earlier positions hold. An image in another's text may overlap it.
    moves.sort_by_key(|(range, _)| range.start);
    let mut untouched = source.len();
    for (range, place) in moves.into_iter().rev() {
        if range.end <= untouched {
            untouched = range.start;
            source.replace_range(range, &place);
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
