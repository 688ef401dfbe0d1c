//! Starting an interview for a call, or finding the one that an equal call began. Which of the two
//! is the caller's decision; it is taken here under the write lock.

use querent_answering::{Asker, InterviewId, Record, Role};
use querent_core::{Edit, EventDetails, Interview, Via};
use querent_system::events::Waker;
use rusqlite::{Connection, named_params};

use crate::database::{self, Durability};
use crate::error::Result;
use crate::presence::Presence;
use crate::readers::IS_UNCOLLECTED;
use crate::store::Store;
use crate::{rows, script_questions};

/// What has become of a submitted interview's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultUse {
    Unsent,
    /// It was given to the host, which may or may not have passed it on.
    Sent,
    SentToRepeat,
    /// A repeated call was not given it, and asked the person again.
    AskedAgain,
}

/// An interview of an equal call, made in the same folder of the same machine.
pub struct EarlierCall {
    pub record: Record,
    /// Whether a living process waits for it.
    pub is_awaited: bool,
    /// Whether its asker left with the id, to collect the answers later.
    pub is_detached: bool,
    pub result_use: ResultUse,
}

/// What to do with a call. Each position is that of an [`EarlierCall`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    New,
    /// Wait on for this open interview.
    Join(usize),
    /// Give the call this interview's result.
    Reuse(usize),
    /// Start a new interview, with this one's answers as drafts.
    AskAgain(usize),
    /// Start a new interview with this one's drafts, and close this one.
    TakeOver(usize),
}

const RESULT_USES: [(&str, ResultUse); 4] = [
    ("unsent", ResultUse::Unsent),
    ("sent", ResultUse::Sent),
    ("sent_to_repeat", ResultUse::SentToRepeat),
    ("asked_again", ResultUse::AskedAgain),
];

impl Store {
    /// Does what `choose` says, and announces that the asker is waiting. Equal calls have one
    /// `fingerprint`.
    pub fn start_call(
        &self,
        (asker, fingerprint): (&Asker, &str),
        mut interview: Interview,
        wake: Waker,
        choose: impl FnOnce(&[EarlierCall]) -> Start,
    ) -> Result<(Record, Presence, Start)> {
        let (mut presence, mut start, mut closed) = (Presence::default(), Start::New, None);
        let now = interview.active_at;
        let write = |db: &Connection| -> Result<Record> {
            let mut earlier = match interview.is_from_script() {
                true => script_questions::delete_old(db, now).map(|()| Vec::new())?,
                false => self.earlier_calls(db, asker, fingerprint)?,
            };
            start = choose(&earlier);
            let record = match start {
                Start::New => rows::insert(db, asker, fingerprint, interview)?,
                Start::Join(at) => {
                    // It goes on under the settings and repairs of the new call.
                    let record = earlier.swap_remove(at).record;
                    let after = Interview {
                        meta: interview.meta,
                        active_at: now,
                        ..record.interview.clone()
                    };
                    rows::update(db, record, after, &[], now)?
                }
                Start::Reuse(at) => {
                    set_result_use(db, &earlier[at].record.id, ResultUse::SentToRepeat)?;
                    earlier.swap_remove(at).record
                }
                Start::AskAgain(at) => {
                    set_result_use(db, &earlier[at].record.id, ResultUse::AskedAgain)?;
                    interview.copy_drafts_from(&earlier[at].record.interview);
                    rows::insert(db, asker, fingerprint, interview)?
                }
                Start::TakeOver(at) => {
                    let old = earlier.swap_remove(at).record;
                    interview.copy_drafts_from(&old.interview);
                    let mut after = old.interview.clone();
                    let events = after.apply(&Edit::TakeOver, Via::Terminal, now)?;
                    let events = EventDetails::of_all(events, &old.id, &after);
                    closed = Some(rows::update(db, old, after, &events, now)?.id);
                    rows::insert(db, asker, fingerprint, interview)?
                }
            };
            // Announced under the write lock, so that no equal call can find it abandoned.
            presence = self.presence.announce(Role::Asker(&record.id), wake);
            Ok(record)
        };
        let record =
            database::without_checkpoint(self.db()?, || self.change(Durability::Crash, write))?;
        if let Some(id) = closed {
            self.presence.wake_watchers(&id);
        }
        Ok((record, presence, start))
    }

