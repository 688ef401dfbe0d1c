//! The link to one machine: reading its replica, and editing through it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use querent_answering::{Error, InterviewId, Record, Result, Summary};
use querent_core::{Actor, Edit, Event, Interview, Millis, RuleError, Via};
use querent_system::{OrLog, ids, paths};

use super::state::{Health, State};
use super::watchers::Watchers;
use crate::mutex::lock;
use crate::remotes::{LinkPaths, Remote};
use crate::update::FarPresence;
use crate::wire::{Request, SentEdit};

/// How long a command may take to get to Querent's greeting.
pub const START_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a command gets to pass a goodbye on, before it is ended.
const GOODBYE_TIMEOUT: Duration = Duration::from_millis(100);

static LOCAL_USER: LazyLock<String> = LazyLock::new(ids::user_name);

/// Its ids have the machine's name.
pub struct Link {
    pub remote: Remote,
    pub binary: PathBuf,
    watchers: Arc<Watchers>,
    state: Mutex<State>,
    has_changed: Condvar,
    is_closed: AtomicBool,
    /// Whether the person has tried to use it since it went offline.
    is_urgent: AtomicBool,
}

impl Link {
    pub fn new(remote: Remote, link_paths: &LinkPaths, watchers: Arc<Watchers>) -> Self {
        let state = State::new(&remote.name, link_paths.folder_of(&remote), watchers.clone());
        Self {
            remote,
            binary: link_paths.binary.clone(),
            watchers,
            state: Mutex::new(state),
            has_changed: Condvar::new(),
            is_closed: AtomicBool::new(false),
            is_urgent: AtomicBool::new(false),
        }
    }

    pub fn close_all(links: &[Arc<Self>]) {
        let mut leaving = Vec::new();
        for link in links {
            link.is_closed.store(true, Ordering::SeqCst);
            leaving.extend(link.state().say_goodbye().then_some(link));
        }
        let started = Instant::now();
        for link in leaving {
            let left = GOODBYE_TIMEOUT.saturating_sub(started.elapsed());
            drop(link.wait_while(left, |state| state.connection.is_some()));
        }
        links.iter().for_each(|link| link.disconnect());
    }

    pub fn disconnect(&self) {
        self.update(|state| state.disconnect("its link has been closed".into()));
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }

    pub fn take_urgency(&self) -> bool {
        self.is_urgent.swap(false, Ordering::SeqCst)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Changes the state, and then wakes whoever that concerns.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let (result, changed) = (change(&mut state), state.changed.take());
        drop(state);
        self.has_changed.notify_all();
        changed.inspect(|ids| self.watchers.wake(ids));
        result
    }

