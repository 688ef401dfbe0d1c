//! Reading what makes a question a secret, and where its value goes.

use serde_json::Value;

use super::fields::{Field, Fields, as_flag};
use super::names::{self, Names};
use super::options::kind_named;
use crate::secret::dotenv;
use crate::{Kind, Question, text};

pub const TYPES: Names = &["secret", "password", "apikey", "credential", "token", "passphrase"];
pub const FLAGS: Names = &["secret", "issecret", "password", "ispassword"];
/// These mean a secret only on a question whose answer is typed.
const HIDING_FLAGS: Names =
    &["sensitive", "issensitive", "masked", "mask", "hideinput", "writeonly"];
/// Beside a type such as `text`, these may name one of [`TYPES`].
const SUBTYPES: Names = &["format", "inputtype", "subtype", "widget"];
const NAME: Names =
    &["name", "variable", "env", "envvar", "varname", "variablename", "envname", "secretname"];
/// The small schema shows only `file`, so models give that or guess.
const INTO: Names = &["into", "envfile", "file", "filepath", "path", "destination", "saveto"];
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
    let is_secret_type = |it: &Value| kind_named(it) == Some(Kind::Secret);
    let mut flags: Vec<_> =
        std::iter::from_fn(|| fields.take(FLAGS)).filter_map(Field::flag).collect();
    flags.push(fields.peek(names::TYPE).is_some_and(is_secret_type));
    let is_typed =
        |it: &Value| matches!(kind_named(it), Some(Kind::Text | Kind::Number | Kind::Secret));
    if !fields.has(names::OPTIONS) && fields.peek(names::TYPE).is_none_or(is_typed) {
        flags
            .extend(fields.take_if(HIDING_FLAGS, |it| as_flag(it).is_some()).and_then(Field::flag));
        flags.push(fields.take_if(SUBTYPES, is_secret_type).is_some());
        // On its own, `into` may as well be a branch to merge into.
        let into = fields.peek(&["into", "envfile"]).and_then(Value::as_str);
        let is_dotenv = |file: &str| fields.has(&["into"]) && dotenv::is_file_name(file.as_ref());
        flags.push(into.is_some_and(|file| fields.has(NAME) || is_dotenv(file)));
    }
    flags.contains(&true).then(|| SecretFields {
        name: fields
            .take(NAME)
            .or_else(|| fields.take_if(&["key"], |it| it.as_str().is_some_and(is_variable))),
        into: fields.take(INTO),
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

fn is_variable(word: &str) -> bool {
    dotenv::is_name(word) && !word.contains(char::is_lowercase)
}

/// The only word of the text that is spelled as a variable, or else such an id or header.
fn spelled_name(question: &Question) -> Option<String> {
    // Without the underscore it may be an abbreviation, such as API.
    let is_spelled = |it: &&str| is_variable(it) && it.contains('_');
    let words = question.text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut in_text = words.filter(is_spelled);
    let only = in_text.next().filter(|first| in_text.all(|other| other == *first));
    let id = Some(question.id.as_str()).filter(|id| is_variable(id));
    only.or(id).or(question.header.as_deref().filter(is_spelled)).map(String::from)
}
