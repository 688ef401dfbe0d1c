//! The `interview` tool's results.

use serde_json::{Value, json};

use crate::ResultSource;
use crate::shape::{ReportedQuestion, hanging, unmistakable, with};
use querent_core::text::{one_line, quote};
use querent_core::{Kind, Status, line_name};

const NONE: &str = "(none of the options)";

pub fn lines(source: ResultSource<'_>) -> Vec<String> {
    let line = |item: ReportedQuestion<'_>| {
        let (values, attachments) = parts(item);
        let values: Vec<_> = values.iter().map(|it| unmistakable(it, &["[note:", NONE])).collect();
        let value = match &values[..] {
            _ if !item.is_answered() => item.absence(),
            [] if attachments.is_empty() => NONE.to_owned(),
            values => hanging(&values.join(", ")),
        };
        let note = item.note().map(|note| format!(" [note: {}]", quote(&note)));
        let id = line_name(&one_line(&item.question.id));
        format!("- {id}: {value}{}{}", item.tags(attachments), note.unwrap_or_default())
    };
    let heading = "User completed the interview form.".to_owned();
    [heading].into_iter().chain(source.items().map(line)).collect()
}

pub fn details(source: ResultSource<'_>) -> Value {
    let status = match source.report.status {
        Status::Submitted => "completed",
        Status::Cancelled => "cancelled",
        Status::TimedOut => "timeout",
        Status::Pending | Status::Unavailable => "queued",
    };
    let response = |item: ReportedQuestion<'_>| {
        let (values, attachments) = parts(item);
        let is_list = item.question.kind == Kind::Multi || values.len() > 1;
        let value = if is_list { json!(values) } else { json!(values.concat()) };
        let more = json!({"attachments": attachments, "note": item.note()});
        with(json!({"id": item.question.id, "value": value}), more)
    };
    let responses: Value = source.items().filter(|it| it.is_answered()).map(response).collect();
    let shape = json!({"status": status, "url": source.url, "responses": responses});
    source.complete(shape, |item| item.is_answered())
}

/// The values, and the attachments beside them. An image question's images are its values.
fn parts(item: ReportedQuestion<'_>) -> (Vec<String>, &[String]) {
    let attachments = &item.answer.content.attachments[..];
    let (images, attachments) = if item.question.kind == Kind::Image {
        (attachments, &[][..])
    } else {
        (&[][..], attachments)
    };
    let chosen = item.selected().iter().map(|option| option.value.clone());
    (chosen.chain(images.iter().cloned()).chain(item.words()).collect(), attachments)
}
