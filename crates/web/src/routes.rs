//! The routes. Everything under `/api` needs the token.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use querent_core::{Edit, Rejection, Via, limits};
use querent_store::{Error, Record, SAFETY_POLL, Store, now};
use serde::Deserialize;

use crate::blocks::Reader;
use crate::wire::{Appearance, Outcome, Paper, Problem, Progress, Summary, Update};
use crate::{Server, assets, guard, images};

/// Room for several answers of the largest size.
const BODY_BYTES: usize = 8 * limits::ANSWER_BYTES;

pub type Shared = State<Arc<Server>>;

/// An error as a status and a sentence for the person.
pub struct Failure(pub StatusCode, pub String);

#[derive(Deserialize)]
struct About {
    id: Option<String>,
}

pub fn all(server: Arc<Server>) -> Router {
    let upload = post(images::upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES));
    let api = Router::new()
        .route("/events", get(events))
        .route("/appearance", get(appearance))
        .route("/interviews/{id}", get(paper))
        .route("/interviews/{id}/edits", post(edits))
        .route("/interviews/{id}/submit", post(submit))
        .route("/interviews/{id}/images", upload)
        .route("/interviews/{id}/paths", post(images::attach_paths))
        .route("/interviews/{id}/images/{image}", get(images::file))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(server.clone(), guard::token_only));
    Router::new()
        .route("/", get(assets::page))
        .route("/frame", get(assets::frame))
        .route("/assets/{name}", get(assets::file))
        .nest("/api", api)
        .layer(middleware::from_fn(guard::loopback_only))
        .with_state(server)
}

/// The inbox and one interview as a JSON line: at once, on every change, and as a heartbeat.
async fn events(State(server): Shared, Query(About { id }): Query<About>) -> Response {
    let joining = server.clone();
    let mut changes = server.with_store(move |store| joining.attendance.join(store)).await;
    changes.mark_changed();
    let lines = futures_util::stream::unfold(changes, move |mut changes| {
        let (server, id) = (server.clone(), id.clone());
        async move {
            let _ = tokio::time::timeout(SAFETY_POLL, changes.changed()).await;
            let build = server.config.build.clone();
            let update = server.with_store(move |store| update(store, id, build)).await.ok()?;
            let line = serde_json::to_string(&update).ok()? + "\n";
            Some((Ok::<_, Infallible>(line), changes))
        }
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

fn update(store: &Store, id: Option<String>, build: String) -> Result<Update, Error> {
    let inbox = store.pending()?.iter().map(|record| Summary::of(record, store)).collect();
    let shown = match id.map(|id| store.get(&id)) {
        Some(Err(Error::NotFound(_))) => None,
        other => other.transpose()?,
    };
    Ok(Update { build, now: now(), inbox, progress: shown.map(|it| Progress::of(&it, store)) })
}

async fn appearance(State(server): Shared, Query(About { id }): Query<About>) -> Json<Appearance> {
    let look_for = server.config.appearance;
    let look = move |store: &Store| {
        let record = id.and_then(|id| store.get(&id).ok());
        look_for(record.as_ref().map(|record| record.asker.folder.as_ref()))
    };
    Json(server.with_store(look).await)
}

async fn paper(State(server): Shared, Path(id): Path<String>) -> Result<Json<Paper>, Failure> {
    server
        .with_store(move |store| Ok(Json(Paper::of(&store.get(&id)?, &mut Reader::default()))))
        .await
}

/// Applies each edit that the rules accept. One stale edit must not cost the others.
async fn edits(
    State(server): Shared,
    Path(id): Path<String>,
    Json(edits): Json<Vec<Edit>>,
) -> Result<Json<Outcome>, Failure> {
    refuse_foreign(&edits)?;
    server.with_store(move |store| apply_each(store, store.get(&id)?, &edits, Vec::new())).await
}

/// Applies what the form shows and submits it, all or nothing, naming every problem.
async fn submit(
    State(server): Shared,
    Path(id): Path<String>,
    Json(mut edits): Json<Vec<Edit>>,
) -> Result<Json<Outcome>, Failure> {
    refuse_foreign(&edits)?;
    edits.push(Edit::Submit);
    let submit = move |store: &Store| {
        let mut record = store.get(&id)?;
        let mut trial = record.interview.clone();
        let try_edit = |edit| Some(problem(edit, &trial.apply(edit, Via::Browser, now()).err()?));
        let problems: Vec<Problem> = edits.iter().filter_map(try_edit).collect();
        if problems.is_empty() {
            store.edit(&mut record, &edits, Via::Browser, now())?;
        }
        Ok(Json(Outcome { progress: Progress::of(&record, store), problems, remarks: Vec::new() }))
    };
    server.with_store(submit).await
}

pub fn apply_each(
    store: &Store,
    mut record: Record,
    edits: &[Edit],
    remarks: Vec<String>,
) -> Result<Json<Outcome>, Failure> {
    let mut problems = Vec::new();
    for edit in edits {
        match store.edit(&mut record, std::slice::from_ref(edit), Via::Browser, now()) {
            // A question half filled in is no fault; its field says what it still lacks.
            Err(Error::Rejected(_))
                if matches!(edit, Edit::Fill { .. } | Edit::Touch | Edit::Expire) => {}
            Err(Error::Rejected(why)) => problems.push(problem(edit, &why)),
            outcome => outcome?,
        }
    }
    store.refresh(&mut record)?;
    Ok(Json(Outcome { progress: Progress::of(&record, store), problems, remarks }))
}

/// A page attaches only through the image routes, which check the file.
fn refuse_foreign(edits: &[Edit]) -> Result<(), Failure> {
    let is_a_pages = |edit: &Edit| {
        edit.is_draft()
            || matches!(
                edit,
                Edit::Fill { .. }
                    | Edit::Undecide { .. }
                    | Edit::Detach { .. }
                    | Edit::Cancel
                    | Edit::Reopen
                    | Edit::Expire
            )
    };
    if !edits.iter().all(is_a_pages) {
        return Err(Failure(StatusCode::BAD_REQUEST, "A page cannot make that edit.".into()));
    }
    Ok(())
}

fn problem(edit: &Edit, why: &Rejection) -> Problem {
    Problem { question: edit.question().map(String::from), message: why.to_string() }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Rejected(_) => StatusCode::CONFLICT,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self(status, error.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
