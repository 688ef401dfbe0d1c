//! Finding the mock-ups, file trees and diffs that a model wrote without a fence.
//!
//! As Markdown their lines would be wrapped, or turned into lists, headings and tables.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// A longer line with wide gaps in it is more likely a log than a drawing.
const LONGEST_ALIGNED_LINE: usize = 240;
const FEWEST_WORDS_OF_PROSE: usize = 6;

/// Lines that are shown as if they had a fence.
pub struct Unfenced {
    /// Counted from 0.
    pub lines: Range<usize>,
    pub is_diff: bool,
}

/// What a line looks like.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Blank,
    /// Part of a fence, a table or other code.
    Taken,
    Prose,
    /// Belongs to a drawing if it stands next to one, as the root of a tree does.
    Neutral,
    /// Makes a drawing together with another such line.
    Aligned,
    Drawn,
}

/// `markdown` is the text of `lines` as the Markdown parser gets it.
pub fn find(lines: &[&str], markdown: &str, dialect: Options) -> Vec<Unfenced> {
    let mut shapes = shapes(lines);
    if !is_drawing(&shapes) && !lines.iter().any(|line| line.starts_with(['+', '@'])) {
        return Vec::new();
    }
    let mut is_fenced = vec![false; lines.len()];
    for (taken, is_fence) in taken_lines(lines, markdown, dialect) {
        shapes[taken.clone()].fill(Shape::Taken);
        is_fenced[taken].fill(is_fence);
    }
    let mut found = Vec::new();
    // After a hunk's header, what Markdown takes for indented code or a table is the hunk's.
    for run in runs(lines.len(), |at| !is_fenced[at] && is_diff_line(lines[at])) {
        if lines[run.clone()].iter().any(|line| line.starts_with("@@ -")) {
            shapes[run.clone()].fill(Shape::Taken);
            found.push(Unfenced { lines: run, is_diff: true });
        }
    }
    let may_be_diff =
        |at: usize| !matches!(shapes[at], Shape::Blank | Shape::Taken) && is_diff_line(lines[at]);
    for run in runs(lines.len(), may_be_diff) {
        if is_diff(&lines[run.clone()]) {
            shapes[run.clone()].fill(Shape::Taken);
            found.push(Unfenced { lines: run, is_diff: true });
        }
    }
    let may_be_drawn = |at| matches!(shapes[at], Shape::Neutral | Shape::Aligned | Shape::Drawn);
    for run in runs(lines.len(), may_be_drawn) {
        if !is_drawing(&shapes[run.clone()]) {
            continue;
        }
        let is_blank = |gap: Range<usize>| shapes[gap].iter().all(|it| *it == Shape::Blank);
        match found.last_mut() {
            Some(last) if !last.is_diff && is_blank(last.lines.end..run.start) => {
                last.lines.end = run.end;
            }
            _ => found.push(Unfenced { lines: run, is_diff: false }),
        }
    }
    found.sort_by_key(|it| it.lines.start);
    found
}

/// Whether the text of a fence is a drawing. Code in a language is one only by its borders.
pub fn is_text_art(body: &str, is_plain_text: bool) -> bool {
    let lines: Vec<&str> = body.lines().collect();
    lines.iter().any(|line| is_border(line))
        || is_plain_text && (body.contains(is_box) || is_drawing(&shapes(&lines)))
}

fn is_drawing(shapes: &[Shape]) -> bool {
    shapes.contains(&Shape::Drawn) || shapes.iter().filter(|it| **it == Shape::Aligned).count() > 1
}

fn shapes(lines: &[&str]) -> Vec<Shape> {
    let next = |at: usize| lines.get(at + 1).copied().unwrap_or_default();
    lines.iter().enumerate().map(|(at, line)| shape(line, next(at))).collect()
}

