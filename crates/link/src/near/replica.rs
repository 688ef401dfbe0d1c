//! The far store's interviews as one connection has told of them, checked and within limits.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use querent_answering::{InterviewId, Record};
use querent_core::Millis;

use super::translation::Translation;
use crate::frames::{FrameError, FrameReader, LONGEST_LINE};
use crate::update::{Published, RecordUpdate};
use crate::wire::ToNear;

const MOST_INTERVIEWS: usize = 5000;
/// As JSON, for all of one machine's interviews.
const MOST_BYTES: usize = 64 << 20;

/// Its ids have the machine's name.
pub struct Replica {
    pub(super) translation: Translation,
    records: HashMap<InterviewId, Published>,
    /// Those that break a rule. They are kept only for later updates to build on.
    inconsistent: HashSet<InterviewId>,
    /// `None` until the far side has sent all that it starts with.
    open: Option<Vec<InterviewId>>,
    damaged: Vec<InterviewId>,
    unweighed_bytes: usize,
}

/// What is left to do about a message.
pub(super) enum Taken {
    Changed(InterviewId),
    Missing(InterviewId),
    Listed,
    Heartbeat,
    /// It is about a call, and not about the store.
    Other(ToNear),
}

impl Replica {
    pub fn new(machine: &str) -> Self {
        Self {
            translation: Translation::new(machine),
            records: HashMap::new(),
            inconsistent: HashSet::new(),
            open: None,
            damaged: Vec::new(),
            unweighed_bytes: 0,
        }
    }

    /// Takes in the next message as a link does, but for the replies to its calls.
    pub fn read_from(
        &mut self,
        reader: &mut FrameReader<impl Read>,
        now: Millis,
    ) -> Result<(), FrameError> {
        let (message, length) = reader.next_from_far()?;
        self.take(message, length, now).map(drop)
    }

    /// Every interview that a surface may be given.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.keys().filter_map(|id| Some(&self.get(id)?.record))
    }

    pub(super) fn take(
        &mut self,
        message: ToNear,
        length: usize,
        now: Millis,
    ) -> Result<Taken, FrameError> {
        Ok(match message {
            ToNear::Heartbeat(far) => {
                self.translation.set_clocks(far, now);
                Taken::Heartbeat
            }
            ToNear::Record(update) => Taken::Changed(self.update(*update, length, now)?),
            ToNear::Dropped(id) => Taken::Changed(self.remove(&id)?),
            ToNear::Missing(id) => Taken::Missing(self.remove(&id)?),
            ToNear::Listed { open, damaged } => {
                (self.open, self.damaged) = (Some(self.ids(&open)?), self.ids(&damaged)?);
                Taken::Listed
            }
            other => Taken::Other(other),
        })
    }

    pub(super) fn get(&self, id: &InterviewId) -> Option<&Published> {
        self.records.get(id).filter(|_| !self.inconsistent.contains(id))
    }

    pub(super) fn open(&self) -> &[InterviewId] {
        self.open.as_deref().unwrap_or_default()
    }

    /// The open interviews that cannot be shown.
    pub(super) fn unreadable(&self) -> impl Iterator<Item = &InterviewId> {
        self.damaged.iter().chain(self.open().iter().filter(|id| self.inconsistent.contains(id)))
    }

    fn update(
        &mut self,
        update: RecordUpdate,
        length: usize,
        now: Millis,
    ) -> Result<InterviewId, FrameError> {
        let update = self.translation.update(update, now).ok_or(FrameError::Malformed)?;
        let id = update.id.clone();
        let published = update.apply(self.records.remove(&id)).ok_or(FrameError::Malformed)?;
        match published.record.interview.is_consistent() {
            true => self.inconsistent.remove(&id),
            false => self.inconsistent.insert(id.clone()),
        };
        self.records.insert(id.clone(), published);
        self.unweighed_bytes += length;
        if self.records.len() > MOST_INTERVIEWS || self.is_too_heavy() {
            return Err(FrameError::TooLarge);
        }
        Ok(id)
    }

    /// Weighing is slow, so it waits until enough has come to make a difference.
    fn is_too_heavy(&mut self) -> bool {
        if self.unweighed_bytes < LONGEST_LINE {
            return false;
        }
        self.unweighed_bytes = 0;
        let as_json = |it| serde_json::to_vec(&RecordUpdate::between(None, it)).unwrap_or_default();
        self.records.values().map(|it| as_json(it).len()).sum::<usize>() > MOST_BYTES
    }

    fn remove(&mut self, id: &InterviewId) -> Result<InterviewId, FrameError> {
        let id = self.translation.id(id).ok_or(FrameError::Malformed)?;
        self.records.remove(&id);
        self.inconsistent.remove(&id);
        Ok(id)
    }

    fn ids(&self, ids: &[InterviewId]) -> Result<Vec<InterviewId>, FrameError> {
        if ids.len() > MOST_INTERVIEWS {
            return Err(FrameError::TooLarge);
        }
        let mut seen = HashSet::new();
        let distinct = ids.iter().filter(|id| seen.insert(*id));
        distinct.map(|id| self.translation.id(id).ok_or(FrameError::Malformed)).collect()
    }
}
