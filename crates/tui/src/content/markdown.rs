//! GitHub Markdown as wrapped, styled lines.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use querent_core::{Fence, text};

use super::figure::Figure;
use super::studio::Studio;
use super::table::Table;
use super::{Document, Mode, Position, image};
use crate::line::{Line, Style, Tone};

/// `depth` is how many Markdown fences this is inside of, and `marked` the rows that the innermost
/// one marks in its tables.
pub fn render(
    source: &str,
    cells: usize,
    depth: usize,
    marked: Vec<usize>,
    studio: &mut Studio<'_>,
) -> Document {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let table = Table { marked, ..Table::default() };
    let is_spoken = studio.layout.mode == Mode::Spoken;
    let mut page = Page { cells, depth, table, is_spoken, ..Page::default() };
    let (mut open, mut is_wanted) = (0, true);
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        if open == 0 && depth == 0 {
            is_wanted = studio.layout.positions.contains(&position_of(&event));
        }
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) => open -= 1,
            _ => {}
        }
        if is_wanted {
            page.event(event, &source[range.end..], studio);
        }
    }
    page.flush();
    page.document
}

fn position_of(event: &Event<'_>) -> Position {
    let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else {
        return Position::Above;
    };
    match Fence::parse(info).get("position") {
        Some("below") => Position::Below,
        Some("side") => Position::Side,
        _ => Position::Above,
    }
}

#[derive(Default)]
struct Page {
    cells: usize,
    is_spoken: bool,
    document: Document,
    /// The text of the block being read.
    inline: Line,
    styles: Vec<Style>,
    /// What stands before the lines of each open quote or list item.
    margins: Vec<Margin>,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u64>>,
    targets: Vec<String>,
    /// What stood before each open image, whose own text is read apart.
    before_images: Vec<Line>,
    fence: Fence,
    depth: usize,
    table: Table,
    gap_is_due: bool,
}

struct Margin {
    first: Option<Line>,
    rest: Line,
}

