//! The blocks of a document as wrapped lines, with their margins and the gaps between them.

use querent_core::document::{
    self, Block, BlockKind, FenceBody, FencedBlock, Inline, LineRange, ListItem, Table,
};

use super::cache::RenderCache;
use super::context::{Effort, RenderContext};
use super::layout::{Layout, LayoutMode};
use super::rendered::RenderedDocument;
use super::table::TableLayout;
use super::{code, fenced, image, inline};
use crate::line::{Line, Style, Tone};

pub fn render(
    source: &str,
    layout: &Layout,
    cache: &RenderCache,
    effort: Effort,
) -> RenderedDocument {
    let mut context = RenderContext::new(layout, cache, effort);
    let is_reviewed = layout.mode == LayoutMode::Reviewed;
    let reviewed_lines = if is_reviewed { source.split('\n').collect() } else { Vec::new() };
    let mut writer = BlockWriter::new(layout.cells, &reviewed_lines, &mut context);
    for block in document::parse(source) {
        if layout.positions.contains(&block.position()) {
            writer.block(&block);
        }
    }
    writer.write_skipped_lines(reviewed_lines.len() + 1);
    let output = writer.output;
    let RenderContext { is_partial, unmeasured_images, .. } = context;
    RenderedDocument { is_partial, unmeasured_images, ..output }
}

struct BlockWriter<'a, 'b> {
    context: &'a mut RenderContext<'b>,
    cells: usize,
    output: RenderedDocument,
    /// One for each open quote or list item.
    margins: Vec<Margin>,
    list_depth: usize,
    /// Whether these blocks are those of an `md` fence, which scrolls sideways as a whole.
    is_in_fence: bool,
    /// Whether a blank line goes before the next one.
    needs_gap: bool,
    /// Where the lines that are being written come from.
    source: LineRange,
    /// The source of a document under review, and otherwise empty.
    reviewed_lines: &'a [&'a str],
    /// The first source line that no block has covered yet.
    next_line: usize,
}

/// What stands before the lines of a quote or a list item.
struct Margin {
    /// An item's bullet or number, until it has been written.
    first: Option<Line>,
    rest: Line,
}

