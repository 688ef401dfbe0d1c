//! Keys, pastes and clicks, from any of the encodings that terminals use.

use querent_config::keys::{Action, Chord, Keymap};
use querent_core::text;
use termina::Event;
use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseButton, MouseEventKind};

use crate::decoder::Decoder;

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Key(Chord),
    /// A held key, where the terminal says so. This and a release are for the
    /// [`RepeatFilter`](crate::RepeatFilter), which passes neither on.
    Repeat(Chord),
    Release(Chord),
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

/// Keys that were read together, as one paste if they are several lines of text. Not every
/// terminal marks a paste, and nobody types on after an Enter within one read.
pub(crate) fn as_unmarked_paste(keys: &[Input]) -> Option<Input> {
    let character = |input: &Input| match input {
        Input::Key(Chord { code: KeyCode::Enter, .. }) => Some('\n'),
        Input::Key(key) if *key == Chord::new(KeyCode::Char('j'), Modifiers::CONTROL) => Some('\n'),
        Input::Key(key) => key.typed(),
        _ => None,
    };
    let text: String = keys.iter().map(character).collect::<Option<_>>()?;
    text.trim().contains('\n').then_some(Input::Paste(text))
}

impl Input {
    /// `None` for what no surface acts on. A click keeps the terminal's coordinates.
    pub fn from_event(event: Event) -> Option<Self> {
        match event {
            Event::Key(KeyEvent { code: KeyCode::Modifier(_), .. }) => None,
            Event::Key(KeyEvent { code, modifiers, kind, .. }) => Some(match kind {
                KeyEventKind::Press => Input::Key(Chord::new(code, modifiers)),
                KeyEventKind::Repeat => Input::Repeat(Chord::new(code, modifiers)),
                KeyEventKind::Release => Input::Release(Chord::new(code, modifiers)),
            }),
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
            _ => None,
        }
    }
}
