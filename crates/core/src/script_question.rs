//! The one question of `querent confirm`, `choose` or `input`. A script can use an answer and
//! nothing else, so there is no note, skip, chat or model help. Its text is never Markdown.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{
    Call, Choice, Edit, Interview, Kind, Preset, Question, Request, RuleError, Stance, limits, text,
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ScriptQuestionError {
    #[error("the question is empty")]
    NoText,
    #[error("there is nothing to choose from; give options as arguments or on standard input")]
    NoOptions,
    #[error(
        "there are too many options; the limit is {} options, and 4 MiB in all",
        limits::SCRIPT_OPTIONS
    )]
    TooManyOptions,
}

pub fn confirm(text: &str) -> Result<Call, ScriptQuestionError> {
    call(text, Kind::Confirm, |_| {})
}

/// An answer holds positions in `options`, so that the script can print them byte for byte.
pub fn choose(text: &str, options: &[&[u8]], is_multi: bool) -> Result<Call, ScriptQuestionError> {
    let bytes: usize = options.iter().map(|option| option.len()).sum();
    if options.is_empty() {
        return Err(ScriptQuestionError::NoOptions);
    } else if options.len() > limits::SCRIPT_OPTIONS || bytes > limits::SCRIPT_BYTES {
        return Err(ScriptQuestionError::TooManyOptions);
    }
    call(text, if is_multi { Kind::Multi } else { Kind::Single }, |question| {
        let choice = |label: String| Choice { value: label.clone(), label, ..Choice::default() };
        question.options = labels(options).into_iter().map(choice).collect();
    })
}

/// An empty `default` lets the answer be empty.
pub fn input(text: &str, default: Option<&str>) -> Result<Call, ScriptQuestionError> {
    call(text, Kind::Text, |question| {
        question.default = default.map(|default| Preset::Text(text::clean_typed(default)));
    })
}

fn call(
    text: &str,
    kind: Kind,
    fill: impl FnOnce(&mut Question),
) -> Result<Call, ScriptQuestionError> {
    let text = text::clean_typed(text).trim_end().to_owned();
    if text.is_empty() {
        return Err(ScriptQuestionError::NoText);
    }
    let mut question = Question::new("q1".into(), kind, text);
    (question.allow_other, question.allow_chat, question.multiline) = (false, false, false);
    fill(&mut question);
    let questions = vec![Arc::new(question)];
    Ok(Request { questions, wait: true, is_from_script: true, ..Request::default() }.into())
}

/// Each option as it shows. Those that differ only in what does not show are spelled out in quotes.
fn labels(options: &[&[u8]]) -> Vec<String> {
    let as_text = |option: &&[u8]| match str::from_utf8(option) {
        Ok(text) if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) => text.to_owned(),
        Ok(text) => text::clean(text).replace(['\n', '\t'], " "),
        Err(_) => option.escape_ascii().to_string(),
    };
    let plain: Vec<String> = options.iter().map(as_text).collect();
    let shows_as_given = |(label, option): (&String, &&[u8])| {
        !label.is_empty() && label.trim().as_bytes() == *option
    };
    if plain.iter().zip(options).all(shows_as_given) {
        return plain;
    }
    // What each look stands for, or `None` if it stands for more than one thing.
    let mut meanings: HashMap<&str, Option<&[u8]>> = HashMap::with_capacity(options.len());
    for (label, option) in plain.iter().zip(options) {
        meanings.entry(label.trim()).or_insert(Some(option)).take_if(|it| it != option);
    }
    let label = |(label, option): (&String, &&[u8])| match str::from_utf8(option) {
        _ if !label.trim().is_empty() && meanings[label.trim()].is_some() => label.clone(),
        Ok(text) if text::clean(text) == text => format!("{text:?}"),
        _ => format!("\"{}\"", option.escape_ascii()),
    };
    plain.iter().zip(options).map(label).collect()
}

impl Interview {
    pub fn is_from_script(&self) -> bool {
        self.meta.is_from_script
    }

    /// Refuses what a script could not use.
    pub(crate) fn check_for_script(&self, edit: &Edit) -> Result<(), RuleError> {
        let Some(entry) = self.entries.first().filter(|_| self.is_from_script()) else {
            return Ok(());
        };
        match edit {
            Edit::Reopen if !self.is_open() => Err(RuleError::ScriptHasGone),
            Edit::Submit if entry.answer().is_none() => Err(RuleError::Empty),
            Edit::Type { .. } if entry.question.kind != Kind::Text => Err(RuleError::OnlyOptions),
            Edit::Answer { draft, .. } | Edit::Fill { draft, .. }
                if !draft.clarifications.is_empty() =>
            {
                Err(RuleError::OnlyAnAnswer)
            }
            Edit::Type { .. }
            | Edit::Select { .. }
            | Edit::Answer { .. }
            | Edit::Fill { stance: Stance::Open | Stance::NoOption, .. }
            | Edit::Undecide { .. }
            | Edit::Touch
            | Edit::Submit
            | Edit::Cancel
            | Edit::Expire
            | Edit::Reopen => Ok(()),
            _ => Err(RuleError::OnlyAnAnswer),
        }
    }
}

/// Finds options by what the person types. It is built once, since a list may be very long.
pub struct OptionFilter {
    lowercase: Vec<String>,
}

impl OptionFilter {
    pub fn of(question: &Question) -> Self {
        Self { lowercase: question.choices().iter().map(|it| it.label.to_lowercase()).collect() }
    }

    /// The positions of the labels that hold every word, in order, but with an exact match first.
    pub fn find(&self, typed: &str) -> Vec<usize> {
        let typed = typed.trim().to_lowercase();
        let words: Vec<&str> = typed.split_whitespace().collect();
        let fits = |at: &usize| words.iter().all(|word| self.lowercase[*at].contains(word));
        let (mut exact, others): (Vec<usize>, Vec<usize>) = (0..self.lowercase.len())
            .filter(fits)
            .partition(|at| self.lowercase[*at].trim() == typed);
        exact.extend(others);
        exact
    }
}
