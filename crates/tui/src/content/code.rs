//! A block of code, with its line numbers and marked lines.

use querent_core::Fence;

use super::figure::Figure;
use super::studio::{Maker, Studio};
use super::{Mode, diff};
use crate::line::{Line, Tone};

#[cfg(feature = "highlighting")]
const HIGHLIGHT: Maker = super::highlight::colour;
#[cfg(not(feature = "highlighting"))]
const HIGHLIGHT: Maker = |_, _| Err("this build has no highlighting".into());

pub fn lines(&Figure { fence, source, cells }: &Figure<'_>, studio: &mut Studio<'_>) -> Vec<Line> {
    let count = source.lines().count();
    let marked = fence.highlights(count);
    let mode = studio.layout.mode;
    if mode == Mode::Spoken {
        let line = |(at, text)| {
            let is_marked = marked.binary_search(&(at + 1)).is_ok();
            Line::new(if is_marked { "Marked: " } else { "" }, Tone::Text).and(text, Tone::Text)
        };
        return source.lines().enumerate().map(line).collect();
    }
    let first = first_number(fence);
    let digits = first.map_or(0, |first| (first + count.saturating_sub(1)).to_string().len());
    let keeps_shape = mode == Mode::Expanded || is_drawing(fence, source);
    let mut rows = Vec::new();
    for (at, line) in coloured(fence, source, studio).into_iter().enumerate() {
        let is_marked = marked.binary_search(&(at + 1)).is_ok();
        let mark = if marked.is_empty() { Line::default() } else { mark(is_marked) };
        let tone = if is_marked { Tone::Accent } else { Tone::Muted };
        let number = first.map(|first| format!("{:>digits$}  ", first + at));
        let gutter = mark.clone().and(number.unwrap_or_default(), tone);
        let line = if is_marked { line.emboldened() } else { line };
        let room = cells.saturating_sub(gutter.width());
        if keeps_shape || line.width() <= room {
            rows.push(gutter.join(line));
            continue;
        }
        let turn = mark.fit(gutter.width()).and("↳ ", Tone::Muted);
        let leads = std::iter::once(gutter).chain(std::iter::repeat(turn));
        rows.extend(leads.zip(folded(line, room)).map(|(lead, row)| lead.join(row)));
    }
    rows
}

/// The sign before a marked line or row, or as much space. It does not rely on colour.
pub fn mark(is_marked: bool) -> Line {
    Line::new(if is_marked { "▌ " } else { "  " }, Tone::Accent)
}

/// A first row of `cells`, and later ones that leave room for the sign that they go on.
fn folded(line: Line, cells: usize) -> Vec<Line> {
    let text = line.text();
    let end = crate::wrap::rows(&text, cells.max(1)).first().map_or(0, |row| row.end);
    let mut rows = vec![line.slice(0..text[..end].trim_end().len())];
    if !text[end..].trim().is_empty() {
        rows.extend(line.slice(end..text.len()).wrap(cells.saturating_sub(2)));
    }
    rows
}

fn coloured(fence: &Fence, source: &str, studio: &mut Studio<'_>) -> Vec<Line> {
    let plain = |tone| source.lines().map(|line| Line::new(line, tone)).collect();
    let extension = fence.get("file").and_then(|file| file.rsplit(['.', '/']).next());
    let language = Some(fence.language.as_str()).filter(|it| !it.is_empty()).or(extension);
    match language {
        _ if is_diff(fence) => diff::colour(source),
        None => plain(Tone::Code),
        Some(language) => match studio.make(HIGHLIGHT, language, source) {
            Some(Ok(variants)) => variants.concat(),
            _ => plain(Tone::Text),
        },
    }
}

fn is_diff(fence: &Fence) -> bool {
    matches!(fence.language.as_str(), "diff" | "patch")
}

/// Code is numbered where something refers to its lines.
fn first_number(fence: &Fence) -> Option<usize> {
    let digits = fence.get("lines").and_then(|it| it.split(|c: char| !c.is_ascii_digit()).next());
    let given = digits.and_then(|digits| digits.parse::<u32>().ok()).map(|first| first as usize);
    let is_cited = fence.get("file").or(fence.get("highlights")).is_some();
    given.or((is_cited && !is_diff(fence)).then_some(1))
}

/// A mock-up or a tree, which wrapping would ruin.
fn is_drawing(fence: &Fence, source: &str) -> bool {
    matches!(fence.language.as_str(), "" | "text" | "txt" | "ascii")
        && (source.contains("+--") || source.contains(|c| matches!(c, '\u{2500}'..='\u{257f}')))
}
