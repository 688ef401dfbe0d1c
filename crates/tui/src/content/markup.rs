//! The words in HTML or SVG. They are only ever shown as text, so a loose reading is safe.

use pulldown_cmark::{Event, Parser};
use querent_core::text;

const INLINE: &[&str] = &[
    "a", "abbr", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "s", "small", "span",
    "strong", "sub", "sup", "tspan", "u",
];
const LONGEST_ENTITY: usize = 33;

/// One string for each block that holds any.
pub fn words(source: &str) -> Vec<String> {
    // Byte for byte as long as the source, so that positions carry over.
    let lower = source.to_ascii_lowercase();
    let past = |from: usize, end: &str| {
        lower[from..].find(end).map_or(lower.len(), |found| from + found + end.len())
    };
    let mut all = String::new();
    let mut at = 0;
    while at < source.len() {
        let rest = &lower[at..];
        at = if rest.starts_with("<!--") {
            past(at, "-->")
        } else if let Some(end) = tag_length(rest).map(|length| at + length) {
            let name = rest[1..].split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
            all += &stand_in(&source[at..end], &lower[at..end]);
            match name {
                "script" | "style" => past(past(end, &format!("</{name}")), ">"),
                _ => end,
            }
        } else {
            let end = source.ceil_char_boundary(at + 1);
            let end = lower[end..].find('<').map_or(lower.len(), |found| end + found);
            all += &source[at..end].replace('\n', " ");
            end
        };
    }
    let block = |line: &str| decoded(line).split_whitespace().collect::<Vec<_>>().join(" ");
    let blocks = all.lines().map(|line| block(line.trim_end_matches([' ', '|'])));
    blocks.filter(|words| !words.is_empty()).collect()
}

/// The length of the tag that `text` starts with, if it starts with one.
fn tag_length(text: &str) -> Option<usize> {
    text.strip_prefix('<')?.strip_prefix(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))?;
    let mut quote = None;
    let end = text.find(|c| {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        quote.is_none() && c == '>'
    });
    Some(end.map_or(text.len(), |end| end + 1))
}

/// What a tag leaves in the text: a break, a bullet, or the words that label it.
fn stand_in(tag: &str, lower: &str) -> String {
    let attribute = |name: &str| {
        let mut value = tag[lower.find(&format!(" {name}="))? + name.len() + 2..].chars();
        let quote = value.next().filter(|c| matches!(c, '"' | '\''))?;
        value.as_str().split(quote).next()
    };
    let label = ["alt", "aria-label", "placeholder"].into_iter().find_map(attribute);
    let name = lower[1..].split([' ', '\n', '\t', '>']).next().unwrap_or("");
    let lead = match name {
        "li" => "\n• ",
        "td" | "th" => "",
        "/td" | "/th" => " | ",
        _ if INLINE.contains(&name.trim_matches('/')) => "",
        _ => "\n",
    };
    format!("{lead}{}", label.map(|label| format!("[{label}] ")).unwrap_or_default())
}

/// Markdown has HTML's entities, so its parser decodes them.
fn decoded(text: &str) -> String {
    let mut all = String::new();
    let mut rest = text;
    while let Some(start) = rest.find('&') {
        all += &rest[..start];
        rest = &rest[start..];
        let end = rest.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';');
        let entity = end.map(|end| &rest[..=end]);
        let is_name =
            |it: &&str| it[1..].bytes().all(|b| b.is_ascii_alphanumeric() || b"#;".contains(&b));
        let entity = entity.filter(is_name).unwrap_or("&");
        for event in Parser::new(entity) {
            if let Event::Text(meaning) = event {
                all += &meaning;
            }
        }
        rest = &rest[entity.len()..];
    }
    text::clean(&(all + rest))
}
