//! rmcp's transport, with three additions: it says which results went out and which calls were
//! cancelled, it carries a call's arguments to the reader untouched, and it can refuse discovery.

use std::collections::BTreeMap;
use std::io::{self, Write};

use querent_core::limits;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ClientJsonRpcMessage, ClientNotification, ErrorCode, JsonRpcMessage,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use tokio::io::{AsyncWriteExt, DuplexStream, Stdout};

use super::lines::next_line;
use crate::mcp::client::Client;
use crate::mcp::mailbox::{Mailbox, Message};

const RAW: &str = "raw";

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    mailbox: Mailbox,
}

impl Stdio {
    pub fn open(mailbox: Mailbox) -> Self {
        let (mut feed, input) = tokio::io::duplex(1 << 16);
        tokio::spawn(async move {
            let read = || next_line(&mut io::stdin().lock());
            while let Some(line) = tokio::task::spawn_blocking(read).await?? {
                if let Some(refusal) = refusal_of_discovery(&line) {
                    writeln!(io::stdout(), "{refusal}")?;
                    continue;
                }
                feed.write_all(&with_raw_arguments(&line).unwrap_or(line)).await?;
                feed.write_all(b"\n").await?;
            }
            io::Result::Ok(())
        });
        Self { inner: AsyncRwTransport::new(input, tokio::io::stdout()), mailbox }
    }

    /// It blocks, so that what the client does next cannot be heard of before this is.
    fn write(&self, message: ServerJsonRpcMessage) -> io::Result<()> {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        io::stdout().write_all(&line)?;
        if let JsonRpcMessage::Response(response) = message {
            self.mailbox.post(Message::Written(response.id));
        }
        Ok(())
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.write(message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.inner.receive().await;
        if let Some(JsonRpcMessage::Notification(it)) = &message
            && let ClientNotification::CancelledNotification(cancelled) = &it.notification
            && let Some(id) = &cancelled.params.request_id
        {
            self.mailbox.post(Message::Cancelled(id.clone()));
        } else if message.is_none() {
            self.mailbox.post(Message::InputEnded);
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}

pub fn arguments_of(request: &CallToolRequestParams) -> String {
    let raw = request.arguments.as_ref().and_then(|it| it.get(RAW)?.as_str());
    raw.unwrap_or_default().to_owned()
}

/// Without `initialize` a form is a result, which the server cannot take back when the person
/// answers elsewhere. So hosts that show forms are refused discovery, and fall back to `initialize`.
fn refusal_of_discovery(line: &[u8]) -> Option<Value> {
    // A tool call may be large, and is not parsed before the reader's limits apply.
    let members: BTreeMap<String, &RawValue> = serde_json::from_slice(line).ok()?;
    if serde_json::from_str::<String>(members.get("method")?.get()).ok()? != "server/discover" {
        return None;
    }
    let message: Value = serde_json::from_slice(line).ok()?;
    let meta = &message["params"]["_meta"];
    let client = Client {
        name: meta["io.modelcontextprotocol/clientInfo"]["name"].as_str()?.to_owned(),
        takes_forms: meta["io.modelcontextprotocol/clientCapabilities"]["elicitation"].is_object(),
        ..Client::default()
    };
    let error = json!({"code": ErrorCode::METHOD_NOT_FOUND, "message": "Method not found"});
    client.shows_forms().then(|| json!({"jsonrpc": "2.0", "id": message["id"], "error": error}))
}

/// A tool call with its arguments as one string. Arguments that are no object, or too deep or too
/// long, would otherwise be a protocol error, which a model never gets to read.
fn with_raw_arguments(line: &[u8]) -> Option<Vec<u8>> {
    type Members<'a> = BTreeMap<String, &'a RawValue>;
    let mut message: Members = serde_json::from_slice(line).ok()?;
    if serde_json::from_str::<String>(message.get("method")?.get()).ok()? != "tools/call" {
        return None;
    }
    let mut params: Members = serde_json::from_str(message.get("params")?.get()).ok()?;
    let written = params.get("arguments").map(|it| it.get()).filter(|it| *it != "null");
    let written = written.unwrap_or("{}");
    // One byte past the limit is enough for the reader to refuse it.
    let enough = &written[..written.ceil_char_boundary(limits::REQUEST_BYTES + 1)];
    let arguments = to_raw_value(&json!({RAW: enough})).ok()?;
    params.insert("arguments".into(), &arguments);
    let params = to_raw_value(&params).ok()?;
    message.insert("params".into(), &params);
    serde_json::to_vec(&message).ok()
}
