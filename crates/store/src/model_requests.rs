//! Requests that a surface leaves for the agent's own models. The store is the one thing that the
//! two processes share, and no credential passes through it.

use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::time::Duration;

use querent_answering::{Error as ApiError, InterviewId, ModelListener, Role};
use querent_core::Millis;
use querent_system::{OrLog, now};
use rusqlite::{Connection, OptionalExtension, params};

use crate::error::Result;
use crate::rows;
use crate::store::Store;

/// Longer than any request is waited for, so a request this old has lost its sender.
const ORPHANED: Millis = 61 * 60 * 1000;
/// How often a silent request is checked for a cancel, or for its agent's death.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModelRequestId(pub i64);

/// How far a request has got.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ModelReply {
    pub text: String,
    pub is_done: bool,
    pub failure: Option<String>,
}

impl Store {
    /// The requests that nobody has taken yet, which are now the caller's.
    pub fn take_model_requests(&self, id: &InterviewId) -> Result<Vec<(ModelRequestId, String)>> {
        const UNTAKEN: &str =
            "interview = (SELECT number FROM interviews WHERE id = ?) AND NOT taken";
        let mut any =
            self.db()?.prepare_cached(&format!("SELECT 1 FROM model_requests WHERE {UNTAKEN}"))?;
        if !any.exists([id.as_str()])? {
            return Ok(Vec::new());
        }
        self.write_model_requests(id, |db| {
            let mut take = db.prepare(&format!(
                "UPDATE model_requests SET taken = 1 WHERE {UNTAKEN} RETURNING number, request"
            ))?;
            let taken = take
                .query_map([id.as_str()], |row| Ok((ModelRequestId(row.get(0)?), row.get(1)?)))?;
            Ok(taken.collect::<Result<_, _>>()?)
        })
    }

    /// `None` once its sender has stopped waiting.
    pub fn model_reply(&self, request: ModelRequestId) -> Result<Option<ModelReply>> {
        let mut query = self
            .db()?
            .prepare_cached("SELECT reply, done, failure FROM model_requests WHERE number = ?")?;
        let found = query.query_row([request.0], |row| row.try_into()).optional()?;
        Ok(found.map(|(text, is_done, failure)| ModelReply { text, is_done, failure }))
    }

    pub fn set_model_reply(
        &self,
        id: &InterviewId,
        request: ModelRequestId,
        reply: &ModelReply,
    ) -> Result<()> {
        let update = "UPDATE model_requests SET reply = ?, done = ?, failure = ? WHERE number = ?";
        let values = params![reply.text, reply.is_done, reply.failure, request.0];
        self.write_model_requests(id, |db| Ok(db.execute(update, values).map(drop)?))
    }

    pub(crate) fn send_model_request(
        &self,
        id: &InterviewId,
        request: &str,
        listener: ModelListener<'_>,
    ) -> Result<String, ApiError> {
        let (sender, woken) = sync_channel(1);
        let waker = sender.clone();
        // A full channel already holds a wake-up.
        let _waiting =
            self.presence.announce(Role::ModelClient(id), Arc::new(move || _ = waker.try_send(())));
        let request = self.write_model_requests(id, |db| {
            db.execute("DELETE FROM model_requests WHERE at < ?", [now() - ORPHANED])?;
            let mut insert =
                db.prepare("INSERT INTO model_requests (interview, at, request) VALUES (?, ?, ?)")?;
            Ok(ModelRequestId(insert.insert(params![rows::number(db, id)?, now(), request])?))
        })?;
        let outcome = loop {
            let is_host_there = self.presence.is_present(Role::ModelHost(id));
            match self.model_reply(request).map(Option::unwrap_or_default) {
                Err(error) => break Err(error.into()),
                Ok(ModelReply { failure: Some(why), is_done: true, .. }) => {
                    break Err(ApiError::ModelFailed(why));
                }
                Ok(reply) if reply.is_done => break Ok(reply.text),
                Ok(_) if !is_host_there => break Err(ApiError::ModelHostLeft),
                Ok(reply) if !listener(&reply.text) => break Err(ApiError::ModelCancelled),
                // Woken or timed out, it is time to look again.
                Ok(_) => _ = woken.recv_timeout(CHECK_INTERVAL),
            }
        };
        // Taking the request away is also what tells the agent to stop.
        let delete = |db: &Connection| {
            Ok(db.execute("DELETE FROM model_requests WHERE number = ?", [request.0])?)
        };
        self.write_model_requests(id, delete).or_log("delete a model request");
        outcome
    }

    fn write_model_requests<T>(
        &self,
        id: &InterviewId,
        change: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let result = self.write(change)?;
        self.presence.wake(&[Role::ModelHost(id), Role::ModelClient(id)]);
        Ok(result)
    }
}
