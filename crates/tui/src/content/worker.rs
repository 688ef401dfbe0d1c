//! Running a library on a model's text, so that neither a panic nor a hang reaches the panel.

use std::sync::Once;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{panic, thread};

use super::error::DrawError;

/// How long a library may work. If it has not stopped after twice this, its thread is abandoned.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
const THREAD_NAME: &str = "querent-content";
/// Parsers recurse, and an overflow cannot be caught. Untouched stack costs no memory.
const STACK_BYTES: usize = 64 << 20;

/// Starts `work` on a thread whose end, by a panic too, only disconnects the receiver.
pub fn spawn<T: Send + 'static>(work: impl FnOnce(Sender<T>) + Send + 'static) -> Receiver<T> {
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
    // A thread that cannot start drops the sender, so the receiver learns of the failure.
    let _ = thread.spawn(move || work(sender));
    receiver
}

/// Waits for the result of `work` on a thread of its own.
pub fn run_isolated<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, DrawError> {
    run_with_timeout(2 * TIME_LIMIT, work)
}

fn run_with_timeout<T: Send + 'static>(
    timeout: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, DrawError> {
    // Sending fails only after the timeout, when nobody wants the result.
    let result = spawn(|sender| drop(sender.send(work())));
    result.recv_timeout(timeout).map_err(|error| match error {
        RecvTimeoutError::Timeout => DrawError::TimedOut,
        RecvTimeoutError::Disconnected => DrawError::Panicked,
    })
}

/// No known input makes a library panic or hang, so these stand in for one.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_and_a_hang_each_become_an_error() {
        assert_eq!(run_isolated(|| 1), Ok(1));
        let panicked = run_isolated::<()>(|| panic!("on purpose"));
        assert_eq!(panicked, Err(DrawError::Panicked));
        let (_never, silence) = mpsc::channel::<()>();
        let hung = run_with_timeout(Duration::from_millis(10), move || silence.recv());
        assert_eq!(hung, Err(DrawError::TimedOut));
    }
}
