//! The words in which a line differs from the one that it replaces.

use std::ops::Range;

use similar::DiffTag;

use crate::diff_steps;

/// Minified code is not worth comparing.
const LONGEST_LINE: usize = 2000;

/// The bytes that changed in `old` and in `new`. Lines that have little in common get none, since
/// marking nearly all of a line says nothing.
pub fn changed_words(old: &str, new: &str) -> [Vec<Range<usize>>; 2] {
    let mut changed: [Vec<Range<usize>>; 2] = Default::default();
    if old.len().max(new.len()) > LONGEST_LINE {
        return changed;
    }
    let sides = [old, new].map(words);
    let [old_words, new_words] = [(old, &sides[0]), (new, &sides[1])]
        .map(|(text, words)| Vec::from_iter(words.iter().map(|bytes| &text[bytes.clone()])));
    let mut shared = 0;
    for step in diff_steps::between_words(&old_words, &new_words) {
        if step.tag() == DiffTag::Equal {
            shared += old_words[step.old_range()].iter().map(|it| it.trim().len()).sum::<usize>();
            continue;
        }
        for (side, range) in [step.old_range(), step.new_range()].into_iter().enumerate() {
            let Some((first, last)) =
                sides[side][range.clone()].first().zip(sides[side][range].last())
            else {
                continue;
            };
            match changed[side].last_mut() {
                // A lone space or dot between two changes reads better as part of them.
                Some(previous) if first.start <= previous.end + 1 => previous.end = last.end,
                _ => changed[side].push(first.start..last.end),
            }
        }
    }
    let is_related = 3 * shared >= old.trim().len().min(new.trim().len()).max(1);
    if is_related { changed } else { Default::default() }
}

/// Runs of letters and digits, and each other character alone.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut is_in_word = false;
    for (at, c) in text.char_indices() {
        let is_letter = c.is_alphanumeric() || c == '_';
        match words.last_mut() {
            Some(word) if is_in_word && is_letter => word.end = at + c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
        is_in_word = is_letter;
    }
    words
}
