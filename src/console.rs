//! Printing: results to standard output, everything else to standard error.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use querent_core::formats::Outcome;
use querent_core::{Format as Shape, Report, text};
use querent_store::{Record, Store};
use serde::Serialize;

use crate::cli::Format;
use crate::exit::ReaderLeft;

pub fn print(result: &str) -> Result<()> {
    match writeln!(io::stdout(), "{result}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ReaderLeft.into()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn print_json(result: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(result)?)
}

pub fn print_result(
    report: &Report,
    (store, record): (&Store, &Record),
    format: Format,
) -> Result<()> {
    let (interview, follow_up) = (&record.interview, &how_to_collect(&report.id));
    let outcome = Outcome { report, interview, follow_up, url: "" };
    match format.shape.unwrap_or_default() {
        Shape::Grill => print_json(&store.grill_result(record, report)),
        shape if format.json => print_json(&shape.details(outcome)),
        shape => print(&shape.printed(outcome)),
    }
    .with_context(|| {
        format!("cannot print the result, which `querent show {}` still has", report.id)
    })
}

pub fn how_to_collect(id: &str) -> String {
    format!("`querent wait {id}` collects the answers.")
}

/// Cleaned, because messages quote file names and settings that a stranger may have written.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", text::clean(message));
}

/// A link holds the token, so only a terminal gets it: a pipe may lead to a model.
pub fn tell_link(link: &str, id: Option<&str>) {
    if io::stderr().is_terminal() {
        tell(&format!("The form is at {link}"));
    } else {
        let id = id.map(|id| format!(" {id}")).unwrap_or_default();
        tell(&format!("The person can run `querent open{id}` to get to the form."));
    }
}

pub fn warn(message: &str) {
    tell(&format!("querent: {message}"));
}

pub fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
