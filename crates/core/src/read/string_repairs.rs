//! Repairs two mistakes that models make inside strings: double escaping, and leaked tool-call
//! markup. Text that could be code or a path is left alone.

use serde_json::Value;

/// Undoes one level of escaping, if the text was escaped twice.
pub fn unescaped(text: &str) -> Option<String> {
    if !text.is_ascii() || text.contains(['`', '\n']) {
        return None;
    }
    // A lone escape, as in "write \u00e9", is meant literally.
    let joins_a_word = |(at, _): (usize, &str)| {
        let after = text.get(at + r"\u0000".len()..).unwrap_or_default();
        text[..at].ends_with(char::is_alphanumeric)
            || after.starts_with(|c: char| c.is_alphabetic() || c == '\\')
    };
    // Between two small letters, as in "a\n\nb", no paragraph ends.
    let parts_paragraphs = |(at, gap): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + gap.len()..]);
        let ends_one = before.ends_with(['.', '?', '!', ':', ')', '*']);
        let starts_one =
            after.starts_with(|c: char| c.is_uppercase() || c.is_numeric() || "-*#".contains(c));
        let goes_on = after.starts_with(|c: char| c.is_alphabetic() || c == '\\');
        ends_one && (starts_one || goes_on) || starts_one && before.ends_with(char::is_alphanumeric)
    };
    let first_gap = text.match_indices(r"\n\n").find(|it| parts_paragraphs(*it));
    let (at, _) = first_gap.or_else(|| text.match_indices(r"\u").find(|it| joins_a_word(*it)))?;
    if is_enclosed(&text[..at]) {
        return None;
    }
    let quoted = format!("\"{}\"", text.replace("\\\"", "\"").replace('"', "\\\""));
    let meant: String = serde_json::from_str(&quoted).ok()?;
    // A remaining backslash, or one that began `\bin` or `\temp`, means that this is a path.
    let is_path = meant.contains(['\\', '\t', '\u{8}', '\u{c}']) || text.contains(r":\");
    // Nobody escapes a control character twice in order to have it removed.
    (!is_path && crate::text::clean(&meant) == meant).then_some(meant)
}

/// Whether what follows `before` is inside quotes or square brackets, as code is.
fn is_enclosed(before: &str) -> bool {
    let opens_quote = |at: usize| !before[..at].ends_with(char::is_alphanumeric);
    before.matches('"').count() % 2 == 1
        || before.rfind('\'').is_some_and(opens_quote)
        || before.rfind('[') > before.rfind(']')
}

/// Splits a value into which the model's own tool-call markup has run, as in
/// `Ship it?</question><parameter name="choices">[…]`: the true value, and the fields after it.
pub fn leaked(key: &str, text: &str) -> Option<(String, Vec<(String, Value)>)> {
    const OPENING: &str = "<parameter name=\"";
    let without_closing = |part: &str, name: &str| {
        let part = part.trim_end();
        let closed = part.strip_suffix(&format!("</{name}>")).or(part.strip_suffix("</parameter>"));
        closed.map(|part| part.trim().to_owned())
    };
    let mut parts = text.split(OPENING);
    let own =
        without_closing(parts.next()?, key).filter(|own| own.matches('`').count() % 2 == 0)?;
    let field = |part: &str| {
        let (name, value) = part.split_once("\">")?;
        let value = without_closing(value, name).unwrap_or_else(|| value.trim().to_owned());
        Some((name.to_owned(), Value::String(value)))
    };
    let fields: Vec<_> = parts.map(field).collect::<Option<_>>()?;
    (!fields.is_empty() && !own.contains("<parameter")).then_some((own, fields))
}
