//! A model on loopback that says what the test tells it to, when the test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::eventually;

const STREAM: &str =
    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n";

pub struct Model(TcpListener);

/// One request from the agent, not yet replied to.
pub struct Turn {
    pub request: Value,
    stream: TcpStream,
}

impl Model {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.0.local_addr().unwrap())
    }

    #[track_caller]
    pub fn turn(&self) -> Turn {
        let (stream, _) = eventually(|| "a request to the model".into(), || self.0.accept().ok());
        stream.set_nonblocking(false).unwrap();
        let mut reader = BufReader::new(&stream);
        let headers =
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let lengths = headers
            .filter_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; lengths.last().unwrap()];
        reader.read_exact(&mut body).unwrap();
        Turn { request: serde_json::from_slice(&body).unwrap(), stream }
    }

    pub fn is_left_alone(&self) -> bool {
        self.0.accept().is_err()
    }
}

impl Turn {
    /// The text of every message since the model last spoke.
    pub fn new_messages(&self) -> Vec<String> {
        let messages = self.request["messages"].as_array().unwrap();
        let start =
            messages.iter().rposition(|it| it["role"] == "assistant").map_or(1, |at| at + 1);
        let text = |message: &Value| match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            other => other.as_str().unwrap().to_owned(),
        };
        messages[start..].iter().map(text).collect()
    }

    pub fn ask(self, calls: &[&Value]) {
        self.call("ask_human", calls);
    }

    pub fn call(self, tool: &str, calls: &[&Value]) {
        self.call_after(Some("Some thoughts first."), tool, calls);
    }

    pub fn call_after(self, text: Option<&str>, tool: &str, calls: &[&Value]) {
        let depth = self.request["messages"].as_array().unwrap().len();
        let calls = calls.iter().enumerate().map(|(index, arguments)| {
            let function = json!({"name": tool, "arguments": arguments.to_string()});
            json!({"index": index, "id": format!("call{depth}x{index}"), "type": "function", "function": function})
        });
        self.reply(json!({"content": text, "tool_calls": calls.collect::<Value>()}), "tool_calls");
    }

    /// Ends the turn, and returns what the model had been told.
    pub fn finish(self) -> Vec<String> {
        let messages = self.new_messages();
        self.reply(json!({"content": "Understood."}), "stop");
        messages
    }

    pub fn say(mut self, text: &str) {
        self.begin(text);
        self.end("");
    }

    /// Streams the start of a reply. Dropping the turn then cuts it off.
    pub fn begin(&mut self, text: &str) {
        // Whoever has cancelled may have hung up.
        let _ = write!(self.stream, "{STREAM}{}", chunk(json!({"content": text}), None));
    }

    pub fn end(mut self, text: &str) {
        let _ = write!(self.stream, "{}", chunk(json!({"content": text}), Some("stop")));
    }

    /// Streams these lines as they are.
    pub fn stream(mut self, lines: &[&str]) {
        write!(self.stream, "{STREAM}{}\n\n", lines.join("\n\n")).unwrap();
    }

    pub fn refuse(self, status: u16, message: &str) {
        self.respond(status, json!({"error": {"message": message}}));
    }

    pub fn respond(mut self, status: u16, body: Value) {
        let body = body.to_string();
        write!(self.stream, "HTTP/1.1 {status} No\r\ncontent-length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    }

    fn reply(mut self, delta: Value, reason: &str) {
        write!(self.stream, "{STREAM}{}data: [DONE]\n\n", chunk(delta, Some(reason))).unwrap();
    }
}

fn chunk(delta: Value, reason: Option<&str>) -> String {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": reason});
    format!("data: {}\n\n", json!({"id": "x", "choices": [choice]}))
}
