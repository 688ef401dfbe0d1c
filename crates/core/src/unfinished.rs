//! Input that is stored with a draft, and is not part of any answer yet.

use serde::{Deserialize, Serialize};

use crate::document::LineRange;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Unfinished {
    /// An image's path, as far as it has been typed.
    pub path: String,
    pub prompts: Vec<PromptDraft>,
    /// Images that a surface is still taking in. They hold a submit back.
    pub uploads: Vec<Upload>,
    /// What was written before the agent replaced the question. It is shown, and never sent.
    pub earlier: Vec<EarlierText>,
    /// What was entered in a correction that was left unsent. It too is shown, and never sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub abandoned: Vec<AbandonedText>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AbandonedText {
    pub label: String,
    pub text: String,
}

/// What the person is writing to a model about one option.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PromptDraft {
    pub option: usize,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Upload {
    /// Chosen by the surface, since two files may have one name.
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EarlierText {
    pub question_version: u32,
    pub field: TextField,
    pub text: String,
}

/// A place where a question takes text. Options are counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TextField {
    OwnWords,
    Option(usize),
    Prompt(usize),
    Comment(LineRange),
}

impl Unfinished {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn prompt(&self, option: usize) -> &str {
        self.prompts.iter().find(|it| it.option == option).map_or("", |it| &it.text)
    }

    pub(crate) fn keep_abandoned(&mut self, it: AbandonedText) {
        if !it.text.trim().is_empty() && !self.abandoned.contains(&it) {
            self.abandoned.push(it);
        }
    }

    pub(crate) fn keep_earlier(&mut self, question_version: u32, field: TextField, text: String) {
        let is_same =
            |it: &EarlierText| (it.question_version, it.field) == (question_version, field);
        self.earlier.retain(|it| !is_same(it));
        if !text.trim().is_empty() {
            self.earlier.push(EarlierText { question_version, field, text });
        }
    }
}
