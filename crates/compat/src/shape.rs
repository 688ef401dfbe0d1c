//! What the formats share: listing the answers, and adding the fields that a format lacks.

use serde_json::{Value, json};

use crate::ResultSource;
use querent_core::text::{one_line, quote, seems_to_hold};
use querent_core::{AnswerReport, AnswerStatus, Content, Question, Selected, Status, Via};

/// How the parts begin that Querent adds to a line in every format.
const ADDED: [&str; 8] = [
    "(via:",
    "(no answer:",
    "[attachments:",
    "[the question was reworded",
    "\" is not one of yours",
    "\" is reworded from",
    "\" is described as",
    "[the person had",
];

/// One question of a submitted interview.
#[derive(Clone, Copy)]
pub struct ReportedQuestion<'a> {
    /// Its place in the call, from 0.
    pub position: usize,
    pub question: &'a Question,
    pub answer: &'a AnswerReport,
}

impl<'a> ResultSource<'a> {
    /// Empty unless the person submitted, so that no other ending can read as a choice.
    pub(super) fn items(self) -> impl Iterator<Item = ReportedQuestion<'a>> {
        let answers = self.report.answers.iter().filter(move |_| self.is_submitted());
        answers.filter_map(move |answer| {
            let position = self.interview.position(&answer.id)?;
            Some(ReportedQuestion {
                position,
                question: &self.interview.entries[position].question,
                answer,
            })
        })
    }

    pub(super) fn is_submitted(self) -> bool {
        self.report.status == Status::Submitted
    }

    pub(super) fn questions(self) -> impl Iterator<Item = &'a Question> {
        self.interview.entries.iter().map(|entry| &*entry.question)
    }

    /// Adds the fields about the whole interview. `has_place` says which questions the format
    /// already reports.
    pub(super) fn complete(
        self,
        shape: Value,
        has_place: impl Fn(ReportedQuestion<'_>) -> bool,
    ) -> Value {
        let report = self.report;
        let unanswered = self.items().filter(|item| !has_place(*item)).map(
            |ReportedQuestion { answer, .. }| {
                let known = json!({"id": answer.id, "status": answer.status});
                let Content { text, note, attachments, comments, .. } = &answer.content;
                with(known, json!({"text": text, "note": note, "attachments": attachments, "comments": comments}))
            },
        );
        // No tool has a word for the other endings, so they are spelled out.
        let is_foreign =
            report.is_taken_over || !matches!(report.status, Status::Submitted | Status::Cancelled);
        let ending = is_foreign.then(|| {
            json!({"id": report.id, "status": report.status, "message": report.to_text(self.follow_up)})
        });
        let assisted = self.items().filter_map(|ReportedQuestion { answer, .. }| {
            Some(json!({"id": answer.id, "message": answer.assist_summary()?}))
        });
        let secrets = self.items().filter_map(|ReportedQuestion { answer, .. }| {
            Some(with(json!({"id": answer.id}), json!(answer.content.secret.as_ref()?)))
        });
        let more = json!({
            "secrets": secrets.collect::<Value>(),
            "unconfirmedSecrets": report.unconfirmed_secrets,
            "unanswered": unanswered.collect::<Value>(),
            "generalNote": report.notes.join("\n"),
            "modelHelp": assisted.collect::<Value>(),
            "preselected": self.items().filter(|it| it.answer.preselected).map(|it| json!(it.answer.id)).collect::<Value>(),
            "via": self.items().any(ReportedQuestion::is_scripted).then_some(Via::Cli),
            "ending": ending,
            "age": report.age.and_then(querent_core::age_remark),
            "repairs": report.repairs,
            "corrections": report.corrections,
        });
        with(shape, more)
    }
}

impl<'a> ReportedQuestion<'a> {
    pub fn is_answered(self) -> bool {
        self.answer.status == AnswerStatus::Answered
    }

    fn is_scripted(self) -> bool {
        self.answer.via == Some(Via::Cli)
    }

    pub fn selected(self) -> &'a [Selected] {
        self.answer.content.selected.as_deref().unwrap_or_default()
    }

    /// The person's text or number. In a secret's place it says where that went.
    pub fn words(self) -> Option<String> {
        let content = &self.answer.content;
        let secret = || content.secret.as_ref().map(|it| format!("({})", it.summary()));
        let number = || content.number.as_ref().map(ToString::to_string);
        content.text.clone().or_else(number).or_else(secret)
    }

    /// The note on the question, those on single options, and a review's comments.
    pub fn note(self) -> Option<String> {
        let on_option = |it: &Selected| Some(format!("{}: {}", it.label, it.note.as_ref()?));
        let own = self.answer.content.note.clone();
        let review = Some(self.answer.review_lines().trim().to_owned()).filter(|it| !it.is_empty());
        let on_options = self.selected().iter().filter_map(on_option);
        let notes: Vec<String> = own.into_iter().chain(on_options).chain(review).collect();
        (!notes.is_empty()).then(|| notes.join("\n"))
    }

    /// Why there is no answer, in brackets so that it cannot pass for one.
    pub fn absence(self) -> String {
        let why = match self.answer.status {
            AnswerStatus::Discuss => {
                let content = Content { note: None, ..self.answer.content.clone() };
                AnswerReport {
                    content,
                    asked_as: None,
                    options_reworded: false,
                    ..self.answer.clone()
                }
                .summary()
            }
            status => json!(status).as_str().unwrap_or_default().replace('_', " "),
        };
        format!("(no answer: {why})")
    }

    /// The end of this question's line: the attachments that are not its answer, and its source.
    pub fn tags(self, attachments: &[String]) -> String {
        let files = (!attachments.is_empty())
            .then(|| format!(" [attachments: {}]", one_line(&attachments.join(", "))));
        let assist = self.answer.assist_summary().map(|summary| format!(" [{summary}]"));
        let source = self.is_scripted().then(|| " (via: cli)".to_owned());
        [files, assist, source].into_iter().flatten().collect()
    }
}

/// Adds the members of `more` that are not empty to `shape`.
pub fn with(mut shape: Value, more: Value) -> Value {
    let nothing = [Value::Null, json!(""), json!([]), json!({})];
    if let (Some(shape), Value::Object(more)) = (shape.as_object_mut(), more) {
        shape.extend(more.into_iter().filter(|(_, value)| !nothing.contains(value)));
    }
    shape
}

/// A label or the person's words in a format that does not quote. It is quoted all the same if it
/// seems to hold something that Querent adds, or one of the format's own `phrases`.
pub fn unmistakable(text: &str, phrases: &[&str]) -> String {
    let is_misleading = seems_to_hold(text, &ADDED) || seems_to_hold(text, phrases);
    if is_misleading { quote(text) } else { text.to_owned() }
}

/// For formats that do not quote: later lines are indented, so none can pass for another answer.
pub fn hanging(text: &str) -> String {
    text.replace('\n', "\n  ")
}
