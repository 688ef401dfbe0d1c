//! What callers call things. Names are compared without case, `_`, `-`, `/` or spaces, so each is
//! listed once, in lower case. Where a call holds two names of one row, the first wins.

use crate::{Conviction, Kind, Weight};

pub type Names = &'static [&'static str];

/// What a call's arguments are sometimes wrapped in, and what may stand beside that.
pub const ARGUMENTS: Names = &[
    "arguments",
    "input",
    "parameters",
    "params",
    "args",
    "kwargs",
    "request",
    "toolinput",
    "function",
    "data",
    "payload",
    "properties",
    "askhuman",
    "askuser",
    "askuserquestion",
    "questionnaire",
    "grillask",
    "requestuserinput",
    "askquestions",
    "askfollowupquestion",
];
pub const ENVELOPE: Names =
    &["name", "id", "callid", "type", "tool", "toolname", "method", "jsonrpc"];
/// Other wrapper keys. Each counts only as an object's sole member.
pub const CALL_WRAPPERS: Names = &["questions", "question", "item", "items"];
pub const LIST_WRAPPERS: Names = &["item", "items"];
pub const QUESTION_LIST_WRAPPERS: Names = &["item", "items", "question", "questions"];
pub const QUESTION_WRAPPERS: Names = &["item", "question"];
pub const OPTION_LIST_WRAPPERS: Names =
    &["item", "items", "option", "options", "choice", "choices", "suggest"];
pub const OPTION_WRAPPERS: Names = &["item", "option", "choice"];
/// Fields that hold no free text, so the string "null" in them means null.
pub const NEVER_TEXT: &[Names] = &[
    OPTIONS,
    TYPE,
    MULTIPLE,
    DANGEROUS,
    MIN,
    MAX,
    WHEN,
    DEPENDS_ON,
    MEDIA,
    MULTILINE,
    ALLOW_OTHER,
    ALLOW_CHAT,
    REQUIRES_TEXT,
    WAIT,
    TIMEOUT,
    TIMEOUT_MS,
];
/// Fields of other tools that say nothing about what is asked, and so are dropped without remark,
/// unless they hold material.
pub const IRRELEVANT: Names = &["metadata", "displaymode", "allowcomment"];
/// Unknown fields that may say what is asked about. They are shown if they hold more than a bare word.
pub const NAMING: Names = &["name", "version", "metadata", "meta"];
/// Unknown flags that the person must know of when they are set.
pub const TELLING_FLAGS: &[Names] = &[
    DANGEROUS,
    &["irreversible", "breaking", "deprecated", "disabled", "default", "isdefault", "selected"],
];
/// Unknown fields that are shown only if they hold prose or a list, since they are meant for programs.
pub const PLUMBING: Names = &[
    "id",
    "key",
    "type",
    "kind",
    "mode",
    "@mode",
    "displaymode",
    "index",
    "order",
    "position",
    "icon",
    "emoji",
    "color",
    "style",
    "variant",
    "layout",
    "shortcut",
    "hotkey",
    "width",
    "height",
    "maxheight",
    "rows",
    "required",
    "$schema",
    "sessionid",
    "requestid",
    "toolcallid",
    "tooluseid",
    "elicitationid",
    "timeout",
    "timestamp",
    "createdat",
];
/// Unknown fields whose text is Markdown. Any other may be code, and is shown as it was written.
pub const PROSE: Names = &[
    "plan",
    "summary",
    "markdown",
    "description",
    "details",
    "explanation",
    "reason",
    "reasoning",
    "rationale",
    "recommended",
    "recommendation",
    "note",
    "notes",
    "warning",
    "why",
];
/// Unknown fields whose name is the language of their text.
pub const LANGUAGES: Names = &["diff", "patch", "sql", "json", "yaml", "mermaid"];

pub const QUESTIONS: Names = &["questions"];
pub const TITLE: Names = &["title"];
pub const CONTEXT: Names = &[
    "context",
    "description",
    "message",
    "details",
    "detail",
    "body",
    "text",
    "background",
    "subtitle",
    "help",
    "helptext",
    "intro",
    "introduction",
    "instructions",
];
pub const REQUESTED_SCHEMA: Names = &["requestedschema"];
pub const SCHEMA: Names = &["schema", "inputschema", "responseschema"];
pub const WAIT: Names = &["wait"];
pub const TIMEOUT: Names = &["timeout"];
pub const TIMEOUT_MS: Names = &["autoresolutionms", "timeoutms"];
pub const CONVERGE: Names = &["converge"];
pub const INTERVIEW: Names = &["interview", "interviewid"];
pub const WITHDRAW: Names = &["withdraw"];
pub const PLAN: Names = &["plan"];
/// A call with one of these and no `questions` is itself the question.
pub const LONE_QUESTION: Names =
    &["question", "prompt", "questiontext", "message", "text", "query"];
