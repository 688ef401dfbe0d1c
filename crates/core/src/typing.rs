//! Where typed text is stored, which depends on the wording that it was typed for.

use crate::review::Comment;
use crate::{Edit, Entry, PromptDraft, TextField};

impl TextField {
    /// The edit that stores `text` in this field.
    pub fn edit(self, question: String, question_version: u32, text: String) -> Edit {
        match self {
            Self::OwnWords => Edit::Type { question, text, question_version },
            Self::Option(option) => Edit::Clarify { question, option, text, question_version },
            Self::Prompt(option) => Edit::TypePrompt { question, option, text, question_version },
            Self::Comment(lines) => Edit::Comment { question, lines, text, question_version },
        }
    }
}

impl Entry {
    /// Stores text that was typed into `field` of the question's `question_version`.
    pub(crate) fn write(&mut self, question_version: u32, field: TextField, text: String) {
        let unfinished = &mut self.response.unfinished;
        match field {
            // The last keys can arrive after the agent has replaced the question.
            _ if question_version < self.response.options_since => {
                unfinished.keep_earlier(question_version, field, text);
            }
            TextField::OwnWords => self.revise(|draft| draft.text = text),
            TextField::Option(option) => self.revise(|draft| draft.clarify(option, text)),
            TextField::Comment(lines) => self.revise(|draft| draft.set_comment(lines, text)),
            TextField::Prompt(option) => {
                unfinished.prompts.retain(|it| it.option != option);
                if !text.is_empty() {
                    unfinished.prompts.push(PromptDraft { option, text });
                }
            }
        }
    }

    /// Moves all text that was written for this wording out of the draft, before a replacement.
    pub(crate) fn set_text_aside(&mut self) {
        let (draft, unfinished) = (&mut self.response.draft, &mut self.response.unfinished);
        let words = std::mem::take(&mut draft.text);
        unfinished.keep_earlier(draft.question_version, TextField::OwnWords, words);
        for Comment { lines, text } in std::mem::take(&mut draft.comments) {
            unfinished.keep_earlier(draft.question_version, TextField::Comment(lines), text);
        }
        self.set_option_text_aside(0);
    }

    /// The same for the text about each option from `first` on.
    pub(crate) fn set_option_text_aside(&mut self, first: usize) {
        let (draft, unfinished) = (&mut self.response.draft, &mut self.response.unfinished);
        let clarifications = draft.clarifications.extract_if(.., |it| it.option >= first);
        let mut texts: Vec<_> =
            clarifications.map(|it| (TextField::Option(it.option), it.text)).collect();
        let prompts = unfinished.prompts.extract_if(.., |it| it.option >= first);
        texts.extend(prompts.map(|it| (TextField::Prompt(it.option), it.text)));
        for (field, text) in texts {
            unfinished.keep_earlier(draft.question_version, field, text);
        }
    }
}
