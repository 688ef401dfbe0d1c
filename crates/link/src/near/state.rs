//! What one link knows, and what it does about each message. Nothing here waits for the far side.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use querent_answering::{InterviewId, Record, Summary};
use querent_core::{Actor, Edit, Via};
use querent_system::{OrLog, now};

use super::counts::{Counts, CountsFile};
use super::outbox::Outbox;
use super::outbox_file::OutboxFile;
use super::process::Process;
use super::replica::{Replica, Taken};
use super::watchers::Watchers;
use crate::frames::{self, FrameError};
use crate::wire::{Failure, Reply, Request, ToFar, ToNear, Watch};

#[derive(Debug, Clone, PartialEq)]
pub enum Health {
    /// Only until the first attempt has an outcome.
    Connecting,
    /// `noise_lines` is how many lines its shell printed first.
    Online {
        version: String,
        noise_lines: usize,
    },
    Offline(String),
}

pub enum CallEvent {
    Progress(String),
    Done(Result<Reply, Failure>),
}

pub struct State {
    machine: String,
    watchers: Arc<Watchers>,
    pub health: Health,
    pub connection: Option<Connection>,
    /// While the link is down, this is the last connection's.
    pub replica: Replica,
    /// The replica with the outbox on top.
    pub shown: HashMap<InterviewId, (Record, Summary)>,
    pub outbox: Outbox,
    pub outbox_file: OutboxFile,
    counts_file: CountsFile,
    /// The last edits to each interview that got no reply.
    pub unconfirmed: HashMap<InterviewId, Vec<Edit>>,
    /// What watchers have yet to be woken for. `Some` if there is anything, such as the list.
    pub changed: Option<BTreeSet<InterviewId>>,
    last_number: u64,
    last_revision: i64,
}

/// Dropping it ends the command, and fails the calls that wait.
pub struct Connection {
    lines: Sender<Vec<u8>>,
    _process: Process,
    /// The replica that is being filled, until it is whole.
    incoming: Option<Replica>,
    /// As the far side was last told. `None` before the hello.
    watch: Option<Watch>,
    /// Whether it was ever told of a person.
    has_had_person: bool,
    pub calls: HashMap<u64, Sender<CallEvent>>,
    /// The calls that save drafts. An interview has one at a time, so a slow link gets fewer.
    saving: HashMap<u64, InterviewId>,
}

impl State {
    pub fn new(machine: &str, folder: PathBuf, watchers: Arc<Watchers>) -> Self {
        Self {
            machine: machine.to_owned(),
            watchers,
            health: Health::Connecting,
            connection: None,
            replica: Replica::new(machine),
            shown: HashMap::new(),
            outbox: Outbox::default(),
            counts_file: CountsFile::new(&folder),
            outbox_file: OutboxFile::new(folder),
            unconfirmed: HashMap::new(),
            changed: None,
            last_number: 0,
            last_revision: 0,
        }
    }

    pub fn is_online(&self) -> bool {
        matches!(self.health, Health::Online { .. })
    }

    pub fn connect(&mut self, process: Process, lines: Sender<Vec<u8>>) {
        self.connection = Some(Connection {
            lines,
            _process: process,
            incoming: Some(Replica::new(&self.machine)),
            watch: None,
            has_had_person: false,
            calls: HashMap::new(),
            saving: HashMap::new(),
        });
    }

    pub fn say_hello(&mut self, client: &str, attempt: u64) {
        self.outbox_file.adopt(&mut self.outbox);
        let mut watch = self.watch();
        // A page may be showing any of these, and must learn how it has ended.
        watch.followed.extend(self.shown.keys().map(InterviewId::unqualified));
        self.send(&ToFar::Hello { client: client.to_owned(), attempt, watch: watch.clone() });
        if let Some(connection) = &mut self.connection {
            connection.has_had_person = watch.has_person();
            connection.watch = Some(watch);
        }
    }

