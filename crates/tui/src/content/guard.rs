//! Running a library on a model's text, so that neither a panic nor a hang reaches the panel.

use std::sync::Once;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{panic, thread};

/// When a library is asked to stop. It is given up on if it has not after twice as long.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
const THREAD_NAME: &str = "querent-content";
/// Parsers recurse, and an overflow cannot be caught. Untouched stack costs no memory.
const STACK_BYTES: usize = 64 << 20;

/// Starts `work` on a thread whose end, by a panic too, only disconnects the receiver.
pub fn start<T: Send + 'static>(work: impl FnOnce(Sender<T>) + Send + 'static) -> Receiver<T> {
    // The host's hook would give the terminal back, and print over the panel.
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if thread::current().name() != Some(THREAD_NAME) {
                hook(info);
            }
        }));
    });
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES);
    // A thread that cannot start drops the sender too.
    let _ = thread.spawn(move || work(sender));
    receiver
}

pub fn guarded<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
    within(2 * TIME_LIMIT, work)
}

fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, String> {
    start(|done| drop(done.send(work()))).recv_timeout(limit).map_err(|error| match error {
        RecvTimeoutError::Timeout => "it takes too long".into(),
        RecvTimeoutError::Disconnected => "the library that draws it failed".into(),
    })
}

/// No known input makes a library panic or hang, so these stand in for one.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_and_a_hang_each_become_a_reason() {
        assert_eq!(guarded(|| 1), Ok(1));
        let panicked = guarded::<()>(|| panic!("on purpose"));
        assert_eq!(panicked.unwrap_err(), "the library that draws it failed");
        let (_never, silence) = mpsc::channel::<()>();
        let hung = within(Duration::from_millis(10), move || silence.recv());
        assert_eq!(hung.unwrap_err(), "it takes too long");
    }
}
