//! Ringing a phone through an ntfy topic. Its server reads all that is sent, so a ring says only
//! that something waits.

use std::collections::BTreeMap;
use std::time::Duration;

use querent_system::http;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ureq::Body;
use ureq::http::{Response, StatusCode};

use crate::web_folder;

const FILE_NAME: &str = "ntfy.json";
/// A server that is asked to make way first waits for its request.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// It names neither the topic nor its token.
#[derive(Debug, thiserror::Error)]
pub enum NtfyError {
    #[error("the ntfy server answered {status}")]
    Refused { status: StatusCode, retry_after: Option<Duration> },
    /// The request may have arrived all the same.
    #[error("the ntfy server cannot be reached: {0}")]
    Unreachable(String),
}

/// What has been rung for. It is kept on disk, so that a new server neither rings again nor
/// leaves a ring standing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RingState {
    /// What ntfy knows the standing ring by.
    pub sequence_id: Option<String>,
    /// The interviews that still wait, with how many questions each had when it was rung for.
    pub interviews: BTreeMap<String, usize>,
    /// Why the latest request failed.
    pub failure: Option<String>,
}

impl RingState {
    /// A file that is missing or damaged costs at most one more ring.
    pub fn read() -> Self {
        web_folder::read_json(FILE_NAME).unwrap_or_default()
    }

    pub fn write(&self) -> anyhow::Result<()> {
        web_folder::write_json(FILE_NAME, self)
    }
}

/// Publishes a ring, in place of any earlier one with this id. A tap on it opens `link`.
pub fn ring(topic_url: &str, sequence_id: &str, link: Option<&str>) -> Result<(), NtfyError> {
    let (server, topic) = topic_url.rsplit_once('/').unwrap_or_default();
    let mut message = json!({
        "topic": topic,
        "sequence_id": sequence_id,
        "title": "Querent",
        "message": "An agent is waiting for your answer.",
    });
    if let Some(link) = link {
        message["click"] = link.into();
    }
    let request = http::agent(topic_url, TIME_LIMIT).post(format!("{server}/"));
    outcome(request.content_type("application/json").send(message.to_string()))
}

pub fn withdraw(topic_url: &str, sequence_id: &str) -> Result<(), NtfyError> {
    outcome(http::agent(topic_url, TIME_LIMIT).delete(format!("{topic_url}/{sequence_id}")).call())
}

fn outcome(response: Result<Response<Body>, ureq::Error>) -> Result<(), NtfyError> {
    let response = response.map_err(|error| match error {
        ureq::Error::BadUri(_) => NtfyError::Unreachable("its address cannot be used".into()),
        error => NtfyError::Unreachable(error.to_string()),
    })?;
    if response.status().is_success() {
        return Ok(());
    }
    let seconds = response.headers().get("retry-after").and_then(|it| it.to_str().ok());
    let retry_after = seconds.and_then(|it| it.trim().parse().ok()).map(Duration::from_secs);
    Err(NtfyError::Refused { status: response.status(), retry_after })
}
