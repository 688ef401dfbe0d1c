//! What one agent has yet to hear of a live interview.

use anyhow::Result;
use querent_core::Millis;
use querent_core::live::News;
use querent_store::{Asker, Record, Store};
use querent_tui::InterviewHandle;

use crate::hosts::identity;
use crate::now;
use crate::session::Session;

/// Answers made this soon after one another go out together. It leaves time to deliver them
/// within half a second.
const BATCH: Millis = 400;

pub struct Feed {
    /// How far this process has handed out. The stored one follows when the agent truly has it.
    handed: Bookmark,
    due_at: Option<Millis>,
}

/// A place in one agent's reading of an interview's log.
#[derive(Debug, Clone, PartialEq)]
pub struct Bookmark {
    reader: Asker,
    pub through: i64,
}

impl Feed {
    /// Carries on from where `reader` has read to.
    pub fn open(session: &Session, reader: &Asker) -> Result<Self> {
        let through = session.store().join(session.record(), reader)?;
        Ok(Self { handed: Bookmark { reader: reader.clone(), through }, due_at: None })
    }

    /// The news that is due, each with the bookmark to keep once it has arrived.
    pub fn take(&mut self, session: &Session) -> Vec<(Bookmark, News)> {
        self.take_by(session, now())
    }

    /// Like [`Feed::take`], without waiting for a batch to fill.
    pub fn drain(&mut self, session: &Session) -> Vec<(Bookmark, News)> {
        self.take_by(session, Millis::MAX)
    }

    /// When news that is being held back falls due.
    pub fn due_at(&self) -> Option<Millis> {
        self.due_at
    }

    fn take_by(&mut self, session: &Session, moment: Millis) -> Vec<(Bookmark, News)> {
        let record = session.record();
        // What cannot be read now stays unread, and the next tick tries again.
        let log = session.store().events(record, self.handed.through).unwrap_or_default();
        let log: Vec<_> = log.into_iter().map(|it| (it.number, it.event)).collect();
        let news = News::from_log(&record.interview, &log);
        let can_wait = matches!(news[..], [(_, News::Answers(_))]);
        if can_wait && moment < *self.due_at.get_or_insert(now() + BATCH) {
            return Vec::new();
        }
        self.due_at = None;
        self.handed.through = log.last().map_or(self.handed.through, |(number, _)| *number);
        let last = news.len().saturating_sub(1);
        let marked = news.into_iter().enumerate().map(|(index, (reach, news))| {
            let through = if index == last { self.handed.through } else { reach };
            (Bookmark { through, ..self.handed.clone() }, news)
        });
        marked.collect()
    }
}

impl Bookmark {
    pub fn at(through: i64, reader: &Asker) -> Self {
        Self { reader: reader.clone(), through }
    }

    pub fn at_end(session: &Session, reader: &Asker) -> Self {
        Self::at(session.record().last_event(), reader)
    }

    /// How far the asker has read once `caller` has the whole result, if that counts as reading.
    pub fn of_result(session: &Session, caller: &Asker) -> Option<Self> {
        let asker = &session.record().asker;
        let holds_answers = !session.is_open() || session.interview().is_live();
        (holds_answers && identity::stands_for(caller, asker)).then(|| Self::at_end(session, asker))
    }

    /// Notes that the agent has read this far. If that fails, it is only told once more.
    pub fn keep(&self, store: &Store, record: &Record) {
        let _ = store.mark_read(record, &self.reader, self.through);
    }
}
