//! Snapshots: an interview as a page that reads anywhere and can be asked again.
//!
//! The page embeds the interview as data, in pi-interview's shape with Querent's own additions
//! under `querent`. A recovery file is that data alone.

mod card;
mod content;
mod data;
mod files;
mod origin;
mod page;
mod parse;
mod question_state;

pub use self::data::{is_recovery, recovery};
pub use self::files::{export_ending, export_recovery, is_snapshot, reopen, save, write_mirrors};
pub use self::origin::Origin;
pub use self::page::page;
pub use self::parse::{
    FindImage, LARGEST_FILE, MissingImage, SnapshotError, read_page, read_recovery,
};

/// The id of the element that holds the data.
const DATA_ID: &str = "pi-interview-data";