impl<'a, 'b> BlockWriter<'a, 'b> {
    fn new(
        cells: usize,
        reviewed_lines: &'a [&'a str],
        context: &'a mut RenderContext<'b>,
    ) -> Self {
        Self {
            context,
            cells,
            output: RenderedDocument::default(),
            margins: Vec::new(),
            list_depth: 0,
            is_in_fence: false,
            needs_gap: false,
            source: LineRange::single(1),
            reviewed_lines,
            next_line: 1,
        }
    }

    fn block(&mut self, block: &Block) {
        let is_spoken = self.context.layout.mode == LayoutMode::Spoken;
        self.write_skipped_lines(block.lines.first);
        if !matches!(block.kind, BlockKind::Quote { .. } | BlockKind::List { .. }) {
            self.next_line = block.lines.last + 1;
        }
        self.source = block.lines;
        match &block.kind {
            BlockKind::Paragraph { content } | BlockKind::ItemText { content } => {
                self.text(content, Style::default());
            }
            BlockKind::Heading { content } => self.text(content, Tone::Text.bold()),
            BlockKind::Quote { blocks } => {
                let rest = Line::new(if is_spoken { "> " } else { "│ " }, Tone::Border);
                self.indented(Margin { first: None, rest }, blocks);
            }
            BlockKind::List { start, items } => self.list(*start, items),
            BlockKind::Table(table) => self.table(table),
            BlockKind::Rule if is_spoken => {}
            BlockKind::Rule => self.write([Line::new("─".repeat(self.room()), Tone::Border)]),
            BlockKind::RawHtml(html) => {
                for line in &html.lines {
                    self.source = LineRange::single(line.line);
                    self.write(Line::new(&line.text, Tone::Text).wrap(self.room()));
                }
            }
            BlockKind::Fenced(fenced) => self.fenced(fenced),
        }
        self.needs_gap |= match block.kind {
            BlockKind::ItemText { .. } | BlockKind::Quote { .. } => false,
            BlockKind::List { .. } => self.list_depth == 0,
            _ => true,
        };
    }

    /// Markdown draws nothing for a link's definition, but the person approves that line too.
    fn write_skipped_lines(&mut self, before: usize) {
        for line in self.next_line..before.min(self.reviewed_lines.len() + 1) {
            let text = self.reviewed_lines[line - 1];
            if text.contains(char::is_alphabetic) {
                self.source = LineRange::single(line);
                self.write_wrapped(Line::new(text, Tone::Text));
            }
        }
        self.next_line = self.next_line.max(before);
    }

    fn text(&mut self, content: &[Inline], style: Style) {
        let whole = inline::render(content, style, self.context).trim_end();
        let (LineRange { first, last }, mut starts) = (self.source, Vec::new());
        inline::line_starts(content, &mut starts);
        let (mut starts, mut first) = (starts.into_iter(), first);
        for line in whole.split_lines() {
            let next = starts.next().unwrap_or(last + 1);
            self.source =
                LineRange { first: first.min(last), last: (next - 1).clamp(first.min(last), last) };
            self.write(line.wrap(self.room()));
            first = next;
        }
    }

    fn list(&mut self, start: Option<u64>, items: &[ListItem]) {
        self.list_depth += 1;
        for (index, item) in (0..).zip(items) {
            let marker = start.map_or("• ".into(), |start| format!("{}. ", start + index));
            let marker = Line::new(marker, Tone::Muted);
            let margin = Margin { rest: Line::blank(marker.width()), first: Some(marker) };
            self.indented(margin, &item.blocks);
        }
        self.list_depth -= 1;
    }

    fn indented(&mut self, margin: Margin, blocks: &[Block]) {
        self.write_gap();
        self.margins.push(margin);
        for block in blocks {
            self.block(block);
        }
        self.margins.pop();
    }

    fn table(&mut self, table: &Table) {
        let (mut rows, mut marked) = (Vec::new(), Vec::new());
        for (number, row) in [&table.head].into_iter().chain(&table.rows).enumerate() {
            let cell = |cell: &Vec<Inline>| inline::render(cell, Style::default(), self.context);
            rows.push(row.cells.iter().map(cell).collect());
            if row.marked {
                marked.push(number);
            }
        }
        let sources = [&table.head].into_iter().chain(&table.rows);
        let sources = sources.map(|row| LineRange::single(row.line));
        let layout = TableLayout { rows, alignments: table.alignments.clone(), marked };
        let rows = layout.lines_by_row(self.room(), self.context.layout.mode);
        self.write_scrollable(sources.zip(rows).collect());
    }

    fn fenced(&mut self, block: &FencedBlock) {
        let (cells, whole) = (self.room(), self.source);
        if let Some(heading) = &block.heading {
            self.source = LineRange::single(whole.first);
            self.write_wrapped(Line::new(heading, Tone::Muted.bold()));
        }
        let is_reviewed = self.context.layout.mode == LayoutMode::Reviewed;
        let body = match &block.body {
            FenceBody::Markup(source) if !is_reviewed => {
                vec![(whole, fenced::markup(source, cells, self.context))]
            }
            FenceBody::Code(source) | FenceBody::Markup(source) => {
                let sources = source.lines.iter().map(|line| LineRange::single(line.line));
                sources.zip(code::rows_by_line(source, cells, self.context)).collect()
            }
            FenceBody::Markdown { blocks } => {
                let mut nested = BlockWriter {
                    is_in_fence: true,
                    next_line: whole.first + 1,
                    ..BlockWriter::new(cells, self.reviewed_lines, self.context)
                };
                for block in blocks {
                    nested.block(block);
                }
                nested.write_skipped_lines(whole.last + 1);
                let RenderedDocument { lines, sources, .. } = nested.output;
                let mut latest = LineRange::single(whole.first);
                let with_source = |(line, source): (Line, Option<LineRange>)| {
                    latest = source.unwrap_or(latest);
                    (latest, vec![line])
                };
                lines.into_iter().zip(sources).map(with_source).collect()
            }
            FenceBody::Image(it) => {
                vec![(whole, image::describe(it, Style::default(), self.context).wrap(cells))]
            }
            FenceBody::Diagram(source) => {
                vec![(whole, fenced::diagram(source, cells, self.context))]
            }
            FenceBody::Chart(source) => vec![(whole, fenced::chart(source, cells, self.context))],
        };
        self.write_scrollable(body);
        if let Some(caption) = &block.caption {
            self.write_wrapped(Line::new(caption, Style { italic: true, ..Tone::Muted.into() }));
        }
    }

    /// Writes lines that scroll sideways together, if any of them is too wide.
    fn write_scrollable(&mut self, parts: Vec<(LineRange, Vec<Line>)>) {
        self.write_gap();
        let widest = parts.iter().flat_map(|(_, lines)| lines).map(Line::width).max();
        let overhang = widest.unwrap_or(0).saturating_sub(self.room());
        let start = self.output.height();
        for (source, lines) in parts {
            self.source = source;
            self.write(lines);
        }
        if overhang == 0 || self.is_in_fence {
            return;
        }
        self.output.wide_blocks.push((start..self.output.height(), overhang));
        if let Layout { mode: LayoutMode::Fitted, expand_key: Some(key), .. } = self.context.layout
        {
            self.write_wrapped(Line::new(format!("Cut off · {key} expand"), Tone::Muted));
        }
    }

    fn write_wrapped(&mut self, line: Line) {
        let line = line.trim_end();
        if !line.spans.is_empty() {
            self.write(line.wrap(self.room()));
        }
    }

    fn write(&mut self, lines: impl IntoIterator<Item = Line>) {
        let hidden = self.margins.len() - self.visible_margins().len();
        for line in lines {
            self.write_gap();
            let mut prefix = Line::default();
            for margin in &mut self.margins[hidden..] {
                prefix = prefix.join(margin.first.take().unwrap_or_else(|| margin.rest.clone()));
            }
            self.output.lines.push(prefix.join(line));
            self.output.sources.push(Some(self.source));
        }
    }

    fn write_gap(&mut self) {
        if std::mem::take(&mut self.needs_gap) {
            let margins = self.visible_margins().iter().map(|margin| margin.rest.clone());
            self.output.lines.push(margins.fold(Line::default(), Line::join));
            self.output.sources.push(None);
        }
    }

    /// The innermost margins that leave half of the width to the text.
    fn visible_margins(&self) -> &[Margin] {
        let mut used = 0;
        let fitting = self.margins.iter().rev().take_while(|margin| {
            used += margin.rest.width();
            used <= self.cells / 2
        });
        &self.margins[self.margins.len() - fitting.count()..]
    }

    /// The cells that the margins leave.
    fn room(&self) -> usize {
        self.cells - self.visible_margins().iter().map(|margin| margin.rest.width()).sum::<usize>()
    }
}
