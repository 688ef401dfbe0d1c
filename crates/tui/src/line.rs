//! Styled text, measured in terminal cells.

use std::ops::Range;

use querent_core::text;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub const TAB: &str = "    ";

/// What a colour means. The host's theme decides how it looks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Text,
    Muted,
    Border,
    Accent,
    Success,
    Warning,
    Error,
    Code,
    Keyword,
    String,
    Constant,
    Comment,
    Function,
    Type,
    Added,
    Removed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub tone: Tone,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub struck: bool,
    /// The cell that the text cursor is on.
    pub caret: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub text: String,
    pub style: Style,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line {
    pub(crate) spans: Vec<Span>,
}

impl Tone {
    /// What it looks like in a theme that has no colour for it.
    pub(crate) fn fallback(self) -> Tone {
        match self {
            Tone::Keyword => Tone::Accent,
            Tone::String | Tone::Added => Tone::Success,
            Tone::Constant => Tone::Warning,
            Tone::Comment => Tone::Muted,
            Tone::Function | Tone::Type => Tone::Code,
            Tone::Removed => Tone::Error,
            tone => tone,
        }
    }

    pub(crate) fn bold(self) -> Style {
        Style { bold: true, ..self.into() }
    }
}

impl From<Tone> for Style {
    fn from(tone: Tone) -> Self {
        Self { tone, ..Self::default() }
    }
}

impl Line {
    pub fn new(text: impl Into<String>, style: impl Into<Style>) -> Self {
        Self::default().and(text, style)
    }

    pub(crate) fn blank(cells: usize) -> Self {
        Self::new(" ".repeat(cells), Tone::Text)
    }

    pub(crate) fn and(mut self, text: impl Into<String>, style: impl Into<Style>) -> Self {
        self.push(text, style);
        self
    }

    pub(crate) fn push(&mut self, text: impl Into<String>, style: impl Into<Style>) {
        let (text, style) = (text.into(), style.into());
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style => last.text.push_str(&text),
            // Most lines have one span, and a list would make room for four.
            None => self.spans = vec![Span { text, style }],
            Some(_) => self.spans.push(Span { text, style }),
        }
    }

    pub(crate) fn join(mut self, other: Line) -> Self {
        for span in other.spans {
            self.push(span.text, span.style);
        }
        self
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| width(&span.text)).sum()
    }

    /// The column of the text cursor, if it is on this line.
    pub fn caret(&self) -> Option<usize> {
        let at = self.spans.iter().position(|span| span.style.caret)?;
        Some(self.spans[..at].iter().map(|span| width(&span.text)).sum())
    }

    /// The part at these byte positions of [`Line::text`].
    pub(crate) fn slice(&self, bytes: Range<usize>) -> Line {
        Self::slice_of(&self.spans, bytes)
    }

    pub(crate) fn slice_of(spans: &[Span], bytes: Range<usize>) -> Line {
        let mut part = Line::default();
        let mut start = 0;
        for span in spans {
            if start >= bytes.end {
                break;
            }
            let end = start + span.text.len();
            let (from, to) = (bytes.start.max(start), bytes.end.min(end));
            if from < to {
                part.push(&span.text[from - start..to - start], span.style);
            }
            start = end;
        }
        part
    }

    /// The parts between its line feeds. An empty line has none.
    pub(crate) fn split_lines(self) -> Vec<Line> {
        let mut lines = Vec::from_iter((!self.spans.is_empty()).then(Line::default));
        for Span { text, style } in self.spans {
            for (nth, part) in text.split('\n').enumerate() {
                lines.extend((nth > 0).then(Line::default));
                lines.last_mut().expect("there is a span").push(part, style);
            }
        }
        lines
    }

    /// With `change` made to the style of these bytes of [`Line::text`], which are in order.
    pub(crate) fn restyled(self, parts: &[Range<usize>], change: impl Fn(Style) -> Style) -> Line {
        let (mut line, mut done) = (Line::default(), 0);
        for part in parts {
            line = line.join(self.slice(done..part.start));
            for span in self.slice(part.clone()).spans {
                line.push(span.text, change(span.style));
            }
            done = part.end;
        }
        line.join(self.slice(done..usize::MAX))
    }

    pub(crate) fn trim_end(self) -> Line {
        self.slice(0..self.text().trim_end().len())
    }

    pub(crate) fn emboldened(mut self) -> Line {
        for span in &mut self.spans {
            span.style.bold = true;
        }
        self
    }

    /// Without its first `cells`. Half of a wide character leaves a space.
    pub(crate) fn skip(self, cells: usize) -> Line {
        let text = self.text();
        let mut passed = 0;
        for (at, grapheme) in text.grapheme_indices(true) {
            if passed >= cells {
                return Line::blank(passed - cells).join(self.slice(at..text.len()));
            }
            passed += grapheme_width(grapheme);
        }
        Line::default()
    }

    /// At most `cells` wide.
    pub fn clip(self, cells: usize) -> Line {
        if self.width() <= cells {
            return self;
        }
        let mut left = cells;
        let mut kept = Line::default();
        for Span { mut text, style } in self.spans {
            let mut cut = None;
            for (at, grapheme) in text.grapheme_indices(true) {
                let Some(rest) = left.checked_sub(grapheme_width(grapheme)) else {
                    cut = Some(at);
                    break;
                };
                left = rest;
            }
            text.truncate(cut.unwrap_or(text.len()));
            // Not merged with its neighbour: joined, two pieces could measure differently.
            kept.spans.push(Span { text, style });
            if cut.is_some() {
                break;
            }
        }
        kept
    }

    /// At most `cells` wide, with an ellipsis if something was cut.
    pub(crate) fn shorten(self, cells: usize) -> Line {
        if self.width() <= cells {
            return self;
        }
        let kept = self.clip(cells.saturating_sub(1));
        let style = kept.spans.last().map(|span| span.style).unwrap_or_default();
        kept.and("…", style).clip(cells)
    }

    /// Exactly `cells` wide.
    pub(crate) fn fit(self, cells: usize) -> Line {
        let line = self.shorten(cells);
        let gap = cells.saturating_sub(line.width());
        line.join(Line::blank(gap))
    }
}

