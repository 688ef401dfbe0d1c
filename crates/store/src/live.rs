//! The agent's side of a live interview: starting one about an idea, adding to it, ending it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use querent_core::live::{plan_document, plan_name};
use querent_core::{Interview, Millis, Report, Request};
use rusqlite::params;
use serde_json::{Value, json};

use crate::database::Durability;
use crate::{Asker, Error, Record, Result, Store, clock, digest, readers, rows};

impl Store {
    /// The latest design interview about this idea in this folder.
    pub fn about(&self, idea: &str, folder: &str) -> Result<Option<Record>> {
        let snapshot = self.db.unchecked_transaction()?;
        let key = params![fingerprint(idea), folder];
        Ok(rows::load_where(&snapshot, "fingerprint = ? AND folder = ?", key)?.pop())
    }

    /// Starts a design interview, made by [`Interview::about`].
    pub fn begin(&self, asker: &Asker, interview: Interview) -> Result<Record> {
        let fingerprint = fingerprint(interview.idea().unwrap_or_default());
        self.change(Durability::PowerCut, |db| rows::insert(db, asker, &fingerprint, interview))
    }

    /// Takes a design interview up again. `asker` learns all of it from its prompt, so it has
    /// nothing left to read.
    pub fn resume(&self, id: &str, asker: &Asker, now: Millis) -> Result<Record> {
        let record = self.change(Durability::PowerCut, |db| {
            let mut record = rows::load(db, id)?;
            readers::hand_over(db, &mut record, asker)?;
            let mut after = record.interview.clone();
            let events = after.resume(now);
            rows::update(db, record, after, &events, now)
        })?;
        self.mark_delivered(&record)?;
        self.get(id)
    }

    /// What all of pi-grill's details hold.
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

    /// Applies a later call, and returns the ids of its questions. A plan is on disk before the
    /// interview ends, and is written under the lock, so that its transcript misses nothing.
    pub fn amend(
        &self,
        id: &str,
        request: &Request,
        keywords: &[String],
        now: Millis,
    ) -> Result<(Record, Vec<String>)> {
        let (mut asked, mut plan) = (Vec::new(), None);
        let outcome = self.change(Durability::PowerCut, |db| {
            let record = rows::load(db, id)?;
            let mut after = record.interview.clone();
            after.live.iter_mut().for_each(|live| live.keywords = keywords.to_vec());
            let mut events;
            (events, asked) = after.amend(request, now)?;
            if let Some(body) = &request.plan {
                let path = plan.insert(save_plan(body, &record, &after, now)?);
                events.extend(after.finish(path.to_string_lossy().into_owned()));
            }
            if after.idea().is_none() && !events.is_empty() {
                // It is no longer what its first call asked, so a twin must not take it over.
                let orphan = "UPDATE interviews SET fingerprint = id WHERE number = ?";
                db.execute(orphan, [record.number])?;
            }
            rows::update(db, record, after, &events, now)
        });
        if let (Err(_), Some(path)) = (&outcome, plan) {
            let _ = fs::remove_file(path);
        }
        Ok((outcome?, asked))
    }
}

fn fingerprint(idea: &str) -> String {
    digest(format!("idea {}", querent_core::text::clean_typed(idea.trim())).as_bytes())
}

fn save_plan(body: &str, record: &Record, interview: &Interview, now: Millis) -> Result<PathBuf> {
    let project = Path::new(&record.asker.folder);
    let usual = [project.join("docs").join("plans"), project.join("plans")];
    let folder = usual.iter().find(|folder| folder.is_dir()).unwrap_or(&usual[0]);
    let project = project.file_name().unwrap_or_default().to_string_lossy();
    let name = plan_name(&project, &clock::date(now), interview);
    let saved = save_new(folder, &name, &plan_document(body, interview));
    saved.map_err(|cause| Error::Plan { folder: folder.clone(), cause })
}

fn save_new(folder: &Path, name: &str, contents: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut path = folder.join(format!("{name}.md"));
    for next in 2.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{name}-{next}.md"));
            }
            created => {
                let mut file = created?;
                let written = file.write_all(contents.as_bytes()).and_then(|()| file.sync_all());
                written.inspect_err(|_| drop(fs::remove_file(&path)))?;
                break;
            }
        }
    }
    Ok(path)
}
