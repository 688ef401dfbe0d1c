//! What a person enters, and when that counts as an answer.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::request::is_false;
use crate::review::{self, Comment};
use crate::secret::SavedSecret;
use crate::{Kind, Millis, Question, RuleError, limits, text};

/// What has been entered for one question. It is kept, but never reported as an answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Draft {
    /// Positions in [`Question::choices`], so that equal labels stay apart.
    pub selected: Vec<usize>,
    /// Own words, or a number as typed.
    pub text: String,
    pub attachments: Vec<String>,
    pub clarifications: Vec<Clarification>,
    /// In the document's order. A review's comment on the whole is `text`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Comment>>", optional))]
    pub comments: Vec<Comment>,
    /// Where the secret went that was last given for this question.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub secret: Option<Box<SavedSecret>>,
    /// Rises when the question is reworded, so that an answer to the old wording is declined.
    #[serde(alias = "edition", skip_serializing_if = "is_first")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
    pub question_version: u32,
}

/// One option's own text: a short note, or the words that it requires. It is sent only if that
/// option is chosen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Clarification {
    pub option: usize,
    pub text: String,
}

/// A draft that passed its question's rules.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Answer {
    pub selected: Vec<usize>,
    pub text: Option<String>,
    pub number: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<Box<SavedSecret>>,
    pub attachments: Vec<String>,
    pub clarifications: Vec<Clarification>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Answered(Answer),
    Skipped,
    Discuss,
}

/// What the person committed for one question. It reaches the asker once they submit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub verdict: Verdict,
    pub via: Via,
    /// [`Actor::name`]. It and `at` are unknown for what was imported from another tool.
    pub by: Option<String>,
    pub at: Option<Millis>,
    /// The [`Draft::question_version`] that the person saw.
    #[serde(default)]
    pub question_version: u32,
    /// Whether the form had preselected this answer, and the person left it as it was.
    #[serde(default, skip_serializing_if = "is_false")]
    pub preselected: bool,
    /// The words and images that go with a "chat about this".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to_discuss: Option<Answer>,
}

/// Who makes an edit, and on which surface.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub via: Via,
    /// As `user@machine`. Left out, the store fills in the user that it runs as.
    pub name: Option<String>,
}

