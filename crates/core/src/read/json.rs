//! Text to JSON: strictly first, then allowing harmless mistakes such as a trailing comma. A
//! cut-off document is never completed.

use std::collections::HashMap;

use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use serde_json::Value;

use super::findings::Findings;
use crate::{limits, text};

/// A missing comma stays an error, because an unescaped quotation mark looks like one.
const LENIENT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_single_quoted_strings: true,
    allow_loose_object_property_names: true,
    allow_missing_commas: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn document(input: &[u8], findings: &Findings) -> Option<Value> {
    if input.len() > limits::REQUEST_BYTES {
        findings.problem("", "larger than the limit of 2 MiB a request");
        return None;
    }
    match text::decode(input) {
        Ok(text) if text.trim().is_empty() => findings.nothing_to_ask(),
        Ok(text) => return parse(&text, "", findings),
        Err(error) => findings.problem("", error.to_string()),
    }
    None
}

pub fn parse(text: &str, path: &str, findings: &Findings) -> Option<Value> {
    let too_deep = format!("nested deeper than the nesting limit of {}", limits::NESTING);
    let parsed = serde_json::from_str(text).or_else(|strict| {
        if strict.to_string().starts_with("recursion limit") {
            return Err(too_deep.clone());
        }
        let value = jsonc_parser::parse_to_serde_value(without_fence(text), &LENIENT)
            .map_err(|_| explain(&strict))?;
        findings.repair(path, "was not strict JSON, but had one meaning");
        Ok(value)
    });
    match parsed {
        Ok(value) if depth(&value) <= limits::NESTING => match twice_given(without_fence(text)) {
            None => return Some(value),
            Some(key) => findings.problem(path, format!("one object has two values for {key}")),
        },
        Ok(_) => findings.problem(path, too_deep),
        Err(message) => findings.problem(path, message),
    }
    None
}

/// A key that an object has twice, with different values. Parsers quietly keep the last.
fn twice_given(text: &str) -> Option<String> {
    fn within(value: &ast::Value<'_>, text: &str) -> Option<String> {
        match value {
            ast::Value::Array(list) => list.elements.iter().find_map(|item| within(item, text)),
            ast::Value::Object(object) => {
                let mut seen = HashMap::new();
                object.properties.iter().find_map(|ast::ObjectProp { name, value, .. }| {
                    let written = &text[value.start()..value.end()];
                    match seen.insert(name.as_str(), written) {
                        Some(earlier) if earlier != written => Some(text::excerpt(name.as_str())),
                        _ => within(value, text),
                    }
                })
            }
            _ => None,
        }
    }
    within(&jsonc_parser::parse_to_ast(text, &Default::default(), &LENIENT).ok()?.value?, text)
}

fn explain(error: &serde_json::Error) -> String {
    if error.is_eof() {
        "the JSON is cut off before its end; send it again, whole".to_owned()
    } else {
        format!("not valid JSON: {error}")
    }
}

fn without_fence(text: &str) -> &str {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.and_then(|inner| inner.split_once('\n')).map_or(text, |(_language, code)| code)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
