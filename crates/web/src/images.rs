//! Images in and out. What goes out is named by id, and only if its bytes are an image.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use querent_core::image::{ImageError, format_of};
use querent_core::{Edit, RuleError, text};
use querent_store::{Error, Kept, Record, Store, digest, paths, read_image};
use serde::Deserialize;

use crate::routes::{Failure, Shared, apply_each};
use crate::wire::EditResult;

/// The images of the interview that was last asked about, by id, so that its Markdown is not
/// parsed again for each.
#[derive(Default)]
pub struct Named(Mutex<(String, HashMap<String, String>)>);

#[derive(Deserialize)]
pub struct Target {
    question: String,
    name: Option<String>,
}

/// What the page calls the file at this path. A request can name no other file.
pub fn image_id(path: &str) -> String {
    digest(path.as_bytes())[..24].to_owned()
}

pub async fn upload(
    State(server): Shared,
    Path(id): Path<String>,
    Query(target): Query<Target>,
    bytes: Bytes,
) -> Result<Json<EditResult>, Failure> {
    let name = text::clean(target.name.as_deref().unwrap_or("image"));
    let keep = move |store: &Store, record: &Record| {
        Ok(vec![store.keep_image(&record.id, &name, &bytes)?])
    };
    server.with_own_store(move |store| attach(store, &id, &target.question, keep)).await
}

pub async fn attach_paths(
    State(server): Shared,
    Path(id): Path<String>,
    Query(target): Query<Target>,
    typed: String,
) -> Result<Json<EditResult>, Failure> {
    let keep = move |store: &Store, record: &Record| {
        store.keep_files(&record.id, &typed, record.asker.folder.as_ref())
    };
    server.with_own_store(move |store| attach(store, &id, &target.question, keep)).await
}

fn attach(
    store: &Store,
    id: &str,
    question: &str,
    keep: impl FnOnce(&Store, &Record) -> Result<Vec<Kept>, String>,
) -> Result<Json<EditResult>, Failure> {
    let mut record = store.get(id)?;
    if !record.interview.is_open() {
        return Err(Error::from(RuleError::Closed).into());
    }
    let kept =
        keep(store, &record).map_err(|why| Failure(StatusCode::UNPROCESSABLE_ENTITY, why))?;
    let attach =
        |kept: &Kept| Edit::Attach { question: question.to_owned(), path: kept.path.clone() };
    let edits: Vec<Edit> = kept.iter().map(attach).collect();
    apply_each(
        store,
        &mut record,
        &edits,
        kept.into_iter().filter_map(|kept| kept.remark).collect(),
    )
}

/// An image that this interview shows or has attached.
pub async fn file(
    State(server): Shared,
    Path((id, image)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let missing = |why: String| Failure(StatusCode::NOT_FOUND, why);
    let shared = server.clone();
    let read = move |store: &Store| {
        let record = store.get(&id)?;
        let path = shared.named_images.path(&record, &image);
        let path = path.and_then(|path| paths::find(&path, record.asker.folder.as_ref()));
        let path = path.ok_or_else(|| missing("There is no such file.".into()))?;
        let bytes =
            read_image(&path).map_err(|error| missing(format!("Cannot read it: {error}.")))?;
        let format = format_of(&bytes)
            .ok_or_else(|| missing(format!("The file {}.", ImageError::Format)))?;
        Ok(([(header::CONTENT_TYPE, format.media_type)], bytes).into_response())
    };
    server.with_own_store(read).await
}

impl Named {
    fn path(&self, record: &Record, image: &str) -> Option<String> {
        let (interview, paths) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *interview != record.id || !paths.contains_key(image) {
            let named = querent_core::document::image_paths(&record.interview).into_iter();
            *paths = named.map(|path| (image_id(&path), path)).collect();
            interview.clone_from(&record.id);
        }
        paths.get(image).cloned()
    }
}
