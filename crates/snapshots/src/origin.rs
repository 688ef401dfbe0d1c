//! What a saved page says of where its interview is from.

use std::collections::HashMap;

use querent_answering::Record;
use querent_core::Millis;
use querent_system::clock;

/// Where and when an interview was saved.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Origin {
    pub id: String,
    pub agent: String,
    pub folder: String,
    pub project_name: String,
    pub branch: Option<String>,
    /// In RFC 3339 form, with the person's own offset.
    pub saved_at: String,
    /// For each of the images that has a copy, the copy's path from the page.
    pub images: HashMap<String, String>,
}

impl Origin {
    /// For a copy that is written at this moment.
    pub(crate) fn of(Record { id, asker, .. }: &Record, now: Millis) -> Self {
        Self {
            id: id.to_string(),
            agent: asker.id.host.clone(),
            folder: asker.folder.to_string_lossy().into_owned(),
            project_name: asker.project_name.clone(),
            branch: asker.branch.clone(),
            saved_at: clock::local_timestamp(now),
            images: HashMap::new(),
        }
    }

    pub(crate) fn image(&self, path: &str) -> Option<&str> {
        self.images.get(path).map(String::as_str)
    }
}
