//! Images in and out. What goes out is named by id, and only if its bytes are an image.

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use querent_answering::{AddedImage, Answering, Error, InterviewId, Record, add_image_files};
use querent_core::image::kind_of;
use querent_core::{Edit, RuleError, Unfinished};
use serde::Deserialize;

use crate::client::Client;
use crate::error::HttpError;
use crate::interviews::apply_each;
use crate::server::Shared;
use crate::wire::{EditResult, Problem};

#[derive(Deserialize)]
pub struct ImageTarget {
    question: String,
}

/// Takes the bytes of an upload that the page has started, and ends it.
pub async fn upload(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Path((id, upload)): Path<(InterviewId, String)>,
    Query(ImageTarget { question }): Query<ImageTarget>,
    bytes: Bytes,
) -> Result<Json<EditResult>, HttpError> {
    let end = move |api: &dyn Answering| {
        let mut record = read_open(api, &id)?;
        let mut uploads = unfinished(&record, &question).into_iter().flat_map(|it| &it.uploads);
        // It may have been removed meanwhile, or have come from another tab.
        let Some(started) = uploads.find(|it| it.id == upload) else {
            return apply_each(api, &client, &mut record, &[], Vec::new());
        };
        let AddedImage { path, remark } = api.add_image(&id, &started.name, &bytes)?;
        let edit = Edit::EndUpload { question, id: upload, path: Some(path) };
        apply_each(api, &client, &mut record, &[edit], Vec::from_iter(remark))
    };
    server.with_own_connection(end).await
}

/// Attaches the files at typed paths. Those that are refused stay in the field.
pub async fn attach_paths(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Path(id): Path<InterviewId>,
    Query(ImageTarget { question }): Query<ImageTarget>,
    typed: String,
) -> Result<Json<EditResult>, HttpError> {
    let attach = move |api: &dyn Answering| {
        let mut record = read_open(api, &id)?;
        let folder = record.local_folder().map(Into::into).or_else(std::env::home_dir);
        let files = add_image_files(api, &id, &typed, &folder.unwrap_or_default());
        let attach =
            |it: &AddedImage| Edit::Attach { question: question.clone(), path: it.path.clone() };
        let edits: Vec<Edit> = files.added.iter().map(attach).collect();
        let mut problems = apply_each(api, &client, &mut record, &edits, Vec::new())?.0.problems;

        let is_as_typed = unfinished(&record, &question).is_some_and(|it| it.path == typed);
        let left: Vec<&str> = files.refused.iter().map(|(path, _)| path.as_str()).collect();
        let rest = (is_as_typed && problems.is_empty() && !edits.is_empty())
            .then(|| Edit::TypePath { question: question.clone(), text: left.join("\n") });
        problems
            .extend(files.refusal().map(|message| Problem { question: Some(question), message }));
        let remarks = files.added.into_iter().filter_map(|it| it.remark).collect();
        let Json(result) = apply_each(api, &client, &mut record, rest.as_slice(), remarks)?;
        Ok(Json(EditResult { problems, ..result }))
    };
    server.with_own_connection(attach).await
}

fn read_open(api: &dyn Answering, id: &InterviewId) -> Result<Record, Error> {
    Some(api.read(id)?).filter(|it| it.interview.is_open()).ok_or(RuleError::Closed.into())
}

fn unfinished<'a>(record: &'a Record, question: &str) -> Option<&'a Unfinished> {
    let interview = &record.interview;
    Some(&interview.entries[interview.position(question)?].response.unfinished)
}

/// An image that this interview shows or has attached.
pub async fn file(
    State(server): Shared,
    Path((id, image)): Path<(InterviewId, String)>,
) -> Result<Response, HttpError> {
    let missing = || HttpError(StatusCode::NOT_FOUND, "There is no such file.".into());
    let shared = server.clone();
    let read = move |api: &dyn Answering| {
        let record = api.read(&id)?;
        let path = shared.images.path(&record, &image).ok_or_else(missing)?;
        let bytes = api.image(&id, &path).map_err(|why| match why {
            Error::NoFile(_) => missing(),
            why => HttpError(StatusCode::NOT_FOUND, why.to_string()),
        })?;
        let kind = kind_of(&bytes).ok_or_else(missing)?;
        Ok(([(header::CONTENT_TYPE, kind.media_type)], bytes).into_response())
    };
    server.with_own_connection(read).await
}
