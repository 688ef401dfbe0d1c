//! The tools that Querent stands in for: what each advertises, and the shape of its results.
//!
//! A result that the tool itself could have given comes out exactly as it would have, unless a
//! part of a line could pass for another. What a shape has no place for goes in added fields, which
//! are left out when there is nothing to say.

mod ask_user;
mod ask_user_question;
pub mod grill;
pub mod grill_import;
pub mod grill_state;
mod interview;
mod questionnaire;
mod shape;
mod tools;

use querent_core::live::UpdateStyle;
use serde_json::{Value, json};

pub use self::ask_user::DEMO;
use querent_core::{Interview, Report, Status};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ResultFormat {
    #[default]
    Native,
    Interview,
    AskUserQuestion,
    Grill,
    AskUser,
    Questionnaire,
}

/// Everything that a format may need to word a result.
#[derive(Clone, Copy)]
pub struct ResultSource<'a> {
    pub report: &'a Report,
    pub interview: &'a Interview,
    /// How a pending interview's answers will come.
    pub follow_up: &'a str,
    /// The form's address without its token, if the form was opened.
    pub url: &'a str,
}

/// Why a call has no report.
#[derive(Clone, Copy)]
pub enum NoResult<'a> {
    Aborted,
    Failed(&'a str),
}

impl ResultFormat {
    /// As `--format` spells them.
    pub const NAMES: [(&str, Self); 6] = [
        ("native", Self::Native),
        ("interview", Self::Interview),
        ("ask-user-question", Self::AskUserQuestion),
        ("grill", Self::Grill),
        ("ask-user", Self::AskUser),
        ("questionnaire", Self::Questionnaire),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, format)| *format)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, format)| *format == self).map_or("", |(name, _)| name)
    }

    /// The format of the tool that this interview was asked with.
    pub fn of(interview: &Interview) -> Self {
        interview.meta.result_format.as_deref().and_then(Self::named).unwrap_or_default()
    }

    pub fn update_style(self) -> UpdateStyle {
        match self {
            Self::Grill => UpdateStyle {
                names_interview: false,
                answer_line: |it| grill_state::answer_line(it) + &it.review_lines(),
            },
            _ => UpdateStyle::default(),
        }
    }

    /// What the model reads.
    pub fn text(self, source: ResultSource<'_>) -> String {
        let lines = match (self, source.report.status) {
            (Self::AskUser, _) => return format!("{:#}", ask_user::result(source)),
            (Self::Interview, Status::Submitted) => interview::lines(source),
            (Self::AskUserQuestion, Status::Submitted) => ask_user_question::lines(source),
            (Self::Questionnaire, Status::Submitted) => questionnaire::lines(source),
            (Self::Questionnaire, Status::Cancelled) if !source.report.is_taken_over => {
                vec![questionnaire::CANCELLED.to_owned()]
            }
            _ => Vec::new(),
        };
        if lines.is_empty() {
            return source.report.to_text(source.follow_up);
        }
        [lines, source.report.remarks()].concat().join("\n")
    }

    /// What a program reads. Always an object.
    pub fn details(self, source: ResultSource<'_>) -> Value {
        match self {
            Self::Native | Self::Grill => json!(source.report),
            Self::Interview => interview::details(source),
            Self::AskUserQuestion => ask_user_question::details(source),
            Self::AskUser => ask_user::result(source),
            Self::Questionnaire => questionnaire::details(source),
        }
    }

    /// What `--format` prints.
    pub fn printed(self, source: ResultSource<'_>) -> String {
        match self {
            Self::AskUserQuestion => format!("{:#}", ask_user_question::printed(source)),
            _ => self.text(source),
        }
    }

    /// The text of a call that has no report, if the format has its own.
    pub fn no_result_text(self, why: NoResult<'_>) -> Option<String> {
        (self == Self::AskUser).then(|| format!("{:#}", self.no_result(why)))
    }

    /// The details of a call that has no report.
    pub fn no_result(self, why: NoResult<'_>) -> Value {
        let (error, lifecycle, reason) = match why {
            NoResult::Aborted => (None, "cancelled", "user_canceled"),
            NoResult::Failed(error) => (Some(error), "rejected", "error"),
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
