//! Building the document tree from pulldown-cmark's events.

use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, OffsetIter, Options, Tag, TagEnd};

use super::tree::{
    Alignment, Block, BlockKind, FenceBody, FencedBlock, Image, ImageSource, Inline, LineRange,
    ListItem, Position, Table, TableRow, push_text,
};
use super::{code, definitions, marks, table_pipes, unfenced};
use crate::fence::Fence;
use crate::{limits, text};

/// The extensions that make CommonMark into GitHub's Markdown.
pub const DIALECT: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// Each `md` fence is parsed again, so one that is nested deeper than this is shown as code.
const MAX_FENCE_DEPTH: usize = 3;

/// The blocks of `markdown`. The id of a local image is its path.
pub fn parse(markdown: &str) -> Vec<Block> {
    parse_with_image_ids(markdown, str::to_owned)
}

/// Like [`parse`], where `image_id` gives the id of the local image at a path.
pub fn parse_with_image_ids(
    markdown: &str,
    mut image_id: impl FnMut(&str) -> String,
) -> Vec<Block> {
    parse_at(markdown, Place { fence_depth: 0, first_line: 1, marked_rows: &[] }, &mut image_id)
}

/// Where some Markdown stands in the outermost.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// How many `md` fences are around it.
    fence_depth: usize,
    first_line: usize,
    /// The table rows that the innermost `md` fence marks, counted from 1, in order.
    marked_rows: &'a [usize],
}

/// Takes out what should have had a fence, and parses the Markdown between.
fn parse_at(
    source: &str,
    place: Place<'_>,
    image_id: &mut dyn FnMut(&str) -> String,
) -> Vec<Block> {
    let markdown = table_pipes::hide(source);
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let length = |range: Range<usize>| lines[range].iter().map(|line| line.len()).sum::<usize>();
    let (mut blocks, mut line, mut offset) = (Vec::new(), 0, 0);
    for found in unfenced::find(&lines, &markdown, DIALECT).into_iter().map(Some).chain([None]) {
        let next = found.as_ref().map_or(lines.len(), |it| it.lines.start);
        let part = &markdown[offset..offset + length(line..next)];
        let here = Place { first_line: place.first_line + line, ..place };
        let parsed = Parser::new(part, here, image_id).blocks();
        blocks.extend(definitions::shown_among(parsed, &lines[line..next], here.first_line));
        if let Some(found) = found {
            offset += length(line..found.lines.end);
            line = found.lines.end;
            blocks.push(code::without_fence(
                &lines[found.lines],
                found.is_diff,
                place.first_line + next,
            ));
        }
    }
    blocks
}

