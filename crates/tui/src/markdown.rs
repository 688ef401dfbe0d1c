//! GitHub Markdown as wrapped, styled lines.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use querent_core::{Fence, text};

use crate::line::{Line, Style, Tone};

const DEEPEST_FENCE: usize = 3;

pub fn render(source: &str, cells: usize) -> Vec<Line> {
    render_within(source, cells, 0)
}

fn render_within(source: &str, cells: usize, depth: usize) -> Vec<Line> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut page = Page { cells, depth, ..Page::default() };
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        page.event(event, &source[range.end..]);
    }
    page.flush();
    page.lines
}

#[derive(Default)]
struct Page {
    cells: usize,
    lines: Vec<Line>,
    /// The text of the block being read.
    inline: Line,
    styles: Vec<Style>,
    /// What stands before the lines of each open quote or list item.
    margins: Vec<Margin>,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u64>>,
    targets: Vec<String>,
    fence: Fence,
    /// How many Markdown fences this is inside of.
    depth: usize,
    table: Vec<Vec<Line>>,
    gap_is_due: bool,
}

struct Margin {
    first: Option<Line>,
    rest: Line,
}

impl Page {
    fn event(&mut self, event: Event<'_>, following: &str) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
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
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.styles.push(Style { underline: true, ..style });
                self.targets.push(dest_url.into_string());
            }
            Tag::BlockQuote(_) => {
                let rest = Line::new("│ ", Tone::Border);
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
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            Tag::Table(_) | Tag::HtmlBlock | Tag::Paragraph => self.flush(),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => drop(self.styles.pop()),
            TagEnd::Link | TagEnd::Image => {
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
            TagEnd::CodeBlock => self.end_code(),
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.inline);
                self.table.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => {
                let lines = table(&std::mem::take(&mut self.table), self.room());
                lines.into_iter().for_each(|line| self.emit(line));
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

    fn end_code(&mut self) {
        let (fence, source) =
            (std::mem::take(&mut self.fence), std::mem::take(&mut self.inline).text());
        let room = self.room();
        let aside = |text: Option<&str>| text.map(|text| Line::new(text, Tone::Muted).wrap(room));
        let mut lines = aside(fence.heading().as_deref()).unwrap_or_default();
        if fence.holds_markdown() && self.depth < DEEPEST_FENCE {
            lines.extend(render_within(&source, room, self.depth + 1));
        } else if fence.language == "image" {
            let place = Some(source.trim()).filter(|source| !source.starts_with("data:"));
            let words: Vec<&str> =
                ["Image:"].into_iter().chain(fence.get("alt")).chain(place).collect();
            lines.extend(Line::new(words.join(" "), Tone::Text).wrap(room));
        } else {
            lines.extend(source.lines().flat_map(|line| code(line, &fence).wrap(room)));
        }
        lines.extend(aside(fence.get("caption")).unwrap_or_default());
        lines.into_iter().for_each(|line| self.emit(line));
        self.gap_is_due = true;
    }

    fn end_block(&mut self) {
        self.flush();
        self.gap_is_due = true;
    }

    fn flush(&mut self) {
        let inline = std::mem::take(&mut self.inline);
        let length = inline.text().trim_end().len();
        if length > 0 {
            inline.slice(0..length).wrap(self.room()).into_iter().for_each(|line| self.emit(line));
        }
    }

    fn pay_gap(&mut self) {
        if std::mem::take(&mut self.gap_is_due) {
            let margins = self.shown_margins().iter();
            self.lines.push(margins.fold(Line::default(), |all, it| all.join(it.rest.clone())));
        }
    }

    fn emit(&mut self, line: Line) {
        self.pay_gap();
        let hidden = self.margins.len() - self.shown_margins().len();
        let margins = self.margins[hidden..].iter_mut();
        let leads =
            margins.map(|margin| margin.first.take().unwrap_or_else(|| margin.rest.clone()));
        self.lines.push(leads.fold(Line::default(), Line::join).join(line));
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

fn code(line: &str, fence: &Fence) -> Line {
    let tone = match line.chars().next() {
        _ if fence.language != "diff" => Tone::Code,
        Some('+') => Tone::Success,
        Some('-') => Tone::Error,
        _ => Tone::Muted,
    };
    Line::new(line, tone)
}

/// Columns where they fit, and otherwise one "heading: cell" line for each cell.
fn table(rows: &[Vec<Line>], cells: usize) -> Vec<Line> {
    const GAP: usize = 2;
    let Some((headings, body)) = rows.split_first() else { return Vec::new() };
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(Line::width).max();
    let widths: Vec<usize> = (0..headings.len()).filter_map(widest).collect();
    let total = (widths.iter().sum::<usize>() + GAP * widths.len()).saturating_sub(GAP);
    let heading = |cell: &Line| Line::new(cell.text(), Tone::Text.bold());
    if total <= cells {
        let columns = |row: Vec<Line>| {
            let padded = row.into_iter().zip(&widths).map(|(cell, width)| cell.fit(width + GAP));
            padded.fold(Line::default(), Line::join).clip(total)
        };
        let rule = Line::new("─".repeat(total), Tone::Border);
        let top = [columns(headings.iter().map(heading).collect()), rule];
        return top.into_iter().chain(body.iter().cloned().map(columns)).collect();
    }
    if body.is_empty() {
        return headings.iter().flat_map(|cell| heading(cell).wrap(cells)).collect();
    }
    let record = |row: &Vec<Line>| {
        let named = headings.iter().zip(row.clone());
        let lines = named.map(|(name, cell)| heading(name).and(": ", Tone::Text).join(cell));
        lines.flat_map(|line| line.wrap(cells)).collect::<Vec<_>>()
    };
    body.iter().map(record).collect::<Vec<_>>().join(&Line::default())
}
