//! `querent link`: serving this machine's store to one inbox on another.

mod announcements;
mod fence;
mod output;
mod publisher;
mod requests;

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use querent_answering::{Answering, Error, Result, Role, SAFETY_POLL};
use querent_system::events::Waker;
use querent_system::now;

use self::announcements::Announcements;
use self::fence::Fence;
use self::output::Output;
use self::publisher::Publisher;
use self::requests::Requests;
use crate::frames::{self, FrameReader};
use crate::wire::{HEARTBEAT, SILENCE, ToFar, ToNear};

/// Every saved draft asks for a look at the store, so each look is followed by a rest of this many
/// times its length.
const REST_PER_LOOK: u32 = 4;
const LONGEST_REST: Duration = Duration::from_secs(1);

enum Event {
    StoreChanged,
    Message(Box<ToFar>),
    InputEnded,
}

/// Serves until the near side leaves or falls silent. `data` is the store's folder.
pub fn serve(
    api: &dyn Answering,
    data: &Path,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result<()> {
    let (lines, writer) = frames::start_writer(output);
    // A writer that has ended shows as the end of the input.
    let _ = lines.send(frames::greeting());
    let outcome = run(api, data, FrameReader::new(input), Output(lines));
    let ended = Instant::now();
    while !writer.is_finished() && ended.elapsed() < LONGEST_REST {
        thread::sleep(Duration::from_millis(1));
    }
    outcome
}

fn run(
    api: &dyn Answering,
    data: &Path,
    mut reader: FrameReader<impl Read + Send + 'static>,
    output: Output,
) -> Result<()> {
    let ((sender, events), heard) = (channel(), reader.last_heard());
    let (is_stale, messages) = (Arc::new(AtomicBool::new(true)), sender.clone());
    thread::spawn(move || {
        while let Ok(message) = reader.next_from_near() {
            if messages.send(Event::Message(message.into())).is_err() {
                return;
            }
        }
        let _ = messages.send(Event::InputEnded);
    });
    let Ok(Event::Message(hello)) = events.recv_timeout(SILENCE) else { return Ok(()) };
    let ToFar::Hello { client, attempt, watch } = *hello else { return Ok(()) };
    let unusable = |cause: io::Error| Error::Unavailable(cause.into());
    let fence = Fence::raise(&data.join("links"), &client, attempt).map_err(unusable)?;
    tracing::info!(attempt, "link started");

    let stale = is_stale.clone();
    let wake: Waker = Arc::new(move || {
        if !stale.swap(true, Ordering::SeqCst) {
            let _ = sender.send(Event::StoreChanged);
        }
    });
    let _changes = api.watch(Role::Observer, wake);
    let mut announcements = Announcements::default();
    announcements.update(api, &watch);
    let mut publisher = Publisher::new(api, output.clone(), watch.followed);
    let mut requests = Requests::new(api, output.clone());
    let [mut beat_at, mut poll_at, mut rested_at] = [Instant::now(); 3];
    while heard.elapsed() < SILENCE {
        let started = Instant::now();
        if beat_at <= started {
            output.send(&ToNear::Heartbeat(now()));
            fence.keep_fresh();
            beat_at = started + HEARTBEAT;
        }
        if poll_at <= started || rested_at <= started && is_stale.load(Ordering::SeqCst) {
            is_stale.store(false, Ordering::SeqCst);
            publisher.publish_all()?;
            rested_at = Instant::now() + LONGEST_REST.min(started.elapsed() * REST_PER_LOOK);
            poll_at = Instant::now() + SAFETY_POLL;
        }
        let look_at = if is_stale.load(Ordering::SeqCst) { rested_at } else { poll_at };
        let timeout = beat_at.min(look_at).saturating_duration_since(Instant::now());
        let message = match events.recv_timeout(timeout) {
            Ok(Event::Message(message)) => *message,
            Ok(Event::InputEnded) if announcements.is_empty() => break,
            // Askers must not give up on the person while a link that has dropped reconnects.
            Ok(Event::InputEnded) => {
                thread::sleep(SILENCE.saturating_sub(heard.elapsed()));
                break;
            }
            Ok(Event::StoreChanged) | Err(_) => continue,
        };
        match message {
            ToFar::Watch(watch) => {
                announcements.update(api, &watch);
                publisher.follow(watch.followed);
                is_stale.store(true, Ordering::SeqCst);
            }
            ToFar::Call(number, request) => {
                let Some(_turn) = fence.pass().map_err(unusable)? else { break };
                requests.handle(number, request, &mut publisher);
            }
            ToFar::Stop(number) => requests.stop(number),
            ToFar::Goodbye => break,
            ToFar::Heartbeat | ToFar::Hello { .. } => {}
        }
    }
    tracing::info!(is_silent = heard.elapsed() >= SILENCE, "link ended");
    Ok(())
}
