//! The stream that a page follows: the inbox and one interview as a JSON line, at once, on every
//! change, and as a heartbeat.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use querent_answering::{Answering, Error, InterviewId, Record, SAFETY_POLL};
use querent_system::{OrLog, now};

use crate::client::Client;
use crate::server::{IdQuery, Server, Shared, settings_for};
use crate::snapshots::Viewer;
use crate::wire::{InterviewProgress, Summary, Update};

/// Listing the inbox reads every pending interview, so typing brings that on only this often.
const INBOX_LAG: Duration = Duration::from_secs(1);
/// The typing may be in another interview, so after any listing a page rests this many times as long.
const REST_PER_LISTING: u32 = 20;

/// What one page was last told.
struct UpdateStream {
    server: Arc<Server>,
    id: Option<InterviewId>,
    shown: Option<Record>,
    inbox: Vec<Summary>,
    damaged: Vec<String>,
    notices: Vec<String>,
    is_unreachable: bool,
    has_model: bool,
    listed_at: Instant,
    rest: Duration,
    /// How soon to look again if nothing wakes it.
    poll_interval: Duration,
    _viewer: Option<Viewer>,
}

pub async fn stream(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Query(IdQuery { id }): Query<IdQuery>,
) -> Response {
    let (joining, is_device) = (server.clone(), client.is_device());
    let join = move |api: &dyn Answering| match is_device {
        true => joining.observers.join(api),
        false => joining.pages.join(api),
    };
    let changes = server.with_api(join).await;
    let stream = UpdateStream {
        // A phone that locks its screen has abandoned nothing.
        _viewer: id.as_ref().filter(|_| !is_device).map(|id| Viewer::new(&server, id)),
        id,
        server: server.clone(),
        shown: None,
        inbox: Vec::new(),
        damaged: Vec::new(),
        notices: Vec::new(),
        is_unreachable: false,
        has_model: false,
        listed_at: Instant::now(),
        rest: Duration::ZERO,
        poll_interval: Duration::ZERO,
    };
    let lines =
        futures_util::stream::unfold((changes, stream), move |(mut changes, mut stream)| {
            let server = server.clone();
            async move {
                // Woken or timed out, it is time for an update.
                let _ = tokio::time::timeout(stream.poll_interval, changes.changed()).await;
                let (id, next) =
                    (stream.id.clone(), move |api: &dyn Answering| (stream.next(api), stream));
                let (update, stream) = server.with_api_for(id, next).await;
                let update = update.or_log("update a page")?;
                let line = serde_json::to_string(&update).expect("an update is plain data") + "\n";
                Some((Ok::<_, Infallible>(line), (changes, stream)))
            }
        });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

impl UpdateStream {
    fn next(&mut self, api: &dyn Answering) -> Result<Update, Error> {
        let lag = self.catch_up(api)?;
        match lag.checked_sub(self.listed_at.elapsed()) {
            Some(lag_left) => self.poll_interval = lag_left,
            None => {
                let (started, pending) = (Instant::now(), api.list()?);
                self.inbox = pending.items.into_iter().map(Summary::of).collect();
                self.inbox.sort_by_key(Summary::rank);
                self.damaged = pending.damaged.iter().map(ToString::to_string).collect();
                self.notices = api.notices();
                self.has_model = self.shown.as_ref().is_some_and(|record| {
                    querent_assist::is_offered(&settings_for(Some(record)).assist, api, &record.id)
                });
                self.rest = INBOX_LAG.min(started.elapsed() * REST_PER_LISTING);
                (self.listed_at, self.poll_interval) = (Instant::now(), SAFETY_POLL);
            }
        }
        let progress = self.shown.as_ref().map(|record| InterviewProgress::of(record, api));
        let (build, inbox) = (self.server.config.build.clone(), self.inbox.clone());
        let (damaged, has_model) = (self.damaged.clone(), self.has_model);
        let (notices, is_unreachable) = (self.notices.clone(), self.is_unreachable);
        Ok(Update {
            build,
            now: now(),
            inbox,
            damaged,
            notices,
            is_unreachable,
            progress,
            has_model,
        })
    }

    /// Reads the interview on show again, and says how old the inbox may be.
    fn catch_up(&mut self, api: &dyn Answering) -> Result<Duration, Error> {
        let (Some(id), recent) = (&self.id, &self.server.records) else { return Ok(self.rest) };
        let read = match recent.get(api, id) {
            // What woke this page may be another interview, answered or forgotten.
            Ok(record) if self.shown.as_ref().is_some_and(|it| it.revision == record.revision) => {
                recent.reread(api, id)
            }
            read => read,
        };
        self.is_unreachable = id.machine().is_some()
            && matches!(read, Err(Error::Offline { .. } | Error::Unavailable(_)));
        let mut now = match read {
            _ if self.is_unreachable => None,
            Err(Error::NotFound(_) | Error::Damaged { .. }) => None,
            read => Some(read?),
        };
        if let Some(record) = &mut now {
            self.server.countdowns.restart_after_jump(api, record);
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
