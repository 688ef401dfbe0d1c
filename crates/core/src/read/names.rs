//! What callers call things. Names are compared without case, `_`, `-` or spaces, so each is
//! listed once, in lower case. Where a call holds two names of one row, the first wins.

use crate::{Conviction, Kind, Weight};

pub type Names = &'static [&'static str];

/// What a whole call, or a list, is sometimes wrapped in.
pub const CALL_WRAPPERS: Names =
    &["arguments", "input", "parameters", "params", "args", "request", "toolinput"];
pub const LIST_WRAPPERS: Names = &["item", "items"];
/// Fields of other tools that say nothing about what is asked, and so are dropped without remark.
pub const IRRELEVANT: Names = &["metadata", "displaymode", "allowcomment"];

pub const QUESTIONS: Names = &["questions"];
pub const TITLE: Names = &["title"];
pub const CONTEXT: Names = &["context", "description"];
pub const WAIT: Names = &["wait"];
pub const TIMEOUT: Names = &["timeout"];
pub const TIMEOUT_MS: Names = &["autoresolutionms", "timeoutms"];
pub const CONVERGE: Names = &["converge"];
pub const INTERVIEW: Names = &["interview", "interviewid"];
pub const WITHDRAW: Names = &["withdraw"];
pub const PLAN: Names = &["plan"];
/// A call with one of these and no `questions` is itself the question.
pub const LONE_QUESTION: Names = &["question", "prompt"];
/// Where models fill in the person's part.
pub const ANSWERS: Names = &["answers", "annotations"];

pub const ID: Names = &["id"];
pub const QUESTION: Names = &["question", "prompt", "text", "title"];
pub const HEADER: Names = &["header", "label", "title"];
pub const TYPE: Names = &["type"];
pub const MULTIPLE: Names = &["multiselect", "multiple", "allowmultiple"];
pub const OPTIONS: Names = &["options", "choices"];
pub const RECOMMENDED: Names = &["recommended", "recommendation"];
pub const DANGEROUS: Names = &["dangerous", "isdangerous"];
pub const MIN: Names = &["min", "minimum"];
pub const MAX: Names = &["max", "maximum"];
pub const DEFAULT: Names = &["default"];
pub const PLACEHOLDER: Names = &["placeholder"];
pub const MULTILINE: Names = &["multiline"];
pub const ALLOW_OTHER: Names = &["allowother", "allowfreeform", "allowcustom", "custom"];
pub const ALLOW_CHAT: Names = &["allowchat"];
pub const CONVICTION: Names = &["conviction"];
pub const WEIGHT: Names = &["weight"];
pub const SECTION: Names = &["section"];
pub const DEPENDS_ON: Names = &["dependson"];
pub const WHEN: Names = &["when"];
pub const IS: Names = &["is"];

pub const LABEL: Names = &["label", "title", "text", "name", "option"];
pub const VALUE: Names = &["value"];
pub const DESCRIPTION: Names = &["description"];
pub const PREVIEW: Names = &["preview"];
pub const REASON: Names = &["reason", "recommendationreason"];
pub const REQUIRES_TEXT: Names = &["requirestext"];

pub const CONTENT: Names = &["content"];
pub const MEDIA: Names = &["media"];
pub const SOURCE: Names = &["source", "content"];
pub const LANGUAGE: Names = &["lang", "language"];
pub const HEADERS: Names = &["headers"];
pub const ROWS: Names = &["rows"];
/// Each kind of media, and the field that carries it.
pub const MEDIA_KINDS: &[(&str, &str)] = &[
    ("image", "src"),
    ("table", "table"),
    ("chart", "chart"),
    ("mermaid", "mermaid"),
    ("html", "html"),
    ("svg", "svg"),
];
/// As a fence spells them.
pub const BLOCK_ATTRIBUTES: Names =
    &["title", "file", "lines", "highlights", "showSource", "alt", "caption", "position"];

/// Labels of an option that only repeats the built-in row for own words.
pub const OTHER: Names = &["other", "something else"];
pub const RECOMMENDED_SUFFIX: &str = "(recommended)";

pub const KINDS: &[(Names, Kind)] = &[
    (
        &["single", "selectone", "choice", "select", "singleselect", "singlechoice", "radio"],
        Kind::Single,
    ),
    (&["multi", "selectmany", "multiselect", "multiple", "checkbox", "checkboxes"], Kind::Multi),
    (&["confirm", "confirmenum", "yesno", "boolean", "bool"], Kind::Confirm),
    (&["number", "numeric", "integer"], Kind::Number),
    (&["text", "freetext", "freeform", "string", "input", "textarea"], Kind::Text),
    (&["image"], Kind::Image),
    (&["info"], Kind::Info),
];
pub const CONVICTIONS: &[(Names, Conviction)] =
    &[(&["strong"], Conviction::Strong), (&["slight"], Conviction::Slight)];
pub const WEIGHTS: &[(Names, Weight)] =
    &[(&["critical"], Weight::Critical), (&["minor"], Weight::Minor)];

pub fn normalise(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}
