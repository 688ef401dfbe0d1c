//! Lines to escape codes. This is the only place that writes any around text, and it lets none
//! through from the text itself.

use std::collections::HashMap;

use querent_core::text;

use crate::line::{Line, Span, TAB, Tone};

/// The escape codes of a theme.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Palette {
    pub tones: HashMap<Tone, String>,
    /// Written before and after the cell at the caret, for a host that places the cursor itself.
    pub caret: (String, String),
}

impl Palette {
    /// The terminal's own colours and no backgrounds, so light and dark themes both work. Yellow
    /// and blue are left out: each is unreadable on one of them.
    pub fn terminal() -> Self {
        let codes = [
            (Tone::Muted, 2),
            (Tone::Border, 2),
            (Tone::Accent, 36),
            (Tone::Success, 32),
            (Tone::Warning, 35),
            (Tone::Error, 31),
            (Tone::Code, 36),
            (Tone::Keyword, 35),
            (Tone::Constant, 36),
        ];
        let tones = codes.map(|(tone, code)| (tone, format!("\x1b[{code}m"))).into();
        Self { tones, ..Self::default() }
    }

    pub fn paint(&self, line: &Line) -> String {
        const USUAL_CODES: usize = 32;
        let room = line.spans.iter().map(|span| span.text.len() + USUAL_CODES).sum();
        let mut out = String::with_capacity(room);
        for Span { text, style } in &line.spans {
            let start = out.len();
            let colour =
                self.tones.get(&style.tone).or_else(|| self.tones.get(&style.tone.fallback()));
            out.push_str(colour.map_or("", String::as_str));
            let attributes = [
                (style.bold, "\x1b[1m"),
                (style.italic, "\x1b[3m"),
                (style.underline, "\x1b[4m"),
                (style.struck, "\x1b[9m"),
            ];
            out.extend(attributes.into_iter().filter(|(on, _)| *on).map(|(_, code)| code));
            let reset = if out.len() == start { "" } else { "\x1b[0m" };
            let (before, after) =
                if style.caret { (&*self.caret.0, &*self.caret.1) } else { ("", "") };
            out.push_str(before);
            for c in text.chars() {
                match c {
                    '\t' => out.push_str(TAB),
                    _ if text::is_unsafe(c) => {}
                    _ => out.push(c),
                }
            }
            out.extend([after, reset]);
        }
        out
    }
}
