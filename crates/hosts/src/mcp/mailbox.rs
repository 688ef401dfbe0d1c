//! What passes between the protocol's thread and the thread that has the engine.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use querent_core::Millis;
use querent_system::events::{Events, Waker};
use querent_tui::prompts::dialogs::Dialog;
pub use rmcp::model::RequestId;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use super::client::Client;
use super::tools::{Tool, ToolResult};

pub enum Message {
    Call(ToolCall, UnboundedSender<CallUpdate>),
    /// What was given in the form of this number. `None` if the host closed it without that.
    FormReply(RequestId, u32, Option<String>),
    /// The person wants to be interviewed about this idea. The reply is the model's prompt.
    Grill(Client, String, oneshot::Sender<Result<String>>),
    /// This request's result has been written out.
    Written(RequestId),
    Cancelled(RequestId),
    /// The client has hung up, so no call should wait.
    InputEnded,
    Ended(Result<()>),
}

/// What the engine's thread has for a call while it waits.
pub enum CallUpdate {
    /// The line to show the person from now on.
    Progress(String),
    /// A form to show in place of any earlier one, with its number.
    Form(u32, Dialog),
    Done(ToolResult),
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
