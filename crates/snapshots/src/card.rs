//! One question on the page, with its options and whatever was answered or entered.

use maud::{Markup, html};
use querent_core::review::{Document, Format};
use querent_core::text::clean;
use querent_core::view::{Unsent, UnsentKind, answer_in_words};
use querent_core::{AnswerStatus, Choice, CommentReport, Content, Entry, Kind, Via, Weight};

use crate::Origin;
use crate::content::{local_image, markdown, styled};
use crate::question_state::QuestionState;

/// `answer` is the question's number and state, unless it takes no answer.
pub fn card(
    entry: &Entry,
    answer: Option<(usize, &QuestionState)>,
    unsent: &[&Unsent],
    origin: &Origin,
) -> Markup {
    let Entry { question, response } = entry;
    let question_state = answer.map(|(_, question_state)| question_state);
    let class = match question_state {
        None => "card info",
        Some(question_state) if question_state.status == AnswerStatus::Withdrawn => {
            "card withdrawn"
        }
        Some(question_state) if question_state.is_confirmed => "card",
        Some(_) => "card unconfirmed",
    };
    html! {
        article class=(class) {
            p.eyebrow {
                @if let Some((number, _)) = answer { span.number { (number) } }
                @if let Some(header) = &question.header { span dir="auto" { (styled(header, origin)) } }
                @if question.weight == Some(Weight::Critical) { span.badge { "Critical" } }
                @if question.dangerous { span.badge.danger { "Dangerous" } }
                @if let Some((class, label)) = question_state.map(status_label) {
                    span.status.(class) { (label) }
                }
            }
            h3 dir="auto" { (styled(&question.text, origin)) }
            @if let Some(original) = &response.original {
                (paragraph("detail", &format!("Reworded by a model from “{}”", original.text)))
            }
            @if let Some(reason) = &response.flags.remark {
                @let change = if response.flags.withdrawn { "Withdrawn" } else { "Replaced" };
                (paragraph("detail", &format!("{change} by the agent: {reason}")))
            }
            (markdown(question.introduction().map(String::as_str), origin))
            @if let Some(document) = question.document() { (reviewed(document, origin)) }
            @if let Some(question_state) = question_state {
                (answer_and_notes(entry, question_state, origin))
                @for it in unsent.iter().filter(|it| !is_shown(it, question_state)) {
                    (not_sent(it, origin))
                }
            }
        }
        "\n"
    }
}

pub fn note(label: &str, text: &str, is_confirmed: bool) -> Markup {
    html! {
        @if !text.trim().is_empty() {
            div.aside.unconfirmed[!is_confirmed] {
                p.label { (label) @if !is_confirmed { ", unconfirmed" } }
                (paragraph("typed", text))
            }
        }
    }
}

/// Text from a model or a person, in whichever direction it is written.
fn paragraph(class: &str, text: &str) -> Markup {
    html! { p class=(class) dir="auto" { (clean(text)) } }
}

/// The class and the text of the question's status label.
fn status_label(question_state: &QuestionState) -> (&'static str, String) {
    let (class, label) = match question_state.status {
        AnswerStatus::Answered if !question_state.is_confirmed => {
            return ("warning", "Unconfirmed draft".into());
        }
        AnswerStatus::Unanswered => return ("", "Unanswered".into()),
        AnswerStatus::Answered => ("done", "Answered"),
        AnswerStatus::Skipped => ("", "Skipped"),
        AnswerStatus::Discuss => ("", "To chat about"),
        AnswerStatus::NotAsked => ("", "Not asked"),
        AnswerStatus::Waiting => ("", "Waits for an earlier answer"),
        AnswerStatus::Stale => ("warning", "Needs another look"),
        AnswerStatus::Withdrawn => ("", "Withdrawn"),
    };
    match question_state.via {
        _ if !question_state.is_confirmed => ("warning", format!("{label}, unconfirmed")),
        Some(Via::Cli) => ("warning", format!("{label} by a script (via: cli)")),
        _ => (class, label.into()),
    }
}

