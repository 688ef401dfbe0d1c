//! A call as Querent understands it. Serialised, this is the native request shape.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::document::unstyled;
use crate::review::Review;
use crate::text;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Request {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    pub wait: bool,
    /// Seconds of inactivity. It holds only where the person's settings allow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    /// In a call that adds to an interview, an id may be empty until [`crate::Interview::apply_call`].
    pub questions: Vec<Arc<Question>>,
    /// The id of the live interview that this call adds to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interview: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub withdraw: Vec<Withdrawal>,
    #[serde(skip_serializing_if = "is_false")]
    pub converge: bool,
    /// The plan's body, which ends a live interview.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    /// The form's settings that this call overrides, by name.
    #[serde(skip)]
    pub theme_overrides: BTreeMap<String, String>,
    /// Whether it is a [script's question](crate::script_question). No call can say so.
    #[serde(skip)]
    pub is_from_script: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Withdrawal {
    pub id: String,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(rename = "question")]
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// As the call gave them. [`Question::choices`] is what the person is offered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Choice>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub dangerous: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Preset>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub multiline: bool,
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub allow_other: bool,
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub allow_chat: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conviction: Option<Conviction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Weight>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<When>,
    #[serde(flatten)]
    pub review: Review,
    /// Set for every secret.
    #[serde(rename = "name", skip_serializing_if = "Option::is_none")]
    pub secret_name: Option<String>,
    /// The dotenv file that a secret goes into, as the call gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub into: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Single,
    Multi,
    Confirm,
    Number,
    Text,
    Secret,
    Image,
    Info,
    Review,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub label: String,
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub recommended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub requires_text: bool,
    /// Whether a model added it when the person asked for more options.
    #[serde(default, skip_serializing_if = "is_false")]
    pub generated: bool,
}

/// A question's `default`: where a surface starts. It is never an answer by itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Preset {
    Number(Number),
    /// Words, or the value of one option.
    Text(String),
    Values(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Conviction {
    Strong,
    Slight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Critical,
    Minor,
}

/// Asks a question only when an earlier one was answered with one of these values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct When {
    pub id: String,
    pub is: Vec<String>,
}

impl When {
    /// Among the values, this stands for an answer in own words, unless an option has it.
    pub const OWN_WORDS: &str = "Other";
}

impl Kind {
    pub fn has_choices(self) -> bool {
        matches!(self, Kind::Single | Kind::Multi | Kind::Confirm | Kind::Review)
    }
}

impl Choice {
    pub fn new(label: &str, value: &str) -> Self {
        Self { label: label.to_owned(), value: value.to_owned(), ..Self::default() }
    }
}

static VERDICTS: LazyLock<[Choice; 2]> = LazyLock::new(|| {
    [Choice::new("Approve", "approve"), Choice::new("Request changes", "request_changes")]
});
static YES_AND_NO: LazyLock<[Choice; 2]> =
    LazyLock::new(|| [Choice::new("Yes", "yes"), Choice::new("No", "no")]);

impl Question {
    pub(crate) fn new(id: String, kind: Kind, text: String) -> Self {
        Self {
            id,
            header: None,
            kind,
            text,
            context: None,
            options: Vec::new(),
            dangerous: false,
            min: None,
            max: None,
            default: None,
            placeholder: None,
            multiline: true,
            allow_other: true,
            allow_chat: true,
            conviction: None,
            weight: None,
            section: None,
            depends_on: Vec::new(),
            when: None,
            review: Review::default(),
            secret_name: None,
            into: None,
        }
    }

    pub fn choices(&self) -> &[Choice] {
        match self.kind {
            Kind::Confirm if self.options.is_empty() => &*YES_AND_NO,
            Kind::Review => &*VERDICTS,
            _ => &self.options,
        }
    }

    /// The header, or else the text, on one line.
    pub fn name(&self) -> String {
        text::one_line(self.header.as_deref().unwrap_or(&self.text))
    }

    /// [`Question::name`] for a person, without Markdown's marks.
    pub fn shown_name(&self) -> String {
        text::one_line(&unstyled(self.header.as_deref().unwrap_or(&self.text)))
    }

    /// The ids of the questions that this one is decided on top of.
    pub fn premises(&self) -> impl Iterator<Item = &String> {
        self.depends_on.iter().chain(self.when.as_ref().map(|when| &when.id))
    }

    /// Positions of the recommended choices.
    pub fn recommended(&self) -> Vec<usize> {
        self.positions(|choice| choice.recommended)
    }

    /// Positions of the choices that `name` means: by value, else by label, else in any case.
    pub fn choices_named(&self, name: &str) -> Vec<usize> {
        let lowercase = match (self.kind, name.to_lowercase().as_str()) {
            (Kind::Confirm, "true" | "y" | "affirm") => "yes".to_owned(),
            (Kind::Confirm, "false" | "n" | "decline") => "no".to_owned(),
            (_, other) => other.to_owned(),
        };
        let readings: [&dyn Fn(&Choice) -> bool; 3] =
            [&|choice| choice.value == name, &|choice| choice.label == name, &|choice| {
                [&*choice.value, &choice.label, &unstyled(&choice.label)]
                    .iter()
                    .any(|it| it.to_lowercase() == lowercase)
            }];
        let mut matches = readings.into_iter().map(|reading| self.positions(reading));
        matches.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The choice to highlight first. A dangerous question has none.
    pub fn first_highlight(&self) -> Option<usize> {
        if self.dangerous {
            return None;
        }
        let by_default = self.default_choices();
        Some(self.recommended().first().or(by_default.first()).copied().unwrap_or(0))
    }

    pub(crate) fn default_choices(&self) -> Vec<usize> {
        self.positions(|choice| self.is_default(choice))
    }

    pub fn is_default(&self, choice: &Choice) -> bool {
        match &self.default {
            _ if self.dangerous => false,
            Some(Preset::Text(value)) => *value == choice.value,
            Some(Preset::Values(values)) => values.contains(&choice.value),
            Some(Preset::Number(_)) | None => false,
        }
    }

    /// What a text or number field offers before anything is typed.
    pub fn default_text(&self) -> Option<String> {
        match self.default.as_ref().filter(|_| !self.dangerous && !self.kind.has_choices())? {
            Preset::Number(number) => Some(number.to_string()),
            Preset::Text(text) => Some(text.clone()),
            Preset::Values(_) => None,
        }
    }

    /// The allowed numbers in words, such as "from 1 to 40".
    pub fn range(&self) -> Option<String> {
        match (&self.min, &self.max) {
            (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
            (Some(min), None) => Some(format!("of at least {min}")),
            (None, Some(max)) => Some(format!("of at most {max}")),
            (None, None) => None,
        }
    }

    fn positions(&self, wanted: impl Fn(&Choice) -> bool) -> Vec<usize> {
        let choices = self.choices().iter().enumerate();
        choices.filter(|(_, choice)| wanted(choice)).map(|(position, _)| position).collect()
    }
}

fn yes() -> bool {
    true
}

fn is_true(flag: &bool) -> bool {
    *flag
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
