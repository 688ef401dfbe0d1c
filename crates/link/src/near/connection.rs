//! The thread that keeps a link up: it runs the command, reads from it, and starts it again.

use std::io::Read;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use querent_core::text;
use querent_system::clock::ClockJumpDetector;
use querent_system::ids;

use super::diagnosis::{Attempt, Ending};
use super::link::{Link, START_TIMEOUT};
use super::process::{Pipes, Process};
use super::state::Health;
use crate::frames::{self, FrameError, FrameReader, LastHeard};
use crate::wire::{HEARTBEAT, SILENCE, ToNear};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// For a machine that was reached, and for one that the person is waiting for.
const SHORT_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// How long a command's last words may take after its output has ended.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// The least time between two wakes, so that a flood of updates cannot crowd out the keys.
const WAKE_INTERVAL: Duration = Duration::from_millis(4);
const BATCH: usize = 64;

enum Event {
    Noise(String),
    Greeted(String),
    Message(ToNear, usize),
    OutputEnded(FrameError),
    Said(String),
    ErrorsEnded,
}

/// Runs until the link is closed.
pub fn keep_up(link: &Link) {
    let (client, mut pause) = (ids::random_id(16), FIRST_PAUSE);
    for number in 1.. {
        let (started, mut attempt) = (Instant::now(), Attempt::default());
        let ending = connect(link, (&client, number), &mut attempt);
        if link.is_closed() {
            return link.disconnect();
        }
        let diagnosis = attempt.diagnose(&ending, &link.remote);
        if attempt.was_online || number == 1 {
            tracing::info!(remote = link.remote.name, attempt.was_online, "link is down");
        }
        link.update(|state| state.go_offline(diagnosis.why));
        pause = match attempt.was_online {
            true if started.elapsed() > SHORT_PAUSE => FIRST_PAUSE,
            true => SHORT_PAUSE.min(pause * 2),
            false => LONGEST_PAUSE.min(pause * 2),
        };
        let (ended, mut clock) = (Instant::now(), ClockJumpDetector::start());
        while let Some(left) = diagnosis.pause.unwrap_or(pause).checked_sub(ended.elapsed()) {
            thread::sleep(left.min(SHORT_PAUSE));
            let is_wanted_now = link.take_urgency() || clock.take().is_some();
            if link.is_closed() || is_wanted_now && diagnosis.pause.is_none() {
                break;
            }
        }
    }
}

fn connect(link: &Link, client: (&str, u64), attempt: &mut Attempt) -> Ending {
    if link.is_closed() {
        return Ending::Dropped;
    }
    let (process, Pipes { input, output, errors }) =
        match Process::start(&link.remote, &link.binary) {
            Ok(started) => started,
            Err(cause) => return Ending::NotStarted(cause),
        };
    link.update(|state| {
        if !link.is_closed() {
            state.connect(process, frames::start_writer(input).0);
        }
    });
    // Bounded, so that a far side that says too much is made to wait.
    let ((sender, events), reader) = (sync_channel(2), FrameReader::new(output));
    let (heard, said) = (reader.last_heard(), sender.clone());
    thread::spawn(move || read_output(reader, &sender));
    thread::spawn(move || read_errors(errors, &said));
    let mut has_errors_ended = false;
    let ending = converse(link, client, (&events, &heard), attempt, &mut has_errors_ended);
    let deadline = Instant::now() + LAST_WORDS;
    while matches!(ending, Ending::Frame(FrameError::Ended))
        && !attempt.was_online
        && !has_errors_ended
        && let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(Event::Said(words)) = events.recv_timeout(left)
    {
        attempt.hear(&words);
    }
    ending
}

fn converse(
    link: &Link,
    (client, number): (&str, u64),
    (events, heard): (&Receiver<Event>, &LastHeard),
    attempt: &mut Attempt,
    has_errors_ended: &mut bool,
) -> Ending {
    let (started, mut clock) = (Instant::now(), ClockJumpDetector::start());
    let (mut beat_at, mut online) = (started + HEARTBEAT, Health::Connecting);
    loop {
        let first = events.recv_timeout(beat_at.saturating_duration_since(Instant::now()));
        let (mut ending, mut has_changed) = (None, false);
        for event in first.into_iter().chain(events.try_iter()).take(BATCH) {
            match event {
                Event::Noise(line) => {
                    attempt.noise_lines += usize::from(!line.trim().is_empty());
                    attempt.hear(&line);
                }
                Event::Said(words) => attempt.hear(&words),
                Event::ErrorsEnded => *has_errors_ended = true,
                Event::Greeted(version) => {
                    attempt.version = Some(version.clone());
                    online = Health::Online { version, noise_lines: attempt.noise_lines };
                    link.state().say_hello(client, number);
                }
                Event::Message(message, length) => {
                    ending = link.state().take(message, length, &online).err();
                }
                Event::OutputEnded(why) => ending = Some(why),
            }
            if ending.is_some() {
                break;
            }
        }
        let is_connected = link.update(|state| {
            if attempt.version.is_some() && beat_at <= Instant::now() {
                state.beat();
            }
            state.write_counts();
            attempt.was_online |= state.is_online();
            has_changed = state.changed.is_some();
            state.connection.is_some()
        });
        if beat_at <= Instant::now() {
            beat_at = Instant::now() + HEARTBEAT;
        }
        let is_silent = match attempt.version {
            Some(_) => heard.elapsed() > SILENCE,
            None => started.elapsed() > START_TIMEOUT,
        };
        match ending {
            _ if !is_connected || attempt.is_trying_passwords() => return Ending::Dropped,
            Some(why) => return Ending::Frame(why),
            // The far side gave up long ago, and a dead connection may not say so for minutes.
            None if clock.take().is_some() => return Ending::Slept,
            None if is_silent => return Ending::Silent,
            None if has_changed => thread::sleep(WAKE_INTERVAL),
            None => {}
        }
    }
}

/// A send fails once the connection has been given up, and then nothing matters.
fn read_output(mut reader: FrameReader<impl Read>, events: &SyncSender<Event>) {
    let mut next = reader.greeting(|line| _ = events.send(Event::Noise(line))).map(Event::Greeted);
    loop {
        match next.map(|event| events.send(event)) {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return,
            Err(why) => return drop(events.send(Event::OutputEnded(why))),
        }
        next = reader.next_from_far().map(|(message, length)| Event::Message(message, length));
    }
}

fn read_errors(mut errors: impl Read, events: &SyncSender<Event>) {
    let mut bytes = [0; 4096];
    while let Ok(length @ 1..) = errors.read(&mut bytes) {
        let words = text::clean(&String::from_utf8_lossy(&bytes[..length]));
        if events.send(Event::Said(words)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::ErrorsEnded);
}
