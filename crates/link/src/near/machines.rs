//! This machine's store and every link, behind one [`Answering`].

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use querent_answering::{
    AddedImage, Answering, CorrectionDelivery, Error, InterviewId, Listing, ModelListener,
    PastDecision, RecentFilter, Record, Result, Role, Search, Subscription, Summary,
};
use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Actor, Edit, Millis};
use querent_system::events::Waker;
use querent_system::{OrLog, files};

use super::connection;
use super::counts::CountsFile;
use super::link::{Link, START_TIMEOUT};
use super::outbox_file::OutboxFile;
use super::state::Health;
use super::watchers::{Interest, Watchers};
use crate::mutex::lock;
use crate::remotes::{LinkPaths, Remote};

/// How long a process that is ending waits for its drafts to arrive. The rest stay on disk.
const LAST_DRAFTS: Duration = Duration::from_secs(1);
const LIST_POLL: Duration = Duration::from_millis(500);

/// A process's links. Each starts when it is first needed, and all end when this is dropped.
pub struct Links(Arc<LinkSet>);

/// Goes by an id's `NAME:` to the store that has it.
pub struct Machines {
    local: Box<dyn Answering>,
    links: Arc<LinkSet>,
}

struct LinkSet {
    link_paths: LinkPaths,
    watchers: Arc<Watchers>,
    /// `None` once they have been ended.
    started: Mutex<Option<Vec<Arc<Link>>>>,
}

struct Watching(Arc<LinkSet>, u64);

impl Links {
    pub fn new(link_paths: LinkPaths) -> Self {
        Self(Arc::new(LinkSet {
            link_paths,
            watchers: Arc::default(),
            started: Mutex::new(Some(Vec::new())),
        }))
    }

    pub fn with(&self, local: impl Answering + 'static) -> Machines {
        Machines { local: Box::new(local), links: self.0.clone() }
    }

    /// Starts what is missing, and returns how many remotes there are.
    pub fn connect_all(&self) -> usize {
        self.0.start(|_| true).len()
    }

    /// The remotes whose first attempt has no outcome yet.
    pub fn connecting(&self) -> Vec<String> {
        let links =
            self.0.started().into_iter().filter(|it| it.state().health == Health::Connecting);
        links.map(|link| link.remote.name.clone()).collect()
    }

    /// Waits for the outcome of the first attempt.
    pub fn health(&self, name: &str) -> Option<Health> {
        let link = self.0.get(name)?;
        let state = link.wait_while(2 * START_TIMEOUT, |state| state.health == Health::Connecting);
        Some(state.health.clone())
    }

    pub fn open_count(&self, name: &str) -> usize {
        self.0.get(name).map_or(0, |link| link.list().len())
    }

    /// Deletes what is kept of a remote that has been removed, but for anything that the person typed.
    /// Returns the folder if it holds some of that.
    pub fn clear_files(&self, remote: &Remote) -> Option<PathBuf> {
        let folder = self.0.link_paths.folder_of(remote);
        CountsFile::new(&folder).remove();
        if OutboxFile::new(folder.clone()).holds_any_words() {
            return Some(folder);
        }
        files::remove(&folder).or_log("delete a remote's folder");
        None
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        let (links, started) = (lock(&self.0.started).take().unwrap_or_default(), Instant::now());
        for link in &links {
            let left = LAST_DRAFTS.saturating_sub(started.elapsed());
            drop(
                link.wait_while(left, |state| state.is_online() && state.outbox.has_any_to_send()),
            );
        }
        Link::close_all(&links);
    }
}

impl LinkSet {
    fn started(&self) -> Vec<Arc<Link>> {
        lock(&self.started).clone().unwrap_or_default()
    }

