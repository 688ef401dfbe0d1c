//! Makes one physical press one action, on every terminal surface.
//!
//! A held key is sent once, again after a delay, and then faster than a finger can press it. The
//! kitty protocol marks the repeats of most keys, but not those of Enter or of text, and other
//! terminals mark none. So a key that follows itself waits a moment, and counts only if it does not
//! come again. A key that is let go after exactly one unmarked repeat looks like two presses.

use std::collections::VecDeque;

use querent_config::keys::{Action, Chord};
use querent_core::Millis;
use termina::event::KeyCode;

use crate::Input;

/// How long a possible repeat waits for the next one. The slowest usual interval is 120 ms.
const WAIT: Millis = 135;
/// Nobody reads a question this fast, so a second press within it was not aimed at one.
const DOUBLE_PRESS: Millis = 180;
const DOUBLE_CLICK: Millis = 400;
/// The longest usual delay before a key's first repeat, with a margin.
pub(crate) const FIRST_REPEAT: Millis = 1100;
/// How late a busy host may deliver a key's first repeat.
const LATEST_REPEAT: Millis = 5000;
/// Keys this close together were read together, from a host that had fallen behind.
const SAME_READ: Millis = 5;

/// What a key does when it comes again and again. Later variants are stricter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RepeatRule {
    /// It repeats while held, as an arrow or a letter does.
    Repeats,
    /// Held, it counts once. Tapped twice, it counts twice.
    OncePerPress,
    /// It answers or moves on, so a quick double press also counts once.
    Decides,
}