    pub fn wait_while(
        &self,
        timeout: Duration,
        holds: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited =
            self.has_changed.wait_timeout_while(self.state(), timeout, |state| holds(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The state of a link that is online. It waits only for the first attempt.
    pub fn online(&self) -> Result<MutexGuard<'_, State>> {
        let state = self.wait_while(START_TIMEOUT, |state| state.health == Health::Connecting);
        if state.is_online() {
            return Ok(state);
        }
        self.is_urgent.store(true, Ordering::SeqCst);
        Err(self.offline(&state.health))
    }

    pub fn offline(&self, health: &Health) -> Error {
        let why = match health {
            Health::Offline(why) => why,
            Health::Connecting => "it has not answered yet",
            Health::Online { .. } => "the connection was lost",
        };
        Error::Offline { machine: self.remote.name.clone(), why: why.to_owned() }
    }

    pub fn why_offline(&self) -> Option<String> {
        let state = self.state();
        matches!(state.health, Health::Offline(_)).then(|| self.offline(&state.health).to_string())
    }

    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::from_iter(self.why_offline().map(|why| why + "."));
        let state = self.state();
        let unreadable: Vec<&str> =
            state.replica.unreadable().take(3).map(|id| id.as_str()).collect();
        if !unreadable.is_empty() {
            let (ids, name) = (unreadable.join(", "), &self.remote.name);
            notices.push(format!("{ids} cannot be shown here; run `querent` on {name}."));
        }
        notices.extend(state.outbox_file.files_put_aside().iter().take(3).map(|path| {
            let path = paths::abbreviate(path);
            format!("Words that you typed came too late for their interview, and are kept in {path} until you delete it.")
        }));
        notices
    }

    pub fn list(&self) -> Vec<Summary> {
        let state = self.state();
        let is_offline = !state.is_online();
        let as_known = |it: &Summary| Summary {
            is_offline,
            is_awaited: it.is_awaited && !is_offline,
            ..it.clone()
        };
        state.listed().map(as_known).collect()
    }

    pub fn presence(&self, id: &InterviewId) -> Option<FarPresence> {
        let state = self.state();
        Some(state.replica.get(id).filter(|_| state.is_online())?.presence)
    }

    pub fn read(&self, id: &InterviewId) -> Result<Record> {
        if let Some(record) = self.shown(id) {
            return Ok(record);
        }
        if let Some((record, _)) = self.online()?.shown.get(id) {
            return Ok(record.clone());
        }
        self.call(Some(id), Request::Read(id.unqualified()))?;
        self.shown(id).ok_or_else(|| self.unreadable(id))
    }

    pub fn refresh(&self, record: &mut Record) -> Result<bool> {
        let revision = self.state().shown.get(&record.id).map(|(shown, _)| shown.revision);
        let is_behind = revision != Some(record.revision);
        if is_behind {
            *record = self.read(&record.id)?;
        }
        Ok(is_behind)
    }

    /// What can wait is queued, and anything else is done only once the far side has replied.
    pub fn edit(
        &self,
        record: &mut Record,
        edits: &[Edit],
        actor: &Actor,
        now: Millis,
    ) -> Result<()> {
        let (id, actor) = (record.id.clone(), named(actor));
        let current = self.read(&id)?.interview;
        let can_all_wait = edits.iter().all(|edit| can_wait(edit, &current, &actor));
        let is_queued = |edit: &Edit| can_all_wait || matches!(edit, Edit::TypePath { .. });
        let (drafts, edits): (Vec<Edit>, Vec<Edit>) = edits.iter().cloned().partition(is_queued);
        if !drafts.is_empty() {
            self.update(|state| self.queue(state, &id, &drafts, (&actor, now)))?;
        }
        if !edits.is_empty() {
            self.decide(&id, edits, actor)?;
        }
        self.refresh(record).map(drop)
    }

    /// Waits until the far store has what is queued for this interview.
    pub fn flush(&self, id: &InterviewId, actor: &Actor) -> Result<()> {
        let mut state = self.online()?;
        let drafts = state.outbox.send(id);
        if drafts.is_empty() {
            return Ok(());
        }
        let (edits, actor) = (Vec::new(), actor.clone());
        let request = Request::Edit { id: id.unqualified(), drafts, edits, actor };
        self.call_to_change(state, id, request).map(drop)
    }

    fn shown(&self, id: &InterviewId) -> Option<Record> {
        self.state().shown.get(id).map(|(record, _)| record.clone())
    }

    fn queue(
        &self,
        state: &mut State,
        id: &InterviewId,
        drafts: &[Edit],
        (actor, now): (&Actor, Millis),
    ) -> Result<()> {
        let (record, _) = state.shown.get(id).ok_or_else(|| self.offline(&state.health))?;
        let (mut trial, mut shown) = (record.interview.clone(), record.interview.clone());
        drafts.iter().try_for_each(|edit| trial.apply(edit, actor.clone(), now).map(drop))?;
        drafts.iter().try_for_each(|edit| state.outbox.push((id, &mut shown), edit, actor, now))?;
        let saved = state.outbox_file.save(&state.outbox);
        state.settle(id);
        match saved {
            Err(cause) if !state.is_online() => Err(Error::Unavailable(cause.into())),
            // The far store is about to have them.
            saved => {
                saved.or_log("save the outbox");
                Ok(())
            }
        }
    }

    fn decide(&self, id: &InterviewId, edits: Vec<Edit>, actor: Actor) -> Result<()> {
        let mut state = self.online()?;
        let is_repeat = state.unconfirmed.get(id) == Some(&edits);
        let shown = state.shown.get(id).map(|(record, _)| &record.interview);
        if is_repeat && shown.is_some_and(|it| has_taken_effect(&edits, it, &actor)) {
            return Ok(());
        }
        // They go with it, so that it is never taken without them.
        let drafts = state.outbox.send(id);
        let sent = edits.iter().cloned().map(SentEdit::from).collect();
        let request = Request::Edit { id: id.unqualified(), drafts, edits: sent, actor };
        let outcome = self.call_to_change(state, id, request);
        match outcome {
            Err(Error::Unconfirmed(_)) => self.state().unconfirmed.insert(id.clone(), edits),
            _ => self.state().unconfirmed.remove(id),
        };
        outcome.map(drop)
    }
}

/// Where the person submits in a step of its own, the asker gets nothing before that. So there a
/// decision is queued as a draft is, and the person goes on to the next question at once.
fn can_wait(edit: &Edit, interview: &Interview, actor: &Actor) -> bool {
    let has_submit_step = || match actor.via {
        Via::Browser => !interview.is_live(),
        Via::Terminal => !interview.is_live() && !interview.is_lone(),
        _ => false,
    };
    edit.is_draft() || edit.is_decision() && has_submit_step()
}

/// The far store would fill in the user that it runs as, who is not the one who answers.
pub fn named(actor: &Actor) -> Actor {
    let mut actor = actor.clone();
    actor.name.get_or_insert_with(|| LOCAL_USER.clone());
    actor
}

/// Whether the interview already is as these edits would leave it.
fn has_taken_effect(edits: &[Edit], interview: &Interview, actor: &Actor) -> bool {
    let holds = |event: &Event| match event {
        Event::Decided { question, decision } => interview.position(question).is_some_and(|at| {
            let response = &interview.entries[at].response;
            let is_same =
                response.decision.as_ref().is_some_and(|it| it.verdict == decision.verdict);
            is_same
                && !response.flags.stale
                && response.note.trim() == response.flags.sent_note.trim()
        }),
        Event::Noted { question: None, text } => {
            interview.live.as_ref().is_some_and(|live| live.notes.last() == Some(text))
        }
        _ => false,
    };
    let mut trial = interview.clone();
    let events: Result<Vec<_>, _> =
        edits.iter().map(|it| trial.apply(it, actor.clone(), 0)).collect();
    match events.map(|events| events.concat()) {
        Ok(events) => !events.is_empty() && events.iter().all(holds),
        Err(RuleError::AlreadySubmitted) => {
            interview.state == querent_core::State::Submitted(actor.via)
        }
        Err(_) => false,
    }
}