fn shape(line: &str, next: &str) -> Shape {
    let text = line.trim();
    let is_folder = text.ends_with('/') && !text.contains(' ');
    let has_children = indent(next) > indent(line) && !next.trim().is_empty() && !is_marked(next);
    let is_sentence =
        || text.ends_with(':') || text.split(' ').nth(FEWEST_WORDS_OF_PROSE - 1).is_some();
    match text {
        "" => Shape::Blank,
        _ if is_border(text) => Shape::Drawn,
        _ if text.starts_with('|') => Shape::Aligned,
        _ if is_marked(text) => Shape::Prose,
        _ if is_folder && has_children => Shape::Drawn,
        _ if ["+---", "---+", "[___"].iter().any(|it| text.contains(it)) => Shape::Drawn,
        _ if text.contains(is_box) || is_aligned(text) => Shape::Aligned,
        _ if indent(line) == 0 && is_sentence() => Shape::Prose,
        _ => Shape::Neutral,
    }
}

fn is_box(c: char) -> bool {
    matches!(c, '\u{2500}'..='\u{259f}')
}

/// Whether it starts with the edge of a box, or with the branch of a tree.
fn is_border(line: &str) -> bool {
    let text = line.trim();
    let after_trunks = text.trim_start_matches(['|', ' ', '`', '\\']);
    let is_branch = after_trunks.len() < text.len()
        && (after_trunks.starts_with("--") || after_trunks.starts_with("__"))
        && after_trunks.contains(char::is_alphanumeric)
        && !after_trunks.contains(['|', '`']);
    is_branch
        || text.starts_with(is_box)
        || ["+--", "+==", ".--", "'--"].iter().any(|corner| text.starts_with(corner))
}

/// Whether it has columns or buttons, or is only lines and arrows.
fn is_aligned(text: &str) -> bool {
    let has_gaps = ["   ", "\t", "]  ["].iter().any(|gap| text.contains(gap));
    let is_rule = text.len() >= 8 && text.chars().all(|c| "-=_*#~".contains(c));
    let is_arrows = text.chars().all(|c| "|/\\^v↑↓▲▼ ".contains(c));
    text.len() <= LONGEST_ALIGNED_LINE && (has_gaps || is_rule || is_arrows)
}

/// Whether it has marks that were plainly meant as Markdown.
fn is_marked(line: &str) -> bool {
    let text = line.trim_start();
    let (marker, _) = text.split_once(' ').unwrap_or_default();
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
    let is_heading = !marker.is_empty() && marker.bytes().all(|byte| byte == b'#');
    let is_bold = text.strip_prefix("**").is_some_and(|it| it.starts_with(char::is_alphanumeric));
    ["-", "*", "+"].contains(&marker)
        || is_number
        || is_heading
        || is_bold
        || text.contains("](")
        || text.matches('`').count() > 1
}

fn is_diff_line(line: &str) -> bool {
    ["+", "-", " ", "@@", "diff -", "index ", "\\ No "].iter().any(|start| line.starts_with(start))
}

/// As a list, `- old` and `+ new` would get the same bullet.
fn is_diff(lines: &[&str]) -> bool {
    let has = |sign: &str| {
        let is_change = |line: &&str| line.contains(char::is_alphanumeric) && !is_border(line);
        lines.iter().filter(|line| line.starts_with(sign)).any(is_change)
    };
    has("+") && (has("-") || has("@@"))
}

/// The lines that Markdown has a better use for, and whether they are a fence.
fn taken_lines(lines: &[&str], markdown: &str, dialect: Options) -> Vec<(Range<usize>, bool)> {
    let line_feeds: Vec<usize> = markdown.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| line_feeds.partition_point(|line_feed| *line_feed < offset);
    let mut taken = Vec::new();
    for (event, bytes) in Parser::new_ext(markdown, dialect).into_offset_iter() {
        let Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Table(_))) = event else {
            continue;
        };
        let end = bytes.start + markdown[bytes.clone()].trim_end().len().saturating_sub(1);
        let own = line_at(bytes.start)..lines.len().min(line_at(end) + 1);
        let around = &lines[own.start.saturating_sub(1)..lines.len().min(own.end + 1)];
        let is_in_box = around.iter().any(|line| is_border(line))
            || own.start > 0 && lines[own.start - 1].trim_start().starts_with("|-");
        let is_fence = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(_)));
        if is_fence || !is_in_box {
            taken.push((own, is_fence));
        }
    }
    taken
}

/// Each longest stretch of `0..length` for which `holds`.
fn runs(length: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..length).filter(|at| holds(*at)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

pub fn indent(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}