impl RepeatRule {
    pub(crate) fn of(action: Action) -> Self {
        use Action::*;
        match action {
            Up | Down | Previous | Next | PageUp | PageDown | ChatUp | ChatDown | NewLine => {
                Self::Repeats
            }
            Commit | Choose | Skip => Self::Decides,
            _ => Self::OncePerPress,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Filtered {
    /// Act on this, as of the time when it came.
    Press(Input, Millis),
    /// This key was held or doubled. Say so, in case it was pressed on purpose.
    Ignored(Chord),
}

/// [`push`](Self::push) all input, [`settle`](Self::settle) when [`due`](Self::due), and after
/// either act on all that [`next`](Self::next) gives. One filter must outlive the panels and lists
/// that it feeds, since a key is held from one into the next.
#[derive(Debug, Default)]
pub struct RepeatFilter {
    queue: VecDeque<(Input, Millis)>,
    last_key: Option<LastKey>,
    last_click: Option<(usize, usize, Millis)>,
    settled_at: Option<Millis>,
    typed_at: Option<Millis>,
}

/// The only key that can repeat, since pressing another stops it.
#[derive(Debug, Clone, Copy)]
struct LastKey {
    /// `None` if it went to another program.
    key: Option<Chord>,
    at: Millis,
    rule: RepeatRule,
    state: KeyState,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum KeyState {
    Pressed,
    /// It may be a first repeat. `saw_press` is whether this filter saw the press before it.
    Waiting {
        saw_press: bool,
    },
    Held {
        until: Millis,
    },
}

impl RepeatFilter {
    /// For a surface that a key has just started or returned to. That key may still be down.
    pub fn after_unknown_key(at: Millis) -> Self {
        let last = LastKey { key: None, at, rule: RepeatRule::Repeats, state: KeyState::Pressed };
        Self { last_key: Some(last), ..Self::default() }
    }

    pub fn push(&mut self, input: Input, now: Millis) {
        self.queue.push_back((input, now));
    }

    /// Says that another key was pressed, and went elsewhere. That ends a hold.
    pub fn interrupt(&mut self) {
        (self.last_key, self.typed_at) = (None, None);
    }

    /// Says that all input up to `now` has been pushed.
    pub fn settle(&mut self, now: Millis) {
        self.settled_at = Some(now);
    }

    /// When there will be something to act on, if no more input comes.
    pub fn due(&self) -> Option<Millis> {
        let waiting = self.last_key.filter(|it| matches!(it.state, KeyState::Waiting { .. }));
        self.queue.front().map(|(_, at)| *at).or(waiting.map(|it| it.at + WAIT))
    }

    /// The key that must not repeat and may still be down, and until when a repeat may come.
    pub fn key_down(&self, now: Millis) -> Option<(Chord, Millis)> {
        let last = self.last_key.filter(|last| last.rule != RepeatRule::Repeats)?;
        let until = last.at + FIRST_REPEAT;
        last.key.zip((last.at..until).contains(&now).then_some(until))
    }

    /// When the last press came, if it was text, an arrow or a click. The Enter that goes with it
    /// may be yet to come.
    pub fn typed_at(&self) -> Option<Millis> {
        self.typed_at
    }

    /// `rule_of` says what an input would do on the screen as it is now.
    pub fn next(&mut self, rule_of: impl Fn(&Input) -> RepeatRule) -> Option<Filtered> {
        loop {
            if let Some((key, at)) = self.confirmed_press() {
                return Some(self.press(key, rule_of(&Input::Key(key)), at));
            }
            let (input, at) = self.queue.pop_front()?;
            let filtered = match input {
                Input::Key(key) => self.on_key(key, rule_of(&input), at),
                Input::Repeat(key) => Some(self.on_repeat(key, rule_of(&Input::Key(key)), at)),
                Input::Release(key) => self.on_release(key),
                Input::Click { x, y } if self.is_double_click(x, y, at) => None,
                Input::Click { .. } => {
                    self.typed_at = Some(at);
                    Some(Filtered::Press(input, at))
                }
                Input::Wheel(_) => Some(Filtered::Press(input, at)),
                Input::Paste(_) => {
                    (self.last_key, self.typed_at) = (None, Some(at));
                    Some(Filtered::Press(input, at))
                }
            };
            if filtered.is_some() {
                return filtered;
            }
        }
    }

    /// The waiting key, once it is clear that no repeat follows it.
    fn confirmed_press(&self) -> Option<(Chord, Millis)> {
        let LastKey { key: Some(key), at, state: KeyState::Waiting { saw_press }, .. } =
            self.last_key?
        else {
            return None;
        };
        let is_confirmed = match self.queue.front() {
            None => self.settled_at >= Some(at + WAIT),
            Some((Input::Key(next) | Input::Repeat(next), _)) => *next != key,
            // A terminal that reports this release would have reported one between two presses.
            Some((Input::Release(next), _)) => next.code == key.code && !saw_press,
            Some((Input::Click { .. } | Input::Wheel(_), _)) => false,
            Some((Input::Paste(_), _)) => true,
        };
        is_confirmed.then_some((key, at))
    }

    fn on_key(&mut self, key: Chord, rule: RepeatRule, at: Millis) -> Option<Filtered> {
        let Some(last) = self.earlier(key, at) else { return Some(self.press(key, rule, at)) };
        let strictest = rule.max(last.rule);
        if strictest == RepeatRule::Repeats {
            return Some(self.press(key, rule, at));
        }
        let is_repeat = match last.state {
            KeyState::Pressed => strictest == RepeatRule::Decides && at - last.at < DOUBLE_PRESS,
            KeyState::Waiting { .. } => true,
            KeyState::Held { until } => at <= until,
        };
        if is_repeat {
            return Some(self.hold(key, strictest, at));
        }
        let saw_press = last.key.is_some() && last.state == KeyState::Pressed;
        let state = KeyState::Waiting { saw_press };
        self.last_key = Some(LastKey { key: Some(key), at, rule: strictest, state });
        None
    }

    fn on_repeat(&mut self, key: Chord, rule: RepeatRule, at: Millis) -> Filtered {
        match self.earlier(key, at).map_or(rule, |last| rule.max(last.rule)) {
            RepeatRule::Repeats => self.press(key, rule, at),
            strictest => self.hold(key, strictest, at),
        }
    }

    /// The modifiers are not compared, because they may have been let go first. An unknown key is
    /// taken to be Enter, since the letter before it may be let go after it.
    fn on_release(&mut self, released: Chord) -> Option<Filtered> {
        let is_released =
            |last: &mut LastKey| last.key.map_or(KeyCode::Enter, |it| it.code) == released.code;
        let last = self.last_key.take_if(is_released)?;
        last.key.filter(|_| matches!(last.state, KeyState::Waiting { .. })).map(Filtered::Ignored)
    }

    /// The last key, if `key` could be a repeat of it.
    fn earlier(&self, key: Chord, at: Millis) -> Option<LastKey> {
        self.last_key.filter(|last| {
            last.key.is_none_or(|it| it == key) && (0..=LATEST_REPEAT).contains(&(at - last.at))
        })
    }

    fn press(&mut self, key: Chord, rule: RepeatRule, at: Millis) -> Filtered {
        self.last_key = Some(LastKey { key: Some(key), at, rule, state: KeyState::Pressed });
        let is_text = key.typed().is_some() && rule != RepeatRule::Decides;
        self.typed_at = (is_text || rule == RepeatRule::Repeats).then_some(at);
        Filtered::Press(Input::Key(key), at)
    }

    /// The faster the repeats come, the longer the silence that ends the hold: a host that sends
    /// batches has long gaps between them, and a person who taps on must get through.
    fn hold(&mut self, key: Chord, rule: RepeatRule, at: Millis) -> Filtered {
        let last = self.earlier(key, at);
        let mut until = at
            + match last.map_or(WAIT, |last| at - last.at) {
                ..SAME_READ => 1000,
                SAME_READ..=WAIT => 400,
                _ => 250,
            };
        if let Some(LastKey { state: KeyState::Held { until: earlier }, .. }) = last {
            until = until.max(earlier);
        }
        self.last_key = Some(LastKey { key: Some(key), at, rule, state: KeyState::Held { until } });
        Filtered::Ignored(key)
    }

    fn is_double_click(&mut self, x: usize, y: usize, at: Millis) -> bool {
        self.last_click.replace((x, y, at)).is_some_and(|(last_x, last_y, last_at)| {
            last_x.abs_diff(x) <= 1 && last_y == y && (0..DOUBLE_CLICK).contains(&(at - last_at))
        })
    }
}

/// What a surface says of a [`Filtered::Ignored`] key.
pub(crate) fn ignored_notice(key: Chord) -> String {
    format!("A held or doubled {} counts once.", key.label())
}
