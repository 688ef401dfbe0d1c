//! The types of the document tree. Its text has been through [`clean`](crate::text::clean), and its
//! line numbers count from 1 at the top of the Markdown, even inside a nested `md` fence.

use serde::{Deserialize, Serialize};

/// Source lines from `first` to `last`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LineRange {
    pub first: usize,
    pub last: usize,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Block {
    pub lines: LineRange,
    #[serde(flatten)]
    pub kind: BlockKind,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum BlockKind {
    Paragraph {
        content: Vec<Inline>,
    },
    /// The text of an item in a tight list: a paragraph with no space around it.
    ItemText {
        content: Vec<Inline>,
    },
    Heading {
        content: Vec<Inline>,
    },
    Quote {
        blocks: Vec<Block>,
    },
    List {
        /// The number of the first item, or none for bullets.
        start: Option<u64>,
        items: Vec<ListItem>,
    },
    Table(Table),
    Rule,
    /// HTML outside a fence, which is shown as it was written.
    RawHtml(Code),
    /// A fenced block, indented code, or a mock-up or diff that has no fence.
    Fenced(FencedBlock),
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListItem {
    pub lines: LineRange,
    pub blocks: Vec<Block>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Table {
    /// One for each column.
    pub alignments: Vec<Alignment>,
    pub head: TableRow,
    pub rows: Vec<TableRow>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TableRow {
    pub line: usize,
    /// Whether the `highlights` of the fence around the table name this row.
    pub marked: bool,
    pub cells: Vec<Vec<Inline>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Alignment {
    Start,
    Center,
    End,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FencedBlock {
    pub heading: Option<String>,
    pub caption: Option<String>,
    pub position: Position,
    pub body: FenceBody,
}

/// Where a block stands relative to a question's options.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Position {
    Above,
    Below,
    Side,
}

/// What a fence holds. A surface that cannot draw a diagram, a chart or markup shows its code.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FenceBody {
    Code(Code),
    Markdown {
        blocks: Vec<Block>,
    },
    Image(Image),
    /// Mermaid.
    Diagram(Code),
    /// A Chart.js configuration.
    Chart(Code),
    /// HTML or SVG.
    Markup(Code),
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Code {
    /// The fence's language, or else its file's extension, in lower case. It may be empty.
    pub language: String,
    /// The number to show beside the first line, if lines are numbered. It is not a source line.
    pub first_number: Option<usize>,
    /// Whether this is a mock-up or a tree, which wrapping would ruin.
    pub is_text_art: bool,
    #[serde(rename = "codeLines")]
    pub lines: Vec<CodeLine>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CodeLine {
    pub line: usize,
    pub text: String,
    /// Whether the fence's `highlights` name this line.
    pub marked: bool,
    /// Set on every line of a diff, and on no other.
    pub diff: Option<DiffLineKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum DiffLineKind {
    /// `diff --git`, `index`, `--- a/file`, `+++ b/file` and the like.
    FileHeader,
    HunkHeader,
    Added,
    Removed,
    Context,
    /// `\ No newline at end of file`.
    NoNewline,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Inline {
    Text {
        text: String,
    },
    Code {
        text: String,
    },
    Emphasis {
        content: Vec<Inline>,
    },
    Strong {
        content: Vec<Inline>,
    },
    Strikethrough {
        content: Vec<Inline>,
    },
    /// A link to an `http`, `https` or `mailto` URL.
    Link {
        url: String,
        content: Vec<Inline>,
    },
    /// A link to anything else, such as a file or `javascript:`. It must never be clickable.
    InertLink {
        destination: String,
        content: Vec<Inline>,
    },
    Image(Image),
    /// Every line break is kept, since models write lines that way.
    LineBreak {
        /// The source line that starts here.
        line: usize,
        /// The spaces that it starts with. Inside a list or a quote this is 0.
        indent: usize,
    },
    Checkbox {
        checked: bool,
    },
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Image {
    pub source: ImageSource,
    pub alt: String,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "from", rename_all = "camelCase")]
pub enum ImageSource {
    /// `id` finds the file and `name` is for showing. Only `name` is cleaned.
    File {
        id: String,
        name: String,
    },
    Data {
        uri: String,
    },
    Remote {
        url: String,
    },
}

impl LineRange {
    pub fn single(line: usize) -> Self {
        Self { first: line, last: line }
    }

    pub fn contains(self, line: usize) -> bool {
        (self.first..=self.last).contains(&line)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

impl Block {
    pub fn position(&self) -> Position {
        match &self.kind {
            BlockKind::Fenced(fenced) => fenced.position,
            _ => Position::Above,
        }
    }
}

impl Inline {
    /// The words of `content`. Struck text keeps its marks, or it would say the opposite.
    pub fn plain_text(content: &[Self]) -> String {
        let text_of = |inline: &Self| match inline {
            Self::Text { text } | Self::Code { text } => text.clone(),
            Self::Emphasis { content }
            | Self::Strong { content }
            | Self::Link { content, .. }
            | Self::InertLink { content, .. } => Self::plain_text(content),
            Self::Strikethrough { content } => format!("~~{}~~", Self::plain_text(content)),
            Self::Image(image) => format!(" {} ", image.alt),
            Self::LineBreak { .. } => "\n".to_owned(),
            Self::Checkbox { .. } => String::new(),
        };
        content.iter().map(text_of).collect()
    }
}

/// Adds to the text that `inlines` end with, or starts one.
pub(super) fn push_text(inlines: &mut Vec<Inline>, text: &str) {
    match inlines.last_mut() {
        _ if text.is_empty() => {}
        Some(Inline::Text { text: before }) => before.push_str(text),
        _ => inlines.push(Inline::Text { text: text.to_owned() }),
    }
}

impl Position {
    pub const ALL: &[Self] = &[Self::Above, Self::Below, Self::Side];
}

impl Code {
    /// The lines as one text, with no line break at its end.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn is_diff(&self) -> bool {
        self.lines.first().is_some_and(|line| line.diff.is_some())
    }
}
