//! Ringing the person's phone. The server does it, since it sees every agent's questions and
//! outlives their askers. An open page does not stop a ring: it may be in a pocket.

mod schedule;

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use querent_answering::{Error, InterviewId, SAFETY_POLL, Summary};
use querent_config::Settings;
use querent_desktop::alerts::ntfy::{self, RingState};
use querent_system::OrLog;

use self::schedule::{Action, Schedule, Waiting};
use crate::server::{Server, settings_for};

/// Listing reads every pending interview, so typing brings that on only this often.
const TICK: Duration = Duration::from_millis(500);

struct Ringer {
    schedule: Schedule,
    saved: RingState,
}

/// Rings for as long as a topic is set.
pub async fn run(server: &Arc<Server>) -> Infallible {
    let state = RingState::read();
    let mut ringer = Ringer { schedule: Schedule::resume(state.clone()), saved: state };
    loop {
        if let Some(topic) = settings_for(None).alerts.ntfy {
            ringer = follow(server, ringer, topic).await;
            ringer.schedule.forget_failures();
        } else {
            tokio::time::sleep(2 * TICK).await;
        }
    }
}

/// Returns when the settings no longer name this topic.
async fn follow(server: &Arc<Server>, mut ringer: Ringer, topic: String) -> Ringer {
    let joining = server.clone();
    let mut changes = server.with_api(move |api| joining.observers.join(api)).await;
    let mut listed_at: Option<Instant> = None;
    loop {
        let settings = settings_for(None);
        if settings.alerts.ntfy.as_ref() != Some(&topic) {
            return ringer;
        }
        let is_stale = listed_at.is_none_or(|at| at.elapsed() > SAFETY_POLL);
        if is_stale || changes.has_changed().unwrap_or(true) {
            changes.mark_unchanged();
            let listing = server.with_api(|api| api.list()).await.or_log("list the interviews");
            listed_at = listing.is_some().then(Instant::now);
            if let Some(listing) = listing {
                let waiting: Vec<Waiting> = listing.items.iter().filter_map(waiting).collect();
                let unknown = unknown_ids(server, &ringer.schedule.state, &waiting).await;
                ringer.schedule.observe(&waiting, |id| unknown.contains(id), Instant::now());
            }
        }
        if listed_at.is_some() {
            let topic = topic.clone();
            let act = move || ringer.act(&topic, &settings);
            ringer = tokio::task::spawn_blocking(act).await.expect("ringing does not panic");
        }
        tokio::time::sleep(TICK).await;
    }
}

/// Those that were rung for, and may be unlisted only because their machine has not been heard from.
async fn unknown_ids(
    server: &Arc<Server>,
    rung: &RingState,
    listed: &[Waiting],
) -> HashSet<String> {
    let mut unknown = HashSet::new();
    let unlisted = rung.interviews.keys().filter(|id| listed.iter().all(|it| it.id != **id));
    for id in unlisted.map(|id| InterviewId::from(id.as_str())) {
        let name = id.to_string();
        let may_wait = match server.with_api_for(Some(id.clone()), move |api| api.read(&id)).await {
            Ok(record) => record.interview.wants_person(),
            Err(error) => matches!(error, Error::Offline { .. } | Error::Unavailable(_)),
        };
        if may_wait {
            unknown.insert(name);
        }
    }
    unknown
}

fn waiting(summary: &Summary) -> Option<Waiting> {
    (!summary.is_resting).then(|| Waiting {
        id: summary.id.to_string(),
        questions: summary.questions,
        entered_at: summary.has_input.then_some(summary.active_at),
    })
}

impl Ringer {
    /// Makes the request that is due, and saves what has changed.
    fn act(mut self, topic: &str, settings: &Settings) -> Self {
        let delay = Duration::from_secs(settings.alerts.ntfy_delay.into());
        if let Some(action) = self.schedule.due(delay, Instant::now()) {
            let link = settings.devices.url.as_ref().map(|origin| format!("{origin}/"));
            let outcome = match &action {
                Action::Ring(id) => ntfy::ring(topic, id, link.as_deref()),
                Action::Withdraw(id) => ntfy::withdraw(topic, id),
            };
            match &outcome {
                Ok(()) => tracing::info!(?action, "sent to ntfy"),
                Err(cause) => tracing::warn!(?action, %cause, "cannot send to ntfy"),
            }
            self.schedule.record(action, outcome, Instant::now());
        }
        if self.saved != self.schedule.state {
            self.saved = self.schedule.state.clone();
            if let Err(error) = self.saved.write() {
                tracing::warn!(cause = format!("{error:#}"), "cannot save what was rung for");
            }
        }
        self
    }
}