struct Parser<'a> {
    source: &'a str,
    events: Peekable<OffsetIter<'a>>,
    image_id: &'a mut dyn FnMut(&str) -> String,
    /// The byte offset of each line feed in `source`.
    line_feeds: Vec<usize>,
    /// The byte offset at which the last inline event ended.
    inline_end: usize,
    /// How many quotes and list items are open.
    container_depth: usize,
    /// The byte offset at which the last text ended.
    text_end: usize,
    is_in_table: bool,
    place: Place<'a>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, place: Place<'a>, image_id: &'a mut dyn FnMut(&str) -> String) -> Self {
        Self {
            source,
            events: pulldown_cmark::Parser::new_ext(source, DIALECT).into_offset_iter().peekable(),
            image_id,
            line_feeds: source.match_indices('\n').map(|(offset, _)| offset).collect(),
            inline_end: 0,
            container_depth: 0,
            text_end: 0,
            is_in_table: false,
            place,
        }
    }

    /// The blocks up to the end of the open container. Quotes and lists that are nested too deeply
    /// are left out and their blocks kept, so that drawing the tree cannot overflow the stack.
    fn blocks(&mut self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut left_out = 0;
        loop {
            if let Some((_, range)) = self.events.peek().filter(|(event, _)| is_inline(event)) {
                let start = range.start;
                let kind = BlockKind::ItemText { content: self.inlines(0) };
                blocks.push(Block { lines: self.lines(start..self.inline_end), kind });
            }
            match self.events.next() {
                Some((Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item), _))
                    if self.container_depth >= limits::NESTING =>
                {
                    left_out += 1;
                }
                Some((Event::Start(tag), range)) => blocks.push(self.block(tag, range)),
                Some((Event::Rule, range)) => {
                    blocks.push(Block { lines: self.lines(range), kind: BlockKind::Rule });
                }
                Some(_) if left_out > 0 => left_out -= 1,
                Some(_) | None => return blocks,
            }
        }
    }

    fn block(&mut self, tag: Tag<'_>, range: Range<usize>) -> Block {
        let mut lines = self.lines(range);
        let kind = match tag {
            Tag::Heading { .. } => BlockKind::Heading { content: self.inlines_to_block_end() },
            Tag::BlockQuote(_) => BlockKind::Quote { blocks: self.contained_blocks() },
            Tag::List(start) => {
                let items = self.list_items();
                lines.last = items.last().map_or(lines.first, |item| item.lines.last);
                BlockKind::List { start, items }
            }
            Tag::Table(alignments) => BlockKind::Table(self.table(&alignments)),
            Tag::HtmlBlock => {
                BlockKind::RawHtml(code::read(&Fence::default(), &self.plain_text(), lines.first))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.fenced(&Fence::default(), lines.first),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.fenced(&Fence::parse(&text::clean(&info)), lines.first + 1)
            }
            // The dialect has no other kind of block.
            _ => BlockKind::Paragraph { content: self.inlines_to_block_end() },
        };
        Block { lines, kind }
    }

    fn contained_blocks(&mut self) -> Vec<Block> {
        self.container_depth += 1;
        let blocks = self.blocks();
        self.container_depth -= 1;
        blocks
    }

    fn list_items(&mut self) -> Vec<ListItem> {
        let mut items = Vec::new();
        while let Some((Event::Start(Tag::Item), range)) = self.events.next() {
            let first = self.lines(range).first;
            let blocks = self.contained_blocks();
            // An item's own range takes in the blank lines after it, which in a quote hold a `>`.
            let last = blocks.last().map_or(first, |block| block.lines.last);
            items.push(ListItem { lines: LineRange { first, last }, blocks });
        }
        items
    }

    fn table(&mut self, alignments: &[pulldown_cmark::Alignment]) -> Table {
        let alignments = alignments.iter().map(|alignment| match alignment {
            pulldown_cmark::Alignment::None | pulldown_cmark::Alignment::Left => Alignment::Start,
            pulldown_cmark::Alignment::Center => Alignment::Center,
            pulldown_cmark::Alignment::Right => Alignment::End,
        });
        self.is_in_table = true;
        let head = self.table_row(0).unwrap_or_default();
        let rows = (1..).map_while(|number| self.table_row(number)).collect();
        self.is_in_table = false;
        Table { alignments: alignments.collect(), head, rows }
    }

    fn table_row(&mut self, number: usize) -> Option<TableRow> {
        let (Event::Start(_), range) = self.events.next()? else { return None };
        let mut cells = Vec::new();
        while let Some((Event::Start(Tag::TableCell), _)) = self.events.next() {
            // A table can have tens of thousands of cells, and most hold one piece of text.
            let mut cell = self.inlines_to_block_end();
            cell.shrink_to_fit();
            cells.push(cell);
        }
        let marked = self.place.marked_rows.binary_search(&number).is_ok();
        Some(TableRow { line: self.lines(range).first, marked, cells })
    }

    /// `first_line` is that of the block's text, after any opening fence.
    fn fenced(&mut self, fence: &Fence, first_line: usize) -> BlockKind {
        let source = self.plain_text();
        let code = || code::read(fence, &source, first_line);
        let body = match fence.language.as_str() {
            _ if fence.shows_source() => FenceBody::Code(code()),
            "md" | "markdown" | "table" if self.place.fence_depth < MAX_FENCE_DEPTH => {
                let marked_rows = &fence.highlights(source.lines().count());
                let place =
                    Place { fence_depth: self.place.fence_depth + 1, first_line, marked_rows };
                FenceBody::Markdown { blocks: parse_at(&source, place, self.image_id) }
            }
            "image" => FenceBody::Image(self.image(source.trim(), fence.get("alt").unwrap_or(""))),
            "mermaid" => FenceBody::Diagram(code()),
            "chart" => FenceBody::Chart(code()),
            "html" | "svg" => FenceBody::Markup(code()),
            _ => FenceBody::Code(code()),
        };
        let position = match fence.get("position") {
            Some("below") => Position::Below,
            Some("side") => Position::Side,
            _ => Position::Above,
        };
        let caption = fence.get("caption").map(String::from);
        BlockKind::Fenced(FencedBlock { heading: fence.heading(), caption, position, body })
    }

    fn inlines_to_block_end(&mut self) -> Vec<Inline> {
        let content = self.inlines(0);
        self.events.next();
        content
    }

    /// The inlines up to the end of the open one, or up to the next event of a block. Text is
    /// cleaned here because an entity such as `&#x202e;` has only now become a character.
    fn inlines(&mut self, depth: usize) -> Vec<Inline> {
        let mut inlines = Vec::new();
        let mut left_out = 0;
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            self.inline_end = range.end;
            match event {
                Event::Start(_) if depth >= limits::NESTING => left_out += 1,
                Event::Start(tag) => match marks::literal_ends(self.source, &tag, &range) {
                    Some(ends) => self.push_literal(ends, depth + 1, &mut inlines),
                    None => {
                        let title = written_title(&tag);
                        inlines.push(self.inline(tag, depth + 1));
                        if let Some(title) = title {
                            push_text(&mut inlines, &title);
                        }
                    }
                },
                Event::Text(text) | Event::InlineHtml(text) => {
                    if self.follows_literal_backslash(range.start) {
                        push_text(&mut inlines, "\\");
                    }
                    self.text_end = range.end;
                    push_text(&mut inlines, &shown(&text));
                }
                Event::Code(code) => inlines.push(Inline::Code { text: shown(&code) }),
                Event::SoftBreak | Event::HardBreak => {
                    // Every line break is kept anyway, so this ends a folder or continues a command.
                    if self.source[range.clone()].starts_with('\\') {
                        push_text(&mut inlines, "\\");
                    }
                    inlines.push(self.line_break(range.end));
                }
                Event::TaskListMarker(checked) => inlines.push(Inline::Checkbox { checked }),
                _ if left_out > 0 => left_out -= 1,
                _ => break,
            }
        }
        inlines.shrink_to_fit();
        inlines
    }

    /// Adds the open inline as text, between the marks that were taken to start and end it.
    fn push_literal(&mut self, (start, end): (&str, &str), depth: usize, all: &mut Vec<Inline>) {
        push_text(all, start);
        for inline in self.inlines(depth) {
            match inline {
                Inline::Text { text } => push_text(all, &text),
                other => all.push(other),
            }
        }
        push_text(all, &shown(end).replace('\n', " "));
    }

    /// Whether the text at `start` comes after a backslash that was wrongly taken for an escape.
    fn follows_literal_backslash(&self, start: usize) -> bool {
        self.text_end != start
            && self.source[..start].ends_with('\\')
            && !marks::is_escape(self.source, start - 1, self.is_in_table)
    }

    fn inline(&mut self, tag: Tag<'_>, depth: usize) -> Inline {
        match tag {
            Tag::Image { dest_url, .. } => {
                let alt = self.plain_text();
                Inline::Image(self.image(&dest_url, &alt))
            }
            Tag::Link { dest_url, .. } => {
                let (url, content) = (shown(&dest_url), self.inlines(depth));
                if is_remote(&url) || url.starts_with("mailto:") {
                    Inline::Link { url, content }
                } else {
                    Inline::InertLink { destination: url, content }
                }
            }
            Tag::Strong => Inline::Strong { content: self.inlines(depth) },
            Tag::Strikethrough => Inline::Strikethrough { content: self.inlines(depth) },
            // The dialect has no other kind of inline.
            _ => Inline::Emphasis { content: self.inlines(depth) },
        }
    }

    fn line_break(&self, next_line_start: usize) -> Inline {
        let spaces = self.source[next_line_start..].bytes().take_while(|byte| *byte == b' ');
        let indent = if self.container_depth == 0 { spaces.count() } else { 0 };
        Inline::LineBreak { line: self.line_at(next_line_start), indent }
    }

    fn image(&mut self, destination: &str, alt: &str) -> Image {
        let cleaned = text::clean(destination);
        let source = if is_remote(destination) {
            ImageSource::Remote { url: cleaned }
        } else if destination.starts_with("data:") {
            ImageSource::Data { uri: cleaned }
        } else {
            ImageSource::File { id: (self.image_id)(destination), name: cleaned }
        };
        Image { source, alt: text::clean(alt) }
    }

    /// The text up to the end of the open element, not yet cleaned, without line feeds at its end.
    fn plain_text(&mut self) -> String {
        let (mut all, mut open) = (String::new(), 1);
        for (event, _) in &mut self.events {
            match event {
                Event::Start(_) => open += 1,
                Event::End(_) if open == 1 => break,
                Event::End(_) => open -= 1,
                Event::Text(text)
                | Event::Code(text)
                | Event::Html(text)
                | Event::InlineHtml(text) => all += &table_pipes::restore(&text),
                _ => all.push(' '),
            }
        }
        all.truncate(all.trim_end_matches('\n').len());
        all
    }

    /// The lines that these bytes lie on, without blank ones at either end.
    fn lines(&self, bytes: Range<usize>) -> LineRange {
        let text = self.source.as_bytes().get(bytes.clone()).unwrap_or_default();
        let start = bytes.start + text.len() - text.trim_ascii_start().len();
        let end = start + text.trim_ascii().len().saturating_sub(1);
        LineRange { first: self.line_at(start), last: self.line_at(end) }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.place.first_line + self.line_feeds.partition_point(|line_feed| *line_feed < offset)
    }
}

/// A link's title goes after it as text, since a terminal has no tooltips.
fn written_title(tag: &Tag<'_>) -> Option<String> {
    let Tag::Link { link_type: LinkType::Inline, title, .. } = tag else { return None };
    (!title.is_empty()).then(|| format!(" \"{}\"", shown(title).replace('\n', " ")))
}

fn shown(text: &str) -> String {
    text::clean(&table_pipes::restore(text))
}

fn is_inline(event: &Event<'_>) -> bool {
    let tag = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(tag) => *tag,
        other => return *other != Event::Rule,
    };
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image
    )
}

fn is_remote(url: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|scheme| url.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme)))
}
