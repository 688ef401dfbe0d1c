//! Requests to the asking agent's own models.

use std::time::{Duration, Instant};

use querent_answering::{Answering, InterviewId, ModelListener, Result, Role};
use querent_core::assist::Prompt;
use querent_system::OrLog;
use serde::{Deserialize, Serialize};

const LISTING_TIMEOUT: Duration = Duration::from_secs(3);

/// What the agent is asked. Versions run side by side, so fields are only added.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "camelCase")]
pub enum ModelRequest {
    Complete {
        prompt: Prompt,
        /// The model that the person chose for this request.
        chosen: Option<String>,
        /// The model in their settings.
        usual: Option<String>,
    },
    /// The reply names the agent's models, one a line.
    Models { usual: Option<String> },
}

/// `None` if the agent relays no requests, or does not reply in time.
pub fn models(api: &dyn Answering, id: &InterviewId, usual: Option<String>) -> Option<Vec<String>> {
    if !api.is_present(Role::ModelHost(id)) {
        return None;
    }
    let started = Instant::now();
    let in_time = &mut |_: &str| started.elapsed() < LISTING_TIMEOUT;
    let names = send(api, id, &ModelRequest::Models { usual }, in_time)
        .or_log("list the agent's models")?;
    Some(names.lines().map(querent_core::text::clean).collect())
}

pub fn send(
    api: &dyn Answering,
    id: &InterviewId,
    request: &ModelRequest,
    listener: ModelListener<'_>,
) -> Result<String> {
    api.ask_host_model(id, &serde_json::json!(request).to_string(), listener)
}
