//! Reports and earlier answers as a surface shows them.

use super::answer_in_words;
use crate::document::unstyled;
use crate::{AnswerReport, Content, PreviousAnswer};

impl Content {
    /// With its labels as the person saw them, without Markdown's marks.
    pub fn unstyled(mut self) -> Self {
        for selected in self.selected.iter_mut().flatten() {
            selected.label = unstyled(&selected.label).into_owned();
        }
        self
    }
}

impl AnswerReport {
    /// With its name and labels as the person saw them.
    pub fn unstyled(self) -> Self {
        Self { name: unstyled(&self.name).into_owned(), content: self.content.unstyled(), ..self }
    }
}

impl PreviousAnswer {
    /// For example `Postgres (changed from SQLite)`.
    pub fn in_words(&self) -> String {
        let replaced = self.replaced.as_ref().map(answer_in_words).filter(|it| !it.is_empty());
        let replaced = replaced.map(|words| format!(" (changed from {words})"));
        answer_in_words(&self.content) + &replaced.unwrap_or_default()
    }
}
