//! A key with its modifiers, and how the settings spell one.

use std::fmt;
use std::str::FromStr;

use querent_core::text;
use termina::event::{KeyCode, Modifiers};

use crate::error::KeyError;

/// A key with its modifiers, written as in `ctrl+a` or `shift+enter`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    pub code: KeyCode,
    pub modifiers: Modifiers,
}

const MODIFIERS: [(&str, Modifiers); 4] = [
    ("ctrl", Modifiers::CONTROL),
    ("alt", Modifiers::ALT),
    ("shift", Modifiers::SHIFT),
    ("super", Modifiers::SUPER),
];

const NAMED_KEYS: [(&str, KeyCode); 14] = [
    ("enter", KeyCode::Enter),
    ("space", KeyCode::Char(' ')),
    ("tab", KeyCode::Tab),
    ("esc", KeyCode::Escape),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
];

impl Chord {
    pub fn new(code: KeyCode, modifiers: Modifiers) -> Self {
        let known = MODIFIERS.iter().fold(Modifiers::NONE, |all, (_, one)| all | *one);
        let modifiers = modifiers & known;
        match code {
            KeyCode::BackTab => {
                Self { code: KeyCode::Tab, modifiers: modifiers | Modifiers::SHIFT }
            }
            // Shift is already in the character, except that kitty reports letters unshifted.
            KeyCode::Char(c) if modifiers == Modifiers::SHIFT => {
                let mut upper = c.to_uppercase();
                let c = if upper.len() == 1 { upper.next().unwrap_or(c) } else { c };
                Self { code: KeyCode::Char(c), modifiers: Modifiers::NONE }
            }
            code => Self { code, modifiers },
        }
    }

    /// The character that this key types, if it is not a command.
    pub fn typed(&self) -> Option<char> {
        match self.code {
            KeyCode::Char(c) if self.modifiers.is_empty() && !text::is_unsafe(c) => Some(c),
            _ => None,
        }
    }

    /// The digit of Alt+digit or Ctrl+digit.
    pub fn jump(&self) -> Option<usize> {
        let KeyCode::Char(c) = self.code else { return None };
        let held = [Modifiers::ALT, Modifiers::CONTROL].contains(&self.modifiers);
        c.to_digit(10).filter(|_| held).map(|digit| digit as usize)
    }

    /// As hints and help show it.
    pub fn label(&self) -> String {
        let short = match self.code {
            _ if !self.modifiers.is_empty() => return self.to_string(),
            KeyCode::Up => "↑",
            KeyCode::Down => "↓",
            KeyCode::Left => "←",
            KeyCode::Right => "→",
            KeyCode::PageUp => "pgup",
            KeyCode::PageDown => "pgdn",
            _ => return self.to_string(),
        };
        short.to_owned()
    }
}

impl FromStr for Chord {
    type Err = KeyError;

    fn from_str(written: &str) -> Result<Self, KeyError> {
        let unknown = || KeyError::NoSuchKey(written.to_owned());
        let mut modifiers = Modifiers::NONE;
        let mut key = written;
        while let Some((name, rest)) = key.split_once('+').filter(|(_, rest)| !rest.is_empty()) {
            let known = MODIFIERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            modifiers |= known.ok_or_else(unknown)?.1;
            key = rest;
        }
        let named = NAMED_KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        let function = key.strip_prefix(['f', 'F']).and_then(|number| number.parse().ok());
        let code = match (named, function, key.parse::<char>()) {
            (Some((_, code)), ..) => *code,
            (_, Some(number @ 1..=12), _) => KeyCode::Function(number),
            (.., Ok(c)) if modifiers.is_empty() => KeyCode::Char(c),
            (.., Ok(c)) => KeyCode::Char(c.to_ascii_lowercase()),
            _ => return Err(unknown()),
        };
        Ok(Self::new(code, modifiers))
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in MODIFIERS.iter().filter(|(_, held)| self.modifiers.contains(*held)) {
            write!(f, "{name}+")?;
        }
        match (NAMED_KEYS.iter().find(|(_, code)| *code == self.code), self.code) {
            (Some((name, _)), _) => f.write_str(name),
            (None, KeyCode::Char(c)) => write!(f, "{c}"),
            (None, KeyCode::Function(number)) => write!(f, "f{number}"),
            (None, other) => write!(f, "{other:?}"),
        }
    }
}
