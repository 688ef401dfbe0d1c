//! Writing a secret to its destination, and deleting the files of their own after a day.

use std::fs;
use std::path::{Path, PathBuf};

use querent_answering::{Error, InterviewId, Record, Result};
use querent_core::secret::{Destination, GivenSecret, SavedSecret};
use querent_core::{Actor, EventDetails, Interview, Millis, Question, RuleError, limits, text};
use querent_system::env_file::EnvFile;
use querent_system::{Loggable, OrLog, files, ids, paths};

use crate::database::Durability;
use crate::rows;
use crate::store::Store;

impl Store {
    pub(crate) fn find_secret_destination(
        &self,
        record: &Record,
        question: &str,
    ) -> Result<Destination> {
        self.resolve_secret(record, question).map(|(destination, _)| destination)
    }

    pub(crate) fn save_secret(
        &self,
        record: &mut Record,
        given: &GivenSecret<'_>,
        actor: &Actor,
        now: Millis,
    ) -> Result<()> {
        *record = self.get(&record.id)?;
        let (destination, env_file) = self.resolve_secret(record, given.question)?;
        if destination.file != given.file {
            return Err(RuleError::SecretMoved.into());
        }
        let edit = given.edit(destination.saved_at(now))?;
        let mut is_written = false;
        // The one file that is written under the lock: a cancel must not come between the rules'
        // consent and the write, and two secrets for one file must not overwrite each other.
        let saved = self.change(Durability::PowerCut, |db| {
            let before = rows::current(db, record)?;
            let mut after = before.interview.clone();
            let events = after.apply(&edit, actor.clone(), now)?;
            let events = EventDetails::of_all(events, &record.id, &after);
            let updated = rows::update(db, before, after, &events, now)?;
            write(&destination, env_file.as_ref(), given)?;
            is_written = true;
            Ok(updated)
        });
        let (id, cause) = (&record.id, saved.as_ref().err().map(Error::log_text));
        tracing::info!(%id, via = ?actor.via, is_written, cause, "secret given");
        *record = saved.map_err(|cause| match is_written {
            true => Error::SecretNotRecorded { file: destination.short_file, cause: cause.into() },
            false => cause,
        })?;
        Ok(())
    }

    /// The folder of an interview's secrets that have files of their own.
    pub(crate) fn secrets_folder(&self, id: &InterviewId) -> Option<PathBuf> {
        Some(self.all_secrets_folder()?.join(id.as_str()))
    }

    /// No daemon keeps time, so every process that opens or lists the store does this.
    pub(crate) fn expire_secrets(&self, now: Millis) {
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        for folder in self.all_secrets_folder().iter().flat_map(|all| entries(all)) {
            let id = InterviewId::from(folder.file_name().to_string_lossy().into_owned());
            for file in entries(&folder.path()).filter(|file| is_expired(file, now)) {
                if files::remove(&file.path()).or_log("delete an expired secret").is_none() {
                    continue;
                }
                if entries(&folder.path()).next().is_none() {
                    fs::remove_dir(folder.path()).or_log("delete a folder of secrets");
                }
                let is_it = |it: &SavedSecret| {
                    it.is_own_file && Path::new(&it.file).ends_with(file.file_name())
                };
                let ask_again = |_: &Record, interview: &mut Interview| {
                    Ok::<_, crate::Error>(interview.expire_secret(is_it))
                };
                if self.get(&id).is_ok_and(|it| !it.interview.is_live()) {
                    self.update(&id, now, ask_again).or_log("take back an expired secret");
                }
            }
        }
    }

    fn all_secrets_folder(&self) -> Option<PathBuf> {
        std::path::absolute(self.folder()?.join("secrets")).ok()
    }

    fn resolve_secret(&self, record: &Record, id: &str) -> Result<(Destination, Option<EnvFile>)> {
        let mut questions = record.interview.entries.iter().map(|entry| &entry.question);
        let question = questions.find(|it| it.id == id);
        let question = question.ok_or_else(|| RuleError::NoSuchQuestion(text::excerpt(id)))?;
        let name = question.secret_name.clone().ok_or(RuleError::Reworded)?;
        let asker = &record.asker;
        let find = |into: &String| EnvFile::find(into, &asker.folder, asker.project.as_ref());
        let env_file = question.into.as_ref().map(find).transpose()?;
        let (path, replaces) = match &env_file {
            Some(file) => (file.path().to_owned(), file.has_value_for(&name)?),
            None => {
                let path = self.own_file(record, question, &name)?;
                (path.clone(), path.exists())
            }
        };
        let destination = Destination {
            name,
            file: path.to_string_lossy().into_owned(),
            short_file: paths::abbreviate(&path),
            is_own_file: env_file.is_none(),
            replaces,
            could_be_committed: env_file.as_ref().is_some_and(EnvFile::could_be_committed),
        };
        Ok((destination, env_file))
    }

    fn own_file(&self, record: &Record, question: &Question, name: &str) -> Result<PathBuf> {
        // A correction replaces the original's file, which is the one that the agent knows.
        let owner = record.interview.corrects().map_or(record.id.clone(), InterviewId::from);
        let folder = self.secrets_folder(&owner).ok_or(Error::NoSecretFolder)?;
        // Two questions may have one name, and an id is not safe in a path.
        Ok(folder.join(format!("{name}.{}", &ids::digest(question.id.as_bytes())[..6])))
    }
}

fn write(to: &Destination, env_file: Option<&EnvFile>, given: &GivenSecret<'_>) -> Result<()> {
    if let Some(file) = env_file {
        return Ok(file.set(&to.name, given.value)?);
    }
    let (path, contents) = (Path::new(&to.file), given.value.as_own_file()?);
    files::create_private_folders(&path.with_file_name(""))
        .and_then(|()| files::write_atomically(path, contents.as_bytes(), None))
        .map_err(|cause| Error::SecretNotWritten { file: to.short_file.clone(), cause })
}

fn is_expired(file: &fs::DirEntry, now: Millis) -> bool {
    let written = file.metadata().and_then(|it| it.modified()).ok();
    let written = written.and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    written.is_some_and(|it| now - it.as_millis() as Millis > limits::SECRET_LIFETIME)
}
