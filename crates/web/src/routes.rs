//! The routes. Everything under `/api` needs the token.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use querent_core::{Edit, RuleError, Status, Via, limits};
use querent_store::{Error, Record, Store, now};
use serde::Deserialize;

use crate::interview_content::InterviewContent;
use crate::wire::{Appearance, EditResult, InterviewProgress, InterviewView, Problem};
use crate::{Server, assets, guard, help, history, images, keeping, updates};

/// Room for several answers of the largest size.
const BODY_BYTES: usize = 8 * limits::ANSWER_BYTES;

pub type Shared = State<Arc<Server>>;

/// An error as a status and a sentence for the person.
pub struct Failure(pub StatusCode, pub String);

#[derive(Deserialize)]
pub struct About {
    pub id: Option<String>,
}

pub fn all(server: Arc<Server>) -> Router {
    let upload = post(images::upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES));
    let api = Router::new()
        .route("/events", get(updates::stream))
        .route("/appearance", get(appearance))
        .route("/history", get(history::search))
        .route("/interviews/{id}", get(view))
        .route("/interviews/{id}/edits", post(edits))
        .route("/interviews/{id}/submit", post(submit))
        .route("/interviews/{id}/help", post(help::start))
        .route("/interviews/{id}/models", get(help::models))
        .route("/interviews/{id}/snapshots", post(keeping::save))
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

async fn appearance(State(server): Shared, Query(About { id }): Query<About>) -> Json<Appearance> {
    let look_for = server.config.appearance;
    let look = move |store: &Store| {
        let record = id.and_then(|id| store.get(&id).ok());
        look_for(record.as_ref())
    };
    Json(server.with_store(look).await)
}

async fn view(
    State(server): Shared,
    Path(id): Path<String>,
) -> Result<Json<InterviewView>, Failure> {
    let shared = server.clone();
    let read = move |store: &Store| {
        let record = shared.recent.reread(store, &id)?;
        let (content, progress) =
            (InterviewContent::of(&record.interview), InterviewProgress::of(&record, store));
        Ok(Json(InterviewView { content, progress }))
    };
    server.with_store(read).await
}

/// Applies each edit that the rules accept. One stale edit must not cost the others.
async fn edits(
    State(server): Shared,
    Path(id): Path<String>,
    Json(edits): Json<Vec<Edit>>,
) -> Result<Json<EditResult>, Failure> {
    refuse_foreign(&edits)?;
    let shared = server.clone();
    let apply = move |store: &Store| {
        let mut record = shared.recent.get(store, &id)?;
        shared.waking.restart_countdown(store, &mut record);
        apply_each(store, &mut record, &edits, Vec::new()).inspect(|_| shared.recent.keep(&record))
    };
    server.with_store(apply).await.inspect(|outcome| note_if_ended(&server, outcome))
}

/// Applies what the form shows and submits it, all or nothing, naming every problem. In a live
/// interview the edits send themselves, and it stays open.
async fn submit(
    State(server): Shared,
    Path(id): Path<String>,
    Json(mut edits): Json<Vec<Edit>>,
) -> Result<Json<EditResult>, Failure> {
    refuse_foreign(&edits)?;
    let submit = move |store: &Store| {
        let mut record = store.get(&id)?;
        edits.extend((!record.interview.is_live()).then_some(Edit::Submit));
        let mut trial = record.interview.clone();
        let try_edit = |edit| Some(problem(edit, &trial.apply(edit, Via::Browser, now()).err()?));
        let problems: Vec<Problem> = edits.iter().filter_map(try_edit).collect();
        if problems.is_empty() {
            store.edit(&mut record, &edits, Via::Browser, now())?;
        }
        Ok(Json(EditResult {
            progress: InterviewProgress::of(&record, store),
            problems,
            remarks: Vec::new(),
        }))
    };
    server.with_store(submit).await.inspect(|outcome| note_if_ended(&server, outcome))
}

fn note_if_ended(server: &Arc<Server>, EditResult { progress, .. }: &EditResult) {
    if progress.status != Status::Pending {
        keeping::note_ending(server, progress.summary.id.clone());
    }
}

pub fn apply_each(
    store: &Store,
    record: &mut Record,
    edits: &[Edit],
    remarks: Vec<String>,
) -> Result<Json<EditResult>, Failure> {
    let mut problems = Vec::new();
    for edit in edits {
        match store.edit(record, std::slice::from_ref(edit), Via::Browser, now()) {
            // A question half filled in is no fault; its field says what it still lacks.
            Err(Error::Rejected(_))
                if matches!(edit, Edit::Fill { .. } | Edit::Touch | Edit::Expire) => {}
            Err(Error::Rejected(why)) => problems.push(problem(edit, &why)),
            outcome => outcome?,
        }
    }
    store.refresh(record)?;
    Ok(Json(EditResult { progress: InterviewProgress::of(record, store), problems, remarks }))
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
                    | Edit::SendNote { .. }
                    | Edit::Acknowledge { .. }
                    | Edit::RevertRewording { .. }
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

fn problem(edit: &Edit, why: &RuleError) -> Problem {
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
