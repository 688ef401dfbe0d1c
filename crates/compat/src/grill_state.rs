//! An interview in the shape of pi-grill's state file, version 4.

use serde_json::{Value, json};

use querent_answering::Record;
use querent_core::text::{one_line, quote};
use querent_core::{AnswerReport, AnswerStatus, Entry, Via};
use querent_system::clock;

use crate::shape::unmistakable;

pub(crate) const VERSION: u64 = 4;
/// What pi-grill calls the choice of somebody who wrote their own answer.
pub(crate) const OWN_WORDS: &str = "Something else (type it)";
pub(crate) const SKIPPED: &str = "skipped by the user";

pub fn write(record: &Record) -> Value {
    let interview = &record.interview;
    let current = interview.next_open(None).filter(|_| interview.is_open());
    let current_id = current.map(|position| &interview.entries[position].question.id);
    let reports = querent_core::Report::new(&record.id, interview);
    let entries = interview.entries.iter().filter(|entry| entry.takes_answer());
    let questions: Vec<Value> = entries
        .zip(&reports.answers)
        .map(|(entry, report)| question(entry, report, current_id == Some(&report.id)))
        .collect();
    let count = |statuses: &[&str]| {
        questions.iter().filter(|it| statuses.iter().any(|status| it["status"] == *status)).count()
    };
    json!({
        "schemaVersion": VERSION,
        "content": interview.idea().map_or_else(|| interview.name(), String::from),
        "cwd": record.asker.folder.to_string_lossy(),
        "createdAt": clock::timestamp(record.created_at),
        "updatedAt": clock::timestamp(interview.active_at),
        "questions": questions,
        "notes": reports.notes,
        "currentQuestionId": current_id,
        "answeredCount": count(&["answered"]),
        "validQuestionCount": count(&["answered", "skipped", "pending", "current"]),
        "ui": {
            "focusedPane": "answer", "selectedQuestionId": current_id,
            "selectedOptionByQuestion": {}, "optionScrollOffsetByQuestion": {},
            "listScrollOffset": 0, "activeSurface": "question", "revision": record.revision,
        },
        "querent": reports,
    })
}

/// One answer as pi-grill's listeners get it.
pub fn answer_details(answer: &AnswerReport) -> Value {
    let (label, reason) = choice_and_reason(answer);
    let first = answer.content.selected.iter().flatten().next();
    let value = match (first, answer.status) {
        (Some(first), _) => first.value.clone(),
        (None, AnswerStatus::Skipped) => "__skipped__".to_owned(),
        (None, _) => reason.clone().unwrap_or_default(),
    };
    json!({
        "id": answer.id, "value": value, "label": label, "index": first.map_or(0, |it| it.index),
        "other": label == OWN_WORDS, "reason": reason.unwrap_or_default(), "status": answer.status,
        "via": answer.via,
    })
}

pub(crate) fn answer_line(answer: &AnswerReport) -> String {
    format!("{}: {}", querent_core::line_name(&one_line(&answer.id)), answer_text(answer))
}

/// `LABEL (reason: TEXT)`. An answer that does not fit this is worded as Querent words it.
fn answer_text(answer: &AnswerReport) -> String {
    let (label, reason) = choice_and_reason(answer);
    let is_plain =
        |it: &querent_core::Selected| !it.generated && !it.has_duplicate_label && it.note.is_none();
    let fits = matches!(answer.status, AnswerStatus::Answered | AnswerStatus::Skipped)
        && matches!(answer.content.selected.as_deref(), None | Some([_]))
        && answer
            .content
            .selected
            .iter()
            .flatten()
            .all(|it| is_plain(it) && it.original_label.is_none())
        && answer.content.attachments.is_empty()
        && answer.content.secret.is_none()
        && answer.asked_as.is_none()
        && !answer.preselected
        && !answer.options_reworded
        && answer.via != Some(Via::Cli);
    if !fits {
        return answer.summary();
    }
    let on_one_line = |text: String| match text.contains('\n') {
        true => quote(&text),
        false => unmistakable(&text, &["(note:"]),
    };
    let label = match answer.content.selected {
        Some(_) => unmistakable(&one_line(&label), &["(reason:", "(note:", SKIPPED, OWN_WORDS]),
        None => label,
    };
    let reason = reason.map(|text| format!(" (reason: {})", on_one_line(text)));
    let note = answer.content.note.as_ref().map(|note| format!(" (note: {})", quote(note)));
    [Some(label), reason, note].into_iter().flatten().collect()
}

fn question(entry: &Entry, report: &AnswerReport, is_current: bool) -> Value {
    let question = &entry.question;
    let status = match report.status {
        AnswerStatus::Answered => "answered",
        AnswerStatus::Skipped => "skipped",
        AnswerStatus::Withdrawn if entry.answer().is_some() => "deprecated",
        AnswerStatus::Withdrawn | AnswerStatus::NotAsked => "removed",
        _ if is_current => "current",
        _ => "pending",
    };
    let options = question.choices().iter().map(|choice| {
        without_nulls(json!({
            "value": choice.value, "label": choice.label, "description": choice.description,
            "recommended": choice.recommended.then_some(true),
            "recommendationReason": choice.reason,
            "requiresText": choice.requires_text.then_some(true),
        }))
    });
    let recommended = question.choices().iter().find(|choice| choice.recommended);
    let answered = ["answered", "deprecated"].contains(&status);
    let (choice, reason) = match answered {
        true => choice_and_reason(&AnswerReport::decided(entry)),
        false => Default::default(),
    };
    let by_script = (report.via == Some(Via::Cli)).then_some("via: cli");
    let skipped = (report.status == AnswerStatus::Skipped).then_some(SKIPPED);
    without_nulls(json!({
        "id": question.id, "section": question.section.as_deref().unwrap_or_default(),
        "status": status, "question": question.text, "context": question.context,
        "options": options.collect::<Vec<_>>(),
        "recommended": recommended.map(|choice| &choice.value),
        "userChoice": answered.then_some(choice), "reason": reason,
        "statusNote": by_script.or(entry.response.flags.remark.as_deref()).or(skipped),
    }))
}

fn choice_and_reason(answer: &AnswerReport) -> (String, Option<String>) {
    let content = &answer.content;
    let labels = content.selected.iter().flatten().map(|selected| selected.label.clone());
    let labels = labels.chain(content.secret.iter().map(|it| format!("({})", it.summary())));
    let labels: Vec<String> =
        labels.chain(content.number.iter().map(ToString::to_string)).collect();
    let label = match answer.status {
        AnswerStatus::Skipped => SKIPPED.to_owned(),
        _ if labels.is_empty() && content.text.is_some() => OWN_WORDS.to_owned(),
        _ => labels.join(", "),
    };
    (label, content.text.clone())
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, it| !it.is_null());
    }
    object
}
