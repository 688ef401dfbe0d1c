//! The event log as scripts read it, one JSON object an event.

use serde_json::{Value, json};

use super::Closing;
use crate::{AnswerReport, AnswerStatus, Entry, Event, Interview, Report};

/// What `event` tells a script, if anything. `later` are the events after it.
pub fn describe(id: &str, interview: &Interview, event: &Event, later: &[Event]) -> Option<Value> {
    let mut line = json!(event);
    match event {
        Event::Unknown => return None,
        _ if event.is_ending() && later.is_empty() => {
            line["result"] = json!(Report::new(id, interview));
        }
        _ if event.is_ending() => {}
        Event::Reopened | Event::TakenOver => {}
        // Until it is submitted, a blocking interview has only drafts.
        _ if !interview.is_live() => return None,
        Event::Decided { question, decision } => {
            line.as_object_mut()?.shift_remove("decision");
            let position = interview.position(question)?;
            let is_replaced =
                |it: &Event| matches!(it, Event::Replaced { question: id, .. } if id == question);
            // Its options are gone, so there is no telling what was chosen.
            if later.iter().any(is_replaced) {
                return None;
            }
            let mut entry = Entry::clone(&interview.entries[position]);
            entry.response.decision = Some(decision.clone());
            let status = AnswerReport::decided(&entry).status;
            line["answer"] = json!(AnswerReport::sent(&entry, status));
            let confirms = status == AnswerStatus::Answered && later.is_empty();
            if confirms && interview.closing() == Closing::Confirmed {
                line["converged"] = true.into();
            }
        }
        _ => {}
    }
    Some(line)
}
