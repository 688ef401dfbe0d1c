//! The value that a draft edit sets and the one that it replaces, for an edit that has waited and
//! may no longer fit.

use crate::{Edit, Entry, Interview, TextField, text};

impl Edit {
    /// The words that this draft edit stores.
    pub fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Edit::Type { text, .. }
            | Edit::Clarify { text, .. }
            | Edit::TypePrompt { text, .. }
            | Edit::Comment { text, .. }
            | Edit::TypePath { text, .. }
            | Edit::Note { text, .. } => Some(text),
            _ => None,
        }
    }

    /// What [`Interview::value_replaced_by`] gives once this has been applied.
    pub fn value(&self) -> Option<String> {
        match self {
            Edit::Select { selected, .. } => Some(selection(selected)),
            _ => self.clone().text_mut().map(|text| text::clean_typed(text)),
        }
    }
}

impl Interview {
    /// What stands where this edit writes. `None` if it sets no value, or names no question here.
    pub fn value_replaced_by(&self, edit: &Edit) -> Option<String> {
        if let Edit::Note { question: None, .. } = edit {
            return Some(self.note.clone());
        }
        let entry = &self.entries[self.position(edit.question()?)?];
        Some(match edit {
            Edit::Select { .. } => selection(&entry.response.draft.selected),
            Edit::Note { .. } => entry.response.note.clone(),
            _ if edit.is_decision() => {
                serde_json::json!([entry.verdict(), entry.response.draft]).to_string()
            }
            Edit::TypePath { .. } => entry.response.unfinished.path.clone(),
            _ => {
                let (_, question_version, field) = edit.text_field()?;
                entry.text_in(question_version, field).unwrap_or_default().to_owned()
            }
        })
    }
}

impl Entry {
    fn text_in(&self, question_version: u32, field: TextField) -> Option<&str> {
        let (draft, unfinished) = (&self.response.draft, &self.response.unfinished);
        match field {
            _ if question_version < self.response.options_since => {
                let mut texts = unfinished.earlier.iter();
                let found =
                    texts.find(|it| (it.question_version, it.field) == (question_version, field));
                found.map(|it| it.text.as_str())
            }
            TextField::OwnWords => Some(&draft.text),
            TextField::Option(option) => draft.clarification(option),
            TextField::Prompt(option) => Some(unfinished.prompt(option)),
            TextField::Comment(lines) => draft.comment(lines),
        }
    }
}

fn selection(selected: &[usize]) -> String {
    format!("{:?}", std::collections::BTreeSet::from_iter(selected))
}
