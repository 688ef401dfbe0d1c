//! One process's open copy of one interview. It saves decisions at once and drafts shortly after,
//! follows other surfaces, and runs the time-out.

use std::rc::Rc;
use std::time::Duration;

use querent_core::secret::GivenSecret;
use querent_core::{Edit, Interview, Millis, RuleError, State, Via};
use querent_system::clock::ClockJumpDetector;
use querent_system::events::Waker;
use querent_system::{Loggable, OrLog, now};

use crate::api::{Answering, Role, SAFETY_POLL, Subscription};
use crate::error::{Error, Result};
use crate::record::{InterviewId, Record};

/// Once a write has failed, keys must not wait on the store again.
const TIMEOUT_AFTER_FAILURE: Duration = Duration::from_millis(20);
const RETRY: Millis = 1000;
/// How soon a draft is saved while another surface is open. A paste still makes one write.
const SHARE_DELAY: Millis = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SessionRole {
    /// This process hands the result to the asker, and so can do without the store.
    Asker,
    Viewer,
    Follower,
}

pub struct Session {
    api: Rc<dyn Answering>,
    role: SessionRole,
    saved: Record,
    /// `saved` with `unsaved` applied: what the person sees.
    shown: Interview,
    unsaved: Vec<Edit>,
    save_at: Option<Millis>,
    /// When to look whether another surface should see the unsaved drafts.
    share_at: Option<Millis>,
    debounce: Millis,
    clock: ClockJumpDetector,
    /// Why the last write failed.
    save_warning: Option<String>,
    /// Why the store is one that only this process has.
    private_store_warning: Option<String>,
    /// Set while the interview's machine cannot be reached.
    offline_notice: Option<String>,
    /// Whether a submit or a cancel from here got no reply, so that an ending may be its doing.
    has_unconfirmed_ending: bool,
    is_store_replaced: bool,
    ended_elsewhere: bool,
    is_forgotten: bool,
    _watch: Subscription,
}

impl Session {
    /// A draft is saved within `debounce`.
    pub fn open(
        api: Rc<dyn Answering>,
        record: Record,
        role: SessionRole,
        debounce: Millis,
        wake: Waker,
    ) -> Self {
        let watch = api.watch(role.of(&record.id), wake);
        Self::watching(api, record, role, debounce, watch)
    }

    /// For a caller that began the watch itself.
    pub fn watching(
        api: Rc<dyn Answering>,
        saved: Record,
        role: SessionRole,
        debounce: Millis,
        watch: Subscription,
    ) -> Self {
        let mut session = Self {
            api,
            role,
            shown: saved.interview.clone(),
            saved,
            unsaved: Vec::new(),
            save_at: None,
            share_at: None,
            debounce,
            clock: ClockJumpDetector::start(),
            save_warning: None,
            private_store_warning: None,
            offline_notice: None,
            has_unconfirmed_ending: false,
            is_store_replaced: false,
            ended_elsewhere: false,
            is_forgotten: false,
            _watch: watch,
        };
        // A change made before the watch began woke nobody.
        session.refresh();
        session
    }

    /// Goes on in the store that has replaced this one, if that has the interview.
    pub fn move_to(&mut self, api: Rc<dyn Answering>, wake: Waker) -> Result<()> {
        let watch = api.watch(self.role.of(self.id()), wake);
        self.saved = api.read(self.id())?;
        (self.api, self._watch) = (api, watch);
        (self.is_store_replaced, self.save_warning) = (false, None);
        self.show_saved();
        Ok(())
    }

    /// Notes why the store is one that no other process sees.
    pub fn set_private_store(&mut self, cause: &dyn std::fmt::Display) {
        self.private_store_warning = Some(not_saving(cause));
    }

    pub fn api(&self) -> &dyn Answering {
        &*self.api
    }

    pub fn role(&self) -> SessionRole {
        self.role
    }

    /// The interview as it is stored.
    pub fn record(&self) -> &Record {
        &self.saved
    }

    /// The interview as the person sees it, with what is not saved yet.
    pub fn interview(&self) -> &Interview {
        &self.shown
    }