pub fn width(text: &str) -> usize {
    plain_width(text).unwrap_or_else(|| text.graphemes(true).map(grapheme_width).sum())
}

/// Most of a frame is ASCII, rules and the panel's own signs, which need no table of graphemes.
fn plain_width(text: &str) -> Option<usize> {
    let is_one_cell = |c| matches!(c, ' '..='~' | '·' | '…' | '❯' | '✓' | '─'..='╿');
    text.chars().try_fold(0, |cells, c| is_one_cell(c).then_some(cells + 1))
}

/// Where pi counts more cells than Unicode's tables, this follows pi, which exits on a line that
/// it finds too wide.
pub fn grapheme_width(grapheme: &str) -> usize {
    let mut chars = grapheme.chars();
    match (chars.next(), chars.next()) {
        (Some(' '..='~'), None) => 1,
        (Some('\t'), None) => TAB.len(),
        (Some(c), None) if text::is_unsafe(c) => 0,
        (Some('\u{1f1e6}'..='\u{1f1ff}'), None) => 2,
        _ => grapheme.width() + grapheme.chars().filter(|c| is_spacing_mark(*c)).count(),
    }
}

/// Marks that extend a grapheme, so that Unicode gives them no width, but that fill a cell.
fn is_spacing_mark(c: char) -> bool {
    matches!(
        c,
        '\u{9be}'
            | '\u{9d7}'
            | '\u{b3e}'
            | '\u{b57}'
            | '\u{bbe}'
            | '\u{bd7}'
            | '\u{cc0}'
            | '\u{cc2}'
            | '\u{cc7}'
            | '\u{cc8}'
            | '\u{cca}'
            | '\u{ccb}'
            | '\u{cd5}'
            | '\u{cd6}'
            | '\u{d3e}'
            | '\u{d57}'
            | '\u{dcf}'
            | '\u{ddf}'
            | '\u{1033}'
            ..='\u{1035}' | '\u{103a}' | '\u{103d}' | '\u{103e}' | '\u{ff9e}' | '\u{ff9f}'
    )
}
