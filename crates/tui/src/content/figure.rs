//! What stands in for a fenced block, by its kind.

use querent_core::{Fence, text};

use super::studio::{Effort, Maker, Studio};
use super::{Mode, chart, code, image, markdown, markup};
use crate::line::{Line, Style, Tone};

const DEEPEST_FENCE: usize = 3;
const LONGEST_REASON: usize = 200;

#[cfg(feature = "diagrams")]
const DIAGRAM: Maker = super::diagram::draw;
#[cfg(not(feature = "diagrams"))]
const DIAGRAM: Maker = |_, _| Err("this build has no diagrams".into());

pub struct Figure<'a> {
    pub fence: &'a Fence,
    pub source: &'a str,
    pub cells: usize,
}

impl Figure<'_> {
    pub fn heading(&self) -> Vec<Line> {
        self.aside(self.fence.heading().as_deref(), Tone::Muted.bold())
    }

    pub fn caption(&self) -> Vec<Line> {
        self.aside(self.fence.get("caption"), Style { italic: true, ..Tone::Muted.into() })
    }

    /// `depth` is how many Markdown fences this one is inside of.
    pub fn body(&self, depth: usize, studio: &mut Studio<'_>) -> Vec<Line> {
        let Self { fence, source, cells } = *self;
        match if fence.shows_source() { "" } else { fence.language.as_str() } {
            _ if fence.holds_markdown() && depth < DEEPEST_FENCE => {
                let marked = fence.highlights(source.lines().count());
                markdown::render(source, cells, depth + 1, marked, studio).lines
            }
            "image" => {
                let alt = Line::new(fence.get("alt").unwrap_or_default(), Tone::Text);
                image::describe(source.trim(), alt, studio).wrap(cells)
            }
            "mermaid" => self.diagram(studio),
            "chart" => match chart::draw(source, cells, studio.layout.mode) {
                Ok(lines) => lines,
                Err(_) if studio.effort == Effort::Opening => Vec::new(),
                Err(why) => self.undrawn("chart", &why, studio),
            },
            "html" | "svg" => self.markup(studio),
            _ => code::lines(self, studio),
        }
    }

    fn diagram(&self, studio: &mut Studio<'_>) -> Vec<Line> {
        let mode = studio.layout.mode;
        if mode == Mode::Spoken {
            let label = self.aside(Some("A diagram, in Mermaid:"), Tone::Text);
            return [label, code::lines(self, studio)].concat();
        }
        match studio.make(DIAGRAM, "diagram", self.source) {
            None => self.aside(Some("Drawing the diagram…"), Tone::Muted),
            Some(Err(why)) => self.undrawn("diagram", &why, studio),
            Some(Ok(variants)) => {
                let fits = |lines: &&Vec<Line>| {
                    mode == Mode::Fitted && lines.iter().all(|line| line.width() <= self.cells)
                };
                variants.iter().find(fits).or(variants.first()).cloned().unwrap_or_default()
            }
        }
    }

    fn markup(&self, studio: &mut Studio<'_>) -> Vec<Line> {
        let words = markup::words(self.source);
        let kind = self.fence.language.to_uppercase();
        let label = format!("{kind}, {}", if words.is_empty() { "no text" } else { "text only" });
        let label = Line::new(label, Tone::Muted).join(browser_hint(studio));
        let words = words.into_iter().map(|words| Line::new(words, Tone::Text));
        [label].into_iter().chain(words).flat_map(|line| line.wrap(self.cells)).collect()
    }

    fn undrawn(&self, what: &str, why: &str, studio: &mut Studio<'_>) -> Vec<Line> {
        let why = text::one_line(&text::clean(why));
        let reason = Line::new(format!("Cannot draw this {what}: {why}"), Tone::Warning);
        let reason = reason.shorten(LONGEST_REASON).join(browser_hint(studio));
        [reason.wrap(self.cells), code::lines(self, studio)].concat()
    }

    fn aside(&self, text: Option<&str>, style: impl Into<Style>) -> Vec<Line> {
        text.map(|text| Line::new(text, style).wrap(self.cells)).unwrap_or_default()
    }
}

pub fn browser_hint(studio: &Studio<'_>) -> Line {
    let hint = studio.layout.browser_key.as_ref().map(|key| format!(" · {key}\u{a0}browser"));
    Line::new(hint.unwrap_or_default(), Tone::Muted)
}
