//! Making text from a model or a person safe to show.

use std::borrow::Cow;
use std::str::Chars;

use crate::invisible::{is_direction_mark, is_invisible, is_needed, is_right_to_left};

/// The flags of England, Scotland and Wales: the only emoji that are spelled with tag characters.
const TAG_FLAGS: [&str; 3] = ["gbeng\u{7f}", "gbsct\u{7f}", "gbwls\u{7f}"];
const FIRST_TAG: u32 = 0xe0000;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("not UTF-8 text; save it as UTF-8")]
pub struct DecodeError;

/// Reads UTF-8, or UTF-16 after a byte order mark, as Windows PowerShell writes it.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, _, true) => Err(DecodeError),
    }
}

/// Removes escape sequences, control characters, bidi overrides and hidden text. Line breaks,
/// tabs, and the invisible characters that an emoji or a script needs stay.
pub fn clean(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut chars = text.chars();
    let mut has_right_to_left = false;
    while let Some(c) = chars.next() {
        match c {
            '\u{1b}' => skip_escape(&mut chars),
            '\u{9b}' => skip_control_sequence(&mut chars),
            '\u{90}' | '\u{9d}' | '\u{9e}' | '\u{9f}' => skip_control_string(&mut chars),
            '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => kept.push('\n'),
            '\t' => kept.push('\t'),
            '🏴' => keep_flag(&mut chars, &mut kept),
            c if is_unsafe(c) => {}
            c if is_direction_mark(c) => {
                if has_right_to_left && !kept.ends_with(is_invisible) {
                    kept.push(c);
                }
            }
            c if is_invisible(c) && !is_needed(c, &kept, chars.clone().next()) => {}
            c => {
                has_right_to_left = has_right_to_left || is_right_to_left(c);
                kept.push(c);
            }
        }
    }
    kept
}

/// Like [`clean`], for what a person pastes: terminals send its line breaks as carriage returns.
pub fn clean_typed(text: &str) -> String {
    clean(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether a terminal would act on `c`, or reorder its neighbours, instead of showing it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Joins lines, for places where a second line could pass for something else.
pub fn one_line(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ")
}

/// Text as a reader takes it, to compare it with Querent's own words: in lower case, with plain
/// spaces and signs, and with nothing invisible.
pub fn as_read(text: &str) -> String {
    let visible: String = text.chars().filter(|c| !is_invisible(*c)).map(half_width).collect();
    // The empty Braille pattern looks like a space.
    let words = visible.split(|c: char| c.is_whitespace() || c == '\u{2800}');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether `text` seems to hold one of these phrases.
pub fn seems_to_hold(text: &str, phrases: &[&str]) -> bool {
    let read = as_read(text);
    phrases.iter().any(|phrase| read.contains(&phrase.to_lowercase()))
}

/// Quotes text as a JSON string, so that it stays on one line and its end is unmistakable.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Quotes the start of untrusted text for an error message.
pub fn excerpt(text: &str) -> String {
    const KEPT: usize = 60;
    let start: String = text.chars().take(KEPT).collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    quote(&(clean(&start) + ellipsis))
}

/// One line of text, escaped so that Markdown shows it as it is.
pub fn literal_markdown(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let is_in_name = c == '_'
            && line[..at].ends_with(char::is_alphanumeric)
            && line[at + 1..].starts_with(char::is_alphanumeric);
        if r"\|*_`[]<>&~".contains(c) && !is_in_name {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Lower-case words joined by dashes, for a file's name, in at most `longest` bytes.
pub fn slug(text: &str, longest: usize) -> String {
    let lowercase = text.to_lowercase();
    let words = lowercase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-");
    joined[..joined.floor_char_boundary(longest)].trim_end_matches('-').to_owned()
}

/// "1 question", "2 questions".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// The one of `known` that `given` is likely a slip for.
pub fn closest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let comparable = known.filter(|name| name.len().max(given.len()) <= LONGEST_COMPARED);
    let scored = comparable.map(|name| (strsim::jaro_winkler(given, name), name));
    let best = scored.max_by(|left, right| left.0.total_cmp(&right.0));
    best.filter(|(score, _)| *score > 0.85).map(|(_, name)| name)
}

/// The end of a sentence that refuses a name.
pub fn did_you_mean(name: Option<&str>) -> String {
    name.map(|name| format!("; did you mean {}?", quote(name))).unwrap_or_default()
}

/// The ASCII form of a full-width digit or sign, as input methods type them; else `c` itself.
pub fn half_width(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '\u{2212}' => '-',
        c => c,
    }
}

/// Also in full width, as an input method types it.
pub fn is_digit(c: char) -> bool {
    half_width(c).is_ascii_digit()
}

/// The ASCII character that an invisible tag character stands for.
fn as_tag(c: char) -> Option<char> {
    char::from_u32((c as u32).checked_sub(FIRST_TAG)?).filter(char::is_ascii)
}

fn keep_flag(chars: &mut Chars<'_>, kept: &mut String) {
    kept.push('🏴');
    let tags: String = chars.clone().take(TAG_FLAGS[0].len()).map_while(as_tag).collect();
    if TAG_FLAGS.contains(&tags.as_str()) {
        kept.extend(chars.take(tags.len()));
    }
}

fn skip_escape(chars: &mut Chars<'_>) {
    let mut ahead = chars.clone();
    match ahead.next() {
        Some('[') => skip_control_sequence(&mut ahead),
        Some(']' | 'P' | 'X' | '^' | '_') => skip_control_string(&mut ahead),
        Some('(' | ')' | '*' | '+' | '#' | '%') => skip_if(&mut ahead, |c| c.is_ascii_graphic()),
        Some('0'..='~') => {}
        _ => return,
    }
    *chars = ahead;
}

fn skip_control_sequence(chars: &mut Chars<'_>) {
    let parameters = chars.as_str().bytes().take_while(|b| matches!(b, b' '..=b'?')).count();
    *chars = chars.as_str()[parameters..].chars();
    skip_if(chars, |c| matches!(c, '@'..='~'));
}

/// Skips to the terminator. Without one on this line, the rest is ordinary text and stays.
fn skip_control_string(chars: &mut Chars<'_>) {
    let mut ahead = chars.clone();
    match ahead.find(|c| c.is_control()) {
        Some('\u{7}' | '\u{9c}') => *chars = ahead,
        Some('\u{1b}') if ahead.next() == Some('\\') => *chars = ahead,
        _ => {}
    }
}

fn skip_if(chars: &mut Chars<'_>, wanted: impl Fn(char) -> bool) {
    if chars.clone().next().is_some_and(wanted) {
        chars.next();
    }
}
