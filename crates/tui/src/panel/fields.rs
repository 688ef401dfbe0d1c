//! The text fields: where each one's text is stored, and the edit that changes it.

use querent_core::document::LineRange;
use querent_core::{Draft, Edit, Entry, Interview, Kind, TextField};

use crate::line::width;

/// A longer default is too much to type again, so the first letter does not replace it.
const WIDEST_REPLACED_DEFAULT: usize = 60;

/// What the open text field is for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FieldPurpose {
    /// The answer in the person's own words.
    Words,
    /// The words that this option requires.
    WordsFor(usize),
    /// An image's path.
    Path,
    /// The rest of a sentence that was begun for this version, before the agent replaced it.
    Earlier(u32, TextField),
    /// On these lines of a review's document.
    Comment(LineRange),
    WholeComment,
    /// The comment on the whole, as the missing part of a request for changes.
    Changes,
    Note,
    WholeNote,
    Filter,
    /// Confirming this dangerous answer.
    Phrase(Draft),
}

impl FieldPurpose {
    /// The field of the question's [`super::PageRow::Words`].
    pub fn main(entry: &Entry) -> Self {
        if entry.question.kind == Kind::Image { Self::Path } else { Self::Words }
    }

    /// Where text goes that was typed on this page, and not into one of its fields.
    pub fn for_free_text(entry: Option<&Entry>) -> Self {
        match entry.filter(|entry| entry.takes_answer() && !entry.response.flags.withdrawn) {
            None => Self::WholeNote,
            Some(entry) if entry.question.kind == Kind::Review => Self::WholeComment,
            Some(entry) if entry.question.allow_other || !entry.question.kind.has_choices() => {
                Self::main(entry)
            }
            Some(_) => Self::Note,
        }
    }

    /// `None` for a field whose text is not stored.
    pub fn stored_text<'a>(
        &self,
        entry: Option<&'a Entry>,
        interview: &'a Interview,
    ) -> Option<&'a str> {
        if *self == Self::WholeNote {
            return Some(&interview.note);
        }
        let response = &entry?.response;
        let found = match self {
            Self::Words | Self::WholeComment | Self::Changes => Some(&response.draft.text),
            Self::Comment(lines) => {
                return Some(response.draft.comment(*lines).unwrap_or_default());
            }
            Self::WordsFor(option) => {
                let mut texts = response.draft.clarifications.iter();
                texts.find(|it| it.option == *option).map(|it| &it.text)
            }
            Self::Path => Some(&response.unfinished.path),
            Self::Earlier(version, field) => {
                let mut texts = response.unfinished.earlier.iter();
                texts
                    .find(|it| (it.question_version, it.field) == (*version, *field))
                    .map(|it| &it.text)
            }
            Self::Note => Some(&response.note),
            Self::WholeNote | Self::Filter | Self::Phrase(_) => return None,
        };
        Some(found.map_or("", String::as_str))
    }

    /// The edit that stores `text`, for the question as `entry` has it.
    pub fn edit(&self, entry: Option<&Entry>, text: String) -> Option<Edit> {
        if *self == Self::WholeNote {
            return Some(Edit::Note { question: None, text });
        }
        let (question, version) =
            (entry?.question.id.clone(), entry?.response.draft.question_version);
        Some(match self {
            Self::Words | Self::WholeComment | Self::Changes => {
                TextField::OwnWords.edit(question, version, text)
            }
            Self::Comment(lines) => TextField::Comment(*lines).edit(question, version, text),
            Self::WordsFor(option) => TextField::Option(*option).edit(question, version, text),
            Self::Path => Edit::TypePath { question, text },
            Self::Earlier(version, field) => field.edit(question, *version, text),
            Self::Note => Edit::Note { question: Some(question), text },
            Self::WholeNote | Self::Filter | Self::Phrase(_) => return None,
        })
    }
}

/// A default that stands in the empty field as text, so that typing adds to it.
pub(crate) fn prefilled_default(Entry { question, response }: &Entry) -> Option<String> {
    let is_long = |text: &String| text.contains('\n') || width(text) > WIDEST_REPLACED_DEFAULT;
    question.default_text().filter(|text| is_long(text) && response.draft.text.is_empty())
}
