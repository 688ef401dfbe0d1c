//! The `questionnaire` tool's results.

use serde_json::{Value, json};

use crate::ResultSource;
use crate::shape::{ReportedQuestion, unmistakable, with};
use querent_core::text::{one_line, quote};
use querent_core::{AnswerStatus, Choice, Kind, Question, line_name};

pub const CANCELLED: &str = "User cancelled the questionnaire";
const DISCUSS: &str = "user wants to discuss this question";

pub fn lines(source: ResultSource<'_>) -> Vec<String> {
    let lines = |item: ReportedQuestion<'_>| {
        let (name, tags) =
            (line_name(&item.answer.name), item.tags(&item.answer.content.attachments));
        let note = item.note().map(|note| format!("{name} note: {}", quote(&note)));
        [format!("{name}: {}{tags}", summary(item))].into_iter().chain(note)
    };
    source.items().flat_map(lines).collect()
}

pub fn details(source: ResultSource<'_>) -> Value {
    let response = |item: ReportedQuestion<'_>| {
        let shape = json!({"questionId": item.question.id, "selection": selection(item)?});
        let more = json!({"notes": item.note(), "attachments": item.answer.content.attachments});
        Some(with(shape, more))
    };
    let shape = json!({
        "questions": source.questions().map(question).collect::<Value>(),
        "responses": source.items().filter_map(response).collect::<Value>(),
        "cancelled": !source.is_submitted(),
    });
    source.complete(shape, |item| selection(item).is_some())
}

fn summary(item: ReportedQuestion<'_>) -> String {
    let label = |label| unmistakable(&one_line(label), &["; user wrote:"]);
    let chosen: Vec<String> =
        item.selected().iter().map(|it| format!("{}. {}", it.index, label(&it.label))).collect();
    match (item.answer.status, chosen.join(", "), item.words().map(|words| quote(&words))) {
        (AnswerStatus::Discuss, _, None) => DISCUSS.to_owned(),
        (AnswerStatus::Discuss, _, Some(words)) => format!("{DISCUSS}; user wrote: {words}"),
        _ if !item.is_answered() => item.absence(),
        (_, chosen, None) if chosen.is_empty() => "user selected: (no input)".to_owned(),
        (_, chosen, None) => format!("user selected: {chosen}"),
        (_, chosen, Some(words)) if chosen.is_empty() => format!("user wrote: {words}"),
        (_, chosen, Some(words)) => format!("user selected: {chosen}; user wrote: {words}"),
    }
}

fn selection(item: ReportedQuestion<'_>) -> Option<Value> {
    let selected: Value =
        item.selected().iter().map(|it| json!({"value": it.value, "label": it.label})).collect();
    Some(match (item.answer.status, item.words(), item.selected()) {
        (AnswerStatus::Discuss, words, _) => with(json!({"kind": "chat"}), json!({"text": words})),
        _ if !item.is_answered() => return None,
        (_, None, _) if item.question.kind == Kind::Multi => {
            json!({"kind": "options", "selected": selected})
        }
        (_, None, [only]) => json!({"kind": "option", "value": only.value, "label": only.label}),
        (_, words, _) => with(
            json!({"kind": "custom", "value": words.unwrap_or_default()}),
            json!({"selected": selected}),
        ),
    })
}

fn question(question: &Question) -> Value {
    let option = |it: &Choice| {
        with(json!({"label": it.label, "value": it.value}), json!({"description": it.description}))
    };
    let recommended = question.choices().iter().find(|choice| choice.recommended);
    with(
        json!({
            "id": question.id, "header": question.name(), "prompt": question.text,
            "options": question.choices().iter().map(option).collect::<Value>(),
            "multiSelect": question.kind == Kind::Multi,
            "allowOther": question.allow_other, "allowChat": question.allow_chat,
        }),
        json!({"recommendation": recommended.map(|choice| &choice.value)}),
    )
}
