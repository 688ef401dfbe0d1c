//! Model help. A request lasts as long as the page reads its stream, so hanging up cancels it.

use std::convert::Infallible;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use querent_assist::{Job, Progress};
use querent_core::Via;
use querent_core::assist::Task;
use querent_core::document::{self, Block};
use querent_store::Store;
use serde::{Deserialize, Serialize};

use crate::images::image_id;
use crate::routes::{Failure, Shared};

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
    Path(id): Path<String>,
    Json(AssistRequest { question, task, model }): Json<AssistRequest>,
) -> Result<Response, Failure> {
    let (assist, is_for_reading) = (server.config.assist, matches!(task, Task::Ask { .. }));
    let start = move |store: &Store| {
        let (record, by) = (store.get(&id)?, (model, Via::Browser));
        let job = Job::start(&assist(&record), store, &record, (&question, task), by, || {});
        job.map_err(|why| Failure(StatusCode::CONFLICT, why))
    };
    let job = server.with_store(start).await?;
    let lines = futures_util::stream::unfold(Some((job, String::new())), move |state| async move {
        let (job, told) = state?;
        let Progress { text, outcome } = loop {
            tokio::time::sleep(PACE).await;
            let progress = job.progress();
            if progress.outcome.is_some() || (is_for_reading && progress.text != told) {
                break progress;
            }
        };
        let (news, state) = match outcome {
            Some(Ok(())) => (AssistUpdate::Applied, None),
            Some(Err(why)) => (AssistUpdate::Failed { why }, None),
            None => {
                let reply = document::parse_with_image_ids(&text, image_id);
                (AssistUpdate::Running { reply }, Some((job, text)))
            }
        };
        Some((Ok::<_, Infallible>(serde_json::to_string(&news).ok()? + "\n"), state))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

/// The models to choose among, the usual one first.
pub async fn models(
    State(server): Shared,
    Path(id): Path<String>,
) -> Result<Json<Vec<String>>, Failure> {
    let assist = server.config.assist;
    let list = move |store: &Store| {
        let record = store.get(&id)?;
        Ok(Json(assist(&record).models(store, &record)))
    };
    server.with_own_store(list).await
}
