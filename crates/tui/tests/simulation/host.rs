//! What the two hosts share. Each does with the product's parts what its real loop does, without I/O.

use std::collections::HashMap;

use querent_core::Millis;
use querent_tui::{Input, Line, Size};

use crate::store::Store;

pub trait Host {
    fn push(&mut self, input: Input, now: Millis);

    /// Acts on the input that is ready, and draws.
    fn update(&mut self, store: &mut Store, screen: &mut Screen, now: Millis);

    fn next_change(&self, now: Millis) -> Option<Millis>;

    /// The person ends the program, and starts it again with Enter.
    fn restart(&mut self, store: &mut Store, screen: &mut Screen, now: Millis);
}

pub struct Screen {
    pub size: Size,
    pub text: String,
    /// The chat's editor, while that is on screen.
    pub chat: Option<String>,
    /// What has scrolled into the terminal's history, chat messages included.
    pub history: String,
    /// When each word was first on screen.
    pub first_shown: HashMap<String, Millis>,
    drawn_size: Option<Size>,
}

impl Screen {
    pub fn new(size: Size) -> Self {
        let (text, history, first_shown) = Default::default();
        Self { size, text, chat: None, history, first_shown, drawn_size: None }
    }

    pub fn show(&mut self, lines: &[Line], now: Millis) {
        self.drawn_size = Some(self.size);
        self.text = lines.iter().map(|line| line.text().trim_end().to_owned() + "\n").collect();
        for word in
            self.text.split([' ', '\n', ',']).filter(|word| word.starts_with(['Q', 'H', 'L']))
        {
            self.first_shown.entry(word.to_owned()).or_insert(now);
        }
    }

    pub fn is_stale(&self) -> bool {
        self.drawn_size != Some(self.size)
    }
}
