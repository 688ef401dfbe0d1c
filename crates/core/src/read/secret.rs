//! Reading what makes a question a secret, and where its value goes.

use super::fields::{Field, Fields};
use super::names::{self, Names};
use crate::secret::dotenv;
use crate::{Kind, Question, text};

pub const TYPES: Names = &["secret", "password", "apikey", "credential"];
const FLAGS: Names = &["secret", "issecret", "password", "ispassword"];
const NAME: Names = &["name", "variable", "env", "envvar"];
const INTO: Names = &["into", "envfile"];
/// The small schema shows only this field, so models give it for `into`.
const FILE: Names = &["file"];
const LONGEST_NAME: usize = 100;

/// The fields of a secret question. They are taken before any other, since `name` means something
/// else on other questions.
pub struct SecretFields<'a> {
    name: Option<Field<'a>>,
    into: Option<Field<'a>>,
    /// Where a missing `name` would stand.
    name_path: String,
}

/// `None` for a question that asks for no secret.
pub fn take<'a>(fields: &mut Fields<'a>) -> Option<SecretFields<'a>> {
    let flags: Vec<_> = std::iter::from_fn(|| fields.take(FLAGS)).filter_map(Field::flag).collect();
    let declared = fields.peek(names::TYPE).and_then(|it| it.as_str()).map(names::normalise);
    let is_secret = flags.contains(&true)
        || fields.has(INTO)
        || declared.is_some_and(|it| TYPES.contains(&it.as_str()));
    is_secret.then(|| SecretFields {
        name: fields.take(NAME),
        into: fields.take(INTO).or_else(|| fields.take(FILE)),
        name_path: fields.path_of("name"),
    })
}

impl SecretFields<'_> {
    /// Makes a secret of `question`, whose type and options have been read.
    pub fn apply(self, question: &mut Question, path: &str, findings: &super::Findings) {
        if !matches!(question.kind, Kind::Secret | Kind::Text | Kind::Number) {
            findings.problem(path, "a secret is typed; give it the type secret, and no options");
        }
        question.kind = Kind::Secret;
        question.into = self.into.and_then(Field::code).map(|it| it.trim().to_owned());
        let is_name = |name: &String| dotenv::is_name(name) && name.len() <= LONGEST_NAME;
        let given = self.name.and_then(Field::text);
        question.secret_name = match (given.or_else(|| spelled_name(question)), &question.into) {
            (Some(name), _) if is_name(&name) => Some(name),
            (name, None) => {
                let words = name.or(question.header.clone()).unwrap_or(question.id.clone());
                let name = text::slug(&words, LONGEST_NAME).to_uppercase().replace('-', "_");
                Some(Some(name).filter(is_name).unwrap_or("SECRET".into()))
            }
            (_, Some(_)) => {
                let why =
                    "into needs the variable's name, of letters, digits and _, as in STRIPE_KEY";
                findings.problem(&self.name_path, why);
                None
            }
        };
    }
}

/// The only word of the text that is spelled as a variable, or else such an id or header.
fn spelled_name(question: &Question) -> Option<String> {
    let is_variable = |it: &&str| dotenv::is_name(it) && !it.contains(char::is_lowercase);
    let words = question.text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut in_text = words.filter(is_variable).filter(|word| word.contains('_'));
    let only = in_text.next().filter(|first| in_text.all(|other| other == *first));
    let mut labels = [&question.id].into_iter().chain(&question.header).map(String::as_str);
    only.or(labels.find(is_variable)).map(String::from)
}
