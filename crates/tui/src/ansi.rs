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
        let mut out = String::new();
        for Span { text, style } in &line.spans {
            let colour =
                self.tones.get(&style.tone).or_else(|| self.tones.get(&style.tone.fallback()));
            let mut codes = colour.cloned().unwrap_or_default();
            let attributes = [
                (style.bold, "\x1b[1m"),
                (style.italic, "\x1b[3m"),
                (style.underline, "\x1b[4m"),
                (style.struck, "\x1b[9m"),
            ];
            codes.extend(attributes.into_iter().filter(|(on, _)| *on).map(|(_, code)| code));
            let mut text = text.replace('\t', TAB);
            text.retain(|c| !text::is_unsafe(c));
            if style.caret {
                text = format!("{}{text}{}", self.caret.0, self.caret.1);
            }
            let reset = if codes.is_empty() { "" } else { "\x1b[0m" };
            out.extend([&codes, &text, reset]);
        }
        out
    }
}
