//! One question's part of a result.

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::live::LiveFlags;
use crate::request::is_false;
use crate::review::{Comment, CommentPlace};
use crate::secret::SecretReport;
use crate::{Answer, Draft, Entry, Kind, Millis, Question, Response, Stance, Verdict, Via};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnswerReport {
    pub id: String,
    pub question: String,
    /// What the text form calls this question.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub is_review: bool,
    pub status: AnswerStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// Whether the form had preselected it, and the person saw it and left it as it was.
    #[serde(default, skip_serializing_if = "is_false")]
    pub preselected: bool,
    /// Whether the person changed it after it was first sent.
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    #[serde(skip)]
    pub decided_at: Option<Millis>,
    #[serde(flatten)]
    pub content: Content,
    /// What was entered but not submitted. It is never an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unconfirmed: Option<Unconfirmed>,
    /// The wording that the person saw, if they had a model rewrite the question.
    #[serde(rename = "askedAs", skip_serializing_if = "Option::is_none")]
    pub asked_as: Option<String>,
    /// Whether a model rewrote any option's label, description or preview.
    #[serde(default, rename = "optionsReworded", skip_serializing_if = "is_false")]
    pub options_reworded: bool,
    /// Why the asker withdrew it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AnswerStatus {
    Answered,
    Skipped,
    Discuss,
    Unanswered,
    NotAsked,
    /// In a live interview: its premises are not settled yet.
    Waiting,
    /// In a live interview: answered, but a premise has changed since.
    Stale,
    Withdrawn,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Unconfirmed {
    /// Set for a skip or a "chat about this".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<AnswerStatus>,
    #[serde(flatten)]
    pub content: Content,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Content {
    /// Empty only for a `multi` answered with none of its options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<Vec<Selected>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<Number>,
    /// Set for a review, and for nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comments: Option<Vec<CommentReport>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<SecretReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Selected {
    /// Counts from 1.
    pub index: usize,
    pub value: String,
    pub label: String,
    /// The person's own text for this option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Whether a model added this option when the person asked for more.
    #[serde(default, skip_serializing_if = "is_false")]
    pub generated: bool,
    /// The label that the asker gave, if a model has rewritten it.
    #[serde(rename = "originalLabel", skip_serializing_if = "Option::is_none")]
    pub original_label: Option<String>,
    /// The description that the person saw, if a model has rewritten it.
    #[serde(rename = "describedAs", skip_serializing_if = "Option::is_none")]
    pub described_as: Option<String>,
    /// Whether another option has the same label.
    #[serde(default, rename = "duplicateLabel", skip_serializing_if = "is_false")]
    pub has_duplicate_label: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CommentReport {
    #[serde(flatten)]
    pub place: CommentPlace,
    pub text: String,
}

/// `None` unless the question is a review.
fn comment_reports(question: &Question, comments: &[Comment]) -> Option<Vec<CommentReport>> {
    let document = question.document()?;
    let report =
        |it: &Comment| CommentReport { place: document.place(it.lines), text: it.text.clone() };
    Some(comments.iter().map(report).collect())
}

impl AnswerReport {
    /// The entry as a submit would report it now.
    pub fn decided(entry: &Entry) -> Self {
        let decision = entry.response.decision.as_ref();
        let status = match decision.map(|decision| &decision.verdict) {
            Some(Verdict::Answered(_)) => AnswerStatus::Answered,
            Some(Verdict::Skipped) => AnswerStatus::Skipped,
            Some(Verdict::Discuss) => AnswerStatus::Discuss,
            None => AnswerStatus::Unanswered,
        };
        let content = entry.sent().map(|sent| Content::of(&entry.question, entry.as_asked(), sent));
        Self {
            via: decision.map(|decision| decision.via),
            decided_at: decision.and_then(|decision| decision.at),
            content: Content { note: written(&entry.response.note), ..content.unwrap_or_default() },
            preselected: decision.is_some_and(|decision| decision.preselected),
            ..Self::blank(entry, status)
        }
    }

    /// An entry of a live interview, with only what the person has sent.
    pub fn sent(entry: &Entry, status: AnswerStatus) -> Self {
        let LiveFlags { sent_note, remark, .. } = &entry.response.flags;
        let mut report = match status {
            AnswerStatus::Waiting | AnswerStatus::NotAsked | AnswerStatus::Withdrawn => {
                Self::blank(entry, status)
            }
            _ => Self { status, ..Self::decided(entry) },
        };
        report.content.note = written(sent_note);
        report.reason = remark.clone().filter(|_| status == AnswerStatus::Withdrawn);
        report
    }

    pub(super) fn blank(entry: &Entry, status: AnswerStatus) -> Self {
        let question = entry.as_asked();
        Self {
            id: question.id.clone(),
            question: question.text.clone(),
            name: question.name(),
            is_review: question.kind == Kind::Review,
            status,
            via: None,
            preselected: false,
            corrected: entry.response.corrected,
            decided_at: None,
            content: Content::default(),
            unconfirmed: None,
            asked_as: Some(entry.question.text.clone()).filter(|shown| *shown != question.text),
            options_reworded: !entry.question.options.starts_with(&question.options),
            reason: None,
        }
    }
}

impl Content {
    pub fn of_draft(question: &Question, draft: &Draft) -> Self {
        let answer = question.check(draft).unwrap_or_else(|_| Answer {
            selected: draft.selected.clone(),
            text: written(&draft.text),
            number: None,
            secret: None,
            attachments: draft.attachments.clone(),
            clarifications: draft.clarifications.clone(),
            comments: draft.comments.clone(),
        });
        Self::of(question, question, &answer)
    }

    fn of(question: &Question, as_asked: &Question, answer: &Answer) -> Self {
        let choices = question.choices();
        // Where only one text could be meant, an option's required words are the answer's `text`.
        let mut required = answer
            .clarifications
            .iter()
            .filter(|it| question.requires_text(it.option) && answer.selected.contains(&it.option));
        let only_text =
            required.next().filter(|_| required.next().is_none() && answer.text.is_none());
        let selected = answer.selected.iter().map(|position| {
            let choice = &choices[*position];
            Selected {
                index: position + 1,
                value: choice.value.clone(),
                label: choice.label.clone(),
                note: answer
                    .clarifications
                    .iter()
                    .find(|it| it.option == *position && Some(*it) != only_text)
                    .and_then(|it| written(&it.text)),
                generated: choice.generated,
                original_label: as_asked
                    .choices()
                    .get(*position)
                    .map(|it| it.label.clone())
                    .filter(|label| *label != choice.label),
                described_as: as_asked
                    .choices()
                    .get(*position)
                    .filter(|it| it.description != choice.description)
                    .and_then(|_| choice.description.clone()),
                has_duplicate_label: choices
                    .iter()
                    .filter(|other| other.label == choice.label)
                    .count()
                    > 1,
            }
        });
        let lists_options = !answer.selected.is_empty()
            || (question.kind == Kind::Multi
                && answer.text.is_none()
                && answer.attachments.is_empty());
        Self {
            selected: lists_options.then(|| selected.collect()),
            text: only_text.map(|it| it.text.clone()).or_else(|| answer.text.clone()),
            number: answer.number.clone(),
            comments: comment_reports(question, &answer.comments),
            secret: answer.secret.as_deref().map(Into::into),
            note: None,
            attachments: answer.attachments.clone(),
        }
    }
}

impl Unconfirmed {
    /// What was entered in a live interview since the question was last sent.
    pub(super) fn unsent(entry: &Entry) -> Option<Self> {
        let Response { draft, note, flags, .. } = &entry.response;
        let draft =
            entry.has_unconfirmed_draft().then(|| Content::of_draft(&entry.question, draft));
        let note = written(note).filter(|note| *note != flags.sent_note);
        Self { status: None, content: Content { note, ..draft.unwrap_or_default() } }.if_any()
    }

    /// The latest thing entered for a question, committed or not.
    pub(super) fn entered(entry: &Entry) -> Option<Self> {
        let (mut content, stance) = (AnswerReport::decided(entry).content, entry.stance());
        if entry.has_unconfirmed_draft() || stance == Stance::NoOption {
            let draft = Content::of_draft(&entry.question, &entry.response.draft);
            content = Content { note: content.note, ..draft };
        }
        let status = match stance {
            Stance::Skipped => Some(AnswerStatus::Skipped),
            Stance::Discuss => Some(AnswerStatus::Discuss),
            Stance::Open | Stance::NoOption => None,
        };
        Self { status, content }.if_any()
    }

    fn if_any(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }
}

pub(super) fn written(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| text.to_owned())
}
