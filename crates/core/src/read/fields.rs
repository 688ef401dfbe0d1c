//! Taking typed values out of loose JSON. A method that returns `None` for a value that is there
//! has recorded the problem.

use serde_json::{Map, Number, Value};

use super::extras::{self, Extra};
use super::findings::{Findings, suggestion};
use super::names::{self, Names, normalise};
use super::{describe, json, string_repairs, syntax};
use crate::answer::{parse_number, tidy};
use crate::text;

#[derive(Debug, thiserror::Error)]
#[error("{given} is not one of {}{close}", known.join(", "))]
pub struct UnknownName {
    given: String,
    known: Vec<&'static str>,
    /// From [`suggestion`].
    close: String,
}

/// One value and where in the call it stands.
#[derive(Clone)]
pub struct Field<'a> {
    pub path: String,
    pub value: Value,
    pub findings: &'a Findings,
}

/// The members of an object that have not been taken yet.
pub struct Fields<'a> {
    path: String,
    members: Vec<Member>,
    findings: &'a Findings,
}

struct Member {
    name: String,
    key: String,
    value: Value,
}

impl<'a> Field<'a> {
    pub fn root(value: Value, findings: &'a Findings) -> Self {
        Self { path: String::new(), value, findings }
    }

    pub fn problem(&self, message: impl Into<String>) {
        self.findings.problem(&self.path, message);
    }

    pub fn repair(&self, message: &str) {
        self.findings.repair(&self.path, message);
    }

    /// A copy to read one value from. It leaves out what a list or an object holds, which may be much.
    pub fn shallow(&self) -> Self {
        let value = match &self.value {
            Value::Array(_) => Value::Array(Vec::new()),
            Value::Object(_) => Value::Object(Map::new()),
            other => other.clone(),
        };
        Self { path: self.path.clone(), value, findings: self.findings }
    }

    pub fn item(&self, index: usize, value: Value) -> Self {
        Self { path: format!("{}[{index}]", self.path), value, findings: self.findings }
    }

    /// Opens JSON that was sent as a string, however many times over.
    pub fn unwrapped(mut self) -> Option<Self> {
        while let Some(text) = self.value.as_str().map(|it| it.trim_start_matches('\u{feff}'))
            && text.trim_start().trim_start_matches(['"', '\\']).starts_with(['[', '{', '`'])
        {
            self.value = json::parse(text, &self.path, self.findings)?;
            self.repair("was JSON inside a string, and was read as JSON");
        }
        Some(self)
    }

    /// The items of a list. One item where a list belongs is a list of one.
    pub fn list(self) -> Option<Vec<Self>> {
        let Self { path, value, findings } = self.inside(names::LIST_WRAPPERS)?;
        let items = match value {
            Value::Array(items) => items,
            Value::Object(members) if is_counted(&members) => members.into_values().collect(),
            one => vec![one],
        };
        let present =
            items.into_iter().enumerate().filter(|(_, value)| !value.is_null() && value != "");
        let field = |(index, value)| Self { path: format!("{path}[{index}]"), value, findings };
        Some(present.map(field).collect())
    }