fn answer_and_notes(entry: &Entry, question_state: &QuestionState, origin: &Origin) -> Markup {
    let Entry { question, response } = entry;
    let content = &question_state.content;
    html! {
        @if question.kind.has_choices() {
            ul.options.multi[question.kind == Kind::Multi] {
                @for (position, choice) in question.choices().iter().enumerate() {
                    (option(entry, position, choice, content, origin))
                }
            }
        }
        @if content.selected.as_ref().is_some_and(Vec::is_empty) { p.answer { "None of these" } }
        @if let Some(number) = &content.number { p.answer { (number) } }
        @if let Some(secret) = &content.secret { (paragraph("answer", &secret.in_words())) }
        @if let Some(text) = &content.text { (paragraph("answer", text)) }
        (comments(content))
        (attachments(content, origin))
        @if let Some(draft) = &question_state.left_over {
            div.aside.unconfirmed {
                p.label { "Unconfirmed draft, never sent" }
                (paragraph("answer", &answer_in_words(draft)))
                (comments(draft))
                (attachments(draft, origin))
            }
        }
        @if let Some(sent) = &question_state.sent_note { (note("Note", sent, true)) }
        @if question_state.sent_note.as_ref() != Some(&response.note) {
            (note("Note", &response.note, false))
        }
    }
}

/// Whether the card has it already, as a note or as part of a draft.
fn is_shown(unsent: &Unsent, question_state: &QuestionState) -> bool {
    let is_same =
        |text: &Option<String>| text.as_deref().map(str::trim) == Some(unsent.text.trim());
    let mut shown = [&question_state.content].into_iter().chain(&question_state.left_over);
    shown.any(|content| match unsent.kind {
        UnsentKind::Note => true,
        UnsentKind::OwnWords => content.number.is_some() || is_same(&content.text),
        UnsentKind::OptionText => {
            is_same(&content.text) || content.selected.iter().flatten().any(|it| is_same(&it.note))
        }
        UnsentKind::Comment => content.comments.iter().flatten().any(|it| it.text == unsent.text),
        UnsentKind::Image => content.attachments.contains(&unsent.text),
        UnsentKind::Path | UnsentKind::Prompt | UnsentKind::Earlier => false,
    })
}

fn not_sent(Unsent { kind, label, text, .. }: &Unsent, origin: &Origin) -> Markup {
    html! {
        div.aside.unconfirmed {
            p.label dir="auto" { (clean(label)) ", not sent" }
            @if *kind == UnsentKind::Image && origin.image(text).is_some() {
                p.attachments { (local_image(text, "Attached image", origin)) }
            } @else {
                (paragraph("typed", text))
            }
        }
    }
}

fn option(
    entry: &Entry,
    position: usize,
    choice: &Choice,
    content: &Content,
    origin: &Origin,
) -> Markup {
    let chosen = content.selected.iter().flatten().find(|it| it.index == position + 1);
    html! {
        li class=[chosen.map(|_| "chosen")] {
            @if chosen.is_some() {
                span.mark role="img" aria-label="Selected" { "✓" }
            } @else {
                span.mark {}
            }
            div {
                span.name dir="auto" { (styled(&choice.label, origin)) }
                @if choice.recommended { " " span.badge { "Recommended" } }
                @if choice.generated { " " span.badge { "From a model" } }
                @if let Some(text) = &choice.description {
                    p.detail dir="auto" { (styled(text, origin)) }
                }
                @if let Some(text) = &choice.reason {
                    p.detail dir="auto" { "Why: " (styled(text, origin)) }
                }
                (markdown(choice.preview.as_deref(), origin))
                @if let Some(clarification) = chosen.and_then(|it| it.note.as_ref()) {
                    (note("Clarification", clarification, true))
                }
                @for analysis in entry.response.analyses.iter().filter(|it| it.option == position) {
                    div.aside.analysis {
                        p.label { "A model's analysis" }
                        (paragraph("heading", &analysis.prompt))
                        (markdown(Some(&analysis.reply), origin))
                    }
                }
            }
        }
    }
}

fn reviewed(document: &Document, origin: &Origin) -> Markup {
    html! {
        @if let Some(name) = &document.name { (paragraph("detail", name)) }
        @if document.format == Format::Markdown {
            (markdown(Some(&document.source), origin))
        } @else {
            (markdown(Some(&document.fenced()), origin))
        }
    }
}

fn comments(content: &Content) -> Markup {
    html! {
        @for CommentReport { place, text } in content.comments.iter().flatten() {
            div.aside {
                p.label dir="auto" { "Comment on " (clean(&place.in_words())) }
                div.content { pre dir="ltr" { (clean(&place.quote)) } }
                (paragraph("typed", text))
            }
        }
    }
}

fn attachments(content: &Content, origin: &Origin) -> Markup {
    html! {
        @if !content.attachments.is_empty() {
            p.attachments {
                @for path in &content.attachments { (local_image(path, "Attached image", origin)) }
            }
        }
    }
}
