//! Errands: requests that a surface leaves for the agent's own models. The store is the one thing
//! that the two processes share, and no credential passes through it.

use querent_core::Millis;
use rusqlite::{OptionalExtension, params};

use crate::database::{self, Durability};
use crate::{Record, Result, Store, now};

/// Longer than any request is waited for, so an errand this old has lost its sender.
const ORPHANED: Millis = 61 * 60 * 1000;

/// How far an errand has got.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub is_done: bool,
    pub failure: Option<String>,
}

impl Store {
    pub fn post_errand(&self, record: &Record, request: &str) -> Result<i64> {
        self.write_errands(record, |db| {
            db.execute("DELETE FROM errands WHERE at < ?", [now() - ORPHANED])?;
            let mut post =
                db.prepare("INSERT INTO errands (interview, at, request) VALUES (?, ?, ?)")?;
            Ok(post.insert(params![record.number, now(), request])?)
        })
    }

    /// The requests that nobody has taken yet, which are now the caller's.
    pub fn take_errands(&self, record: &Record) -> Result<Vec<(i64, String)>> {
        const UNTAKEN: &str = "interview = ? AND NOT taken";
        let mut any = self.db.prepare_cached(&format!("SELECT 1 FROM errands WHERE {UNTAKEN}"))?;
        if !any.exists([record.number])? {
            return Ok(Vec::new());
        }
        self.write_errands(record, |db| {
            let take =
                format!("UPDATE errands SET taken = 1 WHERE {UNTAKEN} RETURNING number, request");
            let mut take = db.prepare(&take)?;
            Ok(take.query_map([record.number], |row| row.try_into())?.collect::<Result<_, _>>()?)
        })
    }

    /// `None` once its sender has stopped waiting.
    pub fn errand(&self, number: i64) -> Result<Option<Reply>> {
        let mut query =
            self.db.prepare_cached("SELECT reply, done, failure FROM errands WHERE number = ?")?;
        let found = query.query_row([number], |row| row.try_into()).optional()?;
        Ok(found.map(|(text, is_done, failure)| Reply { text, is_done, failure }))
    }

    pub fn answer_errand(&self, record: &Record, number: i64, reply: &Reply) -> Result<()> {
        let answer = "UPDATE errands SET reply = ?, done = ?, failure = ? WHERE number = ?";
        let values = params![reply.text, reply.is_done, reply.failure, number];
        self.write_errands(record, |db| Ok(db.execute(answer, values).map(drop)?))
    }

    pub fn drop_errand(&self, record: &Record, number: i64) -> Result<()> {
        let delete = "DELETE FROM errands WHERE number = ?";
        self.write_errands(record, |db| Ok(db.execute(delete, [number]).map(drop)?))
    }

    fn write_errands<T>(
        &self,
        record: &Record,
        change: impl FnOnce(&rusqlite::Connection) -> Result<T>,
    ) -> Result<T> {
        let result = database::write(&self.db, Durability::Crash, change)?;
        self.hall.ring_errands(&record.id);
        Ok(result)
    }
}
