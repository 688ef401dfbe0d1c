//! The inbox: every agent's pending interviews, as a list to choose from.
//!
//! The cursor belongs to an interview and not to a row, so nothing that arrives or leaves moves it
//! to another unnoticed.

mod item;
pub mod plain;
mod view;
mod viewport;

use std::collections::HashSet;

use querent_config::keys::{Action, Chord, Keymap};
use querent_core::{Millis, text};
use termina::event::KeyCode;

pub use self::item::Item;
use self::viewport::ListViewport;
use crate::arming::TOO_EARLY;
use crate::key_repeat::ignored_notice;
use crate::{Arming, Input, Panel, RepeatRule};

/// Somebody who has left a list alone for this long is not about to press Enter on it.
const IDLE: Millis = 10_000;

pub struct Inbox {
    /// Stays under the list, whatever keys are pressed.
    pub footnote: Option<String>,
    keys: Keymap,
    /// Sorted by [`Item::rank`], and oldest first within a rank.
    items: Vec<Item>,
    /// The interviews that have ended, while the person looks at them in place of `items`.
    recent: Option<Vec<Item>>,
    cursor: Option<String>,
    filter: String,
    /// Arrivals that the person has not opened yet.
    unseen: HashSet<String>,
    /// Interviews that have been on screen, and so do not come up by themselves again.
    visited: HashSet<String>,
    /// The interview that the person is being asked about dismissing.
    dismissing: Option<String>,
    notice: Option<String>,
    arming: Arming,
    /// Whether the interview that is about to be entered comes up by itself.
    has_offered: bool,
    typed_at: Option<Millis>,
    /// What was typed while the list took no text, such as the end of an answer whose question went.
    stray_text: String,
    /// When the person was last given a list to choose from, or pressed a key in it.
    choosing_at: Option<Millis>,
    viewport: ListViewport,
}

/// What the person wants done.
#[derive(Debug, Clone, PartialEq)]
pub enum InboxAction {
    Open(Item),
    /// Cancel it, which keeps its drafts.
    Dismiss(Item),
    /// Go to its agent's tmux pane.
    Jump(Item),
    /// List the interviews that have ended: see [`Inbox::show_recent`].
    ListRecent,
    Leave,
}

impl Inbox {
    pub fn new(items: Vec<Item>, keys: Keymap, now: Millis) -> Self {
        let mut inbox = Self {
            footnote: None,
            keys,
            items: Vec::new(),
            recent: None,
            cursor: None,
            filter: String::new(),
            unseen: HashSet::new(),
            visited: HashSet::new(),
            dismissing: None,
            notice: None,
            arming: Arming::new(now, None),
            has_offered: false,
            typed_at: None,
            stray_text: String::new(),
            choosing_at: None,
            viewport: ListViewport::default(),
        };
        inbox.update(items);
        inbox.unseen.clear();
        inbox
    }

    /// Takes what is pending now, and returns what has arrived or has questions again.
    pub fn update(&mut self, mut items: Vec<Item>) -> Vec<Item> {
        items.sort_by_key(|item| (item.rank(), item.asked_at));
        let (before, after) = (with_open_questions(&self.items), with_open_questions(&items));
        let is_new = |item: &&Item| !item.is_resting && !before.contains(&item.id);
        let arrivals: Vec<Item> = items.iter().filter(is_new).cloned().collect();
        self.unseen.extend(arrivals.iter().map(|item| item.id.clone()));
        self.unseen.retain(|id| after.contains(id));
        self.visited.retain(|id| after.contains(id));
        self.dismissing.take_if(|id| items.iter().all(|item| item.id != *id));
        if items.is_empty() && self.recent.is_none() {
            self.filter.clear();
        }
        if after.is_empty() && !before.is_empty() {
            self.choosing_at = None;
        }
        let row = self.row();
        self.items = items;
        if self.row().is_none() {
            self.go_to(row.unwrap_or(0));
        }
        arrivals
    }

    /// The interview that should come up by itself now: the only one that waits, if the person is
    /// not choosing. Ask before showing the list.
    pub fn offer(&mut self, now: Millis) -> Option<Item> {
        let is_idle = self.choosing_at.is_none_or(|at| now - at >= IDLE);
        let offered = self.top_item().filter(|_| is_idle).cloned();
        if offered.is_none() && self.items.iter().any(|item| !item.is_resting) {
            self.choosing_at.get_or_insert(now);
        }
        self.has_offered = offered.is_some();
        offered
    }

