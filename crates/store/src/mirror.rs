//! A live interview as files beside the store, for people and scripts to read. Nothing reads them
//! back.

use std::fs;
use std::path::PathBuf;

use querent_core::live::grill_state::{self, Origin};
use serde_json::Value;

use crate::{Record, Store, clock, private_folder};

impl Record {
    /// The interview in the shape of pi-grill's state.
    pub fn grill_state(&self) -> Value {
        let origin = Origin {
            id: &self.id,
            folder: &self.asker.folder,
            created_at: clock::timestamp(self.created_at),
            updated_at: clock::timestamp(self.interview.active_at),
            revision: self.revision,
        };
        grill_state::write(&self.interview, &origin)
    }
}

impl Store {
    /// Where the JSON mirror is. The HTML one differs only in its extension.
    pub fn mirror_path(&self, id: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("mirrors").join(format!("{id}.json")))
    }

    /// Called under the write lock, so that an older state never replaces a newer one. A mirror
    /// that cannot be written must not cost an answer.
    pub(crate) fn mirror(&self, record: &Record) {
        let path = self.mirror_path(&record.id).filter(|_| record.interview.is_live());
        let Some(path) = path else { return };
        let _ = private_folder(&path.with_file_name(""));
        for (extension, contents) in [("json", format!("{:#}\n", record.grill_state()))] {
            let partial = path.with_extension("partial");
            let _ = fs::write(&partial, contents)
                .and_then(|()| fs::rename(&partial, path.with_extension(extension)))
                .or_else(|_| fs::remove_file(&partial));
        }
    }
}
