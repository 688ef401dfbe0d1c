//! The terminal surfaces: the [`Panel`], and [`prompts`] for where it cannot be drawn.
//!
//! Neither owns a terminal or knows the store. Input, a size and the time come in; styled lines
//! go out, and edits go to a [`InterviewHandle`].

mod ansi;
mod arming;
mod consultation;
mod content;
mod course;
pub mod decoder;
mod editor;
pub mod inbox;
mod input;
mod line;
mod panel;
pub mod prompts;
mod view;
mod wrap;

use querent_core::{Edit, Interview, RuleError};

pub use ansi::Palette;
pub use arming::Arming;
pub use consultation::AssistHandle;
pub use input::{Input, decode};
pub use line::{Line, Tone};
pub use panel::{Effect, Panel, PanelMode};
pub use querent_config::keys::{Action, Chord, Keymap, PRESETS};
pub use view::{Size, clock};

/// The interview that a surface works on, and the way to change it.
pub trait InterviewHandle {
    fn interview(&self) -> &Interview;

    /// Returns once the edit is safe: saved, or for a draft, about to be.
    fn edit(&mut self, edit: Edit) -> Result<(), EditError>;

    /// Attaches the images at the typed, pasted or dropped paths, and says if any was changed.
    fn attach(&mut self, question: &str, paths: &str) -> Result<Option<String>, EditError>;

    /// Something the person must know for as long as it lasts, such as unsaved drafts.
    fn warning(&self) -> Option<&str>;

    /// The width and height of the image file that a question names, if it can be read.
    fn image_size(&self, path: &str) -> Option<(usize, usize)>;

    fn assist(&self) -> Option<&dyn AssistHandle> {
        None
    }

    fn assist_mut(&mut self) -> Option<&mut dyn AssistHandle> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("{0}")]
    Failure(String),
}