    /// Notes that an interview goes on screen, and says when its panel may take keys.
    pub fn enter(&mut self, id: &str, now: Millis) -> Arming {
        self.filter.clear();
        (self.recent, self.cursor) = (None, Some(id.to_owned()));
        self.unseen.remove(id);
        self.visited.insert(id.to_owned());
        (self.dismissing, self.notice) = (None, None);
        match self.typed_at.take() {
            None if !std::mem::take(&mut self.has_offered) => Arming::opened(now),
            typed_at => Arming::new(now, typed_at),
        }
    }

    /// The person went back from an interview, and wants the list.
    pub fn come_back(&mut self, now: Millis) {
        self.choosing_at = Some(now);
    }

    /// The interview on screen has ended, or is live and has nothing open (`rests`). The list waits
    /// for quiet, so that keys meant for that interview do not reach it.
    pub fn move_on(&mut self, id: &str, rests: bool, now: Millis) {
        let mut items = self.items.clone();
        items.retain(|item| rests || item.id != id);
        for item in &mut items {
            item.is_resting |= item.id == id;
        }
        self.update(items);
        self.choosing_at = None;
        self.arming = Arming::new(now, self.typed_at);
    }

    /// Says when the last key in the interview that was on screen came, if it was text.
    pub fn note_typing(&mut self, typed_at: Option<Millis>) {
        self.typed_at = typed_at;
    }

    /// A line for the terminal's history, before the list goes.
    pub fn take_stray_text(&mut self) -> Option<String> {
        let line = self.stray_text_line();
        self.stray_text.clear();
        line
    }

    fn stray_text_line(&self) -> Option<String> {
        let text = text::one_line(&self.stray_text);
        (!text.trim().is_empty()).then(|| format!("You were typing: {text}"))
    }

    /// Shows these ended interviews, or for `None`, the pending ones again.
    pub fn show_recent(&mut self, recent: Option<Vec<Item>>) {
        (self.recent, self.dismissing) = (recent, None);
        self.filter.clear();
        self.go_to(0);
    }

    pub fn tell(&mut self, notice: String) {
        self.notice = Some(notice);
    }

    /// For [`RepeatFilter::next`](crate::RepeatFilter::next).
    pub fn repeat_rule(&self, input: &Input) -> RepeatRule {
        let is_command = |action: &Action| input.text().is_none() || *action == Action::Back;
        input.action(&self.keys).filter(is_command).map_or(RepeatRule::Repeats, RepeatRule::of)
    }

    pub fn note_ignored(&mut self, key: Chord) {
        self.notice.get_or_insert_with(|| ignored_notice(key));
    }

    pub fn handle(&mut self, input: &Input, now: Millis) -> Option<InboxAction> {
        let (action, text) = (input.action(&self.keys), input.text());
        if action == Some(Action::Cancel) {
            return Some(InboxAction::Leave);
        }
        self.typed_at = text.as_ref().map(|_| now);
        if matches!(action, Some(Action::Next | Action::Previous)) && text.is_none() {
            if self.recent.is_none() {
                return Some(InboxAction::ListRecent);
            }
            self.show_recent(None);
            return None;
        }
        if self.listed().is_empty() && self.recent.is_none() {
            self.stray_text.extend(text);
            return None;
        }
        self.choosing_at = Some(now);
        // Moving about is harmless, so only what could be the rest of an answer has to wait.
        if self.arming.ready_at(now).is_some() && (text.is_some() || action == Some(Action::Commit))
        {
            self.arming.interrupt(now, text.is_some());
            self.notice = text.is_none().then(|| TOO_EARLY.into());
            self.stray_text.extend(text);
            return None;
        }
        self.notice = None;
        let dismissing = self.dismissing.take();
        match (input, action) {
            (Input::Wheel(rows), _) => self.step(rows.signum()),
            (Input::Click { y, .. }, _) => self.click(*y),
            (_, Some(Action::Up)) => self.step(-1),
            (_, Some(Action::Down)) => self.step(1),
            (_, Some(Action::PageUp)) => self.step(-self.viewport.page()),
            (_, Some(Action::PageDown)) => self.step(self.viewport.page()),
            (_, Some(Action::Commit)) => {
                let item = self.current()?.clone();
                let confirms = dismissing.as_ref() == Some(&item.id);
                return Some(if confirms {
                    InboxAction::Dismiss(item)
                } else {
                    InboxAction::Open(item)
                });
            }
            (_, Some(Action::Jump)) if text.is_none() => {
                return self.current().cloned().map(InboxAction::Jump);
            }
            (_, Some(Action::Skip)) if self.recent.is_some() => {}
            (_, Some(Action::Back)) if self.recent.is_some() && self.filter.is_empty() => {
                self.show_recent(None);
            }
            (_, Some(Action::Skip)) => self.dismissing = self.current().map(|it| it.id.clone()),
            (_, Some(Action::Back)) if dismissing.is_none() => self.refilter(String::clear),
            (_, Some(Action::Filter)) if self.filter.is_empty() => {}
            (Input::Key(chord), _) if text.is_none() => match chord.code {
                KeyCode::Home => self.step(isize::MIN),
                KeyCode::End => self.step(isize::MAX),
                KeyCode::Backspace => self.refilter(|filter| {
                    filter.pop();
                }),
                _ => {}
            },
            _ => self.refilter(|filter| filter.extend(text)),
        }
        None
    }

