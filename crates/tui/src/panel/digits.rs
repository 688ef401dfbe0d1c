//! A digit moves the cursor to its row, but may also begin an answer such as "2 weeks". Recent
//! digits are kept until the next key shows which was meant.

use querent_core::{Millis, text};

/// How long digits count as the start of the words that follow.
const WORD_GAP: Millis = 2000;
/// Keys this close together were typed without a look at the screen between them.
const BURST_GAP: Millis = 400;
/// Digits this close together may be one row number.
const NUMBER_GAP: Millis = 1000;

#[derive(Debug, Default)]
pub struct Digits {
    typed: String,
    at: Millis,
    /// Whether the space after them ticked a box, which is undone if a word follows at once.
    pub ticked: bool,
    /// Whether they are only the start of a label, and so have gone to no row.
    pub is_partial: bool,
}

impl Digits {
    pub fn push(&mut self, c: char, now: Millis) {
        self.typed.push(c);
        self.at = now;
    }

    /// Forgets digits that are too old to begin an answer. One that went to a row with a field has
    /// done its job as soon as the person pauses.
    pub fn expire(&mut self, now: Millis, on_field_row: bool) {
        let gap = if on_field_row || self.ticked { BURST_GAP } else { WORD_GAP };
        if now - self.at > gap && !self.is_partial {
            self.take();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.typed.is_empty()
    }

    pub fn take(&mut self) -> String {
        (self.ticked, self.is_partial) = (false, false);
        std::mem::take(&mut self.typed)
    }

    /// The rows that `digit` may mean, likeliest first: in a long list 1 then 2 is row 12.
    pub fn rows_meant(&self, digit: char, now: Millis) -> impl Iterator<Item = usize> + use<> {
        let recent = if now - self.at <= NUMBER_GAP { self.typed.as_str() } else { "" };
        let joined: String = recent.chars().chain([digit]).map(text::half_width).collect();
        let alone = text::half_width(digit).to_string();
        // "12" typed quickly is a number, and must not end on row 2 if there is no row 12.
        let alone = Some(alone).filter(|_| !self.is_in_burst(now));
        [Some(joined), alone].into_iter().flatten().filter_map(|number| number.parse().ok())
    }

    /// The same for labels that are numbers: what has been typed with `c`, and then `c` alone.
    pub fn numbers_meant(&self, c: char, now: Millis) -> impl Iterator<Item = String> + use<> {
        let alone = Some(c.to_string()).filter(|_| !self.is_in_burst(now) && !self.is_partial);
        [Some(format!("{}{c}", self.typed)), alone].into_iter().flatten()
    }

    pub fn is_in_burst(&self, now: Millis) -> bool {
        !self.is_empty() && now - self.at <= BURST_GAP
    }
}
