//! Digits go to a row, yet "2 weeks" is an answer. Recent ones are remembered until the next key
//! shows which was meant.

use querent_core::{Millis, text};

/// How long digits count as the start of the words that follow.
const JUST_BEFORE: Millis = 2000;
/// Keys this close together are one movement, with no look at the screen between them.
const ONE_MOVEMENT: Millis = 400;
const ONE_NUMBER: Millis = 1000;

#[derive(Debug, Default)]
pub struct Digits {
    typed: String,
    at: Millis,
    /// Whether the space after them ticked a box, which is undone if a word follows at once.
    pub ticked: bool,
}

impl Digits {
    pub fn push(&mut self, c: char, now: Millis) {
        self.typed.push(c);
        self.at = now;
    }

    /// Forgets digits that are too old to begin an answer. One that went to "Something else…" has
    /// done its job as soon as the person pauses.
    pub fn expire(&mut self, now: Millis, on_words_row: bool) {
        if now - self.at > if on_words_row || self.ticked { ONE_MOVEMENT } else { JUST_BEFORE } {
            self.take();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.typed.is_empty()
    }

    pub fn take(&mut self) -> String {
        self.ticked = false;
        std::mem::take(&mut self.typed)
    }

    /// The rows that `digit` may mean, likeliest first: in a long list 1 then 2 is row 12.
    pub fn rows_meant(&self, digit: char, now: Millis) -> impl Iterator<Item = usize> + use<> {
        let recent = if now - self.at <= ONE_NUMBER { self.typed.as_str() } else { "" };
        let joined: String = recent.chars().chain([digit]).map(text::half_width).collect();
        let alone = text::half_width(digit).to_string();
        // "12" in one movement is a number, and must not end on row 2 if there is no row 12.
        let alone = Some(alone).filter(|_| !self.is_in_movement(now));
        [Some(joined), alone].into_iter().flatten().filter_map(|number| number.parse().ok())
    }

    pub fn is_in_movement(&self, now: Millis) -> bool {
        !self.is_empty() && now - self.at <= ONE_MOVEMENT
    }
}
