//! An agent that makes one call through one of the four transports.

use std::io::Write;
use std::process::Child;

use serde_json::{Value, json};

use crate::mcp::wire::Wire;
use crate::support::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transport {
    Shell,
    Mcp,
    Hook,
    Pi,
}

pub struct Agent(Process);

enum Process {
    /// It prints its result and ends.
    Command(Option<Child>),
    Mcp(Wire, u64),
    Pi(Child),
}

impl Agent {
    /// Agents of one `name` are one asker, where the transport can tell.
    pub fn asks(transport: Transport, pi: &Pi, name: &str, request: &Value) -> Self {
        let home = &pi.home;
        let run = |args: &[&str], input: &Value| {
            let mut child = home.command(BINARY, args).env("QUERENT_ASKER", name).spawn().unwrap();
            child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
            Process::Command(Some(child))
        };
        Self(match transport {
            Transport::Shell => run(&["ask", "-"], request),
            Transport::Hook => run(
                &["hook", "claude"],
                &json!({
                    "hook_event_name": "PermissionRequest",
                    "tool_name": "AskUserQuestion",
                    "tool_input": request,
                }),
            ),
            Transport::Mcp => {
                let mut wire = Wire::open(home, "agent", "40");
                wire.meta = json!({"threadId": name});
                let call = wire.start("ask_human", request);
                Process::Mcp(wire, call)
            }
            Transport::Pi => {
                let session = home.path(&format!("~/{name}.jsonl"));
                let args = ["--print", "--session", session.to_str().unwrap(), "go"];
                let mut child = pi.command(&args).spawn().unwrap();
                drop(child.stdin.take());
                pi.model.turn().ask(&[request]);
                Process::Pi(child)
            }
        })
    }

    /// Waits for the call to return, and gives what the model reads.
    pub fn result(&mut self, pi: &Pi) -> String {
        match &mut self.0 {
            Process::Command(slot) => {
                let child = slot.as_mut().unwrap();
                eventually(|| "the call to return".into(), || child.try_wait().unwrap());
                let Output { code, out, err } = Output::of(slot.take().unwrap());
                if code == 1 { err } else { out }
            }
            Process::Mcp(wire, call) => {
                let text = wire.text(*call);
                // As opencode does after every call that succeeds.
                wire.cancel(*call);
                wire.call("wait_for_answers", json!({"id": "none"}));
                text
            }
            Process::Pi(child) => {
                let text = pi.model.turn().finish().join("\n");
                eventually(|| "pi to end".into(), || child.try_wait().unwrap());
                text
            }
        }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        if let Process::Command(Some(child)) | Process::Pi(child) = &mut self.0 {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}
