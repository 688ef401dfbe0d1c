//! A script's question as the page is told of it: plain text, exactly as the script gave it.

use querent_core::Interview;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ScriptQuestion {
    text: String,
    labels: Vec<String>,
    default_text: Option<String>,
}

impl ScriptQuestion {
    pub fn of(interview: &Interview) -> Option<Self> {
        let question = &interview.entries.first().filter(|_| interview.is_from_script())?.question;
        Some(Self {
            text: question.text.clone(),
            labels: question.choices().iter().map(|choice| choice.label.clone()).collect(),
            default_text: question.default_text(),
        })
    }
}
