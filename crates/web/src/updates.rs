//! The stream that a page follows: the inbox and one interview as a JSON line, at once, on every
//! change, and as a heartbeat.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use querent_store::{Error, Record, SAFETY_POLL, Store, now};

use crate::Server;
use crate::keeping::Showing;
use crate::routes::{About, Shared};
use crate::wire::{InterviewProgress, Summary, Update};

/// Listing the inbox reads every pending interview, so typing brings that on only this often.
const INBOX_LAG: Duration = Duration::from_secs(1);
/// The typing may be in another interview, so after any listing a page rests this many times as long.
const REST_PER_LISTING: u32 = 20;

/// What one page was last told.
struct Feed {
    server: Arc<Server>,
    id: Option<String>,
    shown: Option<Record>,
    inbox: Vec<Summary>,
    damaged: Vec<String>,
    has_model: bool,
    listed_at: Instant,
    rest: Duration,
    /// How soon to look again if nothing rings.
    patience: Duration,
    _showing: Option<Arc<Showing>>,
}

pub async fn stream(State(server): Shared, Query(About { id }): Query<About>) -> Response {
    let joining = server.clone();
    let changes = server.with_store(move |store| joining.attendance.join(store)).await;
    let feed = Feed {
        _showing: id.as_deref().map(|id| Showing::start(&server, id)),
        id,
        server: server.clone(),
        shown: None,
        inbox: Vec::new(),
        damaged: Vec::new(),
        has_model: false,
        listed_at: Instant::now(),
        rest: Duration::ZERO,
        patience: Duration::ZERO,
    };
    let lines = futures_util::stream::unfold((changes, feed), move |(mut changes, mut feed)| {
        let server = server.clone();
        async move {
            let _ = tokio::time::timeout(feed.patience, changes.changed()).await;
            let (update, feed) = server.with_store(move |store| (feed.next(store), feed)).await;
            let line = serde_json::to_string(&update.ok()?).ok()? + "\n";
            Some((Ok::<_, Infallible>(line), (changes, feed)))
        }
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

impl Feed {
    fn next(&mut self, store: &Store) -> Result<Update, Error> {
        let lag = self.catch_up(store)?;
        match lag.checked_sub(self.listed_at.elapsed()) {
            Some(lag_left) => self.patience = lag_left,
            None => {
                let (started, awaited) = (Instant::now(), store.awaited());
                let summary = |it: &Record| Summary::of(it, awaited.contains(&it.id));
                let pending = store.pending()?;
                self.inbox = pending.records.iter().map(summary).collect();
                self.inbox.sort_by_key(Summary::rank);
                self.damaged = pending.damaged;
                let has_model =
                    |record| (self.server.config.assist)(record).is_offered(store, record);
                self.has_model = self.shown.as_ref().is_some_and(has_model);
                self.rest = INBOX_LAG.min(started.elapsed() * REST_PER_LISTING);
                (self.listed_at, self.patience) = (Instant::now(), SAFETY_POLL);
            }
        }
        let progress = self.shown.as_ref().map(|record| InterviewProgress::of(record, store));
        let (build, inbox) = (self.server.config.build.clone(), self.inbox.clone());
        let (damaged, has_model) = (self.damaged.clone(), self.has_model);
        Ok(Update { build, now: now(), inbox, damaged, progress, has_model })
    }

    /// Reads the interview on show again, and says how old the inbox may be.
    fn catch_up(&mut self, store: &Store) -> Result<Duration, Error> {
        let (Some(id), recent) = (&self.id, &self.server.recent) else { return Ok(self.rest) };
        let read = match recent.get(store, id) {
            // What woke this page may be another interview, answered or forgotten.
            Ok(record) if self.shown.as_ref().is_some_and(|it| it.revision == record.revision) => {
                recent.reread(store, id)
            }
            read => read,
        };
        let mut now = match read {
            Err(Error::NotFound(_) | Error::Damaged { .. }) => None,
            read => Some(read?),
        };
        if let Some(record) = &mut now {
            self.server.waking.restart_countdown(store, record);
        }
        let listed = |it: &Record| (it.interview.is_open(), it.interview.wants_person());
        let before = std::mem::replace(&mut self.shown, now);
        Ok(match before.as_ref().zip(self.shown.as_ref()) {
            Some((old, new)) if old.revision == new.revision => self.rest,
            Some((old, new)) if listed(old) == listed(new) => INBOX_LAG,
            _ => Duration::ZERO,
        })
    }
}
