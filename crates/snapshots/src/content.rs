//! A model's Markdown on a page that runs no script and loads nothing from elsewhere.

use serde_json::Value;

use crate::Origin;
use crate::html::Html;
use querent_core::document::url_encoded;
use querent_core::document::{ImageSource, Node, Reader};

/// Comes first in a frame, and narrows the page's own policy.
const FRAME_START: &str = "<!doctype html>\
    <meta http-equiv=\"Content-Security-Policy\" content=\"img-src data:\">\
    <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\
    <style>body{font:15px system-ui,sans-serif}</style>";

/// Browsers connect ahead for these, whatever the policy says.
const CONNECTING_TAGS: [&str; 3] = ["<link", "<iframe", "<frame"];

pub fn markdown(html: &mut Html, source: Option<&String>, origin: &Origin) {
    let nodes = Reader::new(str::to_owned).read(source);
    if !nodes.is_empty() {
        let attributes = [("class", "content"), ("dir", "auto")];
        html.element("div", &attributes, |html| write_all(html, &nodes, &[], origin));
    }
}

/// The copy of the image at `path`, or else its name.
pub fn picture(html: &mut Html, path: &str, alt: &str, origin: &Origin) {
    match origin.image(path) {
        Some(copy) => html.open("img", &[("src", &url_encoded(copy)), ("alt", or_image(alt))]),
        None => html.words("span", "absent", &format!("{}, not included: {path}", or_image(alt))),
    }
}

fn or_image(alt: &str) -> &str {
    if alt.is_empty() { "Image" } else { alt }
}

fn write_all(html: &mut Html, nodes: &[Node], marked_rows: &[usize], origin: &Origin) {
    nodes.iter().for_each(|node| write(html, node, marked_rows, origin));
}

fn write(html: &mut Html, node: &Node, marked_rows: &[usize], origin: &Origin) {
    let inside = |html: &mut Html, nodes: &[Node]| write_all(html, nodes, marked_rows, origin);
    match node {
        Node::Text { text } => html.text(text),
        Node::Element { tag, children } => match tag.as_str() {
            "br" | "hr" => html.open(tag, &[]),
            "h3" => html.within("p", "heading", |html| inside(html, children)),
            "table" => table(html, |html| inside(html, children)),
            "tbody" => {
                for (number, row) in (1..).zip(children) {
                    let class = if marked_rows.contains(&number) { "marked" } else { "" };
                    html.within("tbody", class, |html| write(html, row, &[], origin));
                }
            }
            _ => html.within(tag, "", |html| inside(html, children)),
        },
        Node::List { start: None, children } => {
            html.within("ul", "", |html| inside(html, children))
        }
        Node::List { start: Some(start), children } => {
            html.element("ol", &[("start", &start.to_string())], |html| inside(html, children));
        }
        Node::Link { href, children } => link(html, href, |html| inside(html, children)),
        Node::Image { source, alt } => match source {
            ImageSource::File { id: path, .. } => picture(html, path, alt, origin),
            ImageSource::Data { uri } => html.open("img", &[("src", uri), ("alt", or_image(alt))]),
            ImageSource::Remote { url } => {
                link(html, url, |html| html.text(&format!("{}: {url}", or_image(alt))));
            }
        },
        Node::Figure { heading, caption, body, .. } => html.within("figure", "", |html| {
            heading.iter().for_each(|heading| html.words("p", "file", heading));
            write(html, body, &[], origin);
            caption.iter().for_each(|caption| html.words("figcaption", "", caption));
        }),
        Node::Code { language, source, first, marked } => {
            code(html, language, source, *first, marked)
        }
        Node::Markdown { children, marked } => {
            html.within("div", "markdown", |html| write_all(html, children, marked, origin));
        }
        Node::Diagram { source } => as_source(html, "Mermaid diagram", source),
        Node::Chart { source } => {
            chart(html, source).unwrap_or_else(|| as_source(html, "Chart", source));
        }
        Node::Markup { source } => markup(html, source),
    }
}

fn link(html: &mut Html, url: &str, inside: impl FnOnce(&mut Html)) {
    html.element("a", &[("href", url), ("title", url), ("rel", "noopener noreferrer")], inside);
}

fn table(html: &mut Html, rows: impl FnOnce(&mut Html)) {
    let scrolls = [("class", "table"), ("tabindex", "0")];
    html.element("div", &scrolls, |html| html.within("table", "", rows));
}

fn code(html: &mut Html, language: &str, source: &str, first: Option<u32>, marked: &[usize]) {
    let is_diff = matches!(language, "diff" | "patch");
    html.element("pre", &[("dir", "ltr")], |html| {
        for (at, line) in source.lines().enumerate() {
            let starts = |marks: &[&str]| is_diff && marks.iter().any(|it| line.starts_with(it));
            let class = match () {
                () if starts(&["@@", "+++ ", "--- "]) => "hunk",
                () if starts(&["+"]) => "added",
                () if starts(&["-"]) => "removed",
                () if marked.contains(&(at + 1)) => "marked",
                () => "",
            };
            let number = first.map(|first| (first as usize + at).to_string()).unwrap_or_default();
            let attributes = [("class", class), ("data-line", &number)];
            html.element("span", &attributes, |html| html.text(&format!("{line}\n")));
        }
    });
}

fn as_source(html: &mut Html, what: &str, source: &str) {
    html.words("p", "file", what);
    code(html, "", source, None, &[]);
}

/// A Chart.js configuration as the table of its data, if it has any.
fn chart(html: &mut Html, source: &str) -> Option<()> {
    let config: Value = serde_json::from_str(source).ok()?;
    let (labels, sets) = (&config["data"]["labels"], config["data"]["datasets"].as_array()?);
    let lengths = sets.iter().filter_map(|set| set["data"].as_array()).map(Vec::len);
    // Sets of very unequal lengths would make a table far larger than its source.
    let rows = lengths.max().filter(|rows| rows * sets.len() <= source.len())?;
    let written = |value: &Value, or: &str| match value {
        Value::String(text) => text.clone(),
        Value::Null => or.to_owned(),
        other => other.to_string(),
    };
    html.words("p", "file", &format!("Data of a {} chart", written(&config["type"], "plain")));
    table(html, |html| {
        html.within("tr", "", |html| {
            html.markup("<td></td>");
            sets.iter().for_each(|set| html.words("th", "", &written(&set["label"], "Value")));
        });
        for row in 0..rows {
            html.within("tr", "", |html| {
                html.words("th", "", &written(&labels[row], &(row + 1).to_string()));
                sets.iter().for_each(|set| html.words("td", "", &written(&set["data"][row], "")));
            });
        }
    });
    Some(())
}

/// HTML or SVG, in a frame that may do nothing.
fn markup(html: &mut Html, source: &str) {
    let lower = source.to_ascii_lowercase();
    if CONNECTING_TAGS.iter().any(|tag| lower.contains(tag)) {
        return as_source(html, "HTML", source);
    }
    let document = format!("{FRAME_START}{source}");
    // A lone space is the empty list of permissions.
    let attributes = [("sandbox", " "), ("title", "Preview"), ("srcdoc", &document)];
    html.element("iframe", &attributes, |_| {});
    html.within("details", "", |html| {
        html.markup("<summary>Source</summary>");
        code(html, "", source, None, &[]);
    });
}