impl From<Via> for Actor {
    fn from(via: Via) -> Self {
        Self { via, name: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Terminal,
    Browser,
    /// The agent's own dialog, which showed the question beside Querent.
    Host,
    /// `querent answer`: a script, which may be no person at all.
    Cli,
}

impl Via {
    /// Whether it shows what has been entered. One that does not must neither send nor replace that.
    pub fn shows_drafts(self) -> bool {
        matches!(self, Self::Terminal | Self::Browser)
    }
}

impl Draft {
    pub fn choosing(selected: Vec<usize>) -> Self {
        Self { selected, ..Self::default() }
    }

    pub fn saying(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The selection with this option ticked if it was not, and unticked if it was.
    pub fn toggled(&self, position: usize) -> Vec<usize> {
        let others = self.selected.iter().copied().filter(|selected| *selected != position);
        others.chain((!self.selected.contains(&position)).then_some(position)).collect()
    }

    pub fn clarification(&self, option: usize) -> Option<&str> {
        let found = self.clarifications.iter().find(|it| it.option == option);
        found.map(|it| it.text.as_str()).filter(|text| !text.trim().is_empty())
    }

    pub fn clarify(&mut self, option: usize, text: String) {
        self.clarifications.retain(|it| it.option != option);
        self.clarifications.push(Clarification { option, text });
    }

    pub fn is_empty(&self) -> bool {
        self.selected.is_empty()
            && self.text.trim().is_empty()
            && self.attachments.is_empty()
            && self.comments.is_empty()
            && self.secret.is_none()
    }
}

impl Answer {
    pub fn as_draft(&self) -> Draft {
        let number = self.number.as_ref().map(ToString::to_string);
        Draft {
            selected: self.selected.clone(),
            text: number.or_else(|| self.text.clone()).unwrap_or_default(),
            attachments: self.attachments.clone(),
            clarifications: self.clarifications.clone(),
            comments: self.comments.clone(),
            secret: self.secret.clone(),
            question_version: 0,
        }
    }
}

impl Question {
    /// Turns a draft into an answer, or says what it lacks.
    pub fn check(&self, draft: &Draft) -> Result<Answer, RuleError> {
        let selected = self.check_selection(&draft.selected)?;
        let words = check_words(&draft.text)?;
        let mut clarifications = Vec::new();
        for option in selected.iter().copied() {
            if let Some(text) = draft.clarification(option) {
                clarifications.push(Clarification { option, text: check_words(text)? });
            }
        }
        let mut answer = Answer {
            selected,
            clarifications,
            text: (!words.trim().is_empty()).then_some(words),
            number: None,
            secret: None,
            attachments: draft.attachments.clone(),
            comments: self.check_comments(&draft.comments)?,
        };
        let is_only_images =
            answer.selected.is_empty() && answer.text.is_none() && !answer.attachments.is_empty();
        match self.kind {
            Kind::Info => return Err(RuleError::TakesNoAnswer),
            Kind::Review => answer.check_verdict()?,
            Kind::Secret => return self.check_secret(draft),
            _ if is_only_images => {}
            Kind::Single | Kind::Multi | Kind::Confirm => self.check_choice(&answer)?,
            Kind::Number => {
                answer.number = self.check_number(answer.text.as_deref().unwrap_or_default())?;
                answer.text.take_if(|_| answer.number.is_some());
            }
            Kind::Text if self.takes_empty_text() => {}
            Kind::Text if answer.text.is_none() => return Err(RuleError::Empty),
            Kind::Image if answer.attachments.is_empty() => return Err(RuleError::NoImage),
            Kind::Text | Kind::Image => {}
        }
        Ok(answer)
    }

    /// Whether its default is empty, which only a script can ask for.
    pub(crate) fn takes_empty_text(&self) -> bool {
        self.default_text().is_some_and(|text| text.trim().is_empty())
    }

    /// The first chosen option that requires text and has none.
    pub fn option_lacking_text(&self, draft: &Draft) -> Option<usize> {
        let is_lacking = |at: &usize| self.requires_text(*at) && draft.clarification(*at).is_none();
        draft.selected.iter().copied().find(is_lacking)
    }

    pub fn requires_text(&self, option: usize) -> bool {
        self.choices().get(option).is_some_and(|choice| choice.requires_text)
    }

    /// For a source that has one text for the whole answer, such as a script or store format 1.
    /// The text goes to each chosen option that requires some, if there is one.
    pub fn with_text_on_options(&self, mut draft: Draft) -> Draft {
        let options: Vec<usize> =
            draft.selected.iter().copied().filter(|at| self.requires_text(*at)).collect();
        if options.is_empty() || draft.text.trim().is_empty() {
            return draft;
        }
        let text = std::mem::take(&mut draft.text);
        for option in options {
            let note = draft.clarification(option).map(|note| format!("\n{note}"));
            draft.clarify(option, text.clone() + &note.unwrap_or_default());
        }
        draft
    }

    /// Drops text that no longer applies, such as words typed under "Something else"
    /// before an option was chosen instead.
    pub fn as_meant(&self, mut draft: Draft) -> Draft {
        let words_count = match self.kind {
            Kind::Single | Kind::Confirm => draft.selected.is_empty() && self.allow_other,
            Kind::Multi => self.allow_other,
            Kind::Number | Kind::Text | Kind::Info | Kind::Review => true,
            Kind::Image | Kind::Secret => false,
        };
        draft.attachments.retain(|_| !self.is_secret());
        if !words_count {
            draft.text.clear();
        }
        draft
    }

    /// What must be typed to confirm a dangerous answer: the header, or else "yes".
    pub fn phrase(&self) -> String {
        let typeable = self.header.is_some() && !letters_of(&self.name()).is_empty();
        if typeable { self.shown_name() } else { "yes".to_owned() }
    }

    /// `typed` moved by `step` and kept in range. An empty field starts at the default.
    pub fn nudge(&self, typed: &str, step: i64) -> String {
        let start = || self.default_text().and_then(|text| parse_number(&text));
        let next = match (parse_number(typed), start()) {
            (None, _) if !typed.trim().is_empty() => return typed.to_owned(),
            (Some(number), _) | (None, Some(number)) => add(&number, step),
            (None, None) => self.min.clone().unwrap_or(0.into()),
        };
        self.nearest_in_range(&next).to_string()
    }

    pub(crate) fn is_phrase(&self, typed: &str) -> bool {
        letters_of(typed) == letters_of(&self.phrase())
    }

    /// Whether the answer is a plain "no", which is safe without a typed confirmation.
    pub(crate) fn is_declined_by(&self, answer: &Answer) -> bool {
        if self.kind == Kind::Review {
            return answer.selected == [review::REQUEST_CHANGES];
        }
        let is_no = |position: usize| self.choices()[position].value.eq_ignore_ascii_case("no");
        matches!(answer.selected[..], [only] if is_no(only))
            && answer.text.is_none()
            && !self.requires_text(answer.selected[0])
    }

    pub fn check_selection(&self, selected: &[usize]) -> Result<Vec<usize>, RuleError> {
        let mut selected = selected.to_vec();
        selected.sort_unstable();
        selected.dedup();
        if selected.last().is_some_and(|last| *last >= self.choices().len()) {
            return Err(RuleError::NoSuchOption);
        }
        if selected.len() > 1 && self.kind != Kind::Multi {
            return Err(RuleError::OnlyOne);
        }
        Ok(selected)
    }

    pub(crate) fn nearest_in_range<'a>(&'a self, number: &'a Number) -> &'a Number {
        match (&self.min, &self.max) {
            (Some(min), _) if compare(number, min).is_lt() => min,
            (_, Some(max)) if compare(number, max).is_gt() => max,
            _ => number,
        }
    }

    fn check_choice(&self, answer: &Answer) -> Result<(), RuleError> {
        match (self.option_lacking_text(&answer.as_draft()), &answer.text) {
            (Some(at), _) => Err(RuleError::NeedsText(text::one_line(&crate::document::unstyled(
                &self.choices()[at].label,
            )))),
            (None, Some(_)) if !self.allow_other => Err(RuleError::OnlyOptions),
            (None, None) if answer.selected.is_empty() && self.kind != Kind::Multi => {
                Err(RuleError::Empty)
            }
            _ => Ok(()),
        }
    }

    /// The number typed, or `None` for an answer in words such as "as many as fit".
    fn check_number(&self, typed: &str) -> Result<Option<Number>, RuleError> {
        match parse_number(typed) {
            Some(number) if *self.nearest_in_range(&number) == number => Ok(Some(number)),
            Some(number) => Err(RuleError::OutOfRange(number, self.range().unwrap_or_default())),
            None if typed.is_empty() => Err(RuleError::Empty),
            None if self.allow_other && typed.chars().any(char::is_alphabetic) => Ok(None),
            None => Err(RuleError::NotANumber(text::excerpt(typed))),
        }
    }
}

pub(crate) fn is_first(question_version: &u32) -> bool {
    *question_version == 0
}

pub fn check_words(words: &str) -> Result<String, RuleError> {
    if words.len() > limits::ANSWER_BYTES {
        return Err(RuleError::TooLong);
    }
    Ok(text::clean_typed(words))
}

/// `None` if it is not a number, or has more digits than can be reported exactly.
pub(crate) fn parse_number(typed: &str) -> Option<Number> {
    let typed: String = typed.trim().chars().map(text::half_width).collect();
    if let Ok(whole) = typed.parse::<i64>() {
        return Some(whole.into());
    }
    let number: f64 = typed.parse().ok()?;
    let mantissa = typed.split(['e', 'E']).next()?.replace(['.', '-', '+'], "");
    let exact = mantissa.trim_matches('0').len() <= f64::DIGITS as usize;
    Number::from_f64(number).filter(|_| exact || number.to_string() == typed).map(tidy)
}

/// Writes 3.0 as 3.
pub(crate) fn tidy(number: Number) -> Number {
    match number.as_f64() {
        Some(float) if float.fract() == 0.0 && float.abs() < 1e15 => (float as i64).into(),
        _ => number,
    }
}

pub(crate) fn compare(left: &Number, right: &Number) -> Ordering {
    match (left.as_i64(), right.as_i64()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => left.as_f64().partial_cmp(&right.as_f64()).unwrap_or(Ordering::Equal),
    }
}

fn add(number: &Number, step: i64) -> Number {
    if let Some(whole) = number.as_i64() {
        return whole.saturating_add(step).into();
    }
    // Rounded to the decimals typed, so that 0.1 + 1 - 1 is 0.1 again.
    let float = number.as_f64().unwrap_or_default();
    let decimals = float.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len());
    parse_number(&format!("{:.decimals$}", float + step as f64)).unwrap_or_else(|| number.clone())
}

/// Case, spacing and symbols are left out: a header may hold an emoji that nobody can type.
fn letters_of(phrase: &str) -> String {
    let letters = phrase.chars().map(text::half_width).filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
