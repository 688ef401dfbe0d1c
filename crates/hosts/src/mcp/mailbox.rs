//! What the protocol's thread posts to the thread that has the engine.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use querent_core::Millis;
use querent_system::events::{Events, Waker};
pub use rmcp::model::RequestId;
use tokio::sync::oneshot;

use super::client::Client;
use super::tools::{Tool, ToolResult};

pub enum Message {
    Call(ToolCall, oneshot::Sender<ToolResult>),
    /// The person wants to be interviewed about this idea. The reply is the model's prompt.
    Grill(Client, String, oneshot::Sender<Result<String>>),
    /// This request's result has been written out.
    Written(RequestId),
    Cancelled(RequestId),
    /// The client has hung up, so no call should wait.
    InputEnded,
    Ended(Result<()>),
}

pub struct ToolCall {
    pub request: RequestId,
    pub tool: Tool,
    /// As the client wrote them.
    pub arguments: String,
    pub client: Client,
    pub max_wait: Millis,
}

#[derive(Clone)]
pub struct Mailbox {
    messages: Sender<Message>,
    wake: Waker,
}

impl Mailbox {
    pub fn new(events: &Events) -> (Self, Receiver<Message>) {
        let (messages, receiver) = channel();
        (Self { messages, wake: events.waker() }, receiver)
    }

    pub fn post(&self, message: Message) {
        // It fails only while the process is ending.
        if self.messages.send(message).is_ok() {
            (self.wake)();
        }
    }
}
