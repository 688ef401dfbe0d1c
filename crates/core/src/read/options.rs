//! Reading a question's type, its options and which of them it recommends.

use serde_json::{Value, json};

use super::fields::{Field, Fields, holds};
use super::findings::suggestion;
use super::{content, names, review};
use crate::{Choice, Kind, Question, limits, text};

pub fn read(fields: &mut Fields<'_>, question: &mut Question) {
    let stated = fields.take(names::MULTIPLE);
    let multiple = stated.clone().and_then(Field::flag).unwrap_or(false);
    let choosing = if multiple { Kind::Multi } else { Kind::Single };
    let declared = fields.take(names::TYPE).and_then(|field| {
        let kind =
            field.one_of(&[(names::CHOOSING, choosing)]).or_else(|_| field.one_of(names::KINDS));
        Some((kind.map_err(|why| field.problem(why.to_string())).ok()?, field))
    });
    let items = fields.take(names::OPTIONS).map_or(Some(Vec::new()), items);
    let has_options = items.as_ref().is_none_or(|items| !items.is_empty());
    question.options = items.into_iter().flatten().filter_map(choice).collect();

    match (&declared, stated) {
        (Some((Kind::Single, _)), Some(field)) if multiple => {
            field.problem("the type allows one choice and this allows several; give only the type")
        }
        (Some((Kind::Multi, _)), Some(field)) if !multiple => {
            field.repair("ignored; the type is multi")
        }
        _ => {}
    }
    question.kind = match declared {
        None if has_options => choosing,
        None if fields.has(names::MIN) || fields.has(names::MAX) => Kind::Number,
        None => Kind::Text,
        Some((Kind::Single | Kind::Multi, field)) if !has_options => {
            field.repair("there are no options, so this was asked as text");
            Kind::Text
        }
        Some((Kind::Confirm, field)) if has_options && !make_yes_and_no(&mut question.options) => {
            field.repair("it has options of its own, so this was asked as single");
            Kind::Single
        }
        Some((Kind::Review, field)) if has_options => {
            if review::are_verdicts(question) {
                field.repair("a review has its own two options, so those given were left out");
            } else {
                field.problem("a review is approved or not; ask for a choice in another question");
            }
            question.options.clear();
            Kind::Review
        }
        Some((kind, field)) if has_options && !kind.has_choices() => {
            field.problem("this type takes no options; remove them, or use single or multi");
            kind
        }
        Some((kind, _)) => kind,
    };
    drop_own_words_option(question);
    if question.kind.has_choices()
        && question.kind != Kind::Review
        && let Some(field) = fields.take(names::RECOMMENDED)
    {
        for position in named_by(field, question) {
            question.options = question.choices().to_vec();
            question.options[position].recommended = true;
        }
    }
    if let Some(first) = question.options.iter_mut().find(|it| it.recommended)
        && let Some(field) = fields.take(names::REASON)
    {
        first.reason = first.reason.take().or(field.text());
    }
}

/// The options that a field names. A name that fits none, or several, is reported, not guessed at.
pub fn named_by(field: Field<'_>, question: &Question) -> Vec<usize> {
    let position = |name: String| {
        let found = find(question, &name);
        let why = match found[..] {
            [only] => return Some(only),
            [] => not_an_option(question, &name),
            _ => format!("{} fits more than one option", text::excerpt(&name)),
        };
        field.repair(&format!("ignored; {why}"));
        None
    };
    names_in(field.clone(), question)
        .into_iter()
        .take(limits::OPTIONS)
        .filter_map(position)
        .collect()
}

/// A name that matches an option exactly is never split or parsed.
fn names_in(mut field: Field<'_>, question: &Question) -> Vec<String> {
    let is_option = |name: &str| !find(question, name.trim()).is_empty();
    match &mut field.value {
        Value::String(name) if is_option(name) => return field.texts(),
        Value::Bool(false) if !is_option("false") => return Vec::new(),
        Value::String(list)
            if question.kind == Kind::Multi
                && list.split(',').take(limits::OPTIONS).all(is_option) =>
        {
            field.value = list.split(',').take(limits::OPTIONS).collect();
        }
        Value::Object(_) => {
            let Some(mut option) = field.object("an option") else { return Vec::new() };
            let name = option.take(names::VALUE).or(option.take(names::LABEL));
            option.finish();
            return name.map(Field::texts).unwrap_or_default();
        }
        _ => {}
    }
    field.listed_texts()
}

