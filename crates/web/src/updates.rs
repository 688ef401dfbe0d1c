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

use crate::keeping::Showing;
use crate::routes::{About, Shared};
use crate::wire::{Progress, Summary, Update};

/// Listing the inbox reads every pending interview, so typing brings that on only this often.
const INBOX_LAG: Duration = Duration::from_secs(1);

/// What one page was last told.
struct Feed {
    id: Option<String>,
    build: String,
    shown: Option<Record>,
    inbox: Vec<Summary>,
    listed_at: Instant,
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
        build: server.config.build.clone(),
        shown: None,
        inbox: Vec::new(),
        listed_at: Instant::now(),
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
        let was_edited = self.catch_up(store)?;
        match INBOX_LAG.checked_sub(self.listed_at.elapsed()).filter(|_| was_edited) {
            Some(lag_left) => self.patience = lag_left,
            None => {
                self.inbox = store.pending()?.iter().map(|it| Summary::of(it, store)).collect();
                (self.listed_at, self.patience) = (Instant::now(), SAFETY_POLL);
            }
        }
        let progress = self.shown.as_ref().map(|record| Progress::of(record, store));
        Ok(Update { build: self.build.clone(), now: now(), inbox: self.inbox.clone(), progress })
    }

    /// Reads the interview on show again, and says whether it has changed while staying open.
    fn catch_up(&mut self, store: &Store) -> Result<bool, Error> {
        let outcome = match (&mut self.shown, &self.id) {
            (Some(record), _) => {
                let was_open = record.interview.is_open();
                store.refresh(record).map(|moved| moved && was_open && record.interview.is_open())
            }
            (None, Some(id)) => store.get(id).map(|record| self.shown.replace(record).is_some()),
            (None, None) => Ok(false),
        };
        if let Err(Error::NotFound(_)) = outcome {
            self.shown = None;
            return Ok(false);
        }
        outcome
    }
}
