//! A document under review as numbered lines, and where in it a comment stands.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::diff_files::{self, DiffFile};
use super::lines::{Landmark, LandmarkKind, SourceLine};
use crate::document::{DIALECT, DiffLineKind, LineRange};
use crate::{Fence, text};

#[derive(Debug, PartialEq)]
pub struct Document {
    pub format: Format,
    /// The name of its file, if it is one.
    pub name: Option<String>,
    pub source: String,
    /// Never empty.
    pub lines: Vec<SourceLine>,
    /// In the document's order.
    pub outline: Vec<Landmark>,
    /// Those of a diff.
    pub files: Vec<DiffFile>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DocumentFormat"))]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Markdown,
    Diff,
    Code,
}

/// What a comment is about. With a `side`, its lines are those of that version of the file.
/// Without one, they are the document's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommentPlace {
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Set for lines of a diff that have no number in a file, such as a header.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counts_in_diff: bool,
    pub quote: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

impl Document {
    /// The format goes by the file's extension, and by the text where that says nothing.
    pub fn parse(source: &str, name: Option<&str>) -> Self {
        let fenced_diff = inside_diff_fence(source);
        let format = match extension(name).as_deref() {
            Some("md" | "markdown" | "mdx") => Format::Markdown,
            Some("diff" | "patch") => Format::Diff,
            None | Some("txt") if fenced_diff.is_some() || diff_files::is_diff(source) => {
                Format::Diff
            }
            None if name.is_none() && !source.starts_with("#!") => Format::Markdown,
            _ => Format::Code,
        };
        Self::new(fenced_diff.filter(|_| format == Format::Diff).unwrap_or(source), name, format)
    }

    /// For a context or a preview.
    pub fn markdown(source: &str) -> Self {
        Self::new(source, None, Format::Markdown)
    }

    fn new(source: &str, name: Option<&str>, format: Format) -> Self {
        let mut texts: Vec<String> = source.lines().map(String::from).collect();
        texts.resize(texts.len().max(1), String::new());
        let plain = |texts: Vec<String>| {
            texts.into_iter().map(|text| SourceLine { text, ..SourceLine::default() }).collect()
        };
        let (lines, outline, files) = match format {
            Format::Diff => diff_files::read(texts),
            Format::Markdown => (plain(texts), headings(source), Vec::new()),
            Format::Code => (plain(texts), Vec::new(), Vec::new()),
        };
        Self { format, name: name.map(String::from), source: source.into(), lines, outline, files }
    }

    /// The source as one fenced block, whose line 2 is the document's first.
    pub fn fenced(&self) -> String {
        let language = match self.format {
            Format::Markdown => "md".into(),
            Format::Diff => "diff".into(),
            Format::Code => extension(self.name.as_deref()).unwrap_or("text".into()),
        };
        Fence { language, attributes: vec![("showSource".into(), "true".into())] }
            .around(&self.source)
    }

    /// The heading, or the file of a diff, that this line is under.
    pub fn landmark_over(&self, line: usize) -> Option<&Landmark> {
        let above = &self.outline[..self.outline.partition_point(|it| it.line <= line)];
        above.iter().rfind(|it| it.kind != LandmarkKind::Hunk)
    }

    pub fn file_of(&self, line: usize) -> Option<&DiffFile> {
        self.files[..self.files.partition_point(|file| file.line <= line)].last()
    }

    /// The lines that hold `words`, in any case. Markdown's marks between them do not count.
    pub fn matches(&self, words: &str) -> Vec<usize> {
        let words = words.to_lowercase();
        let holds = |line: &SourceLine| {
            let text = line.text.to_lowercase();
            text.contains(&words)
                || self.format == Format::Markdown && text.replace(['*', '`'], "").contains(&words)
        };
        (1..).zip(&self.lines).filter(|(_, line)| holds(line)).map(|(number, _)| number).collect()
    }

