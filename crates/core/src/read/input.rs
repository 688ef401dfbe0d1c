//! A call's bytes to a value, as JSON or as YAML.

use serde_json::Value;

use super::findings::Findings;
use super::syntax::{self, SyntaxError};
use super::{json, yaml};
use crate::{limits, text};

/// How JSON starts, with a comment or a string too.
const JSON_STARTS: [char; 6] = ['{', '[', '"', '\'', '`', '/'];

/// Without `is_yaml`, input is YAML if it cannot be JSON.
pub fn document(input: &[u8], is_yaml: bool, findings: &Findings) -> Option<Value> {
    let refuse = |why: String| {
        findings.problem("", why);
        None
    };
    let text = match text::decode(input) {
        _ if input.len() > limits::REQUEST_BYTES => {
            return refuse(SyntaxError::TooLarge.to_string());
        }
        Ok(text) => text,
        Err(why) => return refuse(why.to_string()),
    };
    // A tool that adds a byte order mark may do so to a file that has one.
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        findings.nothing_to_ask();
        return None;
    }
    let bare = syntax::without_fence(text);
    if bare.trim_start().starts_with(JSON_STARTS) && (!is_yaml || json::is_strict(bare)) {
        return json::parse(text, "", findings);
    }
    let mut count = findings.values.get();
    let parsed = yaml::parse(&with_plain_indents(bare), &mut count);
    findings.values.set(count);
    match parsed {
        Ok(Value::String(_)) if !is_yaml => {
            refuse("not valid JSON, but plain text; give an object with \"questions\"".into())
        }
        Ok(value) => Some(value),
        Err(why @ SyntaxError::Yaml { .. }) if !is_yaml => {
            refuse(format!("not valid JSON, and {why}"))
        }
        Err(why) => refuse(why.to_string()),
    }
}

/// Text copied from a web page is often indented with no-break spaces, which YAML takes for letters.
fn with_plain_indents(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (indent, rest) = line.split_at(line.find(|c| !" \u{a0}-".contains(c)).unwrap_or(0));
        plain += &indent.replace('\u{a0}', " ");
        plain += &rest.replacen(":\u{a0}", ": ", usize::from(!rest.contains(": ")));
    }
    plain
}
