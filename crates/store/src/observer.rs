//! Telling the store's observer of changes on a thread of its own. The observer rewrites whole
//! files, and the person's next question must not wait for that.

use std::collections::HashMap;
use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use querent_answering::Record;

/// After a round, the thread rests this many times as long, so that a run of answers to a large
/// interview does not keep a core busy.
const REST_FACTOR: u32 = 20;
const LONGEST_REST: Duration = Duration::from_secs(2);

/// When it is dropped, the observer hears of what is left.
pub struct ObserverThread(Option<(Sender<Record>, JoinHandle<()>)>);

impl ObserverThread {
    pub fn start(observe: impl Fn(Record) + Send + 'static) -> io::Result<Self> {
        let (sender, changes) = channel();
        let thread = thread::Builder::new().name("observer".into());
        Ok(Self(Some((sender, thread.spawn(move || run(observe, &changes))?))))
    }

    /// Returns whether the thread is there to hear it.
    pub fn notify(&self, record: &Record) -> bool {
        self.0.as_ref().is_some_and(|(sender, _)| sender.send(record.clone()).is_ok())
    }
}

impl Drop for ObserverThread {
    fn drop(&mut self) {
        let Some((sender, thread)) = self.0.take() else { return };
        drop(sender);
        if thread.join().is_err() {
            tracing::warn!("the store's observer panicked");
        }
    }
}

fn run(observe: impl Fn(Record), changes: &Receiver<Record>) {
    let mut rests_until = Instant::now();
    while let Ok(first) = changes.recv() {
        let mut latest = HashMap::from([(first.id.clone(), first)]);
        while let Ok(record) =
            changes.recv_timeout(rests_until.saturating_duration_since(Instant::now()))
        {
            latest.insert(record.id.clone(), record);
        }
        let started = Instant::now();
        latest.into_values().for_each(&observe);
        rests_until = Instant::now() + LONGEST_REST.min(started.elapsed() * REST_FACTOR);
    }
}
