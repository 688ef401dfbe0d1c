//! What the far side writes.

use std::sync::mpsc::Sender;

use crate::frames::{self, FrameError};
use crate::wire::{Failure, ToNear};

/// Sends messages to the near side, from any thread.
#[derive(Clone)]
pub struct Output(pub Sender<Vec<u8>>);

impl Output {
    pub fn try_send(&self, message: &ToNear) -> Result<(), FrameError> {
        self.0.send(frames::encode(message)?).map_err(|_| FrameError::Ended)
    }

    /// A reply that is too large becomes a refusal, so that its caller does not wait.
    pub fn send(&self, message: &ToNear) {
        match (self.try_send(message), message) {
            (Ok(()) | Err(FrameError::Ended), _) => {}
            (Err(_), ToNear::Reply(number, Ok(_))) => {
                let failure = Failure::Refused("That is too large for the link.".into());
                self.send(&ToNear::Reply(*number, Err(failure)));
            }
            (Err(_), _) => tracing::warn!("a message is too large for the link"),
        }
    }
}
