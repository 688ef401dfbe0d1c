//! Hiding from the Markdown parser the pipes that would make it drop part of a table.
//!
//! It ends a cell at every `|`, even in `` `string | null` ``, and drops the cells that the heading
//! has no column for. Such a pipe is swapped for a byte of the same length, so no position changes.

use std::borrow::Cow;
use std::ops::Range;

/// A control character, so that text which is shown never holds one of its own.
const HIDDEN: &str = "\u{1f}";
/// A larger table is shown as its source, since each cell takes a few hundred bytes to lay out.
const MAX_CELLS: usize = 60_000;
const MAX_COLUMNS: usize = 200;

pub fn hide(source: &str) -> Cow<'_, str> {
    if !source.contains('|') {
        return source.into();
    }
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let mut hidden = String::with_capacity(source.len());
    let mut rest = &lines[..];
    while let [head, later @ ..] = rest {
        let columns = later.first().filter(|_| head.contains('|')).and_then(|it| columns(it));
        let Some(columns) = columns else {
            hidden += head;
            rest = later;
            continue;
        };
        let table;
        (table, rest) = rest.split_at(rest.iter().take_while(|line| line.contains('|')).count());
        let is_too_large = columns > MAX_COLUMNS || columns * table.len() > MAX_CELLS;
        for (index, row) in table.iter().enumerate() {
            if is_too_large {
                hidden += &row.replace('|', HIDDEN);
                continue;
            }
            let mut copied = 0;
            for pipe in pipes_to_hide(row, columns, index == 0) {
                hidden.extend([&row[copied..pipe], HIDDEN]);
                copied = pipe + 1;
            }
            hidden += &row[copied..];
        }
    }
    hidden.into()
}

pub fn restore(text: &str) -> Cow<'_, str> {
    if text.contains(HIDDEN) { text.replace(HIDDEN, "|").into() } else { text.into() }
}

/// The number of columns, if this is the line under a table's heading.
fn columns(line: &str) -> Option<usize> {
    let line = line.trim_start_matches([' ', '\t', '>']).trim_end();
    let is_rule = line.contains('|') && line.chars().all(|c| "|-: \t".contains(c));
    let cells = is_rule.then(|| line.split('|').filter(|cell| cell.contains('-')).count());
    cells.filter(|cells| *cells > 0)
}

/// Those in code, and those past the last column, whose text so joins the last cell.
fn pipes_to_hide(row: &str, columns: usize, is_head: bool) -> Vec<usize> {
    let start = row.len() - row.trim_start_matches([' ', '\t', '>']).len();
    let inner = start + 1..row.trim_end().len().saturating_sub(1);
    let pipes = row.match_indices('|').map(|(at, _)| at);
    let pipes: Vec<usize> =
        pipes.filter(|at| inner.contains(at) && !row[..*at].ends_with('\\')).collect();

    let mut spans = code_spans(row);
    if pipes.len() + 1 == columns {
        // The row is right as it is, so these are lone backticks in cells of their own.
        spans.retain(|span| !row[span.clone()].starts_with([' ', '|']));
    }
    let is_in_code = |at: &usize| {
        spans.get(spans.partition_point(|span| span.end <= *at)).is_some_and(|it| it.contains(at))
    };
    let (mut hidden, between_cells): (Vec<usize>, Vec<usize>) =
        pipes.into_iter().partition(is_in_code);
    if !is_head {
        hidden.extend(between_cells.into_iter().skip(columns - 1));
        hidden.sort_unstable();
    }
    hidden
}

/// The bytes between each run of backticks and the next run of the same length.
fn code_spans(row: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in row.match_indices('`') {
        let is_escaped = row[..at].ends_with('\\') && runs.len().is_multiple_of(2);
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ if is_escaped => {}
            _ => runs.push(at..at + 1),
        }
    }
    let (mut spans, mut rest) = (Vec::new(), &runs[..]);
    while let [opening, later @ ..] = rest {
        rest = later;
        if let Some(closing) = later.iter().position(|run| run.len() == opening.len()) {
            spans.push(opening.end..later[closing].start);
            rest = &later[closing + 1..];
        }
    }
    spans
}
