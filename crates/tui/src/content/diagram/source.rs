//! Getting a label's text through Mermaid, which takes it for HTML.

use merman::entities::decode_mermaid_entities_to_unicode;
use querent_core::text;

/// A letter as wide as `<`, which stands in for it while merman has the text.
const LESS_THAN: &str = "\u{1438}";
const STYLE_TAGS: [&str; 9] = ["b", "i", "u", "em", "strong", "code", "small", "sub", "sup"];

/// Otherwise `x < 2` comes back as `x &lt; 2`, and `List<User>` as `List`.
pub fn hide_less_than(source: &str) -> String {
    let mut parts = source.split('<');
    let mut hidden = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_arrow = ["--", "-.", "==", "|", ".."].iter().any(|it| part.starts_with(it));
        let is_doubled = part.is_empty() || hidden.ends_with('<');
        let is_syntax = is_arrow || is_doubled || tag(part).is_some();
        hidden.extend([if is_syntax { "<" } else { LESS_THAN }, part]);
    }
    hidden
}

/// What the tag that `text` starts with stands for, and the text after it. Its `<` is left out.
fn tag(text: &str) -> Option<(&'static str, &str)> {
    let (name, rest) = text.split_once('>')?;
    match name.trim_matches(['/', ' ']).to_ascii_lowercase().as_str() {
        "br" => Some(("\n", rest)),
        name if STYLE_TAGS.contains(&name) => Some(("", rest)),
        _ => None,
    }
}

/// A flowchart without the mistakes that models often make, and that Mermaid refuses.
pub fn repaired(source: &str) -> String {
    let lines = source.lines().map(|line| {
        // As a node's name, `end` would close a subgraph.
        let before = line.trim_end().strip_suffix("end");
        match before.filter(|it| it.trim_end().ends_with(['>', '|'])) {
            Some(before) => format!("{before}END_[end]"),
            None => line.to_owned(),
        }
    });
    quote_labels(&Vec::from_iter(lines).join("\n"))
}

/// The text up to the `closer` of a label. Round brackets may be nested.
fn label_in(line: &str, closer: char) -> &str {
    let mut depth = 0;
    let end = line.find(|c| {
        depth += isize::from(closer == ')' && c == '(') - isize::from(c == closer);
        depth < 0
    });
    &line[..end.unwrap_or(0)]
}

/// For labels such as `A[Save (draft)]`.
fn quote_labels(source: &str) -> String {
    let (mut quoted, mut rest) = (String::new(), source);
    while let Some(at) = rest.find(['[', '{', '(', '|']) {
        let (before, after) = rest.split_at(at + 1);
        let closer = match &before[at..] {
            "[" => ']',
            "{" => '}',
            "(" => ')',
            _ => '|',
        };
        let line = after.split('\n').next().unwrap_or_default();
        let label = label_in(line, closer);
        let has_own_shape = label.starts_with(['(', '[', '{', '"']) || label.ends_with(['/', '\\']);
        // After a space, a bracket is part of an edge's text, as in `A -- yes (200) --> B`.
        let has_own_shape = has_own_shape || closer == ')' && before[..at].ends_with(' ');
        let quote = if label.is_empty() || has_own_shape { "" } else { "\"" };
        let inner = if has_own_shape { label.to_owned() } else { label.replace('"', "#quot;") };
        quoted.extend([before, quote, &inner, quote]);
        rest = &after[label.len()..];
        if let Some(later) = rest.strip_prefix(closer) {
            quoted.push(closer);
            rest = later;
        }
    }
    quoted + rest
}

/// A label as merman gives it, as plain text with line breaks.
pub fn label_text(label: &str) -> String {
    let mut parts = label.split('<');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (meaning, rest) = tag(part).unwrap_or(("<", part));
        plain.extend([meaning, rest]);
    }
    let plain = text::clean(&decode_mermaid_entities_to_unicode(&plain)).replace(LESS_THAN, "<");
    let lines: Vec<&str> = plain.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
    lines.join("\n").replace('\t', " ")
}

/// Each replacement is as wide as what it replaces, so that the boxes stay whole.
pub fn restore_in_drawing(drawing: &str) -> String {
    let signs = [(LESS_THAN, "<"), ("&lt;", " <  "), ("&gt;", " >  "), ("&amp;", "  &  ")];
    signs.iter().fold(drawing.to_owned(), |drawing, (from, to)| drawing.replace(from, to))
}
