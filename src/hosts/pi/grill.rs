//! `/grill`, and what pi-grill's listeners expect to find in details.

use anyhow::Result;
use querent_core::live::{Door, News, grill_state, interviewing_prompt};
use querent_core::{Format, Interview, text};
use querent_store::{Asker, Record, Store};
use serde_json::{Value, json};

use super::protocol::{Details, Grilled};
use crate::live::grill::{Earlier, Grill};
use crate::session::Session;
use crate::settings::Settings;

/// Starts the interview, unless there is an earlier one and the person has yet to say whether it
/// `restarts`.
pub fn start(
    idea: &str,
    restarts: Option<bool>,
    (store, asker): (&Store, &Asker),
    settings: &Settings,
) -> Result<(Option<Record>, Grilled)> {
    let grill = Grill::about(idea, Format::Grill, (store, asker), settings)?;
    let record = match (&grill.earlier, restarts) {
        (Some(earlier), None) => return Ok((None, offer(earlier))),
        (_, Some(true)) => grill.restart()?,
        _ => grill.resume()?,
    };
    let prompt = interviewing_prompt(&record.id, &record.interview, Door::Pi);
    let details = Details { receipt: None, title: record.interview.name(), rows: Vec::new() };
    Ok((Some(record), Grilled::Started { prompt, details }))
}

fn offer(earlier: &Earlier) -> Grilled {
    let resumable = |whose: &str, interview: &Interview| {
        let has_plan = interview.live.as_ref().is_some_and(|live| live.plan.is_some());
        let plan = if has_plan { ", and a plan" } else { "" };
        let question = format!("{whose} an interview about this: {}{plan}.", tally(interview));
        Grilled::Choose { question, choices: vec![("Resume", false), ("Restart", true)] }
    };
    match earlier {
        Earlier::Ours(record) => resumable("You have", &record.interview),
        Earlier::Imported(interview) => resumable("pi-grill has", interview),
        Earlier::Corrupt(why) => {
            Grilled::Choose { question: text::clean(why), choices: vec![("Start afresh", true)] }
        }
    }
}

pub fn tally(interview: &Interview) -> String {
    match interview.tally() {
        (_, 0) => "no questions yet".to_owned(),
        (done, all) => format!("{done} of {all} done"),
    }
}

/// The custom type of the message that carries this news, and its details.
pub fn shape(news: &News, session: &Session) -> (&'static str, Value) {
    let mut details = session.store().grill_details(session.record());
    if let News::Note(note) = news {
        (details["note"], details["notes"]) = (json!(note.text), details["state"]["notes"].clone());
        return ("grill-note", details);
    }
    details["answers"] = news.answers().iter().map(grill_state::answer_details).collect();
    ("grill-answers", details)
}
