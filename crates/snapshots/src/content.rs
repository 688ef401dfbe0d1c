//! A model's Markdown on a page that runs no script and loads nothing from elsewhere.
//!
//! maud escapes every value. Text that does not come from the document tree is also cleaned.

use maud::{Markup, html};
use querent_core::document::{
    self, Alignment, Block, BlockKind, Code, CodeLine, DiffLineKind, FenceBody, FencedBlock, Image,
    ImageSource, Inline, ListItem, Table, url_encoded,
};
use querent_core::text::clean;
use serde_json::Value;

use crate::Origin;

/// A content security policy that starts each frame, stricter than the page's.
const FRAME_START: &str = "<!doctype html>\
    <meta http-equiv=\"Content-Security-Policy\" content=\"img-src data:\">\
    <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\
    <style>body{font:15px system-ui,sans-serif}</style>";

/// Browsers open a connection ahead of time for these, whatever the policy says.
const CONNECTING_TAGS: [&str; 3] = ["<link", "<iframe", "<frame"];

pub fn markdown(source: Option<&str>, origin: &Origin) -> Markup {
    let document = document::parse(source.unwrap_or_default());
    html! {
        @if !document.is_empty() {
            div.content dir="auto" { (blocks(&document, origin)) }
        }
    }
}

/// A question, a label or a description, with its code and emphasis.
pub fn styled(text: &str, origin: &Origin) -> Markup {
    inlines(&document::styled(&clean(text)), origin)
}

/// The copy of the image at `path`, or else its name.
pub fn local_image(path: &str, alt: &str, origin: &Origin) -> Markup {
    match origin.image(path) {
        Some(copy) => html! { img src=(url_encoded(copy)) alt=(alt); },
        None => html! { span.absent dir="auto" { (alt) ", not included: " (clean(path)) } },
    }
}

fn blocks(blocks: &[Block], origin: &Origin) -> Markup {
    html! { @for it in blocks { (block(it, origin)) } }
}

fn block(block: &Block, origin: &Origin) -> Markup {
    match &block.kind {
        BlockKind::Paragraph { content } => html! { p { (inlines(content, origin)) } },
        BlockKind::ItemText { content } => inlines(content, origin),
        // A model's headings look like headings, but stay out of the page's own outline.
        BlockKind::Heading { content } => html! { p.heading { (inlines(content, origin)) } },
        BlockKind::Quote { blocks: quoted } => html! { blockquote { (blocks(quoted, origin)) } },
        BlockKind::List { start: None, items } => html! { ul { (list_items(items, origin)) } },
        BlockKind::List { start: Some(start), items } => {
            html! { ol start=(start) { (list_items(items, origin)) } }
        }
        BlockKind::Table(it) => table(it, origin),
        BlockKind::Rule => html! { hr; },
        BlockKind::RawHtml(source) => html! { figure { (code(source)) } },
        BlockKind::Fenced(it) => fenced(it, origin),
    }
}

fn list_items(items: &[ListItem], origin: &Origin) -> Markup {
    html! { @for item in items { li { (blocks(&item.blocks, origin)) } } }
}

fn inlines(content: &[Inline], origin: &Origin) -> Markup {
    html! { @for it in content { (inline(it, origin)) } }
}

fn inline(inline: &Inline, origin: &Origin) -> Markup {
    match inline {
        Inline::Text { text } => html! { (text) },
        Inline::Code { text } => html! { code { (text) } },
        Inline::Emphasis { content } => html! { em { (inlines(content, origin)) } },
        Inline::Strong { content } => html! { strong { (inlines(content, origin)) } },
        Inline::Strikethrough { content } => html! { del { (inlines(content, origin)) } },
        Inline::Link { url, content } => link(url, inlines(content, origin)),
        Inline::InertLink { content, .. } => inlines(content, origin),
        Inline::Image(it) => image(it, origin),
        Inline::LineBreak { indent, .. } => html! { br; ("\u{a0}".repeat(*indent)) },
        Inline::Checkbox { checked } => html! { @if *checked { "☑ " } @else { "☐ " } },
    }
}

fn link(url: &str, label: Markup) -> Markup {
    html! { a href=(url) title=(url) rel="noopener noreferrer" { (label) } }
}

fn image(Image { source, alt }: &Image, origin: &Origin) -> Markup {
    let alt = if alt.is_empty() { "Image" } else { alt };
    match source {
        ImageSource::File { id: path, .. } => local_image(path, alt, origin),
        ImageSource::Data { uri } => html! { img src=(uri) alt=(alt); },
        ImageSource::Remote { url } => link(url, html! { (alt) ": " (url) }),
    }
}