    /// Whether this input, given to the panel of an interview, asks for the list instead. There it
    /// would cancel the interview, and in an inbox that is too easily done.
    pub fn is_way_back(&self, input: &Input, panel: &Panel) -> bool {
        match input.action(&self.keys) {
            Some(Action::Back) => panel.is_at_top(),
            action => action == Some(Action::Hide),
        }
    }

    pub fn is_way_out(&self, input: &Input) -> bool {
        input.action(&self.keys) == Some(Action::Cancel)
    }

    /// When the inbox will next look different, or make an offer, without any input.
    pub fn next_change(&self, now: Millis) -> Millis {
        let offer =
            self.top_item().and(self.choosing_at).map(|at| at + IDLE).filter(|at| *at > now);
        let ages = self.items.iter().map(|item| item.ages_at(now));
        ages.chain(offer).chain(self.arming.ready_at(now)).min().unwrap_or(Millis::MAX)
    }

    /// The one interview that outranks all others, unless the person has already seen it or is
    /// using the list.
    fn top_item(&self) -> Option<&Item> {
        let top_item = self.items.first().filter(|first| !first.is_resting && !first.is_offline)?;
        if self.items.get(1).is_some_and(|second| second.rank() == top_item.rank()) {
            return None;
        }
        let is_free = self.dismissing.is_none() && self.filter.is_empty() && self.recent.is_none();
        (is_free && !self.visited.contains(&top_item.id)).then_some(top_item)
    }

    /// The interviews that have open questions.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_resting)
    }

    fn listed(&self) -> &[Item] {
        self.recent.as_ref().unwrap_or(&self.items)
    }

    fn shown(&self) -> Vec<&Item> {
        self.listed().iter().filter(|item| item.matches(&self.filter)).collect()
    }

    fn row(&self) -> Option<usize> {
        self.shown().iter().position(|item| Some(&item.id) == self.cursor.as_ref())
    }

    fn current(&self) -> Option<&Item> {
        Some(self.shown()[self.row()?])
    }

    fn go_to(&mut self, row: usize) {
        let shown = self.shown();
        self.cursor = shown.get(row).or(shown.last()).map(|item| item.id.clone());
    }

    fn step(&mut self, rows: isize) {
        self.go_to(self.row().unwrap_or(0).saturating_add_signed(rows));
    }

    fn click(&mut self, y: usize) {
        if let Some(id) =
            self.viewport.id_at(y).filter(|id| self.listed().iter().any(|it| it.id == *id))
        {
            self.cursor = Some(id.to_owned());
        }
    }

    fn refilter(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.filter);
        if self.row().is_none() {
            self.go_to(0);
        }
    }
}

/// The ids of the interviews that have open questions.
fn with_open_questions(items: &[Item]) -> HashSet<&String> {
    items.iter().filter(|item| !item.is_resting).map(|item| &item.id).collect()
}
