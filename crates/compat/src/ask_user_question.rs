//! The `AskUserQuestion` tool's results.

use serde_json::{Map, Value, json};

use crate::ResultSource;
use crate::shape::{ReportedQuestion, hanging, unmistakable, with};
use querent_core::text::{as_read, quote};
use querent_core::{Choice, Kind, Question, Selected, line_name};

const NONE: &str = "(none)";

pub fn lines(source: ResultSource<'_>) -> Vec<String> {
    let answer = |item: ReportedQuestion<'_>| {
        let value = |option| match value_of(option, item.question) {
            value if as_read(value) == NONE || as_read(value).starts_with("(other)") => {
                quote(value)
            }
            value => unmistakable(value, &[]),
        };
        let mark = if item.question.kind.has_choices() { "(Other) " } else { "" };
        let words = item.words().map(|words| format!("{mark}{}", unmistakable(&words, &[])));
        let parts: Vec<String> = item.selected().iter().map(value).chain(words).collect();
        let value = match &parts[..] {
            _ if !item.is_answered() => item.absence(),
            [] => NONE.to_owned(),
            parts => hanging(&parts.join(", ")),
        };
        format!(
            "{}: {value}{}",
            line_name(&item.answer.name),
            item.tags(&item.answer.content.attachments)
        )
    };
    let note = |item: ReportedQuestion<'_>| {
        Some(format!("note ({}): {}", line_name(&item.answer.name), hanging(&item.note()?)))
    };
    source.items().map(answer).chain(source.items().filter_map(note)).collect()
}

pub fn details(source: ResultSource<'_>) -> Value {
    let questions: Value = source.questions().map(question).collect();
    let lifecycle = if source.is_submitted() { "answered" } else { "cancelled" };
    let shape = json!({"questions": questions, "answers": by_position(source, answer)});
    complete(source, with(shape, json!({"notes": notes(source), "lifecycle": lifecycle})))
}

pub fn printed(source: ResultSource<'_>) -> Value {
    let shape = json!({"answers": by_position(source, answer), "notes": notes(source)});
    let lifecycle = (!source.is_submitted()).then_some("cancelled");
    complete(source, with(shape, json!({"lifecycle": lifecycle})))
}

fn complete(source: ResultSource<'_>, shape: Value) -> Value {
    let attachments = by_position(source, |item| {
        Some(&item.answer.content.attachments).filter(|it| !it.is_empty()).map(|it| json!(it))
    });
    source.complete(with(shape, json!({"attachments": attachments})), |item| item.is_answered())
}

fn by_position(
    source: ResultSource<'_>,
    value: impl Fn(ReportedQuestion<'_>) -> Option<Value>,
) -> Map<String, Value> {
    source.items().filter_map(|item| Some((item.position.to_string(), value(item)?))).collect()
}

fn notes(source: ResultSource<'_>) -> Map<String, Value> {
    by_position(source, |item| item.note().map(Value::from))
}

fn answer(item: ReportedQuestion<'_>) -> Option<Value> {
    let option = |it| json!({"mode": "option", "value": value_of(it, item.question)});
    let other = |text| json!({"mode": "other", "text": text});
    let mut chosen = item.selected().iter().map(option);
    let answer = match item.question.kind {
        Kind::Multi => chosen.chain(item.words().map(other)).collect(),
        Kind::Single | Kind::Confirm | Kind::Review => match chosen.next() {
            Some(chosen) => with(chosen, json!({"text": item.words()})),
            None => other(item.words().unwrap_or_default()),
        },
        Kind::Number if item.answer.content.number.is_some() => json!(item.answer.content.number),
        _ => json!(item.words().unwrap_or_default()),
    };
    item.is_answered().then_some(answer)
}

fn value_of<'a>(option: &'a Selected, question: &Question) -> &'a str {
    // A confirm that recommends yes or no gets both as options, though the call listed none.
    let has_own_options = !question.options.is_empty() && question.recommended().is_empty();
    match question.kind {
        Kind::Confirm if has_own_options => &option.label,
        Kind::Confirm if option.value == "yes" => "affirm",
        Kind::Confirm => "decline",
        _ => &option.value,
    }
}

fn question(question: &Question) -> Value {
    let kind = match question.kind {
        Kind::Single | Kind::Review => "select_one",
        Kind::Multi => "select_many",
        Kind::Confirm => "confirm_enum",
        Kind::Number => "number",
        Kind::Text | Kind::Secret | Kind::Image | Kind::Info => "free_text",
    };
    let option =
        |it: &Choice| with(json!({"label": it.label}), json!({"description": it.description}));
    with(
        json!({"id": question.id, "header": question.name(), "question": question.text, "type": kind}),
        json!({
            "description": question.context,
            "options": question.options.iter().map(option).collect::<Value>(),
            "default": question.default, "min": question.min, "max": question.max,
            "placeholder": question.placeholder,
            "is_dangerous": question.dangerous.then_some(true),
        }),
    )
}
