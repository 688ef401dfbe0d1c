//! What all requests share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::State;
use querent_answering::{Answering, InterviewId, Record, Role};
use querent_config::Settings;
use serde::Deserialize;

use crate::countdown::Countdowns;
use crate::device_origin::DeviceOrigin;
use crate::error::HttpError;
use crate::image_index::ImageIndex;
use crate::pages::Pages;
use crate::record_cache::RecordCache;
use crate::tokens::{ProcessKeys, TokenStore};

pub struct Config {
    /// Lets in a program that can read the store anyway.
    pub owner_token: String,
    pub tokens: Box<dyn TokenStore>,
    /// Names this binary. An open page reloads when it changes.
    pub build: String,
    /// Stop after this long with no page open and no asker waiting.
    pub idle: Option<Duration>,
    /// Asked several times a second; the server stops when it turns false.
    pub is_wanted: Box<dyn Fn() -> bool + Send + Sync>,
    pub snapshots: SnapshotHooks,
}

/// The server says when a copy of an interview is wanted. What is written is up to its caller.
pub struct SnapshotHooks {
    /// Writes a snapshot and gives its path.
    pub save: fn(&dyn Answering, &Record) -> anyhow::Result<PathBuf>,
    /// A page has ended an interview. This may be called more than once.
    pub ended: fn(&Record),
    /// The last page that showed an open interview has gone.
    pub abandoned: fn(&Record),
}

pub struct Server {
    pub config: Config,
    pub keys: ProcessKeys,
    api: Mutex<Box<dyn Answering>>,
    /// The desktop's. While one is open, the person has an inbox.
    pub pages: Pages,
    /// Those of devices, which may be open in a pocket, and the ringing of a phone.
    pub observers: Pages,
    pub device_origin: DeviceOrigin,
    pub images: ImageIndex,
    pub records: RecordCache,
    pub countdowns: Countdowns,
}

pub type Shared = State<Arc<Server>>;

/// The query of a route that may be about one interview.
#[derive(Deserialize)]
pub struct IdQuery {
    pub id: Option<InterviewId>,
}

impl Server {
    pub fn new(api: Box<dyn Answering>, config: Config, keys: ProcessKeys) -> Self {
        Self {
            config,
            keys,
            api: Mutex::new(api),
            pages: Pages::new(Role::Inbox),
            observers: Pages::new(Role::Observer),
            device_origin: DeviceOrigin::default(),
            images: ImageIndex::default(),
            records: RecordCache::default(),
            countdowns: Countdowns::new(),
        }
    }

    /// Runs work off the event loop, since it may wait for a lock or the disk.
    pub async fn with_api<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&dyn Answering) -> T + Send + 'static,
    ) -> T {
        let server = self.clone();
        let run = move || work(&**server.api.lock().unwrap_or_else(PoisonError::into_inner));
        tokio::task::spawn_blocking(run).await.expect("the work does not panic")
    }

    /// For work on one interview. Another machine may be slow to reply, and must hold up no other page.
    pub async fn with_api_for<T: Send + 'static>(
        self: &Arc<Self>,
        id: Option<InterviewId>,
        work: impl FnOnce(&dyn Answering) -> T + Send + 'static,
    ) -> T {
        if id.is_some_and(|id| id.machine().is_some())
            && let Ok(api) = self.with_api(|api| api.connect()).await
        {
            let run = move || work(&*api);
            return tokio::task::spawn_blocking(run).await.expect("the work does not panic");
        }
        self.with_api(work).await
    }

    /// For slow work, such as scaling an image, which must not hold up other pages' drafts.
    pub async fn with_own_connection<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&dyn Answering) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let api = self.with_api(|api| api.connect()).await?;
        tokio::task::spawn_blocking(move || work(&*api)).await.expect("the work does not panic")
    }
}

/// The settings as they stand now, in the project that asked if that is on this machine. The asker has
/// reported their problems.
pub fn settings_for(record: Option<&Record>) -> Settings {
    querent_config::load(record.and_then(Record::local_folder)).0
}
