//! Saying so while a key waits for another machine, during which no frame is drawn.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use querent_system::OrLog;

use super::screen::Screen;
use crate::{Line, Tone};

/// A shorter wait looks like any other key.
const NOTICEABLE: Duration = Duration::from_millis(400);

/// Runs `work`. If that is slow, the frame's last line says which machine is waited for.
pub fn with_notice<T>(screen: &mut Screen, machine: &str, work: impl FnOnce() -> T) -> T {
    thread::scope(|threads| {
        let (_working, done) = channel::<()>();
        threads.spawn(move || {
            if done.recv_timeout(NOTICEABLE) == Err(RecvTimeoutError::Timeout) {
                let notice = Line::new(format!(" Waiting for {machine}…"), Tone::Warning);
                screen.replace_last_line(notice).or_log("show that a key waits");
            }
        });
        work()
    })
}
