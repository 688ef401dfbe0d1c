//! The terminal surfaces: the [`Panel`], and [`prompts`] for where it cannot be drawn.
//!
//! Only [`terminal`] does I/O. Elsewhere, input, a size and the time come in; styled lines
//! go out, and edits go to an [`InterviewHandle`].

mod ansi;
mod arming;
mod assist;
mod content;
pub mod decoder;
mod editor;
mod focus;
mod handle;
pub mod inbox;
mod input;
mod key_repeat;
mod layout;
mod line;
mod navigation;
mod origin;
mod panel;
pub mod prompts;
mod reader;
mod session;
mod short_names;
pub mod terminal;
mod unsent;
mod view;
mod wrap;

pub use ansi::Palette;
pub use arming::Arming;
pub use focus::{Focus, Holder};
pub use handle::{AssistHandle, ClipboardHandle, EditError, InterviewHandle};
pub use input::{Input, decode};
pub use key_repeat::{Filtered, RepeatFilter, RepeatRule};
pub use layout::Size;
pub use line::{Line, Tone};
pub use panel::{Effect, Panel, PanelMode};
pub use session::{SessionHandle, SessionTasks};
pub use view::clock;
