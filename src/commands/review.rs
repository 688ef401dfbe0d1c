//! `querent review`

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use querent_asking::{DocumentError, read_document};
use querent_core::{AnswerStatus, Question, Report, Status};
use querent_hosts::shell;

use super::ask;
use crate::args::{AskOptions, OutputArgs, WaitArgs};
use crate::exit::{Exit, bad_input};

pub const HELP: &str = "\
Examples:
  querent review docs/plan.md
  git diff HEAD | querent review - && git commit -a

Exit codes: 0 approved, 1 changes requested or failure, 2 bad input, 3 cancelled or skipped, \
4 timed out, 5 unavailable.";

#[derive(Args)]
pub struct Options {
    /// Markdown, a diff or code; - reads standard input
    file: PathBuf,
    /// What to ask about it
    #[arg(long, value_name = "TEXT", default_value = "Do you approve this?")]
    question: String,
    #[command(flatten)]
    wait: WaitArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Options { file, question, wait, json }: Options) -> Result<Exit> {
    let is_piped = file == Path::new("-");
    let name = (!is_piped).then(|| file.to_string_lossy());
    let text = match is_piped {
        true if io::stdin().is_terminal() => {
            return Err(bad_input("nothing is piped in; try `git diff | querent review -`"));
        }
        true => read_document(io::stdin()),
        false => File::open(&file).map_err(DocumentError::from).and_then(read_document),
    };
    let text = text.map_err(|why| {
        bad_input(format!("{} {why}", name.as_deref().unwrap_or("standard input")))
    })?;
    let question =
        Question { allow_chat: false, ..Question::review_of(&question, name.as_deref(), &text) };
    let options = AskOptions { wait, no_wait: false, output: OutputArgs { json, format: None } };
    ask::run_judging(question.into(), shell::HOST, &options, is_piped, exit_for)
}

fn exit_for(report: &Report) -> Exit {
    match (report.status, report.answers.first()) {
        (Status::Submitted, Some(answer)) if answer.is_approval() => Exit::Success,
        (Status::Submitted, Some(answer)) if answer.status == AnswerStatus::Answered => {
            Exit::Failure
        }
        (Status::Submitted, _) => Exit::Cancelled,
        (status, _) => status.into(),
    }
}