    /// Reads the list of remotes again, ends the links that it no longer has, and starts the wanted.
    fn start(&self, is_wanted: impl Fn(&Remote) -> bool) -> Vec<Arc<Link>> {
        // The notices say why a list cannot be read.
        let Ok(remotes) = self.link_paths.remotes() else { return self.started() };
        let mut started = lock(&self.started);
        let Some(links) = started.as_mut() else { return Vec::new() };
        Link::close_all(&Vec::from_iter(links.extract_if(.., |it| !remotes.contains(&it.remote))));
        for remote in remotes.into_iter().filter(is_wanted) {
            if links.iter().all(|link| link.remote != remote) {
                let link = Arc::new(Link::new(remote, &self.link_paths, self.watchers.clone()));
                links.push(link.clone());
                thread::spawn(move || connection::keep_up(&link));
            }
        }
        links.clone()
    }

    fn get(&self, name: &str) -> Option<Arc<Link>> {
        let find = |links: Vec<Arc<Link>>| links.into_iter().find(|link| link.remote.name == name);
        find(self.started()).or_else(|| find(self.start(|remote| remote.name == name)))
    }

    /// Takes up added and removed remotes until the result is dropped. It is for a watcher that
    /// never lists, since listing does the same.
    fn follow_list(self: &Arc<Self>) -> Sender<()> {
        let (links, (following, dropped)) = (self.clone(), channel());
        thread::spawn(move || {
            while dropped.recv_timeout(LIST_POLL) == Err(RecvTimeoutError::Timeout) {
                links.start(|_| true);
            }
        });
        following
    }

    fn announce(&self) {
        self.started().iter().for_each(|link| link.state().announce());
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.watchers.remove(self.1);
        self.0.announce();
    }
}

impl Machines {
    /// `None` for an interview of this machine.
    fn link(&self, id: &InterviewId) -> Result<Option<Arc<Link>>> {
        let Some(name) = id.machine() else { return Ok(None) };
        match self.links.get(name) {
            Some(link) => Ok(Some(link)),
            None => Err(match self.links.link_paths.remotes() {
                Ok(_) => Error::NotFound(id.clone()),
                Err(cause) => Error::Unavailable(cause.into()),
            }),
        }
    }
}

impl Answering for Machines {
    fn list(&self) -> Result<Listing<Summary>> {
        let mut listing = self.local.list()?;
        let links = self.links.start(|_| true);
        listing.items.extend(links.iter().flat_map(|link| link.list()));
        if !links.is_empty() {
            listing.items.sort_by_key(|it| it.created_at);
        }
        Ok(listing)
    }

    fn recent(&self, filter: &RecentFilter) -> Result<Listing<Summary>> {
        let mut listing = self.local.recent(filter)?;
        let mut links = self.links.started();
        links.retain(|link| filter.asker.is_none() && link.state().is_online());
        thread::scope(|threads| {
            let calls =
                Vec::from_iter(links.iter().map(|link| threads.spawn(|| link.recent(filter))));
            for outcome in calls.into_iter().flat_map(|call| call.join()) {
                listing.items.extend(
                    outcome.or_log("list a remote's recent interviews").into_iter().flatten(),
                );
            }
        });
        listing.items.sort_by_key(|it| Reverse(it.active_at));
        listing.items.truncate(filter.limit as usize);
        Ok(listing)
    }

    fn start_correction(&self, id: &InterviewId, now: Millis) -> Result<Record> {
        match self.link(id)? {
            Some(link) => link.start_correction(id),
            None => self.local.start_correction(id, now),
        }
    }

    fn correction_delivery(&self, id: &InterviewId) -> Result<CorrectionDelivery> {
        match self.link(id)? {
            Some(link) => link.correction_delivery(id),
            None => self.local.correction_delivery(id),
        }
    }

    fn watch(&self, role: Role<'_>, wake: Waker) -> Subscription {
        let Some(interest) = Interest::of(role) else { return self.local.watch(role, wake) };
        let local = interest.id().is_none().then(|| self.local.watch(role, wake.clone()));
        let watching = Watching(self.links.clone(), self.links.watchers.add(interest, wake));
        self.links.start(|_| local.is_some());
        self.links.announce();
        let following = matches!(role, Role::Device).then(|| self.links.follow_list());
        Box::new((local, watching, following))
    }

