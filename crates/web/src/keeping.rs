//! When a copy of an interview is wanted: on Save, at its ending, and when its last page has gone.
//! What is written, and where, is up to the program that runs the server.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use querent_store::{Record, Role, Store};

use crate::Server;
use crate::attendance::LINGER;
use crate::routes::{Failure, Shared};

pub struct Keeper {
    /// Writes a snapshot and gives its path, or says why not.
    pub save: fn(&Record) -> Result<PathBuf, String>,
    /// Told when a page has ended an interview, perhaps more than once.
    pub ended: fn(&Store, &Record),
    /// Told when the last page that showed an open interview has gone.
    pub abandoned: fn(&Store, &Record),
}

/// The interviews that pages are showing.
#[derive(Default)]
pub struct OnShow(Mutex<HashMap<String, Weak<Showing>>>);

/// Shared by the pages that show one interview, and so dropped with the last.
pub struct Showing {
    server: Arc<Server>,
    id: String,
}

/// Saves what the form shows, and answers with the snapshot's path.
pub async fn save(State(server): Shared, Path(id): Path<String>) -> Result<Json<String>, Failure> {
    let write = server.config.keeper.save;
    let save = move |store: &Store| {
        let mut record = store.get(&id)?;
        record.interview = record.interview.as_shown();
        let page = write(&record).map_err(|why| Failure(StatusCode::INSUFFICIENT_STORAGE, why))?;
        Ok(Json(page.to_string_lossy().into_owned()))
    };
    server.with_own_store(save).await
}

/// Passes an ending on in the background. An asker that is waiting sees to it first.
pub fn note_ending(server: &Arc<Server>, id: String) {
    let server = server.clone();
    tokio::spawn(async move {
        let asked = id.clone();
        if server.with_store(move |store| store.is_present(Role::Asker(&asked))).await {
            tokio::time::sleep(LINGER).await;
        }
        let ended = server.config.keeper.ended;
        let keep = move |store: &Store| {
            ended(store, &store.get(&id)?);
            Ok(())
        };
        let _ = server.with_own_store(keep).await;
    });
}

impl Showing {
    pub fn start(server: &Arc<Server>, id: &str) -> Arc<Self> {
        let mut all = server.on_show.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, showing| showing.strong_count() > 0);
        all.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let showing = Arc::new(Self { server: server.clone(), id: id.to_owned() });
            all.insert(id.to_owned(), Arc::downgrade(&showing));
            showing
        })
    }
}

impl OnShow {
    fn has(&self, id: &str) -> bool {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(id).is_some_and(|showing| showing.strong_count() > 0)
    }
}

impl Drop for Showing {
    fn drop(&mut self) {
        // Without a runtime it is the server that is going, and not the page.
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let (server, id) = (self.server.clone(), std::mem::take(&mut self.id));
        runtime.spawn(async move {
            tokio::time::sleep(LINGER).await;
            if server.on_show.has(&id) {
                return;
            }
            let abandoned = server.config.keeper.abandoned;
            let tell = move |store: &Store| {
                let record = store.get(&id)?;
                // A live interview is meant to be left and come back to.
                if record.interview.is_open() && !record.interview.is_live() {
                    abandoned(store, &record);
                }
                Ok(())
            };
            let _ = server.with_own_store(tell).await;
        });
    }
}