impl Page {
    fn event(&mut self, event: Event<'_>, following: &str, studio: &mut Studio<'_>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag, studio),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write(&text, self.style());
            }
            Event::Code(code) => self.write(&code, Style { tone: Tone::Code, ..self.style() }),
            // Models draw trees and mock-ups without a fence, so breaks and indents are kept.
            Event::SoftBreak | Event::HardBreak => {
                let indent = following.bytes().take_while(|byte| *byte == b' ').count();
                let indent = if self.margins.is_empty() { indent } else { 0 };
                self.inline.push(format!("\n{}", " ".repeat(indent)), Tone::Text);
            }
            Event::TaskListMarker(done) => {
                self.inline.push(if done { "[x] " } else { "[ ] " }, Tone::Muted);
            }
            Event::Rule if self.is_spoken => self.end_block(),
            Event::Rule => {
                self.flush();
                self.emit(Line::new("─".repeat(self.room()), Tone::Border));
                self.gap_is_due = true;
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        let style = self.style();
        match tag {
            Tag::Emphasis => self.styles.push(Style { italic: true, ..style }),
            Tag::Strong | Tag::Heading { .. } => self.styles.push(Style { bold: true, ..style }),
            Tag::Strikethrough => self.styles.push(Style { struck: true, ..style }),
            Tag::Image { dest_url, .. } => {
                self.before_images.push(std::mem::take(&mut self.inline));
                self.targets.push(dest_url.into_string());
            }
            Tag::Link { dest_url, .. } => {
                self.styles.push(Style { underline: true, ..style });
                self.targets.push(dest_url.into_string());
            }
            Tag::BlockQuote(_) => {
                let rest = Line::new(if self.is_spoken { "> " } else { "│ " }, Tone::Border);
                self.open_margin(Margin { first: None, rest });
            }
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, *next + 1));
                let first =
                    Line::new(number.map_or("• ".into(), |n| format!("{n}. ")), Tone::Muted);
                self.open_margin(Margin { rest: Line::blank(first.width()), first: Some(first) });
            }
            Tag::CodeBlock(kind) => {
                self.flush();
                self.fence = match kind {
                    CodeBlockKind::Fenced(info) => Fence::parse(&text::clean(&info)),
                    CodeBlockKind::Indented => Fence::default(),
                };
            }
            Tag::TableHead | Tag::TableRow => self.table.rows.push(Vec::new()),
            Tag::Table(alignments) => {
                self.flush();
                self.table.alignments = alignments;
            }
            Tag::HtmlBlock | Tag::Paragraph => self.flush(),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, studio: &mut Studio<'_>) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => drop(self.styles.pop()),
            TagEnd::Image => {
                let before = self.before_images.pop().unwrap_or_default();
                let place = self.targets.pop().unwrap_or_default();
                let alt = std::mem::take(&mut self.inline);
                self.inline = before.join(image::describe(&place, alt, studio));
            }
            TagEnd::Link => {
                self.styles.pop();
                let target = self.targets.pop().unwrap_or_default();
                let shown = self.inline.spans.last().is_some_and(|span| span.text == target);
                if !shown && !target.starts_with("data:") {
                    self.write(&format!(" ({target})"), Tone::Muted.into());
                }
            }
            TagEnd::Heading(_) => {
                self.styles.pop();
                self.end_block();
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.end_block(),
            TagEnd::BlockQuote(_) | TagEnd::Item => {
                self.flush();
                self.margins.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.gap_is_due |= self.lists.is_empty();
            }
            TagEnd::CodeBlock => self.end_code(studio),
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.inline);
                self.table.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => {
                self.emit_block(self.table.lines(self.room(), studio.layout.mode), studio);
                self.table.rows.clear();
                self.gap_is_due = true;
            }
            _ => {}
        }
    }

    /// Cleans again, because an entity such as `&#27;` only now becomes a character.
    fn write(&mut self, text: &str, style: Style) {
        self.inline.push(text::clean(text), style);
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn open_margin(&mut self, margin: Margin) {
        self.flush();
        self.pay_gap();
        self.margins.push(margin);
    }

    fn end_code(&mut self, studio: &mut Studio<'_>) {
        let (fence, source) =
            (std::mem::take(&mut self.fence), std::mem::take(&mut self.inline).text());
        let figure =
            Figure { fence: &fence, source: source.trim_end_matches('\n'), cells: self.room() };
        figure.heading().into_iter().for_each(|line| self.emit(line));
        self.emit_block(figure.body(self.depth, studio), studio);
        figure.caption().into_iter().for_each(|line| self.emit(line));
        self.gap_is_due = true;
    }

    /// Lines that scroll sideways together, if any of them is too wide.
    fn emit_block(&mut self, lines: Vec<Line>, studio: &Studio<'_>) {
        self.pay_gap();
        let overhang = lines.iter().map(Line::width).max().unwrap_or(0).saturating_sub(self.room());
        let start = self.document.height();
        lines.into_iter().for_each(|line| self.emit(line));
        if overhang == 0 || self.depth > 0 {
            return;
        }
        self.document.wide.push((start..self.document.height(), overhang));
        if let (Mode::Fitted, Some(key)) = (studio.layout.mode, &studio.layout.expand_key) {
            let hint = Line::new(format!("Cut off · {key} expand"), Tone::Muted);
            hint.wrap(self.room()).into_iter().for_each(|line| self.emit(line));
        }
    }

    fn end_block(&mut self) {
        self.flush();
        self.gap_is_due = true;
    }

    fn flush(&mut self) {
        let inline = std::mem::take(&mut self.inline).trim_end();
        if !inline.spans.is_empty() {
            inline.wrap(self.room()).into_iter().for_each(|line| self.emit(line));
        }
    }

    fn pay_gap(&mut self) {
        if std::mem::take(&mut self.gap_is_due) {
            let margins = self.shown_margins().iter();
            self.document
                .lines
                .push(margins.fold(Line::default(), |all, it| all.join(it.rest.clone())));
        }
    }

    fn emit(&mut self, line: Line) {
        self.pay_gap();
        let hidden = self.margins.len() - self.shown_margins().len();
        let margins = self.margins[hidden..].iter_mut();
        let leads =
            margins.map(|margin| margin.first.take().unwrap_or_else(|| margin.rest.clone()));
        self.document.lines.push(leads.fold(Line::default(), Line::join).join(line));
    }

    /// The innermost margins that leave half of the width to the text.
    fn shown_margins(&self) -> &[Margin] {
        let mut used = 0;
        let fitting = self.margins.iter().rev().take_while(|margin| {
            used += margin.rest.width();
            used <= self.cells / 2
        });
        &self.margins[self.margins.len() - fitting.count()..]
    }

    fn room(&self) -> usize {
        self.cells - self.shown_margins().iter().map(|margin| margin.rest.width()).sum::<usize>()
    }
}
