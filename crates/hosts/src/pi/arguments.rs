//! From a tool's arguments to a call, with that tool's defaults.

use std::path::Path;

use anyhow::Result;
use querent_asking::{read_call, read_call_file};
use querent_compat::ResultFormat;
use querent_config::{Settings, theme};
use querent_core::{Call, Policy};
use querent_system::{BadInput, paths};
use serde_json::{Map, Value};

pub struct ReadCall {
    pub call: Call,
    pub policy: Policy,
    /// Whether the person is to be told how it is handled.
    pub is_verbose: bool,
}

/// `folder` is where the caller's relative paths start, and `grill` is its design interview.
pub fn of_tool(
    format: ResultFormat,
    arguments: &str,
    (folder, grill): (&Path, Option<&str>),
    settings: &Settings,
) -> Result<ReadCall> {
    let (call, policy, is_verbose) = match format {
        ResultFormat::Interview if let Ok(arguments) = serde_json::from_str(arguments) => {
            of_interview(arguments, folder, settings)?
        }
        ResultFormat::Grill => {
            let mut call = read_call(arguments.as_bytes(), grill)?;
            call.request.wait = false;
            (call, settings.policy, false)
        }
        _ => (read_call(arguments.as_bytes(), None)?, settings.policy, false),
    };
    Ok(ReadCall { call, policy, is_verbose })
}

/// The `interview` tool takes its questions as a document, with its own options beside it.
fn of_interview(
    mut arguments: Map<String, Value>,
    folder: &Path,
    settings: &Settings,
) -> Result<(Call, Policy, bool)> {
    let [timeout, verbose, theme] = ["timeout", "verbose", "theme"]
        .map(|name| arguments.shift_remove(name).unwrap_or_default());
    let seconds = timeout.as_f64().or_else(|| timeout.as_str()?.trim().parse().ok());
    let timeout = match seconds {
        None if timeout.is_null() => settings.interview_timeout,
        Some(seconds @ 0.0..) => Some(seconds.ceil() as u32).filter(|seconds| *seconds > 0),
        _ => return Err(BadInput("timeout: expected seconds, 0 or more".into()).into()),
    };
    let mut call = match arguments.get("questions") {
        Some(Value::String(text)) => from_document(text.trim(), folder)?,
        Some(document) if document.get("questions").is_some() => {
            read_call(document.to_string().as_bytes(), None)?
        }
        _ => read_call(Value::Object(arguments).to_string().as_bytes(), None)?,
    };
    call.request.theme_overrides = theme::overrides(&theme, folder, &mut call.repairs);
    let policy = Policy { timeout, allow_call_timeout: false, ..settings.policy };
    Ok((call, policy, verbose == true || verbose == "true"))
}

/// `text` is the document, or its path.
fn from_document(text: &str, folder: &Path) -> Result<Call> {
    let path = folder.join(paths::expand(text.as_ref()));
    if text.is_empty() || (text.starts_with(['{', '[', '"', '`']) && !path.exists()) {
        return Ok(read_call(text.as_bytes(), None)?);
    }
    // A pipe or a terminal would never end.
    if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Err(BadInput(format!("cannot read {}: it is not a file", path.display())).into());
    }
    Ok(read_call_file(&path)?)
}
