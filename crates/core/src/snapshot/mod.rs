//! Snapshots: an interview as a page that reads anywhere and can be asked again.
//!
//! The page embeds the interview as data, in pi-interview's shape with Querent's own additions
//! under `querent`. A recovery file is that data alone.

pub mod blocks;
mod card;
mod content;
mod data;
mod html;
mod images;
mod page;
mod revival;
mod standing;

use std::collections::HashMap;

pub use self::data::{is_recovery, recovery};
pub use self::images::image_paths;
pub use self::page::page;
pub use self::revival::{Damage, FindImage, LARGEST_FILE, read_page, read_recovery};
use crate::{Draft, Edit, Entry, Interview, Via};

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

/// The interview with what its form shows filled in, preselections included. Nothing is submitted.
pub fn as_shown(interview: &Interview) -> Interview {
    let mut shown = interview.clone();
    // There a decision would read as an answer that was sent.
    if interview.is_live() {
        return shown;
    }
    for (entry, field) in interview.entries.iter().zip(interview.form()) {
        let (question, stance) = (entry.question.id.clone(), field.stance);
        let fill = Edit::Fill { question, stance, draft: field.draft, phrase: None };
        // What the rules refuse stays a draft.
        let _ = shown.apply(&fill, Via::Browser, interview.active_at);
    }
    shown
}

/// A live interview with only what the agent has been sent.
pub fn as_sent(interview: &Interview) -> Interview {
    let mut sent = Interview { note: String::new(), ..interview.clone() };
    for Entry { response, .. } in &mut sent.entries {
        (response.draft, response.edited) = (Draft::default(), false);
        response.note.clone_from(&response.marks.sent_note);
    }
    sent
}
