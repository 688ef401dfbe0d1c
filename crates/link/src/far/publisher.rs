//! Keeping the near side's replica up to date.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use querent_answering::{Answering, AskerKind, Error, InterviewId, Record, Result, Role};
use querent_system::OrLog;

use super::output::Output;
use crate::frames::FrameError;
use crate::update::{FarPresence, Published, RecordUpdate};
use crate::wire::{ToNear, is_valid_id};

/// How long an interview stays in the replica once it is neither open, followed nor asked for.
const LINGER: Duration = Duration::from_secs(30);

pub struct Publisher<'a> {
    api: &'a dyn Answering,
    output: Output,
    /// What the near side has, and when it last had a use for it.
    sent: HashMap<InterviewId, (Published, Instant)>,
    followed: BTreeSet<InterviewId>,
    /// The open and the damaged interviews, as they were last sent.
    listed: Option<(Vec<InterviewId>, Vec<InterviewId>)>,
}

impl<'a> Publisher<'a> {
    pub fn new(api: &'a dyn Answering, output: Output, followed: BTreeSet<InterviewId>) -> Self {
        Self { api, output, sent: HashMap::new(), followed, listed: None }
    }

    pub fn follow(&mut self, ids: BTreeSet<InterviewId>) {
        self.followed = ids;
    }

    /// Sends whatever has changed in the store.
    pub fn publish_all(&mut self) -> Result<()> {
        let listing = self.api.list()?;
        let ids: HashSet<&InterviewId> = listing.items.iter().map(|it| &it.id).collect();
        // One that has ended may hold the previous answers of others, whose revisions stay the same.
        let has_ending = self.listed.iter().flat_map(|it| &it.0).any(|id| !ids.contains(id));
        let (mut open, mut damaged) = (Vec::new(), listing.damaged.clone());
        for summary in &listing.items {
            let known = self.sent.get(&summary.id).filter(|_| !has_ending);
            let read = match known.map(|(it, _)| it.record.clone()) {
                Some(mut record) => self.api.refresh(&mut record).map(|_| record),
                None => self.api.read(&summary.id),
            };
            match self.send_read(&summary.id, read, summary.is_awaited) {
                Ok(_) => open.push(summary.id.clone()),
                Err(Error::Damaged { id, .. }) => damaged.push(id),
                Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let others = self.sent.keys().chain(&self.followed).filter(|id| !ids.contains(id));
        for id in others.cloned().collect::<BTreeSet<_>>() {
            self.publish_unlisted(&id)?;
        }
        if self.listed.as_ref().is_none_or(|it| (&it.0, &it.1) != (&open, &damaged)) {
            self.listed = Some((open.clone(), damaged.clone()));
            self.output.send(&ToNear::Listed { open, damaged });
        }
        Ok(())
    }

    /// Sends this interview as it now is, and returns it.
    pub fn publish(&mut self, id: &InterviewId) -> Result<Record> {
        if !is_valid_id(id) {
            return Err(Error::NotFound(id.clone()));
        }
        // In this order, since an asker marks the answers as read before it stops waiting.
        let has_asker = self.api.is_present(Role::Asker(id));
        self.send_read(id, self.api.read(id), has_asker)
    }

    /// The interview as it was last sent, which is enough to edit it.
    pub fn known(&mut self, id: &InterviewId) -> Result<Record> {
        match self.sent.get(id) {
            Some((published, _)) => Ok(published.record.clone()),
            None => self.publish(id),
        }
    }

    /// Sends a record that has just been edited. The edit stands whether or not this works, and the
    /// next look at the store tries again.
    pub fn publish_edited(&mut self, mut record: Record) {
        let id = record.id.clone();
        let has_asker = self.api.is_present(Role::Asker(&id));
        // An asker's reading of the result changes no revision.
        let read = match record.interview.is_open() {
            true => self.api.refresh(&mut record).map(|_| record),
            false => self.api.read(&id),
        };
        self.send_read(&id, read, has_asker).or_log("send an edited interview");
    }

    fn publish_unlisted(&mut self, id: &InterviewId) -> Result<()> {
        let used_at = self.sent.get(id).map(|it| it.1).filter(|_| !self.followed.contains(id));
        if used_at.is_some_and(|at| at.elapsed() > LINGER) {
            self.drop_record(id);
            return Ok(());
        }
        match self.publish(id) {
            Ok(_) | Err(Error::NotFound(_) | Error::Damaged { .. }) => {}
            Err(error) => return Err(error),
        }
        if let Some(((_, used), at)) = self.sent.get_mut(id).zip(used_at) {
            *used = at;
        }
        Ok(())
    }

    fn send_read(
        &mut self,
        id: &InterviewId,
        read: Result<Record>,
        has_asker: bool,
    ) -> Result<Record> {
        let sent = read.and_then(|record| self.send(record, has_asker));
        match &sent {
            Err(Error::NotFound(_)) => {
                self.sent.remove(id);
                self.followed.remove(id);
                self.output.send(&ToNear::Missing(id.clone()));
            }
            Err(Error::Damaged { .. }) => self.drop_record(id),
            _ => {}
        }
        sent
    }

    fn send(&mut self, record: Record, has_asker: bool) -> Result<Record> {
        let id = record.id.clone();
        let has_model_host = record.asker.id.kind == AskerKind::Extension
            && self.api.is_present(Role::ModelHost(&id));
        let new = Published {
            record: record.clone(),
            presence: FarPresence { has_asker, has_model_host },
        };
        let old = self.sent.get(&id).map(|it| &it.0);
        let stamp = |it: &Published| (it.record.revision, it.record.read_through, it.presence);
        let is_same = old.is_some_and(|old| {
            stamp(old) == stamp(&new)
                && old.record.interview.previous_answers == record.interview.previous_answers
        });
        if !is_same {
            let update = ToNear::Record(RecordUpdate::between(old, &new).into());
            if let Err(FrameError::TooLarge | FrameError::Malformed) = self.output.try_send(&update)
            {
                return Err(Error::Damaged { id, cause: "it is too large for the link".into() });
            }
        }
        self.sent.insert(id, (new, Instant::now()));
        Ok(record)
    }

    fn drop_record(&mut self, id: &InterviewId) {
        if self.sent.remove(id).is_some() {
            self.output.send(&ToNear::Dropped(id.clone()));
        }
    }
}
