//! The terminal inbox: a list, and the panel of the interview that was opened from it.

use querent_config::keys::Keymap;
use querent_core::{Edit, Millis};
use querent_tui::inbox::{Inbox, InboxAction, Item};
use querent_tui::terminal::unsent_lines;
use querent_tui::{Effect, Filtered, Input, InterviewHandle, Panel, PanelMode, RepeatFilter};

use crate::host::{Host, Screen};
use crate::store::{Store, Stored};

pub struct InboxHost {
    inbox: Inbox,
    repeats: RepeatFilter,
    opened: Option<(Item, Panel)>,
}

impl InboxHost {
    pub fn new(now: Millis) -> Self {
        let inbox = Inbox::new(Vec::new(), Keymap::default(), now);
        Self { inbox, repeats: RepeatFilter::after_unknown_key(now), opened: None }
    }

    /// Returns whether there was a press or a change of screen, after which there may be more.
    fn step_in_list(&mut self, store: &mut Store, screen: &mut Screen, now: Millis) -> bool {
        let action = match self.inbox.offer(now) {
            Some(item) => Some(InboxAction::Open(item)),
            None => match self.repeats.next(|input| self.inbox.repeat_rule(input)) {
                Some(Filtered::Press(input, at)) => self.inbox.handle(&input, at),
                Some(Filtered::Ignored(_)) => None,
                None => return false,
            },
        };
        if action.is_some() {
            screen.history.extend(self.inbox.take_stray_text());
        }
        match action {
            Some(InboxAction::Open(item)) => {
                let arming = self.inbox.enter(&item.id, now);
                let interview = &stored(store, &item).interview;
                let panel = Panel::new(interview, Keymap::default(), PanelMode::Inbox, arming, now);
                self.opened = Some((item, panel));
            }
            Some(InboxAction::Dismiss(item)) => {
                stored(store, &item).edit(Edit::Cancel).ok();
                self.inbox.move_on(&item.id, false, now);
            }
            _ => {}
        }
        true
    }

    fn step_in_panel(&mut self, store: &mut Store, screen: &mut Screen, now: Millis) -> bool {
        let (item, panel) = self.opened.as_mut().unwrap();
        let stored = stored(store, item);
        let rests = !item.is_resting && !stored.interview.wants_person() && !panel.is_typing();
        if !stored.interview.is_open() || rests {
            self.inbox.note_typing(self.repeats.typed_at());
            self.inbox.move_on(&item.id, stored.interview.is_open(), now);
        } else {
            let (input, at) = match self.repeats.next(|input| panel.repeat_rule(input, stored)) {
                Some(Filtered::Press(input, at)) => (input, at),
                other => return other.is_some(),
            };
            stored.press_at = at;
            if !self.inbox.is_way_back(&input, panel)
                && panel.handle(&input, stored, at) != Some(Effect::Hide)
            {
                return true;
            }
            self.inbox.come_back(now);
        }
        screen.history.extend(unsent_lines(&stored.interview));
        self.opened = None;
        true
    }
}

impl Host for InboxHost {
    fn push(&mut self, input: Input, now: Millis) {
        self.repeats.push(input, now);
    }

    fn update(&mut self, store: &mut Store, screen: &mut Screen, now: Millis) {
        self.repeats.settle(now);
        self.inbox.update(pending(store));
        while match self.opened {
            Some(_) => self.step_in_panel(store, screen, now),
            None => self.step_in_list(store, screen, now),
        } {}
        let lines = match &mut self.opened {
            Some((item, panel)) => panel.draw(stored(store, item), screen.size, now),
            None => self.inbox.draw(screen.size, now),
        };
        screen.show(&lines, now);
    }

    fn next_change(&self, now: Millis) -> Option<Millis> {
        let screen = match &self.opened {
            Some((_, panel)) => panel.arming.ready_at(now),
            None => Some(self.inbox.next_change(now)),
        };
        screen.into_iter().chain(self.repeats.due()).min()
    }

    fn restart(&mut self, store: &mut Store, screen: &mut Screen, now: Millis) {
        screen.history.extend(self.inbox.take_stray_text());
        *self = Self::new(now);
        self.update(store, screen, now);
    }
}

fn stored<'a>(store: &'a mut Store, item: &Item) -> &'a mut Stored {
    &mut store.interviews[item.id.parse::<usize>().unwrap()]
}

fn pending(store: &Store) -> Vec<Item> {
    let interviews = store.interviews.iter().map(|it| &it.interview).enumerate();
    let items = interviews.filter(|(_, it)| it.is_open()).map(|(at, interview)| Item {
        id: at.to_string(),
        title: interview.name(),
        agent: "agent".into(),
        project: "project".into(),
        branch: String::new(),
        asked_at: 0,
        machine: String::new(),
        is_awaited: true,
        is_offline: false,
        has_input: interview.has_input(),
        is_resting: !interview.wants_person(),
        ending: None,
        is_sent: false,
        origin: interview.meta.origin.clone().into(),
    });
    items.collect()
}
