//! Keys, pastes and clicks, from any of the encodings that terminals use.

use querent_config::keys::{Action, Chord, Keymap};
use querent_core::text;
use termina::Event;
use termina::event::{KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEventKind};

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

    /// What this input is bound to, if it is a key.
    pub(crate) fn action(&self, keys: &Keymap) -> Option<Action> {
        let Input::Key(chord) = self else { return None };
        keys.action(*chord)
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