    pub fn lines_in(&self, lines: LineRange) -> &[SourceLine] {
        self.lines.get(lines.first.saturating_sub(1)..lines.last).unwrap_or_default()
    }

    pub fn place(&self, range: LineRange) -> CommentPlace {
        let lines = self.lines_in(range);
        let file = self.file_of(range.first).filter(|it| self.file_of(range.last) == Some(it));
        let numbers = |side: Side| {
            let mut numbers = lines.iter().filter_map(|line| match side {
                Side::Old => line.old,
                Side::New => line.new,
            });
            let first = numbers.next()?;
            Some((Some(side), first, numbers.next_back().unwrap_or(first)))
        };
        let has = |kind| lines.iter().any(|line| line.diff == Some(kind));
        let (removes, adds) = (has(DiffLineKind::Removed), has(DiffLineKind::Added));
        let in_file = numbers(if removes && !adds { Side::Old } else { Side::New })
            .filter(|_| file.is_some() || self.files.is_empty());
        let (side, line, last) = in_file.unwrap_or((None, range.first, range.last));
        // Where both versions are quoted, only the signs tell them apart.
        let keeps_signs = side.is_none() || removes && adds;
        let quoted = lines.iter().map(|it| if keeps_signs { &it.text } else { it.without_sign() });
        CommentPlace {
            line,
            end_line: (last > line).then_some(last),
            file: match self.format {
                Format::Diff => file.map(|file| file.name.clone()),
                _ => self.name.clone(),
            },
            side,
            counts_in_diff: side.is_none() && self.format == Format::Diff,
            quote: quoted.collect::<Vec<_>>().join("\n"),
        }
    }
}

impl CommentPlace {
    /// For example `line 12` or `old lines 3-5`.
    pub fn lines_in_words(&self) -> String {
        let side = if self.side == Some(Side::Old) { "old " } else { "" };
        let of = if self.counts_in_diff { " of the diff" } else { "" };
        match self.end_line {
            Some(last) => format!("{side}lines {}-{last}{of}", self.line),
            None => format!("{side}line {}{of}", self.line),
        }
    }

    /// For example `src/db.rs, old lines 3-5`.
    pub fn in_words(&self) -> String {
        let file = self.file.as_ref().map(|file| format!("{}, ", text::one_line(file)));
        file.unwrap_or_default() + &self.lines_in_words()
    }
}

fn extension(name: Option<&str>) -> Option<String> {
    Some(Path::new(name?).extension()?.to_str()?.to_lowercase())
}

/// The text of a document that is nothing but one fenced diff.
fn inside_diff_fence(source: &str) -> Option<&str> {
    let (opening, rest) = source.trim().split_once('\n')?;
    let info = opening.trim_start_matches(['`', '~']);
    let marks = Some(&opening[..opening.len() - info.len()]).filter(|it| it.len() >= 3)?;
    let (inside, closing) = rest.rsplit_once('\n')?;
    let is_diff = matches!(Fence::parse(info).language.as_str(), "diff" | "patch");
    (is_diff && closing == marks && inside.lines().all(|line| line != marks)).then_some(inside)
}

fn headings(source: &str) -> Vec<Landmark> {
    let (mut all, mut open) = (Vec::new(), None);
    let (mut line, mut counted) = (1, 0);
    for (event, bytes) in Parser::new_ext(source, DIALECT).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                line += source[counted..bytes.start].matches('\n').count();
                (counted, open) = (bytes.start, Some(bytes));
            }
            // From the source, so that a name such as `__init__` stays as it was written.
            Event::End(TagEnd::Heading(_)) if let Some(bytes) = open.take() => {
                let written = source[bytes].lines().next().unwrap_or_default();
                let title = written.trim_start_matches('#').trim().replace('`', "");
                all.push(Landmark { line, kind: LandmarkKind::Heading, title });
            }
            _ => {}
        }
    }
    all
}
