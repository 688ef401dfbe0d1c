//! The text of a question, a label or a description, in which only code and emphasis are Markdown.
//!
//! All else stays as it was written, so that a label such as `> 5`, `1. Copy` or `\[a\]` is itself.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, TagEnd};

use super::marks;
use super::tree::{Inline, push_text};
use crate::limits;

/// Put before a line, so that it cannot start a list, a heading or any other block.
const LEAD: &str = "x ";

/// Its line breaks stay in the text, and it is not cleaned.
pub fn styled(text: &str) -> Vec<Inline> {
    let (mut inlines, mut is_in_fence) = (Vec::new(), false);
    for line in text.split_inclusive('\n') {
        let is_fence = line.trim_start().starts_with("```") && line.matches("```").count() == 1;
        is_in_fence ^= is_fence;
        if is_in_fence || !may_have_marks(line) {
            push_text(&mut inlines, line);
        } else {
            push_line(line, &mut inlines);
        }
    }
    match &inlines[..] {
        // All of a label, `*test*` is a pattern, and without its marks `` ` ` `` would be nothing.
        [Inline::Emphasis { .. }] if !text.contains(' ') => {}
        [Inline::Code { text }] if text.trim().is_empty() => {}
        _ => return inlines,
    }
    vec![Inline::Text { text: text.to_owned() }]
}

/// What [`styled`] shows, for a place that has no styles, such as a tab or a screen reader.
pub fn unstyled(text: &str) -> Cow<'_, str> {
    if may_have_marks(text) { Inline::plain_text(&styled(text)).into() } else { text.into() }
}

fn may_have_marks(text: &str) -> bool {
    ['`', '*', '_', '~'].into_iter().any(|mark| text.matches(mark).nth(1).is_some())
}

/// Emphasis that has started.
struct Open {
    outer: Vec<Inline>,
    span: Range<usize>,
    delimiter_length: usize,
}

fn push_line(line: &str, inlines: &mut Vec<Inline>) {
    let source = format!("{LEAD}{line}");
    let mut copied = LEAD.len();
    let mut open: Vec<Open> = Vec::new();
    for (event, span) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        match event {
            Event::Code(code) => {
                push_text(inlines, &source[copied..span.start]);
                inlines.push(Inline::Code { text: code.into_string() });
                copied = span.end;
            }
            Event::Start(tag) if open.len() < limits::NESTING => {
                let delimiter = marks::delimiter(&source[span.clone()], &tag);
                if let Some(delimiter) =
                    delimiter.filter(|it| marks::is_emphasis(&source, &span, it))
                {
                    push_text(inlines, &source[copied..span.start]);
                    copied = span.start + delimiter.len();
                    let delimiter_length = delimiter.len();
                    open.push(Open { outer: mem::take(inlines), span, delimiter_length });
                }
            }
            Event::End(tag) => {
                let Some(ended) = open.pop_if(|it| it.span == span) else { continue };
                push_text(inlines, &source[copied..span.end - ended.delimiter_length]);
                copied = span.end;
                let content = mem::replace(inlines, ended.outer);
                inlines.push(match tag {
                    TagEnd::Strong => Inline::Strong { content },
                    TagEnd::Strikethrough => Inline::Strikethrough { content },
                    _ => Inline::Emphasis { content },
                });
            }
            _ => {}
        }
    }
    push_text(inlines, &source[copied..]);
}
