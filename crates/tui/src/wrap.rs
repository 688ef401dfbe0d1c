//! Breaking text into rows, by Unicode's line-breaking rules.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::line::{Line, grapheme_width, width};

/// The byte ranges of the rows of `text`, which cover all of it but its line feeds. A row that
/// ends in a space may be wider than `cells` by that space.
pub fn rows(text: &str, cells: usize) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let mut offset = 0;
    for paragraph in text.split('\n') {
        let mut start = 0;
        for end in breaks(paragraph, cells).into_iter().chain([paragraph.len()]) {
            rows.push(offset + start..offset + end);
            start = end;
        }
        offset += paragraph.len() + 1;
    }
    rows
}

fn breaks(paragraph: &str, cells: usize) -> Vec<usize> {
    let mut breaks = Vec::new();
    if width(paragraph) <= cells {
        return breaks;
    }
    let mut allowed = unicode_linebreak::linebreaks(paragraph).map(|(at, _)| at).peekable();
    let (mut used, mut last_chance) = (0, None);
    // Unicode allows a break after the start of `--force` or `~/.ssh`, which would then be misread.
    let mut is_in_leading_signs = false;
    for (at, grapheme) in paragraph.grapheme_indices(true) {
        while allowed.next_if(|next| *next < at).is_some() {}
        if allowed.peek() == Some(&at) && used > 0 && !is_in_leading_signs {
            last_chance = Some((at, used));
        }
        let is_sign = grapheme.bytes().all(|byte| byte.is_ascii_punctuation());
        is_in_leading_signs = is_sign && (is_in_leading_signs || paragraph[..at].ends_with(' '));
        let needed = grapheme_width(grapheme);
        let hangs = grapheme == " " && used == cells;
        while used > 0 && used + needed > cells && !hangs {
            let (at, before) = last_chance.take().unwrap_or((at, used));
            breaks.push(at);
            used -= before;
        }
        used += needed;
    }
    breaks
}

impl Line {
    pub(crate) fn wrap(self, cells: usize) -> Vec<Line> {
        let text = self.text();
        let rows = rows(&text, cells.max(1));
        if rows.len() == 1 && width(&text) <= cells {
            return vec![self];
        }
        let trimmed = |row: Range<usize>| row.start..row.start + text[row].trim_end().len();
        self.slices(rows.into_iter().map(trimmed))
    }

    /// [`Line::slice`] for ranges that are in order, in one pass over the spans.
    fn slices(&self, ranges: impl Iterator<Item = Range<usize>>) -> Vec<Line> {
        let (mut spans, mut offset) = (&self.spans[..], 0);
        let slice = |bytes: Range<usize>| {
            while let [first, rest @ ..] = spans
                && offset + first.text.len() <= bytes.start
            {
                (spans, offset) = (rest, offset + first.text.len());
            }
            let mut part = Line::slice_of(spans, bytes.start - offset..bytes.end - offset);
            part.spans.shrink_to_fit();
            part
        };
        ranges.map(slice).collect()
    }

    /// Wraps after `lead`, with the later rows lined up under the first.
    pub(crate) fn hang(self, lead: Line, cells: usize) -> Vec<Line> {
        let lines = self.wrap(cells.saturating_sub(lead.width()));
        beside(lead, lines)
    }
}

/// Puts `lead` before the first line and as much space before the others.
pub fn beside(lead: Line, lines: Vec<Line>) -> Vec<Line> {
    let indent = Line::blank(lead.width());
    let leads = std::iter::once(lead).chain(std::iter::repeat(indent));
    leads.zip(lines).map(|(lead, line)| lead.join(line)).collect()
}
