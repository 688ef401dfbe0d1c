//! Keys, pastes and clicks, from any of the encodings that terminals use.

use std::fmt;
use std::str::FromStr;

use querent_core::text;
use termina::Event;
use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseButton, MouseEventKind};

use crate::decoder::Decoder;

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Key(Chord),
    Paste(String),
    /// Counted from the panel's top left cell.
    Click {
        x: usize,
        y: usize,
    },
    /// Rows; negative is up.
    Wheel(isize),
}

/// A key with its modifiers, written as in `ctrl+a` or `shift+enter`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    pub(crate) code: KeyCode,
    pub(crate) modifiers: Modifiers,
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

/// Decodes whole sequences, as a host that owns the terminal forwards them.
pub fn decode(data: &str) -> Vec<Input> {
    Decoder::default().read(data.as_bytes()).into_iter().filter_map(Input::from_event).collect()
}

impl Input {
    /// `None` for what the panel must not act on, such as a key's release. A click keeps the
    /// terminal's coordinates.
    pub fn from_event(event: Event) -> Option<Self> {
        match event {
            Event::Key(KeyEvent { kind: KeyEventKind::Release, .. }) => None,
            Event::Key(KeyEvent { code: KeyCode::Modifier(_), .. }) => None,
            // A held Enter would answer question after question.
            Event::Key(KeyEvent { kind: KeyEventKind::Repeat, code: KeyCode::Enter, .. }) => None,
            Event::Key(key) => Some(Input::Key(Chord::new(key.code, key.modifiers))),
            Event::Paste(pasted) => Some(Input::Paste(text::clean_typed(&pasted))),
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => {
                    Some(Input::Click { x: mouse.column.into(), y: mouse.row.into() })
                }
                MouseEventKind::ScrollUp => Some(Input::Wheel(-3)),
                MouseEventKind::ScrollDown => Some(Input::Wheel(3)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The text that this input would put in a field.
    pub fn text(&self) -> Option<String> {
        match self {
            Input::Key(chord) => chord.typed().map(String::from),
            Input::Paste(pasted) => Some(pasted.clone()),
            Input::Click { .. } | Input::Wheel(_) => None,
        }
    }
}

impl Chord {
    fn new(code: KeyCode, modifiers: Modifiers) -> Self {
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
    pub(crate) fn typed(&self) -> Option<char> {
        match self.code {
            KeyCode::Char(c) if self.modifiers.is_empty() && !text::is_unsafe(c) => Some(c),
            _ => None,
        }
    }

    /// The digit of Alt+digit or Ctrl+digit.
    pub(crate) fn jump(&self) -> Option<usize> {
        let KeyCode::Char(c) = self.code else { return None };
        let held = [Modifiers::ALT, Modifiers::CONTROL].contains(&self.modifiers);
        c.to_digit(10).filter(|_| held).map(|digit| digit as usize)
    }

    /// As hints and help show it.
    pub(crate) fn label(&self) -> String {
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
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let unknown = || format!("{} is not a key such as \"ctrl+n\"", text::excerpt(written));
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
