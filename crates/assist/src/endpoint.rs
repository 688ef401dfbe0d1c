//! An OpenAI-compatible endpoint: one streamed chat completion.

use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use querent_answering::ModelListener;
use querent_config::Assist;
use querent_core::assist::Prompt;
use querent_core::{limits, text};
use querent_system::http;
use serde_json::{Value, json};

use crate::error::AssistError;

/// Every few characters of a reply come wrapped in a JSON object.
const STREAM_BYTES: u64 = 64 * limits::ANSWER_BYTES as u64;

/// Each `String` is the server's own explanation.
#[derive(Debug, thiserror::Error)]
enum EndpointError {
    #[error("The model cannot be reached: {0}.")]
    Unreachable(#[from] ureq::Error),
    #[error("The model's reply was cut off, so nothing was changed.")]
    CutOff,
    #[error("The endpoint's reply is not a chat completion{}", ending(.0.as_deref()))]
    NotACompletion(Option<String>),
    #[error("The model is busy or over its quota (429). Try again later{}", ending(.0.as_deref()))]
    Busy(Option<String>),
    #[error("The endpoint refused the key (401).")]
    KeyRefused,
    #[error("The model declined: {0}")]
    Declined(String),
    #[error("The endpoint answered with an error ({code}){}", ending(.said.as_deref()))]
    Status { code: u16, said: Option<String> },
    #[error("The model stopped with an error: {0}")]
    Stopped(String),
}

pub struct Endpoint<'a> {
    url: String,
    model: &'a str,
    key: Option<String>,
    time_limit: Duration,
}

impl<'a> Endpoint<'a> {
    pub fn of(assist: &'a Assist) -> Result<Self, AssistError> {
        let (Some(base), Some(model)) = (&assist.base_url, &assist.model) else {
            return Err(AssistError::NoEndpoint);
        };
        let key = assist.api_key_env.as_ref().map(|name| {
            let key = std::env::var(name).ok().filter(|key| !key.trim().is_empty());
            key.map(|key| key.trim().to_owned()).ok_or(AssistError::NoKey)
        });
        let url = format!("{}/chat/completions", base.trim_end_matches('/'));
        Ok(Self { url, model, key: key.transpose()?, time_limit: assist.time_limit })
    }

    pub fn complete(
        &self,
        prompt: &Prompt,
        model: Option<&str>,
        listener: ModelListener<'_>,
    ) -> Result<String, AssistError> {
        // Servers quote the key that they refuse, and what they say goes to a page.
        let hide_key = |said: &str| match &self.key {
            Some(key) => said.replace(key, "[key]"),
            None => said.to_owned(),
        };
        let reply = self.request(prompt, model, &mut |so_far| listener(&hide_key(so_far)));
        reply
            .map(|text| hide_key(&text))
            .map_err(|why| AssistError::Endpoint(shortened(&hide_key(&why.to_string()))))
    }

    fn request(
        &self,
        prompt: &Prompt,
        model: Option<&str>,
        listener: ModelListener<'_>,
    ) -> Result<String, EndpointError> {
        let system = json!({"role": "system", "content": prompt.system});
        let messages = [system].into_iter().chain(prompt.messages.iter().map(|it| json!(it)));
        let body = json!({
            "model": model.unwrap_or(self.model),
            "messages": messages.collect::<Value>(),
            "stream": true,
        });
        let agent = http::agent(&self.url, self.time_limit);
        let mut request = agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let response = request.send(body.to_string())?;
        let (status, body) = (response.status(), response.into_body());
        let is_stream = body.mime_type() == Some("text/event-stream");
        let reader = BufReader::new(body.into_reader().take(STREAM_BYTES));
        if status.is_success() && is_stream {
            return read_stream(reader, listener);
        }
        // A body that is not JSON is reported by its status below.
        let whole: Value = serde_json::from_reader(reader).unwrap_or_default();
        let said = error_message(&whole);
        match (status.as_u16(), &whole["choices"][0]) {
            (200, choice) if choice["finish_reason"] == "length" => Err(EndpointError::CutOff),
            (200, choice) if let Some(said) = filled(&choice["message"]["refusal"]) => {
                Err(EndpointError::Declined(said.into()))
            }
            (200, choice) if let Some(text) = text_of(&choice["message"]["content"]) => Ok(text),
            (200, _) => Err(EndpointError::NotACompletion(said)),
            (429, _) => Err(EndpointError::Busy(said)),
            (401, _) => Err(EndpointError::KeyRefused),
            (code, _) => Err(EndpointError::Status { code, said }),
        }
    }
}

/// A stream that ends without saying so was cut.
fn read_stream(reader: impl BufRead, listener: ModelListener<'_>) -> Result<String, EndpointError> {
    let (mut text, mut refusal) = (String::new(), String::new());
    let finish = |text, refusal: String| match refusal.is_empty() {
        true => Ok(text),
        false => Err(EndpointError::Declined(refusal)),
    };
    for line in reader.lines() {
        let line = line.map_err(|_| EndpointError::CutOff)?;
        // An empty one only keeps the connection alive.
        if let Some(data) = line.strip_prefix("data:").map(str::trim).filter(|it| !it.is_empty()) {
            if data == "[DONE]" {
                return finish(text, refusal);
            }
            let chunk: Value = serde_json::from_str(data).map_err(|_| EndpointError::CutOff)?;
            let is_error = !chunk["error"].is_null() || chunk["choices"].is_null();
            if let Some(said) = error_message(&chunk).filter(|_| is_error) {
                return Err(EndpointError::Stopped(said));
            }
            let choice = &chunk["choices"][0];
            text += &text_of(&choice["delta"]["content"]).unwrap_or_default();
            refusal += choice["delta"]["refusal"].as_str().unwrap_or_default();
            match choice["finish_reason"].as_str() {
                Some("length" | "content_filter" | "error") => break,
                Some("") | None => {}
                Some(_) => return finish(text, refusal),
            }
        }
        if !listener(&text) {
            break;
        }
    }
    Err(EndpointError::CutOff)
}

/// Content is a string, or a list of parts among which may be the model's reasoning.
fn text_of(content: &Value) -> Option<String> {
    match content {
        Value::String(text) => Some(text.clone()),
        Value::Array(parts) => Some(parts.iter().filter_map(text_of).collect()),
        part if part["type"].as_str().is_none_or(|it| matches!(it, "text" | "output_text")) => {
            part["text"].as_str().map(String::from)
        }
        _ => None,
    }
}

/// Servers put it under one name or another, nest those, and wrap any of them in a list.
fn error_message(body: &Value) -> Option<String> {
    match body {
        Value::Array(all) => all.iter().find_map(error_message),
        Value::Object(members) => ["error", "errors", "message", "detail", "msg"]
            .iter()
            .find_map(|name| error_message(members.get(*name)?)),
        other => filled(other).map(String::from),
    }
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

fn ending(said: Option<&str>) -> String {
    said.map_or(".".into(), |said| format!(": {said}"))
}

fn shortened(message: &str) -> String {
    text::one_line(&text::clean(message)).chars().take(300).collect()
}
