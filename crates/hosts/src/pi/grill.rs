//! `/grill`

use anyhow::Result;
use querent_answering::{Asker, InterviewId};
use querent_asking::design_interview::{DesignInterview, Earlier};
use querent_compat::ResultFormat;
use querent_config::Settings;
use querent_core::live::interviewing_prompt;
use querent_core::{Interview, text};
use querent_store::Store;
use querent_system::now;

use super::protocol::{Details, Grilled};

const TOOLS: &str = "Ask with grill_ask. It returns at once, and my answers reach you as messages, \
    so go on investigating, or end your turn when you can only wait.";

/// Starts the interview, unless there is an earlier one and the person has yet to say whether it
/// `restarts`.
pub fn start(
    idea: &str,
    restarts: Option<bool>,
    (store, asker): (&Store, &Asker),
    settings: &Settings,
) -> Result<(Option<InterviewId>, Grilled)> {
    let format = Some(ResultFormat::Grill.name());
    let design = DesignInterview::about(idea, format, (store, asker), settings, now())?;
    let record = match (&design.earlier, restarts) {
        (Some(earlier), None) => return Ok((None, offer(earlier))),
        (_, Some(true)) => design.restart()?,
        _ => design.resume()?,
    };
    let prompt = interviewing_prompt(&record.id, &record.interview, TOOLS);
    let details = Details { ack: None, title: record.interview.shown_name(), rows: Vec::new() };
    Ok((Some(record.id), Grilled::Started { prompt, details }))
}

fn offer(earlier: &Earlier) -> Grilled {
    let resumable = |whose: &str, interview: &Interview| {
        let has_plan = interview.live.as_ref().is_some_and(|live| live.plan.is_some());
        let plan = if has_plan { ", and a plan" } else { "" };
        let question = format!("{whose} an interview about this: {}{plan}.", tally(interview));
        Grilled::Choose { question, choices: vec![("Resume", false), ("Restart", true)] }
    };
    match earlier {
        Earlier::Stored(record) => resumable("You have", &record.interview),
        Earlier::Imported(interview) => resumable("pi-grill has", interview),
        Earlier::Unreadable(why) => Grilled::Choose {
            question: text::clean(&why.to_string()),
            choices: vec![("Start afresh", true)],
        },
    }
}

pub fn tally(interview: &Interview) -> String {
    match interview.tally() {
        (_, 0) => "no questions yet".to_owned(),
        (done, all) => format!("{done} of {all} done"),
    }
}