    pub fn id(&self) -> &InterviewId {
        &self.saved.id
    }

    pub fn is_open(&self) -> bool {
        self.shown.is_open()
    }

    pub fn ended_elsewhere(&self) -> bool {
        self.ended_elsewhere && !self.has_unconfirmed_ending
    }

    /// Whether it ended because `forget` deleted it.
    pub fn is_forgotten(&self) -> bool {
        self.is_forgotten
    }

    pub fn has_private_store(&self) -> bool {
        self.private_store_warning.is_some()
    }

    pub fn is_store_replaced(&self) -> bool {
        self.is_store_replaced
    }

    /// Set for as long as drafts are not being saved.
    pub fn warning(&self) -> Option<&str> {
        self.private_store_warning.as_deref().or(self.save_warning.as_deref())
    }

    /// Set for as long as the interview's machine cannot be reached. Drafts are kept meanwhile.
    pub fn offline_notice(&self) -> Option<&str> {
        self.offline_notice.as_deref()
    }

    /// Returns once the edit is safe: saved, or for a draft, about to be.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        if edit.is_draft() {
            return Ok(self.defer(edit)?);
        }
        // A link keeps drafts that come alone, also when it cannot take a decision.
        if self.id().machine().is_some() {
            self.save_drafts();
        }
        match self.save(Some(&edit)) {
            Err(error @ (Error::Offline { .. } | Error::Unconfirmed(_))) => {
                self.refresh();
                self.has_unconfirmed_ending |= matches!(error, Error::Unconfirmed(_))
                    && matches!(edit, Edit::Submit | Edit::Cancel);
                Err(error)
            }
            Err(Error::Rule(why)) => {
                self.refresh();
                Err(why.into())
            }
            // A live interview's answers reach the agent through the store, which will not come back.
            Err(Error::StoreReplaced) if self.shown.is_live() => Err(Error::StoreReplaced),
            Err(_) if self.role == SessionRole::Asker => Ok(self.defer(edit)?),
            saved => saved,
        }
    }

    /// Unlike an edit, a secret is never held back for later, whatever fails.
    pub fn give_secret(&mut self, given: &GivenSecret<'_>) -> Result<()> {
        self.save_drafts();
        let outcome = self.api.give_secret(&mut self.saved, given, &Via::Terminal.into(), now());
        self.show_saved();
        outcome
    }

    /// Cancels the interview, and says whether it was still open.
    pub fn cancel(&mut self) -> bool {
        self.is_open() && self.edit(Edit::Cancel).or_log("cancel an interview").is_some()
    }

    /// Takes in other surfaces' changes and does whatever has fallen due.
    pub fn tick(&mut self, now: Millis) {
        self.refresh();
        if self.clock.take().is_some() {
            // Time that the person never had must not end the interview, nor hold back a draft.
            self.restart_countdown();
            self.save_drafts();
            self.share_at = None;
        }
        let is_shared = self.share_at.take_if(|due| *due <= now).is_some()
            && (self.role != SessionRole::Asker || self.api.is_attended(self.id()));
        if is_shared || self.save_at.is_some_and(|due| due <= now) {
            self.save_drafts();
        }
        if self.shown.expires_at().is_some_and(|end| end <= now) {
            self.edit(Edit::Expire).or_log("apply a time-out");
        }
    }

    /// When [`Session::tick`] should next run if nothing wakes the process before.
    pub fn next_tick(&self, now: Millis) -> Millis {
        let expiry = self.shown.expires_at().map(|end| if end > now { end } else { now + RETRY });
        let poll = now + SAFETY_POLL.as_millis() as Millis;
        [self.save_at, self.share_at, expiry].into_iter().flatten().fold(poll, Millis::min)
    }

    /// Keeps the time-out from running. It writes at most once a second, since a write wakes this
    /// process again.
    pub fn pause_countdown(&mut self, now: Millis) {
        if self.shown.expires_at().is_some() && now - self.shown.active_at >= 1000 {
            self.restart_countdown();
            self.save_drafts();
        }
    }

    pub fn save_drafts(&mut self) {
        if !self.unsaved.is_empty() && matches!(self.save(None), Err(Error::Rule(_))) {
            self.refresh();
        }
    }

    /// Like [`Session::save_drafts`], but it waits the usual time for a store that has been failing.
    pub fn flush(&mut self) {
        self.api.set_write_timeout(None).or_log("set the write time-out");
        self.save_drafts();
    }

    fn restart_countdown(&mut self) {
        if self.shown.expires_at().is_some() {
            self.edit(Edit::Touch).or_log("restart a countdown");
        }
    }

    fn refresh(&mut self) {
        let why = self.api.why_offline(self.id());
        self.offline_notice = why.map(|why| format!("{why}. Your drafts are kept."));
        match self.api.refresh(&mut self.saved) {
            Ok(true) => self.show_saved(),
            Ok(false) => {}
            Err(Error::NotFound(_)) if self.shown.is_open() => {
                // It has been forgotten, so no other ending will come.
                (self.shown.state, self.ended_elsewhere) = (State::Cancelled, true);
                self.is_forgotten = true;
                (self.unsaved, self.save_at) = (Vec::new(), None);
            }
            Err(error @ Error::StoreReplaced) => {
                (self.is_store_replaced, self.save_warning) = (true, Some(not_saving(&error)));
            }
            // The next tick tries again.
            Err(error) => error.log("read an interview again"),
        }
        self.has_unconfirmed_ending &= self.offline_notice.is_some() || !self.shown.is_open();
    }

    fn show_saved(&mut self) {
        let typed_at = self.shown.active_at.max(self.saved.interview.active_at);
        let mut shown = self.saved.interview.clone();
        self.unsaved.retain(|edit| shown.apply(edit, Via::Terminal, typed_at).is_ok());
        self.save_at.take_if(|_| self.unsaved.is_empty());
        self.ended_elsewhere |= self.shown.is_open() && !shown.is_open();
        self.shown = shown;
    }

    /// Writes everything unsaved, and then `edit`, in one transaction.
    fn save(&mut self, edit: Option<&Edit>) -> Result<()> {
        let edits: Vec<Edit> = self.unsaved.iter().chain(edit).cloned().collect();
        let outcome = self.api.edit(&mut self.saved, &edits, &Via::Terminal.into(), now());
        match &outcome {
            Ok(()) => {
                // Drafts end nothing, so an ending that they find is another surface's.
                self.ended_elsewhere |=
                    edit.is_none() && self.shown.is_open() && !self.saved.interview.is_open();
                self.shown = self.saved.interview.clone();
                self.unsaved.clear();
                (self.save_at, self.save_warning) = (None, None);
            }
            Err(Error::Rule(_)) => self.save_at = self.save_at.map(|_| now() + RETRY),
            Err(Error::Offline { .. } | Error::Unconfirmed(_)) if self.unsaved.is_empty() => {}
            Err(error) => {
                (self.save_at, self.save_warning) = (Some(now() + RETRY), Some(not_saving(error)));
            }
        }
        let timeout = self.save_warning.as_ref().map(|_| TIMEOUT_AFTER_FAILURE);
        self.api.set_write_timeout(timeout).or_log("set the write time-out");
        outcome
    }

    /// Shows an edit now and leaves it to be saved later.
    fn defer(&mut self, edit: Edit) -> Result<(), RuleError> {
        self.shown.apply(&edit, Via::Terminal, now())?;
        while self.unsaved.pop_if(|earlier| edit.replaces(earlier)).is_some() {}
        self.unsaved.push(edit);
        // Counted from the first unsaved key and halved, so that the write ends within the promise.
        self.save_at.get_or_insert(now() + self.debounce / 2);
        if self.save_warning.is_none() {
            self.share_at.get_or_insert(now() + SHARE_DELAY);
        }
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.save_drafts();
    }
}

impl SessionRole {
    fn of(self, id: &InterviewId) -> Role<'_> {
        match self {
            Self::Asker => Role::Asker(id),
            Self::Viewer => Role::Viewer(id),
            Self::Follower => Role::Follower(id),
        }
    }
}

fn not_saving(cause: &dyn std::fmt::Display) -> String {
    format!("Drafts are not being saved: {cause}.")
}
