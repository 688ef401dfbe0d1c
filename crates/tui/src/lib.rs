//! The terminal surfaces: the [`Panel`], and [`prompts`] for where it cannot be drawn.
//!
//! Neither owns a terminal or knows the store. Input, a size and the time come in; styled lines
//! go out, and edits go to a [`Desk`].

mod ansi;
mod arming;
mod consultation;
mod content;
mod course;
pub mod decoder;
mod editor;
pub mod inbox;
mod input;
mod keys;
mod line;
mod panel;
pub mod prompts;
mod view;
mod wrap;

use querent_core::{Edit, Interview, Rejection};

pub use ansi::Palette;
pub use arming::Arming;
pub use consultation::Helper;
pub use input::{Chord, Input, decode};
pub use keys::{Action, Keymap, PRESETS};
pub use line::{Line, Tone};
pub use panel::{Effect, Host, Panel};
pub use view::{Size, clock};

/// The interview that a surface works on, and the way to change it.
pub trait Desk {
    fn interview(&self) -> &Interview;

    /// Returns once the edit is safe: saved, or for a draft, about to be.
    fn edit(&mut self, edit: Edit) -> Result<(), Declined>;

    /// Attaches the images at the typed, pasted or dropped paths, and says if any was changed.
    fn attach(&mut self, question: &str, paths: &str) -> Result<Option<String>, Declined>;

    /// Something the person must know for as long as it lasts, such as unsaved drafts.
    fn warning(&self) -> Option<&str>;

    /// The width and height of the image file that a question names, if it can be read.
    fn image_size(&self, path: &str) -> Option<(usize, usize)>;

    fn helper(&self) -> Option<&dyn Helper> {
        None
    }

    fn helper_mut(&mut self) -> Option<&mut dyn Helper> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Declined {
    #[error(transparent)]
    Rule(#[from] Rejection),
    #[error("{0}")]
    Failure(String),
}