    pub fn object(self, expected: &str) -> Option<Fields<'a>> {
        let field = self.unwrapped()?;
        let Value::Object(members) = field.value else { return field.expected(expected) };
        let mut fields = Fields { path: field.path, members: Vec::new(), findings: field.findings };
        for (key, value) in members {
            match value.as_str().and_then(|text| string_repairs::leaked(&key, text)) {
                Some((own, following)) => {
                    fields.findings.repair(
                        &fields.path_of(&key),
                        "held the markup of further fields, which were split off",
                    );
                    fields.add(key, own.into());
                    for (key, value) in following {
                        fields.add(key, value);
                    }
                }
                None => fields.add(key, value),
            }
        }
        Some(fields)
    }

    /// Cleaned and trimmed text; `None` when blank.
    pub fn text(self) -> Option<String> {
        self.markdown().map(|text| text.trim().to_owned())
    }

    /// Like [`Field::text`], but keeps the indentation of a first line.
    pub fn markdown(mut self) -> Option<String> {
        if let Some(meant) = self.value.as_str().and_then(string_repairs::unescaped) {
            self.repair("was escaped twice, and was unescaped");
            self.value = meant.into();
        }
        self.code()
    }

    /// Text with no repair of escapes, so that every backslash stays.
    pub fn code(self) -> Option<String> {
        let raw = match &self.value {
            Value::String(text) => text.replace("\r\n", "\n"),
            Value::Number(_) | Value::Bool(_) => self.value.to_string(),
            _ => return self.expected("text"),
        };
        let cleaned = text::clean(&raw);
        if cleaned.len() < raw.len() {
            self.repair("control characters were removed");
        }
        (!cleaned.trim().is_empty()).then_some(cleaned)
    }

    /// A list of names, or one name. A name may look like JSON, so a string is never opened.
    pub fn texts(self) -> Vec<String> {
        let items = if self.value.is_array() { self.list() } else { Some(vec![self]) };
        items.into_iter().flatten().filter_map(Field::text).collect()
    }

    /// Like [`Field::texts`], but a string that holds a JSON list is read as that list.
    pub fn listed_texts(self) -> Vec<String> {
        let is_list = |text| json::strict(text).is_some_and(|it| it.is_array());
        let field =
            if self.value.as_str().is_some_and(is_list) { self.unwrapped() } else { Some(self) };
        field.map(Field::texts).unwrap_or_default()
    }

    pub fn flag(self) -> Option<bool> {
        self.as_flag().or_else(|| self.expected("true or false"))
    }

    /// Like [`Field::flag`], but records no problem for another kind of value.
    pub fn as_flag(&self) -> Option<bool> {
        as_flag(&self.value)
    }

    pub fn number(self) -> Option<Number> {
        let number = match &self.value {
            Value::Number(number) => Some(tidy(number.clone())),
            Value::String(text) => parse_number(text).or_else(|| text.parse().ok().map(tidy)),
            _ => None,
        };
        number.or_else(|| self.expected("a number"))
    }

    /// The value that `table` gives for this name.
    pub fn one_of<T: Copy>(&self, table: &[(Names, T)]) -> Result<T, UnknownName> {
        let name = normalise(self.value.as_str().unwrap_or_default());
        let row = table.iter().find(|(names, _)| names.contains(&name.as_str()));
        row.map(|(_, value)| *value).ok_or_else(|| {
            let known: Vec<&str> =
                table.iter().filter_map(|(names, _)| names.first().copied()).collect();
            let close = suggestion(&name, known.iter().copied());
            UnknownName { given: describe(&self.value), known, close }
        })
    }

    fn expected<T>(&self, expected: &str) -> Option<T> {
        self.problem(format!("expected {expected}, got {}", describe(&self.value)));
        None
    }
}

