//! A client that writes the protocol by hand, for what real ones will not do on demand.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{BINARY, Home};

pub struct Wire {
    pub server: Child,
    messages: Receiver<Value>,
    last_id: u64,
    pub meta: Value,
}

impl Wire {
    pub fn open(home: &Home, name: &str, max_wait: &str) -> Self {
        Self::to(home.command(BINARY, &["mcp", "--max-wait", max_wait]), name)
    }

    pub fn to(command: Command, name: &str) -> Self {
        let mut wire = Self::connect(command);
        wire.initialize(name, json!({}));
        wire
    }

    pub fn connect(mut command: Command) -> Self {
        let mut server = command.spawn().unwrap();
        let (sender, messages) = channel();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            lines.for_each(|line| drop(sender.send(serde_json::from_str(&line).unwrap())))
        });
        Self { server, messages, last_id: 0, meta: json!({}) }
    }

    pub fn initialize(&mut self, name: &str, capabilities: Value) {
        let info = json!({"name": name, "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": info});
        self.request("initialize", hello);
        self.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.result(id)
    }

    /// `arguments` goes out as it is written.
    pub fn start(&mut self, tool: &str, arguments: impl std::fmt::Display) -> u64 {
        let params =
            format!(r#"{{"name":"{tool}","_meta":{},"arguments":{arguments}}}"#, self.meta);
        self.send("tools/call", params)
    }

    pub fn call(&mut self, tool: &str, arguments: impl std::fmt::Display) -> String {
        let id = self.start(tool, arguments);
        self.text(id)
    }

    pub fn cancel(&mut self, id: u64) {
        let params = json!({"requestId": id});
        self.write(
            json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}),
        );
    }

    #[track_caller]
    pub fn next(&self) -> Value {
        self.messages.recv_timeout(Duration::from_secs(45)).expect("a message")
    }

    /// The next response, which must be the result of this request.
    #[track_caller]
    pub fn result(&self, id: u64) -> Value {
        let response = std::iter::repeat_with(|| self.next()).find(|it| it["method"].is_null());
        let response = response.unwrap();
        assert!(response["id"] == id && response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    #[track_caller]
    pub fn text(&self, id: u64) -> String {
        self.result(id)["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn hang_up(mut self) {
        assert!(self.server.wait().unwrap().success());
    }

    pub fn send(&mut self, method: &str, params: impl std::fmt::Display) -> u64 {
        self.last_id += 1;
        let id = self.last_id;
        self.write(format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#
        ));
        id
    }

    pub fn write(&mut self, message: impl std::fmt::Display) {
        let line = format!("{message}\n");
        self.server.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
