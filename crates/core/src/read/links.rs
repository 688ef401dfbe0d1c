//! Checking what questions say of each other: ids, `when` and `dependsOn`.

use std::collections::{HashMap, HashSet};

use super::findings::{Findings, suggestion};
use super::question::Unlinked;
use super::{options, recommendation};
use crate::answer::parse_number;
use crate::{Kind, Question, When, text};

#[derive(Debug, thiserror::Error)]
enum WhenError {
    /// Worded by [`recommendation::not_an_option`], as it is for a recommendation or a default.
    #[error("{0}")]
    NotAnOption(String),
    #[error("must name a question whose answer is an option, number or text")]
    NotComparable,
}

pub fn resolve(mut items: Vec<Unlinked>, findings: &Findings) -> Vec<Question> {
    let positions = assign_ids(&mut items, findings);
    let unknown = |id: &str| {
        let close = suggestion(id, positions.keys().map(String::as_str));
        format!("no question has the id {}{close}", text::excerpt(id))
    };
    for position in 0..items.len() {
        let (earlier, rest) = items.split_at_mut(position);
        let Unlinked { path, question } = &mut rest[0];
        for id in question.depends_on.iter().filter(|id| !positions.contains_key(*id)) {
            findings.problem(&format!("{path}.dependsOn"), unknown(id));
        }
        let Some(when) = &mut question.when else { continue };
        let path = format!("{path}.when");
        match positions.get(&when.id).map(|premise| earlier.get(*premise)) {
            None => findings.problem(&path, unknown(&when.id)),
            Some(None) => findings.problem(&path, "must name a question that comes earlier"),
            Some(Some(premise)) => match values_of(&premise.question, &when.is) {
                Ok(values) => when.is = values,
                Err(why) => findings.problem(&path, why.to_string()),
            },
        }
    }
    for item in
        in_a_circle(&items, &positions).into_iter().filter(|it| !it.question.depends_on.is_empty())
    {
        findings.problem(&format!("{}.dependsOn", item.path), "leads into a circle");
    }
    items.into_iter().map(|item| item.question).collect()
}

/// Fills in `q1`, `q2`, … around the ids that were given, and returns each id's position.
fn assign_ids(items: &mut [Unlinked], findings: &Findings) -> HashMap<String, usize> {
    let mut positions = HashMap::new();
    for (position, Unlinked { path, question }) in items.iter().enumerate() {
        let first = *positions.entry(question.id.clone()).or_insert(position);
        if first != position && !question.id.is_empty() {
            let (id, other) = (text::excerpt(&question.id), &items[first].path);
            findings.problem(&format!("{path}.id"), format!("{id} is also the id of {other}"));
        }
    }
    positions.remove("");
    for (position, Unlinked { question, .. }) in items.iter_mut().enumerate() {
        if question.id.is_empty() {
            let mut ids = (position + 1..).map(|number| format!("q{number}"));
            question.id = ids.find(|id| !positions.contains_key(id)).unwrap_or_default();
            positions.insert(question.id.clone(), position);
        }
    }
    positions
}

/// The values of `premise` that `names` stand for, as its answers will be compared.
fn values_of(premise: &Question, names: &[String]) -> Result<Vec<String>, WhenError> {
    let mut values = Vec::new();
    for name in names {
        match premise.kind {
            Kind::Single | Kind::Multi | Kind::Confirm | Kind::Review => {
                values.push(match recommendation::find(premise, name).first() {
                    Some(first) => premise.choices()[*first].value.clone(),
                    None if premise.allow_other && options::is_other(name) => {
                        When::OWN_WORDS.into()
                    }
                    None => {
                        let why = recommendation::not_an_option(premise, name);
                        return Err(WhenError::NotAnOption(why));
                    }
                });
            }
            Kind::Number => values.push(parse_number(name).map_or(name.clone(), |n| n.to_string())),
            Kind::Text => values.push(name.clone()),
            Kind::Secret | Kind::Image | Kind::Info => return Err(WhenError::NotComparable),
        }
    }
    Ok(values)
}

/// The questions that are in a dependency cycle, or depend on one.
fn in_a_circle<'a>(items: &'a [Unlinked], known: &HashMap<String, usize>) -> Vec<&'a Unlinked> {
    let mut left: Vec<&Unlinked> = items.iter().collect();
    let mut settled: HashSet<&str> = HashSet::new();
    loop {
        let before = left.len();
        left.retain(|Unlinked { question, .. }| {
            let mut premises = question.premises().filter(|id| known.contains_key(*id));
            let waits = premises.any(|id| !settled.contains(id.as_str()));
            if !waits {
                settled.insert(&question.id);
            }
            waits
        });
        if left.len() == before {
            return left;
        }
    }
}