impl<'a> Fields<'a> {
    pub fn findings(&self) -> &'a Findings {
        self.findings
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.members.iter().any(|member| names.contains(&member.name.as_str()))
    }

    /// Models that must fill every field send null, `""` or `[]` for those they do not mean.
    pub fn add(&mut self, key: String, value: Value) {
        let name = normalise(&key);
        let is_blank = match &value {
            Value::String(text) if text == "null" => {
                names::NEVER_TEXT.concat().contains(&name.as_str())
            }
            Value::String(text) => text.trim().is_empty(),
            Value::Array(items) => items.is_empty(),
            other => other.is_null(),
        };
        let is_irrelevant =
            names::IRRELEVANT.contains(&name.as_str()) && !extras::is_material(&key, &value);
        if !is_blank && !is_irrelevant {
            self.members.push(Member { name, key, value });
        }
    }

    pub fn peek(&self, names: &[&str]) -> Option<&Value> {
        self.members.iter().find(|it| names.contains(&it.name.as_str())).map(|it| &it.value)
    }

    pub fn take(&mut self, names: &[&str]) -> Option<Field<'a>> {
        self.take_if(names, |_| true)
    }

    /// Leaves a member whose value does not fit, so that it is shown as an unknown one.
    pub fn take_if(&mut self, names: &[&str], fits: impl Fn(&Value) -> bool) -> Option<Field<'a>> {
        let position = |name: &&str| {
            self.members.iter().position(|member| member.name == *name && fits(&member.value))
        };
        let Member { key, value, .. } = self.members.remove(names.iter().find_map(position)?);
        Some(Field { path: self.path_of(&key), value, findings: self.findings })
    }

    /// Has a value that could not be used shown, as an unknown member is.
    pub fn put_back(&mut self, key: &str, value: Value) {
        self.members.push(Member { name: String::new(), key: key.to_owned(), value });
    }

    pub fn path_of(&self, key: &str) -> String {
        let plain = key.len() <= 40 && key.chars().all(|c| c.is_alphanumeric() || c == '_');
        let key = if plain { key.to_owned() } else { text::excerpt(key) };
        if self.path.is_empty() { key } else { format!("{}.{key}", self.path) }
    }

    /// What is left, as an object again.
    pub fn into_field(self) -> Field<'a> {
        let members = self.members.into_iter().map(|member| (member.key, member.value));
        Field { path: self.path, value: members.collect(), findings: self.findings }
    }

    /// The members that were not read and have something to show, other than the `shown` texts.
    /// The model is told of every one.
    pub fn into_extras(mut self, shown: &[&str]) -> Vec<Extra> {
        let (mut extras, mut size) = (Vec::new(), 0);
        for Member { key, value, name } in std::mem::take(&mut self.members) {
            let path = self.path_of(&key);
            let is_shown = value.as_str().is_some_and(|text| shown.contains(&text.trim()));
            let extra = Extra { name: key, value };
            if names::ANSWERS.contains(&name.as_str()) && !extras::is_suggestion(&extra.value) {
                self.findings.repair(&path, "ignored; only the person answers");
            } else if is_shown || !extras::is_material(&extra.name, &extra.value) {
                self.findings.repair(&path, "ignored");
            } else {
                size += syntax::size(&extra.value);
                if size > extras::MOST_VALUES {
                    let limit = extras::MOST_VALUES;
                    let why = format!("unknown fields are shown up to a limit of {limit} values");
                    self.findings.problem(&path, why);
                    break;
                }
                self.findings.repair(&path, "has no meaning here, and was shown as text");
                extras.push(extra);
            }
        }
        extras
    }

    /// For an object with nowhere to show an unknown member, which is then refused.
    pub fn finish(self) {
        for Member { key, value, .. } in &self.members {
            match extras::has_prose(value) || !is_scalar(value) {
                true => self.findings.problem(&self.path_of(key), "is not a field here; remove it"),
                false => self.findings.repair(&self.path_of(key), "ignored"),
            }
        }
    }
}

pub fn as_flag(value: &Value) -> Option<bool> {
    let value = Some(value).filter(|it| is_scalar(it))?;
    match value.as_str().map_or_else(|| value.to_string(), normalise).as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

pub fn is_scalar(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

/// Whether a value is an object with one of `names`, or a string that holds a whole such object.
pub fn holds(value: &Value, names: Names) -> bool {
    match value {
        Value::Object(members) => {
            members.keys().any(|key| names.contains(&normalise(key).as_str()))
        }
        Value::String(text) if text.trim_start().starts_with('{') => {
            json::strict(text).is_some_and(|inner| holds(&inner, names))
        }
        _ => false,
    }
}

/// Whether an object is really a list, because it has the keys 0, 1, 2, … or 1, 2, 3, ….
pub fn is_counted(members: &Map<String, Value>) -> bool {
    let counts_from = |first: usize| {
        !members.is_empty() && members.keys().zip(first..).all(|(key, n)| *key == n.to_string())
    };
    counts_from(0) || counts_from(1)
}