/// Fields in which models try to supply the person's answer.
pub const ANSWERS: Names = &["answers", "answer", "annotations"];

pub const ID: Names = &["id"];
pub const QUESTION: Names =
    &["question", "prompt", "questiontext", "text", "message", "query", "title"];
pub const HEADER: Names = &["header", "label", "title"];
pub const TYPE: Names = &["type", "questiontype", "kind"];
pub const MULTIPLE: Names =
    &["multiselect", "multiple", "allowmultiple", "multi", "ismultiselect", "allowmultiselect"];
/// A number above 1 here allows several choices.
pub const MOST_CHOSEN: Names = &["maxselections", "maxselect", "maxchoices", "maxselected"];
/// These count only if their value is a type, or says "single" or "multi".
pub const METHOD: Names = &["method", "inputtype", "answertype", "responsetype"];
pub const SELECTION_MODE: Names = &["selectionmode", "selectiontype", "selection", "mode"];
pub const OPTIONS: Names = &[
    "options",
    "choices",
    "suggestions",
    "followup",
    "suggest",
    "suggestedanswers",
    "suggestedresponses",
    "answeroptions",
    "possibleanswers",
];
/// A list under one of these is the options of a question with no type, or with one that has options.
pub const LIKELY_OPTIONS: Names = &["answers", "enum"];
pub const LISTS: Names = &["answers", "enum", "items", "values", "alternatives"];
pub const RECOMMENDED: Names = &[
    "recommended",
    "recommendation",
    "isrecommended",
    "recommendedoption",
    "recommend",
    "recommendedoptions",
    "recommendedoptionid",
    "recommendedchoice",
    "recommendedchoices",
    "recommendedchoiceid",
    "recommendedanswer",
    "recommendedvalue",
];
pub const RECOMMENDED_INDEX: Names = &["recommendedindex", "recommendedoptionindex"];
pub const DANGEROUS: Names =
    &["dangerous", "isdangerous", "danger", "destructive", "isdestructive"];
pub const MIN: Names = &["min", "minimum"];
pub const MAX: Names = &["max", "maximum"];
pub const DEFAULT: Names = &[
    "default",
    "defaultvalue",
    "prefill",
    "initialvalue",
    "defaultanswer",
    "defaultoption",
    "defaultchoice",
];
pub const PLACEHOLDER: Names = &["placeholder"];
pub const MULTILINE: Names = &["multiline"];
pub const ALLOW_OTHER: Names = &[
    "allowother",
    "allowfreeform",
    "allowcustom",
    "custom",
    "isother",
    "allowfreeforminput",
    "allowfreetext",
    "allowcustominput",
    "allowcustomanswer",
];
pub const ALLOW_CHAT: Names = &["allowchat"];
pub const CONVICTION: Names = &["conviction"];
pub const WEIGHT: Names = &["weight"];
pub const SECTION: Names = &["section"];
pub const DEPENDS_ON: Names = &["dependson"];
pub const WHEN: Names = &["when"];
pub const CONDITION: Names = &["showwhen", "showif", "visiblewhen", "condition"];
pub const PREMISE: Names = &["id", "questionid", "question"];
pub const IS: Names = &["is", "equals", "in", "value", "values"];

pub const LABEL: Names = &["label", "title", "text", "name", "option", "choice", "answer", "#text"];
/// An option's label, if it has no other text.
pub const LAST_LABEL: Names = &["description", "desc", "detail", "details", "content"];
/// A string that holds a JSON object with one of these keys is read as an option. `name` is not
/// among them, since such a string may be code.
pub const SURE_LABEL: Names = &["label", "title"];
pub const VALUE: Names = &["value", "const", "id", "key"];
pub const DESCRIPTION: Names = &["description", "desc", "detail", "details", "hint"];
pub const PREVIEW: Names = &["preview", "markdown"];
pub const REASON: Names = &["reason", "recommendationreason"];
pub const REQUIRES_TEXT: Names = &["requirestext", "requiresinput"];
pub const FREEFORM: Names = &["freeform", "isfreeform", "freetext"];
pub const OPTION_FIELDS: &[Names] = &[
    LABEL,
    VALUE,
    DESCRIPTION,
    PREVIEW,
    CONTENT,
    MEDIA,
    REASON,
    RECOMMENDED,
    REQUIRES_TEXT,
    FREEFORM,
    OPTION_WRAPPERS,
];

