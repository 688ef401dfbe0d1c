//! Markdown as a tree, from which the form and snapshots build their elements. No HTML in it is
//! ever passed on as markup, so there is nothing to sanitise.

mod images;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde::Serialize;

pub use self::images::{image_paths, move_in, move_in_question, url_encoded};
use crate::{Fence, limits, text};

/// The Markdown that every surface reads.
pub const DIALECT: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Node {
    Text {
        text: String,
    },
    Element {
        tag: String,
        children: Vec<Node>,
    },
    List {
        start: Option<u32>,
        children: Vec<Node>,
    },
    Link {
        href: String,
        children: Vec<Node>,
    },
    Image {
        source: ImageSource,
        alt: String,
    },
    /// A fenced block with its heading and caption.
    Figure {
        heading: Option<String>,
        caption: Option<String>,
        position: Position,
        body: Box<Node>,
    },
    Code {
        language: String,
        source: String,
        first: Option<u32>,
        marked: Vec<usize>,
    },
    Markdown {
        children: Vec<Node>,
        marked: Vec<usize>,
    },
    Diagram {
        source: String,
    },
    Chart {
        source: String,
    },
    Markup {
        source: String,
    },
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "from", rename_all = "camelCase")]
pub enum ImageSource {
    File { id: String, name: String },
    Data { uri: String },
    Remote { url: String },
}

/// Where a figure stands relative to a question's options.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Position {
    Above,
    Below,
    Side,
}

/// Parses Markdown, and remembers the paths of the images that it names.
pub struct Reader {
    pub image_paths: Vec<String>,
    image_id: fn(&str) -> String,
}

impl Reader {
    /// `image_id` gives what the tree calls the file at a path.
    pub fn new(image_id: fn(&str) -> String) -> Self {
        Self { image_paths: Vec::new(), image_id }
    }

    pub fn read(&mut self, markdown: Option<&String>) -> Vec<Node> {
        markdown.map(|source| self.parse(source, 0)).unwrap_or_default()
    }

    fn parse(&mut self, source: &str, depth: usize) -> Vec<Node> {
        self.children(&mut Parser::new_ext(source, DIALECT), depth)
    }

    fn children(&mut self, events: &mut Parser<'_>, depth: usize) -> Vec<Node> {
        let mut nodes = Vec::new();
        while let Some(event) = events.next() {
            nodes.push(match event {
                Event::End(_) => break,
                Event::Start(_) if depth >= limits::NESTING => words(&flattened(events)),
                Event::Start(tag) => self.node(tag, events, depth + 1),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => words(&text),
                Event::Code(code) => element("code", vec![words(&code)]),
                Event::SoftBreak | Event::HardBreak => element("br", Vec::new()),
                Event::Rule => element("hr", Vec::new()),
                Event::TaskListMarker(done) => words(if done { "☑ " } else { "☐ " }),
                _ => continue,
            });
        }
        nodes
    }

    fn node(&mut self, tag: Tag<'_>, events: &mut Parser<'_>, depth: usize) -> Node {
        let name = match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                return self.figure(&Fence::parse(&text::clean(&info)), flattened(events), depth);
            }
            Tag::CodeBlock(CodeBlockKind::Indented) | Tag::HtmlBlock => {
                return self.figure(&Fence::default(), flattened(events), depth);
            }
            Tag::Image { dest_url, .. } => return self.image(&dest_url, flattened(events)),
            Tag::Link { dest_url, .. }
                if is_remote(&dest_url) || dest_url.starts_with("mailto:") =>
            {
                return Node::Link {
                    href: dest_url.into_string(),
                    children: self.children(events, depth),
                };
            }
            Tag::List(start) => {
                let start = start.and_then(|start| start.try_into().ok());
                return Node::List { start, children: self.children(events, depth) };
            }
            Tag::Table(_) => return table(self.children(events, depth)),
            Tag::Paragraph => "p",
            // The page has its own outline, which a model's headings must not break into.
            Tag::Heading { .. } => "h3",
            Tag::BlockQuote(_) => "blockquote",
            Tag::Item => "li",
            Tag::TableHead | Tag::TableRow => "tr",
            Tag::TableCell => "td",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Strikethrough => "del",
            _ => "span",
        };
        element(name, self.children(events, depth))
    }

    fn figure(&mut self, fence: &Fence, source: String, depth: usize) -> Node {
        let source = source.trim_end_matches('\n').to_owned();
        let marked = fence.highlights(source.lines().count());
        let body = match if fence.shows_source() { "" } else { fence.language.as_str() } {
            _ if fence.holds_markdown() => {
                Node::Markdown { children: self.parse(&source, depth), marked }
            }
            "image" => self.image(source.trim(), fence.get("alt").unwrap_or_default().to_owned()),
            "mermaid" => Node::Diagram { source },
            "chart" => Node::Chart { source },
            "html" | "svg" => Node::Markup { source },
            _ => {
                let digits = fence
                    .get("lines")
                    .and_then(|it| it.split(|c: char| !c.is_ascii_digit()).next());
                let first = digits.and_then(|digits| digits.parse().ok());
                Node::Code { language: fence.language.clone(), source, first, marked }
            }
        };
        let position = match fence.get("position") {
            Some("below") => Position::Below,
            Some("side") => Position::Side,
            _ => Position::Above,
        };
        let caption = fence.get("caption").map(String::from);
        Node::Figure { heading: fence.heading(), caption, position, body: Box::new(body) }
    }

    fn image(&mut self, place: &str, alt: String) -> Node {
        let source = if is_remote(place) {
            ImageSource::Remote { url: text::clean(place) }
        } else if place.starts_with("data:") {
            ImageSource::Data { uri: place.to_owned() }
        } else {
            self.image_paths.push(place.to_owned());
            ImageSource::File { id: (self.image_id)(place), name: text::clean(place) }
        };
        Node::Image { source, alt }
    }
}

/// The text up to the end of the element that has just started.
fn flattened(events: &mut Parser<'_>) -> String {
    let (mut all, mut open) = (String::new(), 1);
    for event in events {
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) if open == 1 => break,
            Event::End(_) => open -= 1,
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                all += &text
            }
            _ => all.push(' '),
        }
    }
    text::clean(&all)
}

fn table(mut rows: Vec<Node>) -> Node {
    let body = rows.split_off(rows.len().min(1));
    if let Some(Node::Element { children: cells, .. }) = rows.first_mut() {
        for cell in cells {
            if let Node::Element { tag, children } = cell
                && !children.is_empty()
            {
                "th".clone_into(tag);
            }
        }
    }
    element("table", vec![element("thead", rows), element("tbody", body)])
}

fn is_remote(url: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|scheme| url.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme)))
}

/// Cleaned again, because an entity such as `&#x202e;` only now becomes a character.
fn words(text: &str) -> Node {
    Node::Text { text: text::clean(text) }
}

fn element(tag: &str, children: Vec<Node>) -> Node {
    Node::Element { tag: tag.to_owned(), children }
}
