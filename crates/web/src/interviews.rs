//! Reading, editing and submitting an interview.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use querent_answering::{Answering, Error, InterviewId, Record, open_again};
use querent_core::{Edit, RuleError, Status, Via};
use querent_system::now;

use crate::client::Client;
use crate::error::HttpError;
use crate::interview_content::InterviewContent;
use crate::server::{Server, Shared};
use crate::snapshots;
use crate::wire::{EditResult, InterviewProgress, InterviewView, Problem};

pub async fn view(
    State(server): Shared,
    Path(id): Path<InterviewId>,
) -> Result<Json<InterviewView>, HttpError> {
    let (shared, about) = (server.clone(), Some(id.clone()));
    let read = move |api: &dyn Answering| {
        let record = shared.records.reread(api, &id)?;
        let (content, progress) =
            (InterviewContent::of(&record.interview), InterviewProgress::of(&record, api));
        Ok(Json(InterviewView { content, progress }))
    };
    server.with_api_for(about, read).await
}

/// Applies each edit that the rules accept. One stale edit must not cost the others.
pub async fn edits(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Path(id): Path<InterviewId>,
    Json(edits): Json<Vec<Edit>>,
) -> Result<Json<EditResult>, HttpError> {
    refuse_other_edits(&edits, &client)?;
    let (shared, about) = (server.clone(), Some(id.clone()));
    let apply = move |api: &dyn Answering| {
        let mut record = shared.records.get(api, &id)?;
        shared.countdowns.restart_after_jump(api, &mut record);
        apply_each(api, &client, &mut record, &edits, Vec::new())
            .inspect(|_| shared.records.keep(&record))
    };
    server.with_api_for(about, apply).await.inspect(|outcome| note_if_ended(&server, outcome))
}

/// Applies what the form shows and submits it, all or nothing, naming every problem. In a live
/// interview the edits send themselves, and it stays open.
pub async fn submit(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Path(id): Path<InterviewId>,
    Json(mut edits): Json<Vec<Edit>>,
) -> Result<Json<EditResult>, HttpError> {
    refuse_other_edits(&edits, &client)?;
    let about = Some(id.clone());
    let submit = move |api: &dyn Answering| {
        let mut record = api.read(&id)?;
        edits.extend((!record.interview.is_live()).then_some(Edit::Submit));
        let mut trial = record.interview.clone();
        let try_edit = |edit| Some(problem(edit, &trial.apply(edit, Via::Browser, now()).err()?));
        let problems: Vec<Problem> = edits.iter().filter_map(try_edit).collect();
        if problems.is_empty() {
            api.edit(&mut record, &edits, &client.actor(), now())?;
        }
        Ok(Json(EditResult {
            progress: InterviewProgress::of(&record, api),
            problems,
            remarks: Vec::new(),
        }))
    };
    server.with_api_for(about, submit).await.inspect(|outcome| note_if_ended(&server, outcome))
}

/// Replies with the id of the interview in which this one is changed.
pub async fn start_correction(
    State(server): Shared,
    Path(id): Path<InterviewId>,
) -> Result<Json<InterviewId>, HttpError> {
    server
        .with_own_connection(move |api| Ok(Json(open_again(api, &id, Via::Browser, now())?.id)))
        .await
}

fn note_if_ended(server: &Arc<Server>, EditResult { progress, .. }: &EditResult) {
    if progress.status != Status::Pending {
        snapshots::note_ending(server, progress.summary.id.as_str().into());
    }
}

pub fn apply_each(
    api: &dyn Answering,
    client: &Client,
    record: &mut Record,
    edits: &[Edit],
    remarks: Vec<String>,
) -> Result<Json<EditResult>, HttpError> {
    let mut problems = Vec::new();
    for edit in edits {
        match api.edit(record, std::slice::from_ref(edit), &client.actor(), now()) {
            // A question half filled in is no fault; its field says what it still lacks.
            Err(Error::Rule(_))
                if matches!(edit, Edit::Fill { .. } | Edit::Touch | Edit::Expire) => {}
            Err(Error::Rule(why)) => problems.push(problem(edit, &why)),
            outcome => outcome?,
        }
    }
    api.refresh(record)?;
    Ok(Json(EditResult { progress: InterviewProgress::of(record, api), problems, remarks }))
}

/// A page attaches only through the image routes, which check the file. A device cannot type a path
/// either, since the next submit at the desk would attach it.
fn refuse_other_edits(edits: &[Edit], client: &Client) -> Result<(), HttpError> {
    let is_allowed = |edit: &Edit| {
        edit.is_draft()
            || matches!(
                edit,
                Edit::Fill { .. }
                    | Edit::Undecide { .. }
                    | Edit::Detach { .. }
                    | Edit::DiscardEarlierText { .. }
                    | Edit::StartUpload { .. }
                    | Edit::EndUpload { path: None, .. }
                    | Edit::SendNote { .. }
                    | Edit::SendNoteText { .. }
                    | Edit::Acknowledge { .. }
                    | Edit::RevertRewording { .. }
                    | Edit::RemoveGeneratedOptions { .. }
                    | Edit::Cancel
                    | Edit::Reopen
                    | Edit::Expire
            )
    };
    let is_path = |edit: &Edit| matches!(edit, Edit::TypePath { text, .. } if !text.is_empty());
    if !edits.iter().all(is_allowed) || client.is_device() && edits.iter().any(is_path) {
        return Err(HttpError(StatusCode::BAD_REQUEST, "A page cannot make that edit.".into()));
    }
    Ok(())
}

fn problem(edit: &Edit, why: &RuleError) -> Problem {
    Problem { question: edit.question().map(String::from), message: why.to_string() }
}
