//! Makes lines of typed bytes, as a terminal's canonical mode does. That mode hides a line until it
//! ends, and cuts a long one short. The echo holds no escape codes.

use querent_core::text;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7f;

/// What a key of the terminal's settings does.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum EditKey {
    Erase,
    EraseWord,
    EraseLine,
    Reprint,
    EndOfInput,
}

pub enum Entered {
    Line(String),
    /// A line that was begun before the last prompt, and so is no reply to it.
    EarlyLine(String),
    /// A line that is not UTF-8.
    BadLine,
    /// Ctrl+C, or the end of input.
    Interrupt,
    /// Something other than input may have changed.
    Wake,
}

#[derive(Default)]
pub struct LineEditor {
    keys: Vec<(u8, EditKey)>,
    line: Vec<u8>,
    is_early: bool,
}

impl LineEditor {
    #[cfg(unix)]
    pub fn new(keys: Vec<(u8, EditKey)>) -> Self {
        Self { keys, ..Self::default() }
    }

    /// Takes one byte, and adds to `echo` what shows it.
    pub fn push(&mut self, byte: u8, echo: &mut Vec<u8>) -> Option<Entered> {
        let key = self.keys.iter().find(|(it, _)| *it == byte).map(|(_, key)| *key);
        match (key, byte) {
            (_, b'\n' | b'\r') => {
                echo.push(b'\n');
                return Some(self.end_line());
            }
            (Some(EditKey::EndOfInput), _) => {
                return self.line.is_empty().then_some(Entered::Interrupt);
            }
            (Some(EditKey::EraseLine), _) => self.erase_from(0, echo),
            (Some(EditKey::EraseWord), _) => {
                let space = self.line.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace);
                self.erase_from(space.map_or(0, |at| at + 1), echo);
            }
            (Some(EditKey::Erase), _) | (None, BACKSPACE | DELETE) => {
                self.erase_from(self.line.len() - self.last_character_length(), echo);
            }
            (Some(EditKey::Reprint), _) => {
                echo.push(b'\n');
                echo.extend(self.echo());
            }
            (None, _) => {
                self.line.push(byte);
                echo.extend(echo_of(&[byte]));
            }
        }
        None
    }

    /// The line that has not ended yet.
    pub fn begun(&self) -> String {
        String::from_utf8_lossy(&self.line).into_owned()
    }

    pub fn echo(&self) -> Vec<u8> {
        echo_of(&self.line)
    }

    pub fn clear(&mut self) {
        self.erase_from(0, &mut Vec::new());
    }

    /// Makes the line that ends next an [`Entered::EarlyLine`], unless all of it is erased first.
    pub fn mark_early(&mut self) {
        self.is_early = true;
    }

    fn end_line(&mut self) -> Entered {
        let (line, is_early) = (std::mem::take(&mut self.line), std::mem::take(&mut self.is_early));
        match text::decode(&line) {
            Ok(line) if is_early => {
                self.is_early = line.ends_with('\\');
                Entered::EarlyLine(line.into())
            }
            Ok(line) => Entered::Line(line.into()),
            Err(_) => Entered::BadLine,
        }
    }

    fn last_character_length(&self) -> usize {
        self.line.utf8_chunks().last().map_or(0, |chunk| match chunk.invalid() {
            [] => chunk.valid().graphemes(true).next_back().map_or(0, str::len),
            _ => 1,
        })
    }

    fn erase_from(&mut self, start: usize, echo: &mut Vec<u8>) {
        let erased = echo_of(&self.line.split_off(start));
        echo.extend(b"\x08 \x08".repeat(String::from_utf8_lossy(&erased).width()));
        self.is_early &= start > 0;
    }
}

/// Control characters show as `^[`, and a tab as a space, so that the width to erase is known.
fn echo_of(bytes: &[u8]) -> Vec<u8> {
    let mut echo = Vec::new();
    for &byte in bytes {
        match byte {
            b'\t' => echo.push(b' '),
            ..b' ' => echo.extend([b'^', byte + b'@']),
            _ => echo.push(byte),
        }
    }
    echo
}
