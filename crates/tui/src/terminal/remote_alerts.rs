//! Alerts for the questions of other machines. Their askers alert where nobody is, so the inbox does
//! it for them.

use std::collections::HashMap;

use querent_answering::{Answering, InterviewId, Summary};
use querent_config::Alerts;
use querent_core::Millis;
use querent_desktop::alerts::Alert;
use querent_system::OrLog;

/// Each is a process, and another machine could otherwise start any number of them here.
const MOST_AT_ONCE: usize = 8;

pub struct RemoteAlerts {
    settings: Alerts,
    opened_at: Millis,
    /// Each interview that waits, with its alert for as long as the person has not turned to it.
    waiting: HashMap<InterviewId, Option<Alert>>,
}

impl RemoteAlerts {
    pub fn new(settings: &Alerts, now: Millis) -> Self {
        Self { settings: settings.clone(), opened_at: now, waiting: HashMap::new() }
    }

    pub fn update(&mut self, listed: &[Summary], api: &dyn Answering) {
        let waiting = listed.iter().filter(|it| it.id.machine().is_some() && !it.is_resting);
        let (mut before, mut arrivals) = (std::mem::take(&mut self.waiting), Vec::new());
        for summary in waiting {
            let known = before.remove(&summary.id);
            if known.is_none() && summary.active_at >= self.opened_at && !summary.has_input {
                arrivals.push(&summary.id);
            }
            self.waiting.insert(summary.id.clone(), known.flatten().filter(|_| !summary.has_input));
        }
        let room = MOST_AT_ONCE.saturating_sub(self.waiting.values().flatten().count());
        for id in arrivals.into_iter().take(room) {
            let record = api.read(id).or_log("read an interview to alert of it");
            self.waiting
                .insert(id.clone(), record.map(|it| Alert::from_inbox(&it, &self.settings)));
        }
    }
}
