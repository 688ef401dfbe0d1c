//! A block of code, with its line numbers and marked lines.

use querent_core::document::{Code, CodeLine, DiffLineKind};

use super::cache::SlowJob;
use super::context::RenderContext;
use super::diff;
use super::layout::LayoutMode;
use crate::line::{Line, Tone};

pub fn render(code: &Code, cells: usize, context: &mut RenderContext<'_>) -> Vec<Line> {
    rows_by_line(code, cells, context).concat()
}

/// The rows of each line of the code.
pub fn rows_by_line(code: &Code, cells: usize, context: &mut RenderContext<'_>) -> Vec<Vec<Line>> {
    let mode = context.layout.mode;
    if mode == LayoutMode::Spoken {
        return code.lines.iter().map(|line| vec![spoken(line)]).collect();
    }
    let last_number = code.first_number.map(|first| first + code.lines.len().saturating_sub(1));
    let digits = last_number.map_or(0, |last| last.to_string().len());
    let has_marks = code.lines.iter().any(|line| line.marked);
    let keeps_shape = mode == LayoutMode::Expanded || code.is_text_art;
    let mut rows = Vec::new();
    for (index, (source, line)) in code.lines.iter().zip(coloured(code, context)).enumerate() {
        let mark = if has_marks { mark(source.marked) } else { Line::default() };
        let tone = if source.marked { Tone::Accent } else { Tone::Muted };
        let number = code.first_number.map(|first| format!("{:>digits$}  ", first + index));
        let gutter = mark.clone().and(number.unwrap_or_default(), tone);
        let line = if source.marked { line.emboldened() } else { line };
        let room = cells.saturating_sub(gutter.width());
        if keeps_shape || line.width() <= room {
            rows.push(vec![gutter.join(line)]);
            continue;
        }
        let continuation = mark.fit(gutter.width()).and("↳ ", Tone::Muted);
        let gutters = std::iter::once(gutter).chain(std::iter::repeat(continuation));
        rows.push(gutters.zip(wrapped(line, room)).map(|(gutter, row)| gutter.join(row)).collect());
    }
    rows
}

/// One line of a diff, wrapped. `partner` is the line that it replaces, or that replaces it.
pub fn diff_rows(
    text: &str,
    kind: Option<DiffLineKind>,
    partner: Option<&str>,
    cells: usize,
) -> Vec<Line> {
    let mut rows = wrapped(diff::line(text, kind, partner), cells).into_iter();
    let first = rows.next();
    first.into_iter().chain(rows.map(|row| Line::new("↳ ", Tone::Muted).join(row))).collect()
}

/// The sign before a marked line or row, or as much space. It does not rely on colour.
pub fn mark(is_marked: bool) -> Line {
    Line::new(if is_marked { "▌ " } else { "  " }, Tone::Accent)
}

fn spoken(line: &CodeLine) -> Line {
    Line::new(if line.marked { "Marked: " } else { "" }, Tone::Text).and(&line.text, Tone::Text)
}

/// A first row of `cells`, and later ones that leave room for `↳ `.
fn wrapped(line: Line, cells: usize) -> Vec<Line> {
    let text = line.text();
    let end = crate::wrap::rows(&text, cells.max(1)).first().map_or(0, |row| row.end);
    let mut rows = vec![line.slice(0..text[..end].trim_end().len())];
    if !text[end..].trim().is_empty() {
        rows.extend(line.slice(end..text.len()).wrap(cells.saturating_sub(2)));
    }
    rows
}

/// One line for each of the code's.
fn coloured(code: &Code, context: &mut RenderContext<'_>) -> Vec<Line> {
    let plain = |tone| code.lines.iter().map(|line| Line::new(&line.text, tone)).collect();
    if code.is_diff() {
        return diff::colour(&code.lines);
    }
    if code.language.is_empty() {
        return plain(Tone::Code);
    }
    let job = SlowJob::Highlight { language: code.language.clone(), source: code.text() };
    match context.result(job) {
        Some(Ok(variants)) => variants.concat(),
        // Code can be read without its colours, so the person is not told why it has none.
        Some(Err(_)) | None => plain(Tone::Text),
    }
}