pub const CONTENT: Names = &["content"];
pub const CODE: Names = &["codeblock", "codeblocks", "code"];
pub const MEDIA: Names = &["media"];
pub const SOURCE: Names = &["source", "content", "code", "text"];
pub const LANGUAGE: Names = &["lang", "language"];
pub const HEADERS: Names = &["headers", "columns"];
pub const ROWS: Names = &["rows"];
pub const PREVIEW_KINDS: Names = &["markdown", "code", "text", "mermaid", "svg", "html"];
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
pub const OTHER: Names = &[
    "other",
    "something else",
    "other (please specify)",
    "other (specify)",
    "other (type your own)",
    "type something",
];
/// "Recommended", as models translate it.
#[rustfmt::skip]
pub const RECOMMENDED_WORDS: Names = &[
    "recommended", "recomendado", "recomendada", "recomendados", "recomendadas", "recomanat",
    "recommandé", "recommandée", "recommande", "conseillé", "consigliato", "consigliata",
    "raccomandato", "raccomandata", "empfohlen", "empfehlung", "aanbevolen", "rekommenderas",
    "rekommenderad", "rekommenderat", "anbefalet", "anbefales", "anbefalt", "suositeltu", "suositus",
    "zalecane", "zalecany", "zalecana", "rekomendowane", "polecane", "doporučeno", "doporučené",
    "odporúčané", "ajánlott", "recomandat", "preporučeno", "önerilen", "tavsiye edilen",
    "рекомендуется", "рекомендую", "рекомендовано", "рекомендуемый", "рекомендується",
    "препоръчително", "προτείνεται", "συνιστάται", "מומלץ", "موصى به", "مستحسن", "پیشنهادی",
    "अनुशंसित", "แนะนำ", "khuyến nghị", "khuyên dùng", "đề xuất", "direkomendasikan", "disarankan",
    "rekomendasi", "推荐", "推薦", "建议", "建議", "推奨", "おすすめ", "オススメ", "お勧め", "권장", "추천",
];
/// Types that say that there are options, but not how many may be chosen.
pub const CHOOSING: Names = &["choice", "select", "dropdown", "enum", "options", "list", "preview"];
/// A type that means one choice to some and several to others, unless a flag says which.
pub const MULTIPLE_CHOICE: Names = &["multiplechoice"];

pub const KINDS: &[(Names, Kind)] = &[
    (
        &[
            "single",
            "selectone",
            "singleselect",
            "singlechoice",
            "singleselection",
            "radio",
            "oneof",
        ],
        Kind::Single,
    ),
    (
        &[
            "multi",
            "selectmany",
            "multiselect",
            "multiple",
            "multichoice",
            "selectmultiple",
            "multipleselect",
            "checkbox",
            "checkboxes",
            "checklist",
        ],
        Kind::Multi,
    ),
    (
        &[
            "confirm",
            "confirmenum",
            "confirmation",
            "yesno",
            "yesorno",
            "boolean",
            "bool",
            "toggle",
        ],
        Kind::Confirm,
    ),
    (
        &[
            "number", "numeric", "integer", "int", "float", "decimal", "slider", "range", "rating",
            "scale",
        ],
        Kind::Number,
    ),
    (
        &[
            "text",
            "freetext",
            "freeform",
            "string",
            "input",
            "textinput",
            "textarea",
            "shorttext",
            "longtext",
            "open",
            "openended",
            "editor",
            "email",
            "url",
            "date",
        ],
        Kind::Text,
    ),
    (super::secret::TYPES, Kind::Secret),
    (&["image"], Kind::Image),
    (&["review", "planreview", "codereview", "diffreview"], Kind::Review),
    (&["info", "information"], Kind::Info),
];
pub const CONVICTIONS: &[(Names, Conviction)] =
    &[(&["strong"], Conviction::Strong), (&["slight"], Conviction::Slight)];
pub const WEIGHTS: &[(Names, Weight)] =
    &[(&["critical"], Weight::Critical), (&["minor"], Weight::Minor)];

pub fn normalise(name: &str) -> String {
    name.trim_end_matches('.')
        .chars()
        .map(crate::text::half_width)
        .filter(|c| !matches!(c, '_' | '-' | '/' | ' '))
        .flat_map(char::to_lowercase)
        .collect()
}
