//! Printing results to standard output.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};
use querent_answering::Record;
use querent_core::Report;
use querent_hosts::shell;
use querent_system::console;
use serde::Serialize;

use crate::args::OutputArgs;
use crate::exit::ReaderLeft;

pub fn print(result: &str) -> Result<()> {
    print_lines([result.as_bytes()])
}

/// Lines that need not be text.
pub fn print_lines<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Result<()> {
    let bytes: Vec<&[u8]> = lines.into_iter().flat_map(|line| [line, b"\n"]).collect();
    match io::stdout().write_all(&bytes.concat()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ReaderLeft.into()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn print_json(result: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(result)?)
}

/// `mirror` is where a live interview's JSON mirror is.
pub fn print_result(
    report: &Report,
    record: &Record,
    mirror: Option<&Path>,
    output: OutputArgs,
) -> Result<()> {
    let text =
        shell::result_text(report, record, output.format.unwrap_or_default(), output.json, mirror);
    print(&text).with_context(|| {
        format!("cannot print the result, which `querent show {}` still has", report.id)
    })
}

/// A link holds a ticket, so only a terminal gets it: a pipe may lead to a model.
pub fn tell_link(link: &str, id: Option<&str>) {
    if io::stderr().is_terminal() {
        console::tell(&format!("The form is at {link}"));
    } else {
        let id = id.map(|id| format!(" {id}")).unwrap_or_default();
        console::tell(&format!("The person can run `querent open{id}` to get to the form."));
    }
}
