//! Opening the store, and the transaction that every change goes through.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use querent_answering::{InterviewId, Record};
use querent_core::{Event, EventDetails, Interview, Millis};
use querent_system::{OrLog, files};
use rusqlite::Connection;

use crate::database::{self, Durability, FileId};
use crate::error::{Error, Result};
use crate::observer::ObserverThread;
use crate::presence::PresenceDir;
use crate::{migrations, rows};

pub(crate) const FILE_NAME: &str = "querent.db";

/// Called after a change has been committed, and outside the write lock.
type Observer = fn(&Store, &Record);

pub struct Store {
    db: Connection,
    /// `None` for a store that lives only as long as this process.
    folder: Option<PathBuf>,
    file: Option<FileId>,
    pub(crate) presence: PresenceDir,
    observer: Option<Observer>,
    observer_thread: OnceCell<Option<ObserverThread>>,
}

impl Store {
    /// Opens the store in `folder`, creating and migrating it as needed.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let presence = PresenceDir::at(folder.join("presence"));
        let open = || {
            files::create_private_folders(folder)?;
            let db = database::open(&path)?;
            migrations::run(&db, &presence)?;
            Ok(db)
        };
        let db = open()
            .map_err(|cause| Error::Unusable { path: path.clone(), cause: Box::new(cause) })?;
        let (folder, file) = (Some(folder.to_owned()), FileId::of(&path));
        let store =
            Self { db, folder, file, presence, observer: None, observer_thread: OnceCell::new() };
        store.expire_secrets(querent_system::now());
        Ok(store)
    }

    /// A store for when the real one cannot be used. No other process sees it.
    pub fn in_memory() -> Result<Self> {
        let db = database::in_memory()?;
        let presence = PresenceDir::default();
        migrations::run(&db, &presence)?;
        Ok(Self {
            db,
            folder: None,
            file: None,
            presence,
            observer: None,
            observer_thread: OnceCell::new(),
        })
    }

    /// `observer` hears of every new interview, and of every change but a draft. Of the person's
    /// answers to a live one it hears a moment later, and at the latest when the store is dropped.
    pub fn with_observer(self, observer: Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// A new connection to whatever store is in this one's folder now.
    pub fn reopen(&self) -> Result<Self> {
        let store = self.folder.as_deref().map_or_else(Self::in_memory, Self::open)?;
        Ok(Self { observer: self.observer, ..store })
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Whether the file that this connection has open is no longer the one in the folder.
    pub fn is_replaced(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| FileId::of(&folder.join(FILE_NAME)) != self.file)
    }

    /// Whether there is a store in the folder at all.
    pub fn exists(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.join(FILE_NAME).exists())
    }

    /// Where a live interview's JSON mirror belongs. The HTML one differs only in its extension.
    pub fn mirror_path(&self, id: &InterviewId) -> Option<PathBuf> {
        Some(self.folder()?.join("mirrors").join(format!("{id}.json")))
    }

    pub fn get(&self, id: &InterviewId) -> Result<Record> {
        rows::load(&*self.db()?.unchecked_transaction()?, id)
    }

    /// Fails only if there is no such interview, however damaged it may be.
    pub fn ensure_exists(&self, id: &InterviewId) -> Result<()> {
        rows::revision(self.db()?, id).map(drop)
    }

    /// Changes an interview in one transaction. `change` gets the stored record and a copy of its
    /// interview to alter, and returns the events to log.
    pub fn update<E: From<Error>>(
        &self,
        id: &InterviewId,
        now: Millis,
        change: impl FnOnce(&Record, &mut Interview) -> Result<Vec<Event>, E>,
    ) -> Result<Record, E> {
        self.change(Durability::PowerCut, |db| {
            let record = rows::load(db, id)?;
            let mut after = record.interview.clone();
            let events = EventDetails::of_all(change(&record, &mut after)?, id, &after);
            if after.idea().is_none() && !events.is_empty() {
                // It is no longer what its first call asked, so an equal call must not find it.
                let unmatch = "UPDATE interviews SET fingerprint = id WHERE id = ?";
                db.execute(unmatch, [id.as_str()]).map_err(Error::from)?;
            }
            Ok(rows::update(db, record, after, &events, now)?)
        })
    }

    /// The connection. Nobody else would ever see a write to a file that has been replaced.
    pub(crate) fn db(&self) -> Result<&Connection> {
        if self.is_replaced() { Err(Error::Replaced) } else { Ok(&self.db) }
    }

    pub(crate) fn write<T>(&self, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        database::write(self.db()?, Durability::Crash, write)
    }

    /// Runs a change to one interview as a transaction, and wakes whoever is watching it.
    pub(crate) fn change<E: From<Error>>(
        &self,
        durability: Durability,
        change: impl FnOnce(&Connection) -> Result<Record, E>,
    ) -> Result<Record, E> {
        let record = database::write(self.db()?, durability, change)?;
        if durability == Durability::PowerCut || record.revision == 1 {
            self.notify_observer(&record);
        }
        self.presence.wake_watchers(&record.id);
        Ok(record)
    }

    /// [`Store::change`] for a surface, which has the next question to show.
    pub(crate) fn change_for_surface(
        &self,
        durability: Durability,
        change: impl FnOnce(&Connection) -> Result<Record>,
    ) -> Result<Record> {
        let record = database::write(self.db()?, durability, change)?;
        let goes_on = record.interview.is_live() && record.interview.is_open();
        if durability == Durability::PowerCut && !(goes_on && self.notify_observer_later(&record)) {
            self.notify_observer(&record);
        }
        self.presence.wake_watchers(&record.id);
        Ok(record)
    }

    fn notify_observer_later(&self, record: &Record) -> bool {
        let thread = self.observer_thread.get_or_init(|| {
            self.observer.and(self.folder.as_ref())?;
            let store = self.reopen().or_log("open the store for its observer")?;
            let observe = move |record: Record| {
                // Meanwhile another process may have changed the interview, or forgotten it.
                if let Ok(newer) = store.newer_than(&record) {
                    store.notify_observer(&newer.unwrap_or(record));
                }
            };
            ObserverThread::start(observe).or_log("start the observer's thread")
        });
        thread.as_ref().is_some_and(|thread| thread.notify(record))
    }

    pub(crate) fn notify_observer(&self, record: &Record) {
        if let Some(observer) = self.observer {
            observer(self, record);
        }
    }
}
