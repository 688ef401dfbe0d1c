//! Starting a design interview about an idea, or carrying on an earlier one.

use std::path::PathBuf;
use std::sync::Arc;

use querent_answering::{Asker, InterviewId, Record};
use querent_compat::grill_import::{self, ImportError};
use querent_config::Settings;
use querent_core::{Edit, Interview, Millis, Via, limits};
use querent_store::Store;
use querent_system::ids;

use crate::error::{Error, Result};

pub struct DesignInterview<'a> {
    store: &'a Store,
    asker: &'a Asker,
    fingerprint: String,
    blank: Interview,
    pub earlier: Option<Earlier>,
}

/// What there is already about this idea in this folder.
pub enum Earlier {
    Stored(Box<Record>),
    /// Read from pi-grill's state file.
    Imported(Box<Interview>),
    Unreadable(UnreadableState),
}

#[derive(Debug, thiserror::Error)]
#[error("pi-grill's state at {} was left untouched: {cause}.", path.display())]
pub struct UnreadableState {
    path: PathBuf,
    cause: ImportError,
}

impl<'a> DesignInterview<'a> {
    pub fn about(
        idea: &str,
        result_format: Option<&str>,
        (store, asker): (&'a Store, &'a Asker),
        settings: &Settings,
        now: Millis,
    ) -> Result<Self> {
        if idea.len() > limits::ANSWER_BYTES {
            return Err(Error::IdeaTooLong);
        }
        let mut blank = Interview::about(idea, settings.policy, now);
        Arc::make_mut(&mut blank.meta).result_format = result_format.map(String::from);
        let cleaned = blank.idea().filter(|it| !it.trim().is_empty()).ok_or(Error::NoIdea)?;
        let fingerprint = ids::digest(format!("idea {}", cleaned.trim()).as_bytes());
        let earlier = match store.latest(asker, &fingerprint)? {
            Some(record) => Some(Earlier::Stored(Box::new(record))),
            None => {
                let path = grill_import::state_path(idea, &asker.folder);
                match grill_import::import_file(&path, blank.clone()) {
                    Ok(imported) => imported.map(|it| Earlier::Imported(Box::new(it))),
                    Err(cause) => Some(Earlier::Unreadable(UnreadableState { path, cause })),
                }
            }
        };
        Ok(Self { store, asker, fingerprint, blank, earlier })
    }

    /// The id and the content that [`Self::resume`] would give. It stores nothing.
    pub fn preview(&self) -> Result<(InterviewId, Interview)> {
        Ok(match &self.earlier {
            Some(Earlier::Stored(earlier)) => {
                let mut interview = earlier.interview.clone();
                interview.resume(self.blank.active_at);
                (earlier.id.clone(), interview)
            }
            Some(Earlier::Imported(interview)) => (self.store.unused_id()?, (**interview).clone()),
            Some(Earlier::Unreadable(_)) | None => (self.store.unused_id()?, self.blank.clone()),
        })
    }

    /// Carries on the earlier interview, if there is one that can be. The asker learns all of it
    /// from its prompt, so it has nothing left to read.
    pub fn resume(self) -> Result<Record> {
        let id = self.store.unused_id()?;
        self.resume_or_start_as(id)
    }

    /// [`Self::resume`], with the id that a preview has given out.
    pub fn resume_or_start_as(self, id: InterviewId) -> Result<Record> {
        let (store, now) = (self.store, self.blank.active_at);
        let interview = match self.earlier {
            Some(Earlier::Stored(earlier)) => {
                store.change_asker(&earlier.id, self.asker)?;
                let record =
                    store.update(&earlier.id, now, |_, it| Ok::<_, Error>(it.resume(now)))?;
                store.mark_read(&record.id, &self.asker.id, record.last_event)?;
                return Ok(record);
            }
            Some(Earlier::Imported(interview)) => *interview,
            Some(Earlier::Unreadable(_)) | None => self.blank,
        };
        tracing::info!(%id, host = self.asker.id.host, "design interview started");
        Ok(store.insert_as(id, self.asker, &self.fingerprint, interview)?)
    }

    /// Starts afresh. The earlier interview is closed, and stays in the store.
    pub fn restart(self) -> Result<Record> {
        let (store, now) = (self.store, self.blank.active_at);
        if let Some(Earlier::Stored(earlier)) = self.earlier
            && earlier.interview.is_open()
        {
            let cancel = |_: &Record, it: &mut Interview| {
                it.apply(&Edit::Cancel, Via::Terminal, now).map_err(querent_store::Error::from)
            };
            let closed = store.update(&earlier.id, now, cancel)?;
            store.mark_read(&closed.id, &self.asker.id, closed.last_event)?;
        }
        let id = store.unused_id()?;
        Self { earlier: None, ..self }.resume_or_start_as(id)
    }
}
