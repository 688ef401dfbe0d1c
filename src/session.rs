//! One process's hold on one interview. It saves decisions at once and drafts shortly after,
//! follows other surfaces, and runs the time-out.

mod helping;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use querent_core::{Edit, Interview, Millis, Report, State, Via};
use querent_store::{Asker, Error, Jumps, Presence, Record, Role, SAFETY_POLL, Store, paths};
use querent_tui::{AssistHandle, EditError, InterviewHandle};

use self::helping::Helping;
use crate::live::Bookmark;
use crate::settings::{Settings, Web};
use crate::snapshots::Snapshots;
use crate::{browser, folders, now};

/// Once a write has failed, keys must not wait on the store again.
const PATIENCE_IN_TROUBLE: Duration = Duration::from_millis(20);
const RETRY: Millis = 1000;
/// How soon a draft is saved while another surface is open. A paste or a fast hand still makes one write.
const SHARING: Millis = 10;

pub struct Session {
    store: Store,
    saved: Record,
    /// `saved` with `unsaved` applied: what the person sees.
    shown: Interview,
    unsaved: Vec<Edit>,
    save_at: Option<Millis>,
    /// When to look whether another surface should see the unsaved drafts.
    share_at: Option<Millis>,
    debounce: Millis,
    jumps: Jumps,
    trouble: Option<String>,
    /// Why the store is one that only this process has.
    stand_in: Option<String>,
    /// Whether this process hands the result to the asker, and so can do without the store.
    is_asker: bool,
    ended_elsewhere: bool,
    snapshots: Snapshots,
    /// Set once the form was opened for this interview, with when to look next whether its server
    /// has died.
    serving: Option<(Web, Millis)>,
    helping: Helping,
    _presence: Presence,
}

pub trait Wake: Fn() + Clone + Send + 'static {}
impl<T: Fn() + Clone + Send + 'static> Wake for T {}

impl Session {
    /// Starts or joins the interview for a call. With `asks_itself`, this process has a surface
    /// and goes on even if the store cannot be used.
    pub fn ask(
        asker: &Asker,
        interview: Interview,
        asks_itself: bool,
        settings: &Settings,
        wake: impl Wake,
    ) -> Result<Self> {
        let start = |store: Store| {
            let (record, presence) = store.ask(asker, interview.clone(), wake.clone())?;
            anyhow::Ok(Self::new(store, record, presence, true, settings, wake.clone()))
        };
        match folders::open_store().and_then(start) {
            Err(error) if asks_itself => {
                let mut session = start(Store::in_memory()?)?;
                session.stand_in = Some(not_saving(&error));
                Ok(session)
            }
            outcome => outcome,
        }
    }

    /// Waits for an interview that was asked earlier.
    pub fn collect(store: Store, record: Record, settings: &Settings, wake: impl Wake) -> Self {
        let presence = store.announce(Role::Asker(&record.id), wake.clone());
        Self::new(store, record, presence, true, settings, wake)
    }

    /// Shows another process's interview to the person.
    pub fn view(store: Store, record: Record, settings: &Settings, wake: impl Wake) -> Self {
        let presence = store.announce(Role::Viewer(&record.id), wake.clone());
        Self::new(store, record, presence, false, settings, wake)
    }

    /// Watches an interview, without counting as its asker or as a surface.
    pub fn follow(store: Store, record: Record, settings: &Settings, wake: impl Wake) -> Self {
        let presence = store.announce(Role::Follower(&record.id), wake.clone());
        Self::new(store, record, presence, false, settings, wake)
    }

