//! Writing HTML. Markup can only be a literal of this program; everything else is escaped.

use std::fmt::Write;

use querent_core::text;

#[derive(Default)]
pub struct Html(String);

/// An attribute whose value is empty is left out.
type Attributes<'a> = &'a [(&'static str, &'a str)];

impl Html {
    pub fn markup(&mut self, markup: &'static str) {
        self.0 += markup;
    }

    pub fn text(&mut self, text: &str) {
        for c in text::clean(text).chars() {
            match c {
                '&' => self.0 += "&amp;",
                '<' => self.0 += "&lt;",
                '>' => self.0 += "&gt;",
                '"' => self.0 += "&quot;",
                c => self.0.push(c),
            }
        }
    }

    /// JSON for a `script` element, which nothing inside it can close.
    pub fn json(&mut self, value: &serde_json::Value) {
        self.0 += &format!("{value:#}").replace('<', r"\u003c");
    }

    pub fn open(&mut self, tag: &str, attributes: Attributes<'_>) {
        let _ = write!(self.0, "<{tag}");
        for (name, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
            let _ = write!(self.0, " {name}=\"");
            self.text(value);
            self.0.push('"');
        }
        self.0.push('>');
    }

    pub fn element(
        &mut self,
        tag: &str,
        attributes: Attributes<'_>,
        inside: impl FnOnce(&mut Self),
    ) {
        self.open(tag, attributes);
        inside(self);
        let _ = write!(self.0, "</{tag}>");
    }

    pub fn within(&mut self, tag: &str, class: &str, inside: impl FnOnce(&mut Self)) {
        self.element(tag, &[("class", class)], inside);
    }

    /// An element that holds only text, in whichever direction that is written.
    pub fn words(&mut self, tag: &str, class: &str, text: &str) {
        self.element(tag, &[("class", class), ("dir", "auto")], |html| html.text(text));
    }

    pub fn finish(self) -> String {
        self.0
    }
}
