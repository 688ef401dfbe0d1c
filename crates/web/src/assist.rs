//! Assist. A request lasts as long as the page reads its stream, so hanging up cancels it.

use std::convert::Infallible;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use querent_answering::{Answering, InterviewId};
use querent_assist::{Job, JobState};
use querent_core::Via;
use querent_core::assist::Task;
use querent_core::document::{self, Block};
use serde::{Deserialize, Serialize};

use crate::error::HttpError;
use crate::image_index::image_id;
use crate::server::{Shared, settings_for};

/// The reply so far is sent whole, so not for every few letters.
const PACE: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AssistRequest {
    question: String,
    task: Task,
    /// Overrides the usual model.
    model: Option<String>,
}

/// One line of the stream.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum AssistUpdate {
    Running { reply: Vec<Block> },
    Applied,
    Failed { why: String },
}

pub async fn start(
    State(server): Shared,
    Path(id): Path<InterviewId>,
    Json(AssistRequest { question, task, model }): Json<AssistRequest>,
) -> Result<Response, HttpError> {
    let is_for_reading = matches!(task, Task::Ask { .. });
    let start = move |api: &dyn Answering| {
        let (record, by) = (api.read(&id)?, (model, Via::Browser));
        let job = Job::start(
            &settings_for(Some(&record)).assist,
            api,
            &record,
            (&question, task),
            by,
            || {},
        );
        job.map_err(|why| HttpError(StatusCode::CONFLICT, why.to_string()))
    };
    let job = server.with_own_connection(start).await?;
    let lines = futures_util::stream::unfold(Some((job, String::new())), move |state| async move {
        let (job, sent) = state?;
        let JobState { text, outcome } = loop {
            tokio::time::sleep(PACE).await;
            let progress = job.progress();
            if progress.outcome.is_some() || (is_for_reading && progress.text != sent) {
                break progress;
            }
        };
        let (update, state) = match outcome {
            Some(Ok(())) => (AssistUpdate::Applied, None),
            Some(Err(why)) => (AssistUpdate::Failed { why: why.to_string() }, None),
            None => {
                let reply = document::parse_with_image_ids(&text, image_id);
                (AssistUpdate::Running { reply }, Some((job, text)))
            }
        };
        let line = serde_json::to_string(&update).expect("an update is plain data") + "\n";
        Some((Ok::<_, Infallible>(line), state))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

/// The models to choose among, the usual one first.
pub async fn models(
    State(server): Shared,
    Path(id): Path<InterviewId>,
) -> Result<Json<Vec<String>>, HttpError> {
    let list = move |api: &dyn Answering| {
        let record = api.read(&id)?;
        Ok(Json(querent_assist::models(&settings_for(Some(&record)).assist, api, &id)))
    };
    server.with_own_connection(list).await
}
