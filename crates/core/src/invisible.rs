//! Characters that show nothing, and the few places where writing needs one.

use icu_properties::props::{
    BidiClass, DefaultIgnorableCodePoint, Emoji, ExtendedPictographic, Ideographic, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

const EMOJI_SELECTOR: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
/// No script puts more marks than this on one letter.
const MOST_MARKS: usize = 8;
/// These are spelled without joiners, and have no need of a hidden break between words.
const UNJOINED_SCRIPTS: [Script; 9] = [
    Script::Common,
    Script::Unknown,
    Script::Latin,
    Script::Greek,
    Script::Cyrillic,
    Script::Han,
    Script::Hiragana,
    Script::Katakana,
    Script::Hangul,
];

pub fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

pub fn is_right_to_left(c: char) -> bool {
    let class = || CodePointMapData::<BidiClass>::new().get(c);
    !c.is_ascii() && [BidiClass::RightToLeft, BidiClass::ArabicLetter].contains(&class())
}

pub fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
}

/// Whether an emoji or a script needs the invisible `c` after the text `before`. Text is cleaned
/// while it is typed, so only a keycap, which is never typed in parts, depends on what is `next`.
pub fn is_needed(c: char, before: &str, next: Option<char>) -> bool {
    let Some(last) = before.chars().next_back() else { return false };
    let is_emoji = |c: char| !c.is_ascii() && CodePointSetData::new::<Emoji>().contains(c);
    match c {
        '\u{200d}' if last == EMOJI_SELECTOR || is_emoji(last) => true,
        _ if is_invisible(last) => false,
        '\u{fe0e}' | EMOJI_SELECTOR if last.is_ascii() => {
            matches!(last, '0'..='9' | '#' | '*') && next == Some(KEYCAP)
        }
        '\u{fe0e}' | EMOJI_SELECTOR => {
            is_emoji(last) || CodePointSetData::new::<ExtendedPictographic>().contains(last)
        }
        // The selectors that have a registered use, mostly in Japanese names.
        '\u{fe00}'..='\u{fe02}' | '\u{e0100}'..='\u{e011f}' => {
            CodePointSetData::new::<Ideographic>().contains(last)
        }
        '\u{180b}'..='\u{180f}' => last_script(before) == Some(Script::Mongolian),
        '\u{200b}'..='\u{200d}' => {
            last_script(before).is_some_and(|script| !UNJOINED_SCRIPTS.contains(&script))
        }
        _ => false,
    }
}

/// A mark belongs to the script of the letter that it is on.
fn last_script(text: &str) -> Option<Script> {
    let scripts = CodePointMapData::<Script>::new();
    let latest = text.chars().rev().take(MOST_MARKS + 1);
    latest.map(|c| scripts.get(c)).find(|script| *script != Script::Inherited)
}
