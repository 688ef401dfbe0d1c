//! The tools that Querent stands in for: what each advertises, and the shape of its results.
//!
//! A result that the tool itself could have given comes out exactly as it would have. What a shape
//! has no place for goes in added fields, which are left out when there is nothing to say.

mod ask_user;
mod ask_user_question;
mod interview;
mod questionnaire;
mod shape;
mod tools;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::ask_user::DEMO;
use crate::{Interview, Report, Status};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Native,
    Interview,
    AskUserQuestion,
    Grill,
    AskUser,
    Questionnaire,
}

/// A result, with all that a format may draw on.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub report: &'a Report,
    pub interview: &'a Interview,
    /// How a pending interview's answers will come.
    pub follow_up: &'a str,
    /// The form's address without its token, if the form was opened.
    pub url: &'a str,
}

/// Why a call has no report.
#[derive(Clone, Copy)]
pub enum Unasked<'a> {
    Aborted,
    Failed(&'a str),
}

impl Format {
    /// As `--format` spells them.
    pub const NAMES: [(&str, Self); 6] = [
        ("native", Self::Native),
        ("interview", Self::Interview),
        ("ask-user-question", Self::AskUserQuestion),
        ("grill", Self::Grill),
        ("ask-user", Self::AskUser),
        ("questionnaire", Self::Questionnaire),
    ];

    /// What the model reads.
    pub fn text(self, outcome: Outcome<'_>) -> String {
        let lines = match (self, outcome.report.status) {
            (Self::AskUser, _) => return format!("{:#}", ask_user::result(outcome)),
            (Self::Interview, Status::Submitted) => interview::lines(outcome),
            (Self::AskUserQuestion, Status::Submitted) => ask_user_question::lines(outcome),
            (Self::Questionnaire, Status::Submitted) => questionnaire::lines(outcome),
            (Self::Questionnaire, Status::Cancelled) => vec![questionnaire::CANCELLED.to_owned()],
            _ => Vec::new(),
        };
        if lines.is_empty() {
            return outcome.report.to_text(outcome.follow_up);
        }
        [lines, outcome.report.remarks()].concat().join("\n")
    }

    /// What a program reads. Always an object.
    pub fn details(self, outcome: Outcome<'_>) -> Value {
        match self {
            Self::Native | Self::Grill => json!(outcome.report),
            Self::Interview => interview::details(outcome),
            Self::AskUserQuestion => ask_user_question::details(outcome),
            Self::AskUser => ask_user::result(outcome),
            Self::Questionnaire => questionnaire::details(outcome),
        }
    }

    /// What `--format` prints.
    pub fn printed(self, outcome: Outcome<'_>) -> String {
        match self {
            Self::AskUserQuestion => format!("{:#}", ask_user_question::printed(outcome)),
            _ => self.text(outcome),
        }
    }

    /// The text of a call that has no report, if the format has its own.
    pub fn unasked_text(self, why: Unasked<'_>) -> Option<String> {
        (self == Self::AskUser).then(|| format!("{:#}", self.unasked(why)))
    }

    /// The details of a call that has no report.
    pub fn unasked(self, why: Unasked<'_>) -> Value {
        let (error, lifecycle, reason) = match why {
            Unasked::Aborted => (None, "cancelled", "user_canceled"),
            Unasked::Failed(error) => (Some(error), "rejected", "error"),
        };
        let shape = match self {
            Self::Native | Self::Grill => json!({}),
            Self::Interview => json!({"status": "aborted", "url": "", "responses": []}),
            Self::AskUserQuestion => {
                json!({"questions": [], "answers": {}, "lifecycle": lifecycle})
            }
            Self::AskUser => json!({"answers": [], "canceled": true, "reason": reason}),
            Self::Questionnaire => json!({"questions": [], "responses": [], "cancelled": true}),
        };
        shape::with(shape, json!({"error": error}))
    }
}
