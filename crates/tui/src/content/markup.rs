//! The text in HTML or SVG.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use querent_core::text;

/// Elements that do not start a new line.
const INLINE: &[&str] = &[
    "a", "abbr", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "s", "small", "span",
    "strong", "sub", "sup", "tspan", "u",
];
/// Elements whose content a browser does not show. The tokenizer reads it as one text.
const HIDDEN: &[&str] = &["iframe", "noembed", "noscript", "script", "style"];
/// Attributes that say in words what an element shows. The first that it has is used.
const LABELS: [&str; 3] = ["alt", "aria-label", "placeholder"];

/// One string for each block that holds any text.
pub fn visible_text(markup: &str) -> Vec<String> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut all = String::new();
    let mut is_hidden = false;
    for Ok(token) in Tokenizer::new_with_emitter(markup, emitter) {
        match token {
            Token::StartTag(tag) => {
                let name = decoded(&tag.name);
                is_hidden = HIDDEN.contains(&name.as_str());
                all += match name.as_str() {
                    "li" => "\n• ",
                    "td" | "th" => "",
                    name => line_break(name),
                };
                if let Some(label) = label(&tag) {
                    all += &format!("[{label}] ");
                }
            }
            Token::EndTag(tag) => {
                is_hidden = false;
                all += match decoded(&tag.name).as_str() {
                    "td" | "th" => " | ",
                    name => line_break(name),
                };
            }
            Token::String(text) if !is_hidden => all += &decoded(&text),
            _ => {}
        }
    }
    let collapsed = |line: &str| {
        line.trim_end_matches([' ', '|']).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    all.lines().map(collapsed).filter(|line| !line.is_empty()).collect()
}

fn line_break(element: &str) -> &'static str {
    if INLINE.contains(&element) { "" } else { "\n" }
}

fn label(tag: &StartTag<()>) -> Option<String> {
    let value = LABELS.iter().find_map(|name| tag.attributes.get(name.as_bytes()))?;
    Some(decoded(value))
}

/// On one line, and cleaned, because an entity such as `&#27;` has only now become a character.
fn decoded(bytes: &[u8]) -> String {
    text::clean(&String::from_utf8_lossy(bytes)).replace('\n', " ")
}
