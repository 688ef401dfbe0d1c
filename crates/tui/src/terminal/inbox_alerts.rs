//! What an open inbox tells a person who is looking elsewhere: a count in its title, and
//! notifications.

use querent_config::Alerts;
use querent_core::Millis;
use querent_desktop::alerts::{self, terminal::Title};

use crate::inbox::{Inbox, Item};

pub struct InboxAlerts {
    settings: Alerts,
    /// With the count that it shows.
    title: Option<(Title, usize)>,
    /// Arrivals by id, each with the moment at which its notification is due.
    due: Vec<(String, Millis)>,
}

impl InboxAlerts {
    pub fn new(settings: &Alerts) -> Self {
        Self { settings: settings.clone(), title: None, due: Vec::new() }
    }

    /// The old title comes back when this is dropped.
    pub fn show_count(&mut self, inbox: &Inbox) {
        let count = inbox.waiting().count();
        if !self.settings.title || self.title.as_ref().is_some_and(|(_, shown)| *shown == count) {
            return;
        }
        let words = if count > 0 { format!("({count}) Querent") } else { "Querent".to_owned() };
        let title = match self.title.take() {
            Some((title, _)) => title.change(&words),
            None => Title::set(&words),
        };
        self.title = Some((title, count));
    }

    /// Notifies of each arrival that has waited untouched for the delay.
    pub fn notify(&mut self, arrivals: &[Item], inbox: &Inbox, now: Millis) {
        let Alerts { notify: true, notify_delay, notify_code, .. } = self.settings else { return };
        self.due.retain(|(id, _)| arrivals.iter().all(|item| item.id != *id));
        let due_at = now + Millis::from(notify_delay) * 1000;
        // Another machine's get a whole alert, with its notification.
        let local = arrivals.iter().filter(|item| item.machine.is_empty());
        self.due.extend(local.map(|item| (item.id.clone(), due_at)));
        for (id, _) in self.due.extract_if(.., |(_, at)| *at <= now) {
            if let Some(item) = inbox.waiting().find(|item| item.id == id && !item.has_input) {
                let (project, label) = (item.project.clone(), alerts::shortened(&item.title));
                std::thread::spawn(move || {
                    alerts::notify_by_terminal(&project, &label, notify_code)
                });
            }
        }
    }
}