    fn new(
        store: Store,
        saved: Record,
        presence: Presence,
        is_asker: bool,
        settings: &Settings,
        wake: impl Wake,
    ) -> Self {
        let mut session = Self {
            store,
            shown: saved.interview.clone(),
            saved,
            unsaved: Vec::new(),
            save_at: None,
            share_at: None,
            debounce: settings.debounce_ms.into(),
            jumps: Jumps::watch(),
            trouble: None,
            stand_in: None,
            is_asker,
            ended_elsewhere: false,
            snapshots: settings.snapshots.clone(),
            serving: None,
            helping: Helping::new(&settings.assist, wake),
            _presence: presence,
        };
        // A change made before the presence was announced rang no bell.
        session.refresh();
        session
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn record(&self) -> &Record {
        &self.saved
    }

    pub fn id(&self) -> &str {
        &self.saved.id
    }

    pub fn is_open(&self) -> bool {
        self.shown.is_open()
    }

    pub fn ended_elsewhere(&self) -> bool {
        self.ended_elsewhere
    }

    pub fn report(&self) -> Report {
        Report::new(self.id(), &self.shown)
    }

    /// Whether the person has a surface open, in another process, where they would see this.
    pub fn is_attended(&self) -> bool {
        self.store.is_present(Role::Inbox) || self.store.is_present(Role::Viewer(self.id()))
    }

    /// Notes that `caller` has the result, which may or may not count for the asker.
    pub fn mark_read_by(&mut self, caller: &Asker) {
        if Bookmark::of_result(self, caller).is_some() {
            self.mark_delivered();
        }
    }

    /// Notes that the asker has the result. If this fails, it is only delivered once more.
    pub fn mark_delivered(&mut self) {
        // An ending that is saved only afterwards would count as unread.
        let _ = self.store.set_patience(None);
        self.save_drafts();
        let _ = self.store.mark_delivered(&self.saved);
        self.keep_copies();
    }

    /// Writes the snapshot or the recovery file that an ending calls for.
    pub fn keep_copies(&self) {
        self.snapshots.keep_if_due(&self.store, &self.saved);
    }

    pub fn keep_serving(&mut self, web: &Web) {
        self.serving = Some((web.clone(), now() + RETRY));
    }

    /// Opens the form, and returns what to tell the person.
    pub fn open_in_browser(&mut self, web: &Web) -> String {
        if self.stand_in.is_some() {
            return "The form needs the store, which cannot be used.".into();
        }
        self.save_drafts();
        self.keep_serving(web);
        browser::open_from_panel(self.id(), web)
    }

    /// Takes in other surfaces' changes and does whatever has fallen due.
    pub fn tick(&mut self) {
        self.helping.poll();
        self.refresh();
        if self.jumps.take().is_some() {
            self.restart_timers();
        }
        // Not on every tick, since every key makes one.
        if let Some((web, due)) = &mut self.serving
            && self.shown.is_open()
            && *due <= now()
        {
            browser::revive(web);
            *due = now() + RETRY;
        }
        let is_watched = self.share_at.take_if(|due| *due <= now()).is_some()
            && (!self.is_asker || self.is_attended());
        if is_watched || self.save_at.is_some_and(|due| due <= now()) {
            self.save_drafts();
        }
        if self.shown.expires_at().is_some_and(|end| end <= now()) {
            let _ = self.edit(Edit::Expire);
        }
    }

    /// When [`Session::tick`] should next run if nothing wakes the process before.
    pub fn next_tick(&self) -> Millis {
        let now = now();
        let expiry = self.shown.expires_at().map(|end| if end > now { end } else { now + RETRY });
        let poll = now + SAFETY_POLL.as_millis() as Millis;
        [self.save_at, self.share_at, expiry].into_iter().flatten().fold(poll, Millis::min)
    }

    /// Keeps the time-out from running. It writes at most once a second, since a write wakes this
    /// process again.
    pub fn hold_countdown(&mut self) {
        if self.shown.expires_at().is_some() && now() - self.shown.active_at >= 1000 {
            let _ = self.edit(Edit::Touch);
            self.save_drafts();
        }
    }

    pub fn save_drafts(&mut self) {
        if !self.unsaved.is_empty() && matches!(self.save(None), Err(Error::Rejected(_))) {
            self.refresh();
        }
    }

    /// Time that the person never had must not end the interview, nor hold back a draft.
    fn restart_timers(&mut self) {
        if self.shown.expires_at().is_some() {
            let _ = self.edit(Edit::Touch);
        }
        self.save_drafts();
        self.share_at = None;
        self.serving.iter_mut().for_each(|(_, due)| *due = now());
    }

    fn refresh(&mut self) {
        let refreshed = self.store.refresh(&mut self.saved);
        if matches!(refreshed, Err(Error::NotFound(_))) && self.shown.is_open() {
            // It has been forgotten, so no other ending will come.
            (self.shown.state, self.ended_elsewhere) = (State::Cancelled, true);
            (self.unsaved, self.save_at) = (Vec::new(), None);
        }
        if refreshed.unwrap_or(false) {
            let typed_at = self.shown.active_at.max(self.saved.interview.active_at);
            let mut shown = self.saved.interview.clone();
            self.unsaved.retain(|edit| shown.apply(edit, Via::Terminal, typed_at).is_ok());
            self.save_at.take_if(|_| self.unsaved.is_empty());
            self.ended_elsewhere |= self.shown.is_open() && !shown.is_open();
            self.shown = shown;
        }
    }

    /// Writes everything unsaved, and then `edit`, in one transaction.
    fn save(&mut self, edit: Option<&Edit>) -> Result<(), Error> {
        let edits: Vec<Edit> = self.unsaved.iter().chain(edit).cloned().collect();
        let outcome = self.store.edit(&mut self.saved, &edits, Via::Terminal, now());
        match &outcome {
            Ok(()) => {
                self.shown = self.saved.interview.clone();
                self.unsaved.clear();
                (self.save_at, self.trouble) = (None, None);
            }
            Err(Error::Rejected(_)) => self.save_at = self.save_at.map(|_| now() + RETRY),
            Err(error) => {
                (self.save_at, self.trouble) = (Some(now() + RETRY), Some(not_saving(error)))
            }
        }
        let _ = self.store.set_patience(self.trouble.as_ref().map(|_| PATIENCE_IN_TROUBLE));
        outcome
    }

    /// Shows an edit now and leaves it to be saved later.
    fn defer(&mut self, edit: Edit) -> Result<(), EditError> {
        self.shown.apply(&edit, Via::Terminal, now())?;
        while self.unsaved.pop_if(|earlier| edit.replaces(earlier)).is_some() {}
        self.unsaved.push(edit);
        // Counted from the first unsaved key and halved, so that the write ends within the promise.
        self.save_at.get_or_insert(now() + self.debounce / 2);
        if self.trouble.is_none() {
            self.share_at.get_or_insert(now() + SHARING);
        }
        Ok(())
    }
}

impl InterviewHandle for Session {
    fn interview(&self) -> &Interview {
        &self.shown
    }

    fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        if edit.is_draft() {
            return self.defer(edit);
        }
        match self.save(Some(&edit)) {
            Ok(()) => Ok(()),
            Err(Error::Rejected(why)) => {
                self.refresh();
                Err(why.into())
            }
            Err(_) if self.is_asker => self.defer(edit),
            Err(error) => Err(EditError::Failure(format!("Not saved, so not taken: {error}."))),
        }
    }

    fn attach(&mut self, question: &str, paths: &str) -> Result<Option<String>, EditError> {
        let here = folders::current().ok().filter(|_| !self.is_asker);
        let folder = here.as_deref().unwrap_or(Path::new(&self.saved.asker.folder));
        let mut remarks = Vec::new();
        for kept in self.store.keep_files(self.id(), paths, folder).map_err(EditError::Failure)? {
            self.edit(Edit::Attach { question: question.into(), path: kept.path })?;
            remarks.extend(kept.remark);
        }
        Ok((!remarks.is_empty()).then(|| remarks.join(" ")))
    }

    fn warning(&self) -> Option<&str> {
        self.stand_in.as_deref().or(self.trouble.as_deref())
    }

    fn image_size(&self, path: &str) -> Option<(usize, usize)> {
        let size = imagesize::size(paths::find(path, self.saved.asker.folder.as_ref())?).ok()?;
        Some((size.width, size.height))
    }

    fn assist(&self) -> Option<&dyn AssistHandle> {
        Some(self)
    }

    fn assist_mut(&mut self) -> Option<&mut dyn AssistHandle> {
        Some(self)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.save_drafts();
    }
}

fn not_saving(cause: &dyn std::fmt::Display) -> String {
    format!("Drafts are not being saved: {cause}.")
}
