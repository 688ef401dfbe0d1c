//! The lines that plain prompts read. In a terminal, a held Enter ends one line and no more.

use querent_config::keys::Chord;
use querent_core::Millis;
use querent_system::events::{Event, Events, Killed};
use querent_system::{console, now};
use termina::event::{KeyCode, Modifiers};

use super::keyboard;
use crate::key_repeat::ignored_notice;
use crate::{Filtered, Input, RepeatFilter, RepeatRule};

pub struct Lines {
    /// `None` for a pipe, whose every line is meant.
    repeats: Option<RepeatFilter>,
    /// The text of the line whose Enter is next.
    text: String,
    has_told_of_hold: bool,
}

impl Lines {
    pub fn new(is_terminal: bool) -> Self {
        let repeats = is_terminal.then(|| RepeatFilter::after_unknown_key(now()));
        Self { repeats, text: String::new(), has_told_of_hold: false }
    }

    /// As [`Events::next`].
    pub fn next(&mut self, events: &Events, deadline: Millis) -> Result<Option<Event>, Killed> {
        let Some(repeats) = &mut self.repeats else { return events.next(deadline) };
        loop {
            while let Some(filtered) = repeats.next(|_| RepeatRule::Decides) {
                match filtered {
                    Filtered::Press(Input::Paste(text), _) => self.text = text,
                    Filtered::Press(..) => {
                        self.has_told_of_hold = false;
                        return Ok(Some(Event::Line(std::mem::take(&mut self.text))));
                    }
                    Filtered::Ignored(_) if self.has_told_of_hold => {}
                    Filtered::Ignored(key) => {
                        console::tell(&ignored_notice(key));
                        self.has_told_of_hold = true;
                    }
                }
            }
            match keyboard::next_event(events, deadline, repeats)? {
                Some(Event::Line(line)) => {
                    if !line.is_empty() {
                        repeats.push(Input::Paste(line), now());
                    }
                    let enter = Chord::new(KeyCode::Enter, Modifiers::NONE);
                    repeats.push(Input::Key(enter), now());
                }
                Some(bad @ Event::BadLine(_)) => {
                    *repeats = RepeatFilter::after_unknown_key(now());
                    return Ok(Some(bad));
                }
                None if now() < deadline => {}
                other => return Ok(other),
            }
        }
    }
}
