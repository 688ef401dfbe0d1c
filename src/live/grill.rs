//! Starting a design interview about an idea, or carrying on an earlier one.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use querent_core::live::grill_state;
use querent_core::{Edit, Format, Interview, Via, limits};
use querent_store::{Asker, Record, Store, paths};
use sha1::{Digest, Sha1};

use crate::now;
use crate::settings::Settings;

pub struct Grill<'a> {
    store: &'a Store,
    asker: &'a Asker,
    blank: Interview,
    pub earlier: Option<Earlier>,
}

/// What there is already about this idea in this folder.
pub enum Earlier {
    Ours(Box<Record>),
    /// Read from pi-grill's state file.
    Imported(Box<Interview>),
    /// A state file that cannot be used, in a sentence for the person.
    Corrupt(String),
}

impl<'a> Grill<'a> {
    pub fn about(
        idea: &str,
        format: Format,
        (store, asker): (&'a Store, &'a Asker),
        settings: &Settings,
    ) -> Result<Self> {
        if idea.len() > limits::ANSWER_BYTES {
            bail!("the idea is longer than the limit of 1 MiB");
        }
        let blank = Interview::about(idea, format, settings.policy, now());
        if blank.idea().is_none_or(|idea| idea.trim().is_empty()) {
            bail!("say what the interview is to be about");
        }
        let earlier = match store.about(idea, &asker.folder)? {
            Some(record) => Some(Earlier::Ours(Box::new(record))),
            None => import(&state_file(idea.trim(), &asker.folder), &blank),
        };
        Ok(Self { store, asker, blank, earlier })
    }

    /// Carries on the earlier interview, if there is one that can be.
    pub fn resume(self) -> Result<Record> {
        Ok(match self.earlier {
            Some(Earlier::Ours(record)) => self.store.resume(&record.id, self.asker, now())?,
            Some(Earlier::Imported(interview)) => self.store.begin(self.asker, *interview)?,
            Some(Earlier::Corrupt(_)) | None => self.store.begin(self.asker, self.blank)?,
        })
    }

    /// Starts afresh. The earlier interview is closed, and stays in the store.
    pub fn restart(self) -> Result<Record> {
        if let Some(Earlier::Ours(mut record)) = self.earlier
            && record.interview.is_open()
        {
            self.store.edit(&mut record, &[Edit::Cancel], Via::Terminal, now())?;
            self.store.mark_read(&record, self.asker, record.last_event())?;
        }
        Ok(self.store.begin(self.asker, self.blank)?)
    }
}

/// Where pi-grill keeps its state.
fn state_file(idea: &str, folder: &str) -> PathBuf {
    let sha1 = |text: &str| -> String {
        Sha1::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
    };
    let name = Path::new(folder).file_name().map_or("root".into(), |it| it.to_string_lossy());
    let project = format!("{name}-{}", &sha1(folder)[..8]);
    std::env::temp_dir().join("grill").join(project).join(format!("{}.json", sha1(idea)))
}

fn import(path: &Path, blank: &Interview) -> Option<Earlier> {
    let imported = match read_own(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => Err(error.to_string()),
        Ok(bytes) => grill_state::import(&bytes, blank.clone()),
    };
    Some(imported.map(|interview| Earlier::Imported(Box::new(interview))).unwrap_or_else(|why| {
        let path = path.display();
        Earlier::Corrupt(format!("pi-grill's state at {path} was left untouched: {why}."))
    }))
}

/// The folder for temporary files is shared, and another user's file must not pass for answers.
fn read_own(path: &Path) -> std::io::Result<Vec<u8>> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let store = crate::folders::data().map_err(std::io::Error::other)?.metadata()?;
        if path.metadata()?.uid() != store.uid() {
            return Err(std::io::Error::other("it belongs to another user"));
        }
    }
    paths::read_up_to(path, limits::STATE_BYTES)
}
