//! A live interview as files beside the store, for people and scripts to read. Nothing reads them
//! back.

use std::fs;
use std::path::PathBuf;

use querent_core::live::grill_state::{self, Origin};
use querent_core::{Millis, Report};
use querent_snapshots as snapshot;
use serde_json::{Value, json};

use crate::{Record, Store, clock, paths, private_folder};

impl Record {
    /// The interview in the shape of pi-grill's state.
    fn grill_state(&self) -> Value {
        let origin = Origin {
            id: &self.id,
            folder: &self.asker.folder,
            created_at: clock::timestamp(self.created_at),
            updated_at: clock::timestamp(self.interview.active_at),
            revision: self.revision,
        };
        grill_state::write(&self.interview, &origin)
    }

    /// Where this interview is from, for a copy that is written at this moment.
    pub fn origin(&self, now: Millis) -> snapshot::Origin {
        snapshot::Origin {
            id: self.id.clone(),
            agent: self.asker.host.clone(),
            folder: self.asker.folder.clone(),
            branch: self.asker.branch.clone(),
            saved_at: clock::local_timestamp(now),
            ..snapshot::Origin::default()
        }
    }

    /// The page of a snapshot, but with its images left where they are.
    fn mirror_page(&self) -> String {
        let sent = self.interview.as_sent();
        let in_place = |written: String| {
            let path = paths::find(&written, self.asker.folder.as_ref())?;
            Some((written, path.to_string_lossy().into_owned()))
        };
        let images =
            querent_core::document::image_paths(&sent).into_iter().filter_map(in_place).collect();
        snapshot::page(&sent, &snapshot::Origin { images, ..self.origin(sent.active_at) })
    }
}

impl Store {
    /// Where the JSON mirror is. The HTML one differs only in its extension.
    pub fn mirror_path(&self, id: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("mirrors").join(format!("{id}.json")))
    }

    /// What all of pi-grill's details hold: the state, and where its mirror is.
    pub fn grill_details(&self, record: &Record) -> Value {
        let path = self.mirror_path(&record.id).filter(|_| record.interview.is_live());
        let path = path.map(|path| path.to_string_lossy().into_owned());
        json!({"id": record.id, "statePath": path, "state": record.grill_state()})
    }

    /// The details of a call of `grill_ask`.
    pub fn grill_result(&self, record: &Record, report: &Report) -> Value {
        let mut details = self.grill_details(record);
        details["publishedQuestionIds"] = json!(report.asked);
        details["repairs"] = json!(report.repairs);
        details
    }

    /// Called under the write lock, so that an older state never replaces a newer one. A mirror
    /// that cannot be written must not cost an answer.
    pub(crate) fn mirror(&self, record: &Record) {
        let path = self.mirror_path(&record.id).filter(|_| record.interview.is_live());
        let Some(path) = path else { return };
        let _ = private_folder(&path.with_file_name(""));
        let state = format!("{:#}\n", record.grill_state());
        for (extension, contents) in [("json", state), ("html", record.mirror_page())] {
            let partial = path.with_extension("partial");
            let _ = fs::write(&partial, contents)
                .and_then(|()| fs::rename(&partial, path.with_extension(extension)))
                .or_else(|_| fs::remove_file(&partial));
        }
    }
}
