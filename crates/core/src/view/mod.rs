//! The view model: what the panel, the form and snapshots must agree on when they show an
//! interview. A surface draws these values and keeps no copy of the rules behind them.

mod design;
mod inbox;
mod next;
mod numbering;
pub mod quiet;
mod said;
mod sections;
mod status;
mod unsent;
mod words;

pub use inbox::InboxRank;
pub use next::next_open_among;
pub use sections::{DEFAULT_SECTION, Section, group_by_section, split_by_section};
pub use unsent::{Unsent, UnsentKind};

pub use crate::report::answer_in_words;