fn table(Table { alignments, head, rows }: &Table, origin: &Origin) -> Markup {
    let class = |alignment: &Alignment| match alignment {
        Alignment::Start => None,
        Alignment::Center => Some("align-center"),
        Alignment::End => Some("align-end"),
    };
    scrolling_table(html! {
        thead { tr {
            @for (cell, alignment) in head.cells.iter().zip(alignments) {
                // A screen reader would announce an empty `th` as a heading.
                @if cell.is_empty() {
                    td {}
                } @else {
                    th class=[class(alignment)] { (inlines(cell, origin)) }
                }
            }
        } }
        tbody {
            @for row in rows {
                tr class=[row.marked.then_some("marked")] {
                    @for (cell, alignment) in row.cells.iter().zip(alignments) {
                        td class=[class(alignment)] { (inlines(cell, origin)) }
                    }
                }
            }
        }
    })
}

fn scrolling_table(rows: Markup) -> Markup {
    html! { div.table tabindex="0" { table { (rows) } } }
}

fn fenced(block: &FencedBlock, origin: &Origin) -> Markup {
    let body = match &block.body {
        FenceBody::Code(source) => code(source),
        FenceBody::Markdown { blocks: inner } => html! { div.markdown { (blocks(inner, origin)) } },
        FenceBody::Image(it) => image(it, origin),
        FenceBody::Diagram(source) => labelled_code("Mermaid diagram", source),
        FenceBody::Chart(source) => {
            chart_data(&source.text()).unwrap_or_else(|| labelled_code("Chart", source))
        }
        FenceBody::Markup(source) => sandboxed(source),
    };
    html! {
        figure {
            @if let Some(heading) = &block.heading { p.file dir="auto" { (heading) } }
            (body)
            @if let Some(caption) = &block.caption { figcaption dir="auto" { (caption) } }
        }
    }
}

fn code(code: &Code) -> Markup {
    html! {
        pre.art[code.is_text_art] dir="ltr" tabindex=[code.is_text_art.then_some(0)] {
            @for (index, line) in code.lines.iter().enumerate() {
                @let number = code.first_number.map(|first| first + index);
                span class=[line_class(line)] data-number=[number] { (line.text) "\n" }
            }
        }
    }
}

fn line_class(line: &CodeLine) -> Option<&'static str> {
    match line.diff {
        Some(DiffLineKind::FileHeader) => Some("file-header"),
        Some(DiffLineKind::HunkHeader) => Some("hunk-header"),
        Some(DiffLineKind::Added) => Some("added"),
        Some(DiffLineKind::Removed) => Some("removed"),
        Some(DiffLineKind::NoNewline) => Some("no-newline"),
        Some(DiffLineKind::Context) | None => line.marked.then_some("marked"),
    }
}

fn labelled_code(label: &str, source: &Code) -> Markup {
    html! { p.file { (label) } (code(source)) }
}

/// A Chart.js configuration as the table of its data, if it has any.
fn chart_data(source: &str) -> Option<Markup> {
    let config: Value = serde_json::from_str(source).ok()?;
    let (labels, sets) = (&config["data"]["labels"], config["data"]["datasets"].as_array()?);
    let lengths = sets.iter().filter_map(|set| set["data"].as_array()).map(Vec::len);
    // Sets of very unequal lengths would make a table far larger than its source.
    let rows = lengths.max().filter(|rows| rows * sets.len() <= source.len())?;
    let text_or = |value: &Value, default: &str| match value {
        Value::String(text) => clean(text),
        Value::Null => default.to_owned(),
        other => clean(&other.to_string()),
    };
    let table = scrolling_table(html! {
        tr {
            td {}
            @for set in sets { th dir="auto" { (text_or(&set["label"], "Value")) } }
        }
        @for row in 0..rows {
            tr {
                th dir="auto" { (text_or(&labels[row], &(row + 1).to_string())) }
                @for set in sets { td dir="auto" { (text_or(&set["data"][row], "")) } }
            }
        }
    });
    Some(html! { p.file { "Data of a " (text_or(&config["type"], "plain")) " chart" } (table) })
}

/// HTML or SVG, in a frame that has no permissions.
fn sandboxed(source: &Code) -> Markup {
    let markup = source.text();
    let lowercase = markup.to_ascii_lowercase();
    if CONNECTING_TAGS.iter().any(|tag| lowercase.contains(tag)) {
        return labelled_code("HTML", source);
    }
    html! {
        iframe sandbox="" title="Preview" srcdoc=(format!("{FRAME_START}{markup}")) {}
        details { summary { "Source" } (code(source)) }
    }
}