    /// Returns whether the far side needed one.
    pub fn say_goodbye(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.has_had_person)
            && self.try_send(&ToFar::Goodbye).is_ok()
    }

    pub fn go_offline(&mut self, why: String) {
        if self.is_online() {
            self.counts_file.remove();
        }
        self.disconnect(why);
    }

    /// The counts stay, since the machine is still there for other processes.
    pub fn disconnect(&mut self, why: String) {
        self.connection = None;
        let health = Health::Offline(why);
        if self.health != health {
            self.health = health;
            self.changed.get_or_insert_default().extend(self.shown.keys().cloned());
        }
    }

    /// Takes a message. `online` is the link's health once the far side has sent all that it has.
    pub fn take(
        &mut self,
        message: ToNear,
        length: usize,
        online: &Health,
    ) -> Result<(), FrameError> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        if let Some(incoming) = &mut connection.incoming {
            match incoming.take(message, length, now())? {
                Taken::Missing(id) => self.forget(&id),
                Taken::Listed => self.go_online(online.clone()),
                _ => {}
            }
            return Ok(());
        }
        match self.replica.take(message, length, now())? {
            Taken::Changed(id) => self.settle(&id),
            Taken::Missing(id) => self.forget(&id),
            Taken::Listed => drop(self.changed.get_or_insert_default()),
            Taken::Heartbeat => self.counts_file.keep_fresh(),
            Taken::Other(message) => self.take_reply(message),
        }
        Ok(())
    }

    /// Runs once a heartbeat, and tries again whatever is left over.
    pub fn beat(&mut self) {
        self.send(&ToFar::Heartbeat);
        if self.is_online() {
            self.outbox_file.adopt(&mut self.outbox);
            self.outbox.ids().iter().for_each(|id| self.settle(id));
            self.announce();
        }
    }

    pub fn write_counts(&mut self) {
        if self.is_online() {
            let counts = Counts::of(self.listed());
            self.counts_file.update(counts);
        }
    }

    pub fn listed(&self) -> impl Iterator<Item = &Summary> {
        let shown = self.replica.open().iter().filter_map(|id| self.shown.get(id));
        // A record may say that it has ended before the list does.
        shown.filter(|(record, _)| record.interview.is_open()).map(|(_, summary)| summary)
    }

    /// Tells the far side who is here, if that has changed.
    pub fn announce(&mut self) {
        let watch = self.watch();
        let Some(connection) = &mut self.connection else { return };
        if let Some(told) = connection.watch.as_mut().filter(|told| **told != watch) {
            told.clone_from(&watch);
            connection.has_had_person |= watch.has_person();
            self.send(&ToFar::Watch(watch));
        }
    }

    /// Brings what is shown of an interview up to date, and sends its drafts.
    pub fn settle(&mut self, id: &InterviewId) {
        let is_online = self.is_online();
        if let Some(stored) = self.replica.get(id).filter(|_| is_online) {
            let count = self.outbox.worth_keeping().len();
            let lost = self.outbox.rebase(id, &stored.record.interview);
            self.outbox_file.put_aside(id, &lost);
            if self.outbox.worth_keeping().len() != count {
                self.save_outbox();
            }
            self.send_drafts(id);
        }
        self.show(id);
    }

    pub fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    pub fn try_send(&self, message: &ToFar) -> Result<(), FrameError> {
        let connection = self.connection.as_ref().ok_or(FrameError::Ended)?;
        connection.lines.send(frames::encode(message)?).map_err(|_| FrameError::Ended)
    }

    /// For a message that needs no reply. If it is lost, so is the connection.
    pub fn send(&self, message: &ToFar) {
        let _ = self.try_send(message);
    }

    fn watch(&self) -> Watch {
        let mut watch = self.watchers.watch_of(&self.machine);
        watch.followed.extend(self.outbox.ids().iter().map(InterviewId::unqualified));
        watch
    }

    fn go_online(&mut self, health: Health) {
        let Some(replica) = self.connection.as_mut().and_then(|it| it.incoming.take()) else {
            return;
        };
        (self.replica, self.health) = (replica, health);
        self.outbox.mark_outdated();
        let mut ids: BTreeSet<InterviewId> = self.shown.keys().cloned().collect();
        ids.extend(self.replica.records().map(|record| record.id.clone()));
        ids.iter().for_each(|id| self.settle(id));
        self.changed.get_or_insert_default().extend(ids);
        self.write_counts();
        self.announce();
    }

    fn take_reply(&mut self, message: ToNear) {
        let Some(connection) = &mut self.connection else { return };
        match message {
            ToNear::Saved { id, through, refused } => {
                let id = id.on(&self.machine);
                let Some(stored) = self.replica.get(&id) else { return };
                let lost = self.outbox.confirm((&id, &stored.record.interview), through, &refused);
                self.outbox_file.put_aside(&id, &lost);
                self.save_outbox();
                self.show(&id);
            }
            ToNear::Progress(number, text) => {
                // Its caller may have stopped waiting.
                let _ = connection.calls.get(&number).map(|it| it.send(CallEvent::Progress(text)));
            }
            ToNear::Reply(number, outcome) => {
                // After a failure the next heartbeat tries again.
                let saved = connection.saving.remove(&number).filter(|_| outcome.is_ok());
                let _ =
                    connection.calls.remove(&number).map(|it| it.send(CallEvent::Done(outcome)));
                saved.inspect(|id| self.send_drafts(id));
            }
            _ => {}
        }
    }

    fn send_drafts(&mut self, id: &InterviewId) {
        let number = self.next_number();
        let is_free = |it: &&mut Connection| !it.saving.values().any(|saving| saving == id);
        let Some(connection) = self.connection.as_mut().filter(is_free) else { return };
        let mut drafts = self.outbox.send(id);
        if drafts.is_empty() {
            return;
        }
        // Each may hold a megabyte. The rest follow once these are confirmed.
        drafts.truncate(2);
        connection.saving.insert(number, id.clone());
        let actor = Actor::from(Via::Terminal);
        let request = Request::Edit { id: id.unqualified(), drafts, edits: Vec::new(), actor };
        self.send(&ToFar::Call(number, request));
    }

    fn forget(&mut self, id: &InterviewId) {
        let lost = self.outbox.remove(id);
        self.outbox_file.put_aside(id, &lost);
        self.save_outbox();
        self.show(id);
    }

    fn save_outbox(&mut self) {
        self.outbox_file.save(&self.outbox).or_log("save the outbox");
    }

    fn show(&mut self, id: &InterviewId) {
        let old = self.shown.remove(id);
        let Some(stored) = self.replica.get(id) else {
            self.unconfirmed.remove(id);
            if old.is_some() {
                self.changed.get_or_insert_default().insert(id.clone());
            }
            return;
        };
        let mut record = stored.record.clone();
        self.outbox.show_on(id, &mut record.interview);
        record.revision = old.as_ref().map_or(0, |(old, _)| old.revision);
        let summary = record.summary(stored.presence.has_asker);
        if old.is_none_or(|old| old.0 != record || old.1 != summary) {
            // By the clock, since a page ignores a revision below one that an earlier server gave.
            self.last_revision = (self.last_revision + 1).max(now() * 1000);
            record.revision = self.last_revision;
            self.changed.get_or_insert_default().insert(id.clone());
        }
        self.shown.insert(id.clone(), (record, summary));
    }
}
