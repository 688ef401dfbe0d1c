//! The colours of a diff. Where a line replaces another, the words that changed are bold.

use unicode_segmentation::UnicodeSegmentation;

use crate::line::{Line, Style, Tone};

pub fn colour(source: &str) -> Vec<Line> {
    let texts: Vec<&str> = source.lines().collect();
    let styles: Vec<Style> = (0..texts.len()).map(|at| style_of(&texts, at)).collect();
    let mut lines: Vec<Line> =
        texts.iter().zip(&styles).map(|(text, style)| Line::new(*text, *style)).collect();
    let runs: Vec<&[Style]> = styles.chunk_by(PartialEq::eq).collect();
    let mut start = 0;
    for pair in runs.windows(2) {
        let length = pair[0].len();
        let tones = (pair[0][0].tone, pair[1][0].tone);
        if tones == (Tone::Removed, Tone::Added) && pair[1].len() == length {
            for (old, new) in (start..start + length).zip(start + length..) {
                lines[old] = contrasted(texts[old], texts[new], Tone::Removed);
                lines[new] = contrasted(texts[new], texts[old], Tone::Added);
            }
        }
        start += length;
    }
    lines
}

fn style_of(texts: &[&str], at: usize) -> Style {
    // Alone, either of these is a changed line that itself begins with two signs.
    let names_files = |at: usize| {
        texts[at].starts_with("--- ") && texts.get(at + 1).is_some_and(|it| it.starts_with("+++ "))
    };
    match texts[at].chars().next() {
        _ if names_files(at) || at.checked_sub(1).is_some_and(names_files) => Tone::Muted.bold(),
        Some('+') => Tone::Added.into(),
        Some('-') => Tone::Removed.into(),
        Some('@') => Tone::Accent.into(),
        Some(' ') => Tone::Text.into(),
        _ => Tone::Muted.into(),
    }
}

fn contrasted(text: &str, other: &str, tone: Tone) -> Line {
    let shared = |(own, other): (&str, &str)| (own == other).then_some(own.len());
    let words = str::split_word_bounds;
    let start = 1 + words(&text[1..]).zip(words(&other[1..])).map_while(shared).sum::<usize>();
    let tails = words(&text[start..]).rev().zip(words(&other[start..]).rev());
    let end = text.len() - tails.map_while(shared).sum::<usize>();
    if text[1..start].trim().is_empty() && end == text.len() {
        return Line::new(text, tone);
    }
    Line::new(&text[..start], tone).and(&text[start..end], tone.bold()).and(&text[end..], tone)
}
