//! Reading the VALUE of `querent answer ID QUESTION=VALUE`.

use crate::answer::parse_number;
use crate::{Draft, Edit, Entry, Kind, Question, RuleError, text};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ValueError {
    #[error("{0} names more than one option; give its position instead, such as #{1}.")]
    Ambiguous(String, usize),
    #[error("Only one value may be in your own words, and {0} is not an option either.")]
    TwoTexts(String),
    #[error("This is information, and takes no answer; the value \"read\" marks it as read.")]
    NotRead,
    #[error(transparent)]
    Rejected(#[from] RuleError),
}

/// What `values` do to an `info` in a live interview, which stays open until it is read.
pub fn acknowledgement(info: &Entry, values: &[&str]) -> Result<Edit, ValueError> {
    let is_read = values.iter().all(|value| value.eq_ignore_ascii_case("read"));
    let (question, question_version) =
        (info.question.id.clone(), info.response.draft.question_version);
    is_read.then_some(Edit::Acknowledge { question, question_version }).ok_or(ValueError::NotRead)
}

/// The draft that `values`, all given for this one question, stand for. A value names an option
/// by value, label or `#position`; anything else is own words.
pub fn draft(question: &Question, values: &[&str]) -> Result<Draft, ValueError> {
    let mut draft = Draft::default();
    for value in values {
        // Most likely a shell variable that was not set.
        if value.trim().is_empty() {
            return Err(RuleError::Empty.into());
        } else if let Some(positions) = options_named(question, value)? {
            draft.selected.extend(positions);
        } else if question.kind == Kind::Number && parse_number(value).is_none() {
            return Err(RuleError::NotANumber(text::excerpt(value)).into());
        } else if draft.text.is_empty() {
            draft.text = (*value).to_owned();
        } else {
            return Err(ValueError::TwoTexts(text::excerpt(value)));
        }
    }
    Ok(question.with_text_on_options(draft))
}

/// The whole value is tried first, so a comma in a label never splits it.
fn options_named(question: &Question, value: &str) -> Result<Option<Vec<usize>>, ValueError> {
    if let Some(position) = option_named(question, value)? {
        return Ok(Some(vec![position]));
    }
    if question.kind != Kind::Multi {
        return Ok(None);
    }
    if value == "none" {
        return Ok(Some(Vec::new()));
    }
    value.split(',').map(|part| option_named(question, part.trim())).collect()
}

fn option_named(question: &Question, name: &str) -> Result<Option<usize>, ValueError> {
    match question.choices_named(name)[..] {
        [only] => Ok(Some(only)),
        [first, ..] => Err(ValueError::Ambiguous(text::excerpt(name), first + 1)),
        [] if question.kind.has_choices() => {
            let position = name.strip_prefix('#').and_then(|digits| digits.parse::<usize>().ok());
            Ok(position.and_then(|position| position.checked_sub(1)))
        }
        [] => Ok(None),
    }
}
