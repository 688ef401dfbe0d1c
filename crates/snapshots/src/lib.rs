//! Snapshots: an interview as a page that reads anywhere and can be asked again.
//!
//! The page embeds the interview as data, in pi-interview's shape with Querent's own additions
//! under `querent`. A recovery file is that data alone.

mod card;
mod content;
mod data;
mod page;
mod parse;
mod standing;

use std::collections::HashMap;

pub use self::data::{is_recovery, recovery};
pub use self::page::page;
pub use self::parse::{FindImage, LARGEST_FILE, SnapshotError, read_page, read_recovery};

/// The id of the element that holds the data.
const DATA_ID: &str = "pi-interview-data";

/// Where and when an interview was saved.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Origin {
    pub id: String,
    pub agent: String,
    pub folder: String,
    pub branch: Option<String>,
    /// In RFC 3339 form, with the person's own offset.
    pub saved_at: String,
    /// For each of [`image_paths`] that has a copy, the copy's path from the page.
    pub images: HashMap<String, String>,
}

impl Origin {
    fn image(&self, path: &str) -> Option<&str> {
        self.images.get(path).map(String::as_str)
    }
}
