//! One question on the page, with its options and whatever was answered or entered.

use crate::Origin;
use crate::content::{markdown, picture};
use crate::html::Html;
use crate::standing::Standing;
use querent_core::{AnswerStatus, Choice, Content, Entry, Kind, Via, Weight};

pub fn write(html: &mut Html, entry: &Entry, answer: Option<(usize, &Standing)>, origin: &Origin) {
    let Entry { question, response } = entry;
    let standing = answer.map(|(_, standing)| standing);
    let class = match standing {
        None => "card info",
        Some(standing) if standing.status == AnswerStatus::Withdrawn => "card withdrawn",
        Some(standing) if standing.is_confirmed => "card",
        Some(_) => "card unconfirmed",
    };
    html.within("article", class, |html| {
        html.within("p", "eyebrow", |html| {
            answer.iter().for_each(|(number, _)| html.words("span", "number", &number.to_string()));
            question.header.iter().for_each(|header| html.words("span", "", header));
            if question.weight == Some(Weight::Critical) {
                html.words("span", "badge", "Critical");
            }
            if question.dangerous {
                html.words("span", "badge danger", "Dangerous");
            }
            if let Some((tone, words)) = standing.map(verdict) {
                html.words("span", &format!("verdict {tone}"), &words);
            }
        });
        html.words("h3", "", &question.text);
        if let Some(original) = &response.original {
            html.words("p", "detail", &format!("Reworded by a model from “{}”", original.text));
        }
        if let Some(reason) = &response.flags.remark {
            let change = if response.flags.withdrawn { "Withdrawn" } else { "Replaced" };
            html.words("p", "detail", &format!("{change} by the agent: {reason}"));
        }
        markdown(html, question.context.as_ref(), origin);
        let Some(standing) = standing else { return };
        let content = &standing.content;
        if question.kind.has_choices() {
            let class = if question.kind == Kind::Multi { "options multi" } else { "options" };
            html.within("ul", class, |html| {
                for (position, choice) in question.choices().iter().enumerate() {
                    option(html, entry, position, choice, content, origin);
                }
            });
        }
        if content.selected.as_ref().is_some_and(Vec::is_empty) {
            html.words("p", "words", "None of these");
        }
        words_and_images(html, content, origin);
        if let Some(draft) = &standing.left_over {
            html.within("div", "aside unconfirmed", |html| {
                html.words("p", "label", "Unconfirmed draft, never sent");
                draft.selected.iter().flatten().for_each(|it| html.words("p", "words", &it.label));
                words_and_images(html, draft, origin);
            });
        }
        standing.sent_note.iter().for_each(|sent| note(html, "Note", sent, true));
        if standing.sent_note.as_ref() != Some(&response.note) {
            note(html, "Note", &response.note, false);
        }
    });
    html.markup("\n");
}

pub fn note(html: &mut Html, label: &str, text: &str, is_confirmed: bool) {
    if text.trim().is_empty() {
        return;
    }
    let (class, remark) =
        if is_confirmed { ("aside", "") } else { ("aside unconfirmed", ", unconfirmed") };
    html.within("div", class, |html| {
        html.words("p", "label", &format!("{label}{remark}"));
        html.words("p", "typed", text);
    });
}

/// How the question stands, as a class and in words.
fn verdict(standing: &Standing) -> (&'static str, String) {
    let (tone, words) = match standing.status {
        AnswerStatus::Answered if !standing.is_confirmed => {
            return ("doubt", "Unconfirmed draft".into());
        }
        AnswerStatus::Unanswered => return ("", "Unanswered".into()),
        AnswerStatus::Answered => ("done", "Answered"),
        AnswerStatus::Skipped => ("", "Skipped"),
        AnswerStatus::Discuss => ("", "To chat about"),
        AnswerStatus::NotAsked => ("", "Not asked"),
        AnswerStatus::Waiting => ("", "Waits for an earlier answer"),
        AnswerStatus::Stale => ("doubt", "Needs another look"),
        AnswerStatus::Withdrawn => ("", "Withdrawn"),
    };
    match standing.via {
        _ if !standing.is_confirmed => ("doubt", format!("{words}, unconfirmed")),
        Some(Via::Cli) => ("doubt", format!("{words} by a script (via: cli)")),
        _ => (tone, words.into()),
    }
}

fn option(
    html: &mut Html,
    entry: &Entry,
    position: usize,
    choice: &Choice,
    content: &Content,
    origin: &Origin,
) {
    let chosen = content.selected.iter().flatten().find(|it| it.index == position + 1);
    html.within("li", if chosen.is_some() { "chosen" } else { "" }, |html| {
        html.markup(match chosen {
            Some(_) => r#"<span class="mark" role="img" aria-label="Selected">✓</span>"#,
            None => r#"<span class="mark"></span>"#,
        });
        html.within("div", "", |html| {
            html.words("span", "name", &choice.label);
            if choice.recommended {
                html.markup(r#" <span class="badge">Recommended</span>"#);
            }
            if choice.generated {
                html.markup(r#" <span class="badge">From a model</span>"#);
            }
            choice.description.iter().for_each(|text| html.words("p", "detail", text));
            choice
                .reason
                .iter()
                .for_each(|text| html.words("p", "detail", &format!("Why: {text}")));
            markdown(html, choice.preview.as_ref(), origin);
            if let Some(clarification) = chosen.and_then(|it| it.note.as_ref()) {
                note(html, "Clarification", clarification, true);
            }
            for analysis in entry.response.analyses.iter().filter(|it| it.option == position) {
                html.within("div", "aside analysis", |html| {
                    html.words("p", "label", "A model's analysis");
                    html.words("p", "heading", &analysis.prompt);
                    markdown(html, Some(&analysis.reply), origin);
                });
            }
        });
    });
}

fn words_and_images(html: &mut Html, content: &Content, origin: &Origin) {
    content.number.iter().for_each(|number| html.words("p", "words", &number.to_string()));
    content.text.iter().for_each(|text| html.words("p", "words", text));
    if !content.attachments.is_empty() {
        html.within("p", "attachments", |html| {
            content
                .attachments
                .iter()
                .for_each(|path| picture(html, path, "Attached image", origin));
        });
    }
}
