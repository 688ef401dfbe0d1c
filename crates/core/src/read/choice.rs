//! Reading each option. A repair of its text is taken back if it would make two options equal.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::extras::{self, Extra};
use super::fields::{Field, holds, is_scalar};
use super::{content, marks, names, string_repairs};
use crate::{Choice, text};

#[derive(Default)]
pub struct Options {
    pub choices: Vec<Choice>,
    /// Where each stood in the call's list.
    pub positions: Vec<usize>,
    /// Whether the only option is one that stands for typing.
    pub is_only_typing: bool,
}

/// An option whose label and value still depend on the other options.
struct Unsettled {
    choice: Choice,
    label: Spelling,
    value: Option<Spelling>,
    is_freeform: bool,
}

#[derive(Clone)]
struct Spelling {
    written: String,
    /// As written, but safe to show.
    cleaned: String,
    repaired: String,
}

pub fn read_all(items: Vec<Field<'_>>) -> Options {
    let read = |(position, item)| Some((position, read(item)?));
    let (positions, mut options): (Vec<usize>, Vec<Unsettled>) =
        items.into_iter().enumerate().filter_map(read).unzip();
    let is_star_a_mark = marks::is_star_a_mark(options.iter().map(|it| it.label.repaired.as_str()));
    for Unsettled { choice, label, .. } in &mut options {
        if let Some(bare) = marks::without_marks(&label.repaired, is_star_a_mark) {
            (label.repaired, choice.recommended) = (bare.to_owned(), true);
        }
    }
    let labels = distinct(options.iter().map(|it| &it.label).collect());
    let values =
        distinct(options.iter().map(|it| it.value.as_ref().unwrap_or(&it.label)).collect());
    let is_only_typing = matches!(&options[..], [only] if only.is_freeform);
    let settled = options.into_iter().zip(labels.into_iter().zip(values));
    let choices = settled.map(|(it, (label, value))| Choice { label, value, ..it.choice });
    Options { choices: choices.collect(), positions, is_only_typing }
}

fn read(mut item: Field<'_>) -> Option<Unsettled> {
    if is_blank(&item.value) {
        item.repair("ignored; it is blank");
        return None;
    }
    let as_string = item.value.as_str().map(String::from);
    if is_scalar(&item.value) && !holds(&item.value, names::SURE_LABEL) {
        item.value = json!({"label": item.value});
    }
    let findings = item.findings;
    let mut fields = item.inside(names::OPTION_WRAPPERS)?.object("an option")?;
    let value = fields.take(names::VALUE).and_then(Spelling::of);
    let label = fields.take(names::LABEL).and_then(Spelling::of).or(value.clone());
    let Some(mut label) =
        label.or_else(|| Spelling::of(fields.take_if(names::LAST_LABEL, is_scalar)?))
    else {
        findings.problem(&fields.path_of("label"), "missing; give the option's text");
        return None;
    };
    if let Some(written) = as_string {
        (label.cleaned, label.written) = (text::clean(&written).trim().to_owned(), written);
    }
    // Words here may say "only if…", so they are shown and not taken for a yes.
    let recommended = fields.take_if(names::RECOMMENDED, |it| !extras::has_prose(it));
    let recommended = recommended.is_some_and(|field| {
        field.as_flag().unwrap_or_else(|| {
            field.repair("ignored; expected true or false");
            false
        })
    });
    let is_freeform = fields.take(names::FREEFORM).and_then(Field::flag).unwrap_or(false);
    let requires_text = fields.take(names::REQUIRES_TEXT).and_then(Field::flag).unwrap_or(false);
    let description = fields.take_if(names::DESCRIPTION, is_scalar).and_then(Field::text);
    let preview = content::append(None, content::OF_OPTION, &mut fields);
    let reason = fields.take_if(names::REASON, is_scalar).and_then(Field::text);

    let extras = fields.into_extras(&[&label.cleaned, description.as_deref().unwrap_or_default()]);
    let (lines, blocks): (Vec<_>, Vec<_>) =
        extras.into_iter().partition(|it| it.as_line().is_some());
    let lines: Vec<String> =
        description.into_iter().chain(lines.iter().filter_map(Extra::as_line)).collect();
    let choice = Choice {
        description: (!lines.is_empty()).then(|| lines.join("\n")),
        preview: extras::append(preview, &blocks),
        recommended,
        reason,
        requires_text: requires_text || is_freeform,
        ..Choice::default()
    };
    Some(Unsettled { choice, label, value, is_freeform })
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::String(text) => text.trim().is_empty(),
        Value::Object(members) => members.values().all(is_blank),
        other => other.is_null(),
    }
}

impl Spelling {
    fn of(field: Field<'_>) -> Option<Self> {
        let cleaned = field.shallow().code()?.trim().to_owned();
        let written = field.value.as_str().unwrap_or(&cleaned).to_owned();
        // A label is seldom two paragraphs, so `\n` alone is what it is about.
        let unescaped = string_repairs::unescaped(&cleaned).filter(|_| cleaned.contains(r"\u"));
        if unescaped.is_some() {
            field.repair("was escaped twice, and was unescaped");
        }
        Some(Self { repaired: unescaped.unwrap_or(cleaned.clone()), written, cleaned })
    }

    /// The text with this many steps of repair taken back. The last shows every space.
    fn reading(&self, steps_back: usize) -> String {
        match steps_back {
            0 => self.repaired.clone(),
            1 => self.cleaned.clone(),
            _ => {
                let quoted = format!("{:?}", self.written);
                let is_visible = text::clean(&quoted) == quoted;
                if is_visible { quoted } else { format!("\"{}\"", self.written.escape_default()) }
            }
        }
    }
}

/// The most repaired readings in which all that was written differently still differs.
fn distinct(spellings: Vec<&Spelling>) -> Vec<String> {
    const QUOTED: usize = 2;
    let mut steps = vec![0; spellings.len()];
    loop {
        let readings: Vec<String> =
            spellings.iter().zip(&steps).map(|(it, steps)| it.reading(*steps)).collect();
        let mut equal: HashMap<&str, Vec<usize>> = HashMap::new();
        for (position, reading) in readings.iter().enumerate() {
            equal.entry(reading).or_default().push(position);
        }
        let mut is_settled = true;
        for mut group in equal.into_values() {
            if group.iter().all(|at| spellings[*at].written == spellings[group[0]].written) {
                continue;
            }
            group.retain(|at| steps[*at] < QUOTED);
            let is_changed = |at: &usize| readings[*at] != spellings[*at].written;
            // What stands as it was written is quoted only if it looks like another's quotation.
            if group.iter().any(is_changed) {
                group.retain(is_changed);
            }
            for at in group {
                (steps[at], is_settled) = (steps[at] + 1, false);
            }
        }
        if is_settled {
            return readings;
        }
    }
}