    fn is_present(&self, role: Role<'_>) -> bool {
        let presence = |id| self.link(id).ok()??.presence(id);
        match (role, Interest::of(role)) {
            (Role::Asker(id), _) if id.machine().is_some() => {
                presence(id).is_some_and(|it| it.has_asker)
            }
            (Role::ModelHost(id), _) if id.machine().is_some() => {
                presence(id).is_some_and(|it| it.has_model_host)
            }
            (_, Some(interest)) if interest.id().is_some() => self.links.watchers.has(&interest),
            _ => self.local.is_present(role),
        }
    }

    fn read(&self, id: &InterviewId) -> Result<Record> {
        match self.link(id)? {
            Some(link) => link.read(id),
            None => self.local.read(id),
        }
    }

    fn refresh(&self, record: &mut Record) -> Result<bool> {
        match self.link(&record.id)? {
            Some(link) => link.refresh(record),
            None => self.local.refresh(record),
        }
    }

    fn edit(&self, record: &mut Record, edits: &[Edit], actor: &Actor, now: Millis) -> Result<()> {
        match self.link(&record.id)? {
            Some(link) => link.edit(record, edits, actor, now),
            None => self.local.edit(record, edits, actor, now),
        }
    }

    fn secret_destination(&self, id: &InterviewId, question: &str) -> Result<Destination> {
        match self.link(id)? {
            Some(link) => link.secret_destination(id, question),
            None => self.local.secret_destination(id, question),
        }
    }

    fn give_secret(
        &self,
        record: &mut Record,
        given: &GivenSecret<'_>,
        actor: &Actor,
        now: Millis,
    ) -> Result<()> {
        match self.link(&record.id)? {
            Some(link) => link.give_secret(record, given, actor),
            None => self.local.give_secret(record, given, actor, now),
        }
    }

    fn add_image(&self, id: &InterviewId, name: &str, bytes: &[u8]) -> Result<AddedImage> {
        match self.link(id)? {
            Some(link) => link.add_image(id, name, bytes),
            None => self.local.add_image(id, name, bytes),
        }
    }

    fn image(&self, id: &InterviewId, path: &str) -> Result<Vec<u8>> {
        match self.link(id)? {
            Some(link) => link.image(id, path),
            None => self.local.image(id, path),
        }
    }

    fn files_folder(&self, id: &InterviewId) -> Option<PathBuf> {
        self.local.files_folder(id).filter(|_| id.machine().is_none())
    }

    /// Another machine is asked only about a project of its own, since it would learn the words.
    fn search(&self, search: &Search) -> Result<Listing<PastDecision>> {
        let named = search.project.as_deref().and_then(|project| project.split_once(':'));
        match named.and_then(|(name, project)| Some((self.links.get(name)?, project))) {
            Some((link, project)) => {
                Ok(Listing { items: link.search(project, search)?, damaged: Vec::new() })
            }
            None => self.local.search(search),
        }
    }

    fn ask_host_model(
        &self,
        id: &InterviewId,
        request: &str,
        listener: ModelListener<'_>,
    ) -> Result<String> {
        match self.link(id)? {
            Some(link) => link.ask_host_model(id, request, listener),
            None => self.local.ask_host_model(id, request, listener),
        }
    }

    fn connect(&self) -> Result<Box<dyn Answering>> {
        Ok(Box::new(Self { local: self.local.connect()?, links: self.links.clone() }))
    }

    fn set_write_timeout(&self, timeout: Option<Duration>) -> Result<()> {
        self.local.set_write_timeout(timeout)
    }

    fn why_offline(&self, id: &InterviewId) -> Option<String> {
        self.link(id).ok()??.why_offline()
    }

    fn notices(&self) -> Vec<String> {
        let unread = self.links.link_paths.remotes().err();
        let unread = unread.map(|why| format!("The remotes are not shown: {why}."));
        let links = self.links.started();
        unread.into_iter().chain(links.iter().flat_map(|link| link.notices())).collect()
    }
}
