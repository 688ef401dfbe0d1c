//! The engine's deliveries in words for pi's model.

use querent_asking::{Ack, Body, Delivery, Error, ReturnReason};
use querent_compat::{NoResult, ResultFormat, ResultSource, grill};
use querent_core::live::Update;
use querent_core::{AnswerReport, AnswerStatus, Interview, Report, Status, text};
use querent_store::UnreadCorrection;

use super::protocol::FromBridge;
use super::transcript;
use crate::images::{corrected_images, images};
use crate::wording;

/// The result format of a plan's review, which the model did not ask for and must have explained.
pub const PLAN_REVIEW: &str = "plan_review";
const FOLLOW_UP: &str = "The answers will reach you as a message; do not ask again.";
const STOPPED: &str = "Cancelled: the run was stopped before the person answered. \
    Nothing was chosen; do not assume an answer.";

/// What a tool call returns.
pub fn returned(call: u32, format: ResultFormat, delivery: &Delivery) -> FromBridge {
    let (record, report) = (&delivery.record, &delivery.report());
    let is_shaped = format != ResultFormat::Native;
    let (text, images, details, shaped) = match (delivery.reason, &delivery.body) {
        (ReturnReason::StoreLost, _) => return failed(call, format, &Error::StoreLost.into()),
        (ReturnReason::Aborted, _) => (
            format.no_result_text(NoResult::Aborted).unwrap_or_else(|| STOPPED.to_owned()),
            Vec::new(),
            transcript::stopped(record),
            is_shaped.then(|| format.no_result(NoResult::Aborted)),
        ),
        (_, Body::LiveCall { outcome, missed }) => (
            wording::live_call(record, outcome, missed, FOLLOW_UP),
            images(missed.iter().flat_map(Update::answers)),
            transcript::live_call(delivery, outcome),
            (format == ResultFormat::Grill)
                .then(|| grill::result_details(record, delivery.mirror.as_deref(), report)),
        ),
        (_, Body::Report | Body::Updates(_)) => {
            // With nobody there, the run is likely over before any answer comes.
            let follow_up = match report.status {
                Status::Unavailable => wording::how_to_collect(&report.id),
                _ => FOLLOW_UP.to_owned() + &to_talk_about(&record.interview),
            };
            let source = source(delivery, report, &follow_up);
            let details = transcript::result(delivery, report);
            (
                format.text(source),
                images(&report.answers),
                details,
                is_shaped.then(|| format.details(source)),
            )
        }
    };
    FromBridge::Returned { call, text, images, is_error: false, details, shaped }
}

/// "Chat about this" leads to a message before the submit, and the model must know what it is about.
fn to_talk_about(interview: &Interview) -> String {
    let reports =
        interview.asked().into_iter().map(|at| AnswerReport::decided(&interview.entries[at]));
    let line = |it: AnswerReport| format!("\n{}: {}", text::quote(&it.question), it.in_full());
    reports.filter(|it| it.status == AnswerStatus::Discuss).map(line).collect()
}

/// A delivery that no call waits for. Without `may_wake`, the model reads it with its next turn.
pub fn message(delivery: &Delivery, may_wake: bool) -> FromBridge {
    let record = &delivery.record;
    if let Body::Updates(updates) = &delivery.body
        && let [update] = &updates[..]
    {
        return FromBridge::Message {
            text: wording::updates(record, updates, delivery.at),
            images: images(update.answers()),
            wakes: may_wake && *update != Update::Ended,
            details: transcript::update(delivery, update),
            shaped: Some(grill::message_details(record, delivery.mirror.as_deref(), update)),
        };
    }
    let (format, report) = (ResultFormat::of(&record.interview), &delivery.report());
    let tool = format.tool_name().unwrap_or(querent_core::tool::NAME);
    let text = match delivery.reason {
        ReturnReason::StoreLost => Error::StoreLost.to_string(),
        _ => format.text(source(delivery, report, FOLLOW_UP)),
    };
    let about = match record.interview.meta.result_format.as_deref() {
        Some(PLAN_REVIEW) => "The person opened the plan that you saved, to review it".into(),
        _ => format!("About your earlier {tool} call"),
    };
    FromBridge::Message {
        text: format!("{about} (id {}):\n{text}", record.id),
        images: images(&report.answers),
        wakes: may_wake && report.status == Status::Submitted,
        details: transcript::result(delivery, report),
        shaped: None,
    }
}

pub fn correction(unread: &UnreadCorrection, ack: &Ack, may_wake: bool) -> FromBridge {
    FromBridge::Message {
        text: unread.report.to_text(),
        images: corrected_images(&unread.report),
        wakes: may_wake,
        details: transcript::correction(unread, ack),
        shaped: None,
    }
}

/// What a call returns that could not be asked.
pub fn failed(call: u32, format: ResultFormat, error: &anyhow::Error) -> FromBridge {
    let text = format!("{error:#}");
    FromBridge::Returned {
        call,
        images: Vec::new(),
        is_error: true,
        details: transcript::failure(error),
        shaped: (format != ResultFormat::Native).then(|| format.no_result(NoResult::Failed(&text))),
        text,
    }
}

fn source<'a>(delivery: &'a Delivery, report: &'a Report, follow_up: &'a str) -> ResultSource<'a> {
    ResultSource {
        report,
        interview: &delivery.record.interview,
        follow_up,
        url: &delivery.form_address,
    }
}