/// Like [`Question::choices_named`], for a name as a model writes it.
pub fn find(question: &Question, name: &str) -> Vec<usize> {
    question.choices_named(without_mark(name).unwrap_or(name))
}

pub fn not_an_option(question: &Question, name: &str) -> String {
    let values = question.choices().iter().map(|choice| choice.value.as_str());
    format!("{} is not an option{}", text::excerpt(name), suggestion(name, values))
}

fn items(field: Field<'_>) -> Option<Vec<Field<'_>>> {
    let (path, findings) = (field.path.clone(), field.findings);
    let field = field.inside(names::OPTION_LIST_WRAPPERS)?;
    if field.value.as_str().is_some_and(|text| text.contains([',', '\n', '|', ';'])) {
        field.problem("one string could be one option or several; give a list");
        return None;
    }
    let items = field.list()?;
    if items.len() > limits::OPTIONS {
        let message =
            format!("{} options; the limit is {} a question", items.len(), limits::OPTIONS);
        findings.problem(&path, message);
        return None;
    }
    Some(items)
}

fn choice(mut item: Field<'_>) -> Option<Choice> {
    if !item.value.is_array() && !item.value.is_object() && !holds(&item.value, names::SURE_LABEL) {
        item.value = json!({"label": item.value});
    }
    let findings = item.findings;
    let mut fields = item.inside(names::OPTION_WRAPPERS)?.object("an option")?;
    let value = fields.take(names::VALUE).and_then(Field::text);
    let Some(label) = fields.take(names::LABEL).and_then(Field::text).or(value.clone()) else {
        findings.problem(&fields.path_of("label"), "missing; give the option's text");
        return None;
    };
    let bare = without_mark(&label);
    let flagged = fields.take(names::RECOMMENDED).is_some_and(|field| {
        field.as_flag().unwrap_or_else(|| {
            field.repair("ignored; expected true or false");
            false
        })
    });
    let choice = Choice {
        label: bare.unwrap_or(&label).to_owned(),
        value: value.unwrap_or_else(|| bare.unwrap_or(&label).to_owned()),
        description: fields.take(names::DESCRIPTION).and_then(Field::text),
        preview: content::append(
            None,
            &[names::PREVIEW, names::CONTENT, names::MEDIA],
            &mut fields,
        ),
        recommended: flagged || bare.is_some(),
        reason: fields.take(names::REASON).and_then(Field::text),
        requires_text: fields.take(names::REQUIRES_TEXT).and_then(Field::flag).unwrap_or(false),
        generated: false,
    };
    fields.finish();
    Some(choice)
}

/// The label, if it carries a mark of being recommended, without that mark.
fn without_mark(label: &str) -> Option<&str> {
    let before = |mark: &&str| {
        let (bare, end) = label.split_at_checked(label.len().checked_sub(mark.len())?)?;
        end.eq_ignore_ascii_case(mark).then_some(bare)
    };
    let after = |mark: &&str| {
        let (start, bare) = label.split_at_checked(mark.len())?;
        start.eq_ignore_ascii_case(mark).then_some(bare)
    };
    let bare = names::RECOMMENDED_SUFFIXES.iter().find_map(before);
    let bare = bare.or_else(|| names::RECOMMENDED_PREFIXES.iter().find_map(after))?;
    Some(bare.trim()).filter(|bare| !bare.is_empty())
}

/// Gives a confirm's own two options the values `yes` and `no`, if that is what they say.
fn make_yes_and_no(options: &mut [Choice]) -> bool {
    let mut values: Vec<String> = options.iter().map(|it| it.value.to_lowercase()).collect();
    values.sort();
    let plain = values == ["no", "yes"];
    if plain {
        for choice in options {
            choice.value.make_ascii_lowercase();
        }
    }
    plain
}

/// A bare "Other" duplicates the built-in row for own words, and choosing it says nothing.
fn drop_own_words_option(question: &mut Question) {
    let is_bare_other = |choice: &Choice| {
        names::OTHER.contains(&choice.label.to_lowercase().trim_end_matches(['.', '…']))
            // Some dialects require a description of every option.
            && Choice { description: None, ..choice.clone() } == Choice::new(&choice.label, &choice.label)
    };
    if question.allow_other && !question.options.iter().all(is_bare_other) {
        question.options.retain(|choice| !is_bare_other(choice));
    }
}