    /// Starts an interview that no call will join.
    pub fn insert(&self, asker: &Asker, fingerprint: &str, interview: Interview) -> Result<Record> {
        self.insert_as(self.unused_id()?, asker, fingerprint, interview)
    }

    /// An id that can be given out before its interview is stored.
    pub fn unused_id(&self) -> Result<InterviewId> {
        Ok(rows::unused_id(self.db()?))
    }

    pub fn insert_as(
        &self,
        id: InterviewId,
        asker: &Asker,
        fingerprint: &str,
        interview: Interview,
    ) -> Result<Record> {
        let insert = |db: &Connection| rows::insert_as(db, id, asker, fingerprint, interview);
        self.change(Durability::PowerCut, insert)
    }

    /// The latest interview with this fingerprint in the asker's folder.
    pub fn latest(&self, asker: &Asker, fingerprint: &str) -> Result<Option<Record>> {
        let snapshot = self.db()?.unchecked_transaction()?;
        let condition = "fingerprint = ? AND folder = ? AND folder_bytes IS ?";
        let key = (fingerprint, asker.folder.to_string_lossy(), rows::folder_bytes(&asker.folder));
        Ok(rows::list_where(&snapshot, condition, key)?.items.pop())
    }

    /// Notes that the asker has left with the id, and so has not abandoned the interview.
    pub fn detach(&self, id: &InterviewId) -> Result<()> {
        self.write(|db| {
            Ok(db
                .execute("UPDATE interviews SET detached = 1 WHERE id = ?", [id.as_str()])
                .map(drop)?)
        })
    }

    /// Notes that the result is about to go to the host, or that it is known not to have.
    pub fn set_sent(&self, id: &InterviewId, is_sent: bool) -> Result<()> {
        let change = match is_sent {
            true => {
                "UPDATE interviews SET result_use = 'sent' WHERE id = ? AND result_use = 'unsent'"
            }
            false => {
                "UPDATE interviews SET result_use = 'unsent' WHERE id = ? AND result_use = 'sent'"
            }
        };
        self.write(|db| Ok(db.execute(change, [id.as_str()]).map(drop)?))
    }

    /// Oldest first. It leaves out those that are over and done with, which may be thousands, and
    /// passes over a damaged one.
    fn earlier_calls(
        &self,
        db: &Connection,
        asker: &Asker,
        fingerprint: &str,
    ) -> Result<Vec<EarlierCall>> {
        let condition = format!(
            "fingerprint = :fingerprint AND machine = :machine
            AND folder = :folder AND folder_bytes IS :folder_bytes AND result_use != 'asked_again'
            AND CASE WHEN (host, conversation) = (:host, :conversation)
                THEN +state = 'open'
                    OR state = 'submitted' AND ({IS_UNCOLLECTED} OR result_use = 'sent_to_repeat')
                ELSE +state = 'open' AND NOT detached END"
        );
        let values = named_params![
            ":fingerprint": fingerprint,
            ":machine": asker.machine,
            ":folder": asker.folder.to_string_lossy(),
            ":folder_bytes": rows::folder_bytes(&asker.folder),
            ":host": asker.id.host,
            ":conversation": asker.id.conversation,
        ];
        let mut calls = Vec::new();
        for record in rows::list_where(db, &condition, values)?.items {
            let (is_detached, result_use): (bool, String) = db
                .prepare_cached("SELECT detached, result_use FROM interviews WHERE id = ?")?
                .query_row([record.id.as_str()], |row| row.try_into())?;
            let known = RESULT_USES.iter().find(|(name, _)| *name == result_use);
            calls.push(EarlierCall {
                is_awaited: self.presence.is_present(Role::Asker(&record.id)),
                is_detached,
                result_use: known.map_or(ResultUse::Sent, |(_, it)| *it),
                record,
            });
        }
        Ok(calls)
    }
}

fn set_result_use(db: &Connection, id: &InterviewId, result_use: ResultUse) -> Result<()> {
    let name = RESULT_USES.iter().find(|(_, known)| *known == result_use).map(|(name, _)| *name);
    db.execute("UPDATE interviews SET result_use = ? WHERE id = ?", (name, id.as_str()))?;
    Ok(())
}
