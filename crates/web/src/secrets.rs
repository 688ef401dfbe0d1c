//! Showing where a secret will go, and taking its value. The value is in no edit and no reply.

use axum::extract::{Path, Query, State};
use axum::{Extension, Json};
use querent_answering::{Answering, InterviewId};
use querent_core::secret::{GivenSecret, SecretValue};
use querent_system::now;
use serde::{Deserialize, Serialize};

use crate::client::Client;
use crate::error::HttpError;
use crate::server::Shared;
use crate::wire::{EditResult, InterviewProgress};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SecretDestination {
    file: String,
    description: String,
    warnings: Vec<&'static str>,
}

#[derive(Deserialize)]
pub struct About {
    question: String,
}

/// What the page showed when the value was entered.
#[derive(Deserialize)]
pub struct Shown {
    question: String,
    version: u32,
    file: String,
}

pub async fn destination(
    State(server): Shared,
    Path(id): Path<InterviewId>,
    Query(About { question }): Query<About>,
) -> Result<Json<SecretDestination>, HttpError> {
    let find = move |api: &dyn Answering| {
        let found = api.secret_destination(&id, &question)?;
        let (description, warnings) = (found.description(), found.warnings());
        Ok(Json(SecretDestination { file: found.file, description, warnings }))
    };
    server.with_own_connection(find).await
}

/// The value is the whole body, so that no parser can quote it in an error.
pub async fn give(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Path(id): Path<InterviewId>,
    Query(Shown { question, version, file }): Query<Shown>,
    body: String,
) -> Result<Json<EditResult>, HttpError> {
    let value = SecretValue::from(body);
    let give = move |api: &dyn Answering| {
        let mut record = api.read(&id)?;
        let given = GivenSecret {
            question: &question,
            question_version: version,
            file: &file,
            value: &value,
        };
        api.give_secret(&mut record, &given, &client.actor(), now())?;
        let progress = InterviewProgress::of(&record, api);
        Ok(Json(EditResult { progress, problems: Vec::new(), remarks: Vec::new() }))
    };
    server.with_own_connection(give).await
}
