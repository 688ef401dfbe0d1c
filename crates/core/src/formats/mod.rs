//! The result shapes of the tools that Querent stands in for.

use serde::{Deserialize, Serialize};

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
