//! When a copy of an interview is wanted: on Save, at its ending, and when its last page has gone.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use querent_answering::{Answering, InterviewId, Record, Role};
use querent_system::OrLog;

use crate::error::HttpError;
use crate::pages::RELOAD_GRACE;
use crate::server::{Server, Shared};

/// Held by a page for as long as it shows this interview.
pub struct Viewer {
    server: Arc<Server>,
    id: InterviewId,
}

/// Saves what the form shows, and answers with the snapshot's path.
pub async fn save(
    State(server): Shared,
    Path(id): Path<InterviewId>,
) -> Result<Json<String>, HttpError> {
    let write = server.config.snapshots.save;
    let save = move |api: &dyn Answering| {
        let mut record = api.read(&id)?;
        record.interview = record.interview.as_shown();
        let page = write(api, &record)
            .map_err(|why| HttpError(StatusCode::INSUFFICIENT_STORAGE, format!("{why:#}")))?;
        Ok(Json(page.to_string_lossy().into_owned()))
    };
    server.with_own_connection(save).await
}

/// Passes an ending on in the background. An asker that is waiting sees to it first.
pub fn note_ending(server: &Arc<Server>, id: InterviewId) {
    let server = server.clone();
    tokio::spawn(async move {
        let asked = id.clone();
        if server.with_api(move |api| api.is_present(Role::Asker(&asked))).await {
            tokio::time::sleep(RELOAD_GRACE).await;
        }
        run_hook(&server, id, server.config.snapshots.ended, |_| true).await;
    });
}

impl Viewer {
    pub fn new(server: &Arc<Server>, id: &InterviewId) -> Self {
        server.pages.add_viewer(id);
        Self { server: server.clone(), id: id.clone() }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        // Without a runtime it is the server that is going, and not the page.
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let (server, id) = (self.server.clone(), self.id.clone());
        runtime.spawn(async move {
            tokio::time::sleep(RELOAD_GRACE).await;
            if server.pages.remove_viewer(&id) {
                // A live interview is meant to be left and come back to.
                let is_due = |it: &Record| it.interview.is_open() && !it.interview.is_live();
                run_hook(&server, id, server.config.snapshots.abandoned, is_due).await;
            }
        });
    }
}

async fn run_hook(
    server: &Arc<Server>,
    id: InterviewId,
    hook: fn(&Record),
    is_due: fn(&Record) -> bool,
) {
    // Another machine keeps its own copies.
    if id.machine().is_some() {
        return;
    }
    let read = server.with_api(move |api| api.read(&id)).await;
    if let Some(record) = read.or_log("read an interview to save it").filter(is_due) {
        tokio::task::spawn_blocking(move || hook(&record));
    }
}
