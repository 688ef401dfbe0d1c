//! Reading a question's type and its options.

use serde_json::Value;

use super::fields::{Field, Fields};
use super::names::{self, normalise};
use super::{choice, extras, option_list, recommendation, review};
use crate::{Choice, Kind, Question, text};

pub fn read(fields: &mut Fields<'_>, question: &mut Question) {
    let stated = fields.take(names::MULTIPLE).or_else(|| selection_mode(fields));
    let flag = stated.as_ref().and_then(|field| field.shallow().flag());
    let multiple = flag.unwrap_or(false);
    let allows_several = fields.peek(names::MOST_CHOSEN).and_then(Value::as_u64) > Some(1);
    let choosing = if flag.unwrap_or(allows_several) { Kind::Multi } else { Kind::Single };
    let told_by_flag = if flag.is_some() { names::MULTIPLE_CHOICE } else { &[] };
    let declared = fields.take(names::TYPE).or_else(|| fields.take_if(names::METHOD, is_type));
    let declared = declared.and_then(|field| {
        let kind = field.one_of(&[(names::CHOOSING, choosing), (told_by_flag, choosing)]);
        let kind = kind.or_else(|_| field.one_of(names::KINDS));
        Some((kind.map_err(|why| field.problem(why.to_string())).ok()?, field))
    });
    let listed = take_list(fields, declared.as_ref().map(|(kind, _)| *kind));
    let items = listed.map_or(Some(Vec::new()), option_list::items);
    let is_refused = items.is_none();
    let options = choice::read_all(items.unwrap_or_default());
    question.options = options.choices;
    if options.is_only_typing {
        return ask_as_text(question);
    }
    let has_options = is_refused || !question.options.is_empty();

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
    if question.kind.has_choices() && question.kind != Kind::Review {
        recommendation::read(fields, question, &options.positions);
    }
    drop_own_words_option(question);
}

/// Whether a label only repeats the built-in row for own words.
pub fn is_other(label: &str) -> bool {
    names::OTHER.contains(&label.to_lowercase().trim_end_matches(['.', '…']))
}

pub fn kind_named(value: &Value) -> Option<Kind> {
    let name = normalise(value.as_str()?);
    names::KINDS.iter().find(|(names, _)| names.contains(&name.as_str())).map(|(_, kind)| *kind)
}

fn is_type(value: &Value) -> bool {
    kind_named(value).is_some() || value.as_str().is_some_and(|it| names::CHOOSING.contains(&it))
}

/// A field that says "single" or "multi", as the flag that it amounts to.
fn selection_mode<'a>(fields: &mut Fields<'a>) -> Option<Field<'a>> {
    let is_mode = |value: &Value| matches!(kind_named(value), Some(Kind::Single | Kind::Multi));
    let field = fields.take_if(names::SELECTION_MODE, is_mode)?;
    Some(Field { value: (kind_named(&field.value) == Some(Kind::Multi)).into(), ..field })
}

/// Vaguer names count only where nothing else can be meant.
fn take_list<'a>(fields: &mut Fields<'a>, declared: Option<Kind>) -> Option<Field<'a>> {
    let vague = match declared {
        Some(Kind::Single | Kind::Multi) => names::LISTS,
        None => names::LIKELY_OPTIONS,
        Some(_) => &[],
    };
    fields.take(names::OPTIONS).or_else(|| fields.take_if(vague, extras::is_several))
}

/// For tools that need an option even where the person is only to type.
fn ask_as_text(question: &mut Question) {
    let Choice { label, description, preview, reason, .. } = question.options.remove(0);
    let label = match question.placeholder {
        Some(_) => Some(label),
        None => question.placeholder.replace(label),
    };
    let parts = [question.context.take(), label, description, reason, preview];
    (question.kind, question.context) = (Kind::Text, extras::join(parts.into_iter().flatten()));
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
        is_other(&choice.label)
            // Some dialects require a description of every option.
            && Choice { description: None, ..choice.clone() } == Choice::new(&choice.label, &choice.label)
    };
    if !question.allow_other || question.options.iter().all(is_bare_other) {
        return;
    }
    question.options.retain(|choice| {
        if !is_bare_other(choice) {
            return true;
        }
        // What it says of the words that are wanted goes to the built-in row, if that has room.
        match choice.description.as_deref().filter(|it| extras::has_prose(&Value::from(*it))) {
            Some(_) if question.placeholder.is_some() => return true,
            Some(hint) => {
                question.placeholder = Some(format!("{}: {}", choice.label, text::one_line(hint)))
            }
            None => {}
        }
        false
    });
}
