//! A terminal's bytes as events.
//!
//! termina reads each sequence, but where one ends is decided here. Left to itself it takes Alt+]
//! for the start of a reply and swallows every key after it, and it panics on some damaged ones.

use termina::{Event, Parser};

const ESC: u8 = 0x1b;
pub const PASTE_START: &[u8] = b"\x1b[200~";
pub const PASTE_END: &[u8] = b"\x1b[201~";

#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence or a character whose end has not come.
    unfinished: Vec<u8>,
}

impl Decoder {
    /// `burst` is what arrived together, so an escape at its end is the Esc key.
    pub fn read(&mut self, burst: &[u8]) -> Vec<Event> {
        self.unfinished.extend(burst);
        let (mut rest, mut events) = (&self.unfinished[..], Vec::new());
        while let Some(sequence) = length_of_first(rest).and_then(|n| rest.split_off(..n)) {
            events.extend(event_of(sequence));
        }
        self.unfinished = rest.to_vec();
        events
    }
}

/// `None`, or more than there is, if it is not all there.
fn length_of_first(bytes: &[u8]) -> Option<usize> {
    let end_of =
        |mark: &[u8]| Some(bytes.windows(mark.len()).position(|it| it == mark)? + mark.len());
    Some(match bytes {
        _ if bytes.starts_with(PASTE_START) => end_of(PASTE_END)?,
        // An old-style mouse report, and a function key of the Linux console.
        [ESC, b'[', b'M', ..] => 6,
        [ESC, b'[', b'[', ..] => 4,
        [ESC, b'[', rest @ ..] => {
            let last = rest.iter().position(|byte| !(b' '..=b'?').contains(byte))?;
            2 + last + usize::from((b'@'..=b'~').contains(&rest[last]))
        }
        [ESC, b']' | b'P', ..] => {
            [end_of(b"\x07"), end_of(b"\x1b\\")].into_iter().flatten().min().unwrap_or(2)
        }
        [ESC, b'O', b'A'..=b'Z', ..] => 3,
        // A held Esc, or its press and then its release, can be read together.
        [ESC] | [ESC, ESC, ..] => 1,
        [ESC, rest @ ..] => 1 + length_of_character(rest)?,
        _ => length_of_character(bytes)?,
    })
}

fn length_of_character(bytes: &[u8]) -> Option<usize> {
    let start = &bytes[..bytes.len().min(4)];
    match start.utf8_chunks().next()?.valid().chars().next() {
        Some(character) => Some(character.len_utf8()),
        None => str::from_utf8(start).err()?.error_len(),
    }
}

fn event_of(sequence: &[u8]) -> Option<Event> {
    let is_nought = |number: &[u8]| number.iter().all(|digit| matches!(digit, b'0' | b'+'));
    match sequence {
        // Replies to questions that the panel never asks.
        [ESC, b']' | b'P', ..] | [ESC, b'[', b'?' | b'>', ..] => return None,
        // Cells count from 1.
        [ESC, b'[', report @ .., b'M' | b'm']
            if report.split(|byte| *byte == b';').skip(1).take(2).any(is_nought) =>
        {
            return None;
        }
        _ => {}
    }
    let rewritten = str::from_utf8(sequence).ok().and_then(as_plain_kitty);
    let mut parser = Parser::default();
    parser.parse(rewritten.as_ref().map_or(sequence, String::as_bytes), false);
    parser.pop()
}

/// Rewrites the two forms that termina misses: xterm's modifyOtherKeys, and a kitty chord on a
/// non-Latin layout, where Ctrl+C is only `c` by its base-layout key.
fn as_plain_kitty(data: &str) -> Option<String> {
    let body = data.strip_prefix("\x1b[")?;
    if let Some(parameters) = body.strip_prefix("27;").and_then(|rest| rest.strip_suffix('~')) {
        let (modifiers, key) = parameters.split_once(';')?;
        return Some(format!(
            "\x1b[{};{}u",
            key.parse::<u32>().ok()?,
            modifiers.parse::<u8>().ok()?
        ));
    }
    let (keys, modifiers) = body.strip_suffix('u')?.split_once(';')?;
    let key: u32 = keys.split(':').next()?.parse().ok()?;
    let base: u32 = keys.split(':').nth(2)?.parse().ok()?;
    let bits = modifiers.split([':', ';']).next()?.parse::<u16>().ok()?.checked_sub(1)?;
    let ctrl_or_alt = bits & 0b110 != 0;
    (ctrl_or_alt && key > 127).then(|| format!("\x1b[{base};{modifiers}u"))
}
