//! The agent's side of a live interview: starting one about an idea, adding to it, ending it.

use std::fs;

use querent_core::live::Amendment;
use querent_core::{Interview, Millis, Request};
use rusqlite::params;

use crate::database::Durability;
use crate::{Asker, Record, Result, Store, digest, plans, readers, rows};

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

    /// Applies a later call by `author`. A plan is on disk before the interview ends, and is
    /// written under the lock, so that its transcript misses nothing.
    pub fn amend(
        &self,
        id: &str,
        request: &Request,
        author: Option<&str>,
        keywords: &[String],
        now: Millis,
    ) -> Result<(Record, Amendment)> {
        let (mut amendment, mut plan) = (Amendment::default(), None);
        let outcome = self.change(Durability::PowerCut, |db| {
            let record = rows::load(db, id)?;
            let mut after = record.interview.clone();
            after.live.iter_mut().for_each(|live| live.keywords = keywords.to_vec());
            amendment = after.amend(request, author, now)?;
            let events = &mut amendment.events;
            if let Some(body) = &request.plan {
                let path = plan.insert(plans::save(body, &record, &after, now)?);
                events.extend(after.finish(path.to_string_lossy().into_owned()));
            }
            if after.idea().is_none() && !events.is_empty() {
                // It is no longer what its first call asked, so a twin must not take it over.
                let orphan = "UPDATE interviews SET fingerprint = id WHERE number = ?";
                db.execute(orphan, [record.number])?;
            }
            rows::update(db, record, after, events, now)
        });
        if let (Err(_), Some(path)) = (&outcome, plan) {
            let _ = fs::remove_file(path);
        }
        Ok((outcome?, amendment))
    }
}

fn fingerprint(idea: &str) -> String {
    digest(format!("idea {}", querent_core::text::clean_typed(idea.trim())).as_bytes())
}
