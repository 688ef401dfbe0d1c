//! Images in and out. What goes out is named by id, and only if its bytes are an image.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use querent_answering::{AddedImage, Answering, Error, InterviewId, Record, add_image_files};
use querent_core::image::kind_of;
use querent_core::{Edit, RuleError, text};
use serde::Deserialize;

use crate::error::HttpError;
use crate::interviews::apply_each;
use crate::server::Shared;
use crate::wire::EditResult;

#[derive(Deserialize)]
pub struct UploadQuery {
    question: String,
    name: Option<String>,
}

pub async fn upload(
    State(server): Shared,
    Path(id): Path<InterviewId>,
    Query(target): Query<UploadQuery>,
    bytes: Bytes,
) -> Result<Json<EditResult>, HttpError> {
    let name = text::clean(target.name.as_deref().unwrap_or("image"));
    let keep = move |api: &dyn Answering, record: &Record| {
        Ok(vec![api.add_image(&record.id, &name, &bytes)?])
    };
    server.with_own_connection(move |api| attach(api, &id, &target.question, keep)).await
}

pub async fn attach_paths(
    State(server): Shared,
    Path(id): Path<InterviewId>,
    Query(target): Query<UploadQuery>,
    typed: String,
) -> Result<Json<EditResult>, HttpError> {
    let keep = move |api: &dyn Answering, record: &Record| {
        add_image_files(api, &record.id, &typed, &record.asker.folder)
    };
    server.with_own_connection(move |api| attach(api, &id, &target.question, keep)).await
}

fn attach(
    api: &dyn Answering,
    id: &InterviewId,
    question: &str,
    keep: impl FnOnce(&dyn Answering, &Record) -> Result<Vec<AddedImage>, Error>,
) -> Result<Json<EditResult>, HttpError> {
    let mut record = api.read(id)?;
    if !record.interview.is_open() {
        return Err(Error::from(RuleError::Closed).into());
    }
    let kept = keep(api, &record)?;
    let attach =
        |kept: &AddedImage| Edit::Attach { question: question.to_owned(), path: kept.path.clone() };
    let edits: Vec<Edit> = kept.iter().map(attach).collect();
    apply_each(api, &mut record, &edits, kept.into_iter().filter_map(|kept| kept.remark).collect())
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
