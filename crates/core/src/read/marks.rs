//! Marks such as "(Recommended)", which models put into an option's text in any language.

use super::names;

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('（', '）'), ('【', '】')];
const DASHES: [&str; 3] = [" - ", " – ", " — "];
const STARS: [char; 3] = ['⭐', '★', '🌟'];

/// The label without its marks, if it has any and is more than they are.
pub fn without_marks(label: &str, is_star_a_mark: bool) -> Option<&str> {
    let mut bare = label;
    while let Some(rest) =
        without_word(bare).or_else(|| without_star(bare).filter(|_| is_star_a_mark))
        && !rest.trim().is_empty()
    {
        bare = rest.trim();
    }
    Some(bare).filter(|bare| *bare != label)
}

pub fn is_marked_description(description: &str) -> bool {
    let opening = description.split(['.', '!', '。']).next().unwrap_or_default();
    is_word(opening) || without_word(description.trim_end_matches(['.', '。'])).is_some()
}

/// Stars are no mark where they are a rating, or one icon among others.
pub fn is_star_a_mark<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_plain = |label: &str| label.starts_with(|c: char| c.is_ascii() || c.is_alphanumeric());
    labels.clone().any(|label| !label.contains(STARS))
        && labels.into_iter().all(|label| match label.matches(STARS).count() {
            0 => is_plain(label),
            stars => stars == 1,
        })
}

fn without_word(text: &str) -> Option<&str> {
    let bracketed = BRACKETS.iter().find_map(|(open, close)| {
        let last = text.strip_suffix(*close).and_then(|rest| rest.rsplit_once(*open));
        let first = text.strip_prefix(*open).and_then(|rest| rest.split_once(*close));
        let last = last.filter(|(_, word)| is_word(word)).map(|(rest, _)| rest);
        last.or(first.filter(|(word, _)| is_word(word)).map(|(_, rest)| rest))
    });
    let after_dash = || {
        let mut splits = DASHES.iter().filter_map(|dash| text.rsplit_once(dash));
        splits.find(|(_, word)| is_word(word)).map(|(rest, _)| rest)
    };
    // Without the space it is a name, such as `recommended:latest`.
    let before_colon =
        || text.split_once(": ").or(text.split_once('：')).filter(|(word, _)| is_word(word));
    bracketed.or_else(after_dash).or_else(|| before_colon().map(|(_, rest)| rest))
}

fn without_star(text: &str) -> Option<&str> {
    const AS_EMOJI: char = '\u{fe0f}';
    let after = text.strip_prefix(STARS).map(|rest| rest.trim_start_matches(AS_EMOJI));
    after.or(text.trim_end_matches(AS_EMOJI).strip_suffix(STARS))
}

fn is_word(text: &str) -> bool {
    const LONGEST: usize = 60;
    text.len() <= LONGEST && names::RECOMMENDED_WORDS.contains(&text.trim().to_lowercase().as_str())
}
