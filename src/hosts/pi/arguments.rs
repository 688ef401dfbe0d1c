//! From a tool's arguments to a call, with that tool's defaults.

use std::path::Path;

use anyhow::Result;
use querent_core::{Call, Format, Policy};
use querent_store::paths;
use serde_json::{Map, Value};

use crate::calls;
use crate::cli::Ui;
use crate::exit::bad_input;
use crate::settings::{self, Settings};

pub struct Asking {
    pub call: Call,
    pub policy: Policy,
    /// Whether it belongs in the browser, if there is one.
    pub prefers_form: bool,
    /// Whether the person is to be told how it is handled.
    pub is_verbose: bool,
}

/// `folder` is where the caller's relative paths start, and `grill` is its design interview.
pub fn of_tool(
    format: Format,
    arguments: &str,
    (folder, grill): (&Path, Option<&str>),
    settings: &Settings,
) -> Result<Asking> {
    let (call, policy, is_verbose) = match (format, serde_json::from_str(arguments)) {
        (Format::Interview, Ok(Value::Object(arguments))) => {
            of_interview(arguments, folder, settings)?
        }
        (Format::Grill, _) => {
            let mut call = querent_core::read_within(arguments.as_bytes(), grill)?;
            call.request.wait = false;
            (call, settings.policy, false)
        }
        _ => (querent_core::read(arguments.as_bytes())?, settings.policy, false),
    };
    Ok(Asking {
        call: Call { format, ..call },
        policy,
        prefers_form: settings.ui.map_or(format == Format::Interview, |ui| ui == Ui::Browser),
        is_verbose,
    })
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
        _ => return Err(bad_input("timeout: expected seconds, 0 or more")),
    };
    let mut call = match arguments.get("questions") {
        Some(Value::String(text)) => from_document(text.trim(), folder)?,
        Some(document) if document.get("questions").is_some() => {
            querent_core::read(document.to_string().as_bytes())?
        }
        _ => querent_core::read(Value::Object(arguments).to_string().as_bytes())?,
    };
    call.request.theme_overrides = settings::look(&theme, folder, &mut call.repairs);
    let policy = Policy { timeout, allow_call_timeout: false, ..settings.policy };
    Ok((call, policy, verbose == true || verbose == "true"))
}

/// `text` is the document, or its path.
fn from_document(text: &str, folder: &Path) -> Result<Call> {
    let path = folder.join(paths::expand(text.as_ref()));
    if text.is_empty() || (text.starts_with(['{', '[', '"', '`']) && !path.exists()) {
        return Ok(querent_core::read(text.as_bytes())?);
    }
    // A pipe or a terminal would never end.
    if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Err(bad_input(format!("cannot read {}: it is not a file", path.display())));
    }
    calls::read(&path)
}
