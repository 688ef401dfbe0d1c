//! Syntax colours. Scopes become tones and not a theme's colours, so any background suits them.

use std::sync::LazyLock;
use std::time::Instant;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::error::DrawError;
use super::worker::TIME_LIMIT;
use crate::line::{Line, Style, Tone};

/// Grammars backtrack badly on minified code.
const MAX_LINE_BYTES: usize = 2000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first that is a prefix of the innermost scope wins.
static STYLES: LazyLock<Vec<(Scope, Style)>> = LazyLock::new(|| {
    let styles: [(&str, Style); _] = [
        ("comment", Tone::Comment.into()),
        ("string constant.character", Tone::String.into()),
        ("constant support.constant", Tone::Constant.into()),
        ("keyword.operator.word keyword.operator.new", Tone::Keyword.into()),
        ("keyword.operator meta.template.expression meta.interpolation", Tone::Text.into()),
        ("keyword storage variable.language entity.name.tag", Tone::Keyword.into()),
        ("entity.name.function support.function support.macro", Tone::Function.into()),
        ("variable.function entity.other.attribute-name", Tone::Function.into()),
        ("markup.heading entity.name.section", Tone::Keyword.bold()),
        ("entity support.type support.class", Tone::Type.into()),
        ("markup.bold", Tone::Text.bold()),
        ("markup.raw", Tone::Code.into()),
    ];
    let scoped = |(names, style): (&'static str, Style)| {
        names.split(' ').filter_map(move |name| Some((Scope::new(name).ok()?, style)))
    };
    styles.into_iter().flat_map(scoped).collect()
});

/// One line for each of the source's. Those past the time limit stay plain.
pub fn colour(language: &str, source: &str) -> Result<Vec<Line>, DrawError> {
    let token = match language {
        "shell" | "console" | "shellscript" => "bash",
        "jsx" => "tsx",
        "jsonc" | "json5" | "jsonl" | "chart" => "json",
        "golang" => "go",
        "csharp" => "cs",
        "table" => "md",
        other => other,
    };
    let syntax = SYNTAXES.find_syntax_by_token(token).ok_or(DrawError::UnknownLanguage)?;
    let (mut state, mut scopes) = (ParseState::new(syntax), ScopeStack::new());
    let started = Instant::now();
    let mut lines = Vec::new();
    for text in source.split('\n') {
        let coloured = if text.len() <= MAX_LINE_BYTES && started.elapsed() < TIME_LIMIT {
            colour_line(text, &mut state, &mut scopes)
        } else {
            None
        };
        lines.push(coloured.unwrap_or_else(|| Line::new(text, Tone::Text)));
    }
    Ok(lines)
}

fn colour_line(text: &str, state: &mut ParseState, scopes: &mut ScopeStack) -> Option<Line> {
    let (mut line, mut start) = (Line::default(), 0);
    for (at, change) in state.parse_line(&format!("{text}\n"), &SYNTAXES).ok()? {
        let end = at.min(text.len());
        if end > start {
            line.push(text.get(start..end)?, style_of(scopes));
            start = end;
        }
        scopes.apply(&change).ok()?;
    }
    Some(line.and(&text[start..], style_of(scopes)))
}

fn style_of(scopes: &ScopeStack) -> Style {
    let styled = |scope: &Scope| STYLES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(styled).map(|(_, style)| *style).unwrap_or_default()
}
