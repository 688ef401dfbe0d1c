//! The ids that a page knows images by.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use querent_answering::Record;
use querent_system::ids::digest;

/// The images of the interview that was last asked about, by id, so that its Markdown is not
/// parsed again for each.
#[derive(Default)]
pub struct ImageIndex(Mutex<(String, HashMap<String, String>)>);

/// What the page calls the file at this path. A request can name no other file.
pub fn image_id(path: &str) -> String {
    digest(path.as_bytes())[..24].to_owned()
}

impl ImageIndex {
    pub fn path(&self, record: &Record, image: &str) -> Option<String> {
        let (interview, paths) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *interview != *record.id || !paths.contains_key(image) {
            let named = querent_core::image_paths(&record.interview).into_iter();
            *paths = named.map(|path| (image_id(&path), path)).collect();
            *interview = record.id.to_string();
        }
        paths.get(image).cloned()
    }
}
