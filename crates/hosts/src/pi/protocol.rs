//! What the extension and the bridge say to each other, one JSON object a line. It is private:
//! raise [`VERSION`] with any change, and an older extension is told to reinstall.

use std::collections::BTreeMap;

use querent_core::assist::Prompt;
use querent_core::tool::Tool;
use serde::{Deserialize, Serialize};

use crate::images::Image;

pub const VERSION: u32 = 8;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToBridge {
    /// Always first. `calls` are those that pi is waiting on, so a restarted bridge rejoins them.
    Hello {
        protocol: u32,
        conversation: String,
        folder: String,
        mode: Mode,
        /// Whether the extension can run requests on pi's models.
        relays_models: bool,
        calls: Vec<ToolCall>,
        /// Calls that an earlier pi died before running.
        unstarted: Vec<ToolCall>,
        /// What an earlier bridge's `ChatRequested` said, if no message has been sent since.
        #[serde(default)]
        is_chat_requested: bool,
    },
    Ask {
        call: ToolCall,
    },
    Abort {
        call: u32,
    },
    /// The model has what came with this ack.
    Delivered {
        ack: String,
    },
    View {
        view: View,
    },
    /// A key for the panel, one of the `keys` that were asked for, or the last of either again.
    Input {
        data: String,
    },
    Click {
        x: u16,
        y: u16,
    },
    Wheel {
        rows: i16,
    },
    /// What pi's own side of the keyboard is doing. `count` rises with each report.
    ChatState {
        /// Whether the editor holds text, or something of pi's other than the editor takes keys.
        is_in_use: bool,
        /// How long ago a key went to pi, if one has since the last report.
        key_ago: Option<u32>,
        count: u32,
    },
    /// In reply to `Ping`, after every key that came before it.
    Pong,
    /// The person sent a chat message, which `interrupts` if it waits behind a call.
    Chat {
        interrupts: bool,
    },
    Toggle,
    /// `/grill`. `restarts` is what the person chose to do about an earlier interview.
    Grill {
        idea: String,
        restarts: Option<bool>,
    },
    StopGrill,
    /// `/amend` and `/questions`. Without an id it asks for the session's ended interviews: those
    /// that were sent, or those that were not.
    Reopen {
        id: Option<String>,
        was_sent: bool,
    },
    /// The file of `Watch` has changed.
    Resume,
    /// In reply to `ListModels`: names as `provider/model`, with the price of their output.
    Models {
        current: Option<String>,
        available: Vec<(String, f64)>,
    },
    /// All that the model has said so far.
    Completing {
        #[cfg_attr(test, ts(type = "number"))]
        request: i64,
        text: String,
        is_done: bool,
        failure: Option<String>,
    },
    /// The external editor has ended.
    Edited {
        error: Option<String>,
    },
    /// What the dialog with this number returned; nothing if it was dismissed.
    Reply {
        dialog: u32,
        value: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FromBridge {
    /// The call is being asked; for its row in the transcript.
    Asking {
        call: u32,
        details: Details,
    },
    Returned {
        call: u32,
        text: String,
        images: Vec<Image>,
        is_error: bool,
        details: Details,
        /// The details in the shape of the replaced tool that was called.
        #[cfg_attr(test, ts(type = "object | null"))]
        shaped: Option<serde_json::Value>,
    },
    /// A result that no call is waiting for. If it `wakes`, the model should act on it now.
    Message {
        text: String,
        images: Vec<Image>,
        wakes: bool,
        details: Details,
        /// The custom type that pi-grill gives such a message, and its details.
        #[cfg_attr(test, ts(type = "[string, object] | null"))]
        shaped: Option<(&'static str, serde_json::Value)>,
    },
    /// Show the panel. `chat_reports` is the last count seen, which tells a stale frame.
    Frame {
        lines: Vec<String>,
        title: String,
        /// Until it has, any key but `keys` is the chat's.
        has_keyboard: bool,
        keys: Vec<String>,
        /// Whether the agent goes on working behind it.
        live: bool,
        /// Keys that hide it and go on to pi.
        passes: Vec<&'static str>,
        interview: String,
        /// Whether its page asks for a secret, and whether some of that has been typed.
        takes_secret: bool,
        is_mid_secret: bool,
        chat_reports: u32,
    },
    /// Show this above the editor, and send `keys` here and not to pi.
    StatusLine {
        /// The waiting question and its options.
        preview: Option<(String, String)>,
        line: String,
        warns: bool,
        keys: Vec<String>,
    },
    /// Give this key to the chat after all.
    Replay {
        data: String,
    },
    /// Scroll the conversation above the panel. Negative is up.
    Scroll {
        pages: i8,
    },
    Ping,
    /// Whether the keyboard is the chat's until the person sends a message.
    ChatRequested {
        is_requested: bool,
    },
    Pick {
        dialog: u32,
        title: String,
        rows: Vec<String>,
    },
    Write {
        dialog: u32,
        title: String,
        text: String,
        multiline: bool,
    },
    /// Show nothing.
    Clear,
    /// Run the external editor. The command names its file.
    Edit {
        command: Vec<String>,
    },
    Notice {
        warns: bool,
        text: String,
    },
    /// The person is wanted, or no longer.
    Attention {
        wanted: Option<Wanted>,
    },
    /// For the terminal. If they set its title, `restore_title` is due when the attention ends.
    Codes {
        codes: String,
        restore_title: Option<String>,
    },
    /// In reply to `Grill`.
    Grilled {
        reply: Grilled,
    },
    /// In reply to `Reopen`.
    Reopened {
        reply: Reopened,
    },
    /// When this file changes, there may be corrections or late answers for the session.
    Watch {
        file: String,
    },
    /// The tool of the design interview, for as long as one runs.
    Grilling {
        #[cfg_attr(
            test,
            ts(type = "{ name: string, description: string, parameters: object } | null")
        )]
        tool: Option<Tool>,
    },
    ListModels,
    Complete {
        #[cfg_attr(test, ts(type = "number"))]
        request: i64,
        model: String,
        prompt: Prompt,
    },
    StopCompleting {
        #[cfg_attr(test, ts(type = "number"))]
        request: i64,
    },
    /// Nothing is open or undelivered, so the bridge may be stopped.
    Idle,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Grilled {
    Started {
        prompt: String,
        details: Details,
    },
    /// Each choice has its label, and whether it restarts.
    Choose {
        question: String,
        choices: Vec<(&'static str, bool)>,
    },
    Failed {
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Reopened {
    Opened,
    Choose { choices: Vec<EndedInterview> },
    Failed { text: String },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EndedInterview {
    pub id: String,
    pub label: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Panel,
    Dialogs,
    Headless,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ToolCall {
    pub number: u32,
    /// The name of the tool; none for the demo, which no model called.
    pub tool: Option<String>,
    /// The model's arguments as JSON text, untouched.
    pub arguments: String,
    /// Whether a chat message is already waiting behind this call.
    pub interrupted: bool,
    /// The assistant's text before the call.
    #[serde(default)]
    #[cfg_attr(test, ts(optional))]
    pub said: Option<String>,
    #[serde(default, rename = "sessionName")]
    #[cfg_attr(test, ts(optional))]
    pub session_name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Wanted {
    pub label: String,
    pub herdr: bool,
    /// Milliseconds between heartbeats, if they are on.
    pub heartbeat: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub width: u16,
    pub height: u16,
    /// With none of the conversation in sight, for reading a document.
    pub full_height: u16,
    pub theme: Theme,
    /// The keys of each of pi's actions that the person has bound, by its name.
    #[serde(default)]
    pub keys: BTreeMap<String, Vec<String>>,
}

/// The escape codes of pi's theme.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Theme {
    pub muted: String,
    pub border: String,
    pub accent: String,
    pub success: String,
    pub warning: String,
    pub error: String,
    pub code: String,
    pub caret: (String, String),
}

/// What the transcript shows of a call. pi keeps it in the session, so fields are only added.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Details {
    /// To be sent back once the model has this, if it holds answers or an ending.
    pub ack: Option<String>,
    pub title: String,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    pub mark: Mark,
    pub label: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Mark {
    Asked,
    Answered,
    Other,
    Problem,
}

#[cfg(test)]
mod tests {
    use ts_rs::{Config, TS};

    use super::*;

    #[test]
    fn the_typescript_types_are_current() {
        let declarations = [
            ToBridge::decl,
            FromBridge::decl,
            Mode::decl,
            ToolCall::decl,
            Wanted::decl,
            Grilled::decl,
            Reopened::decl,
            EndedInterview::decl,
            Prompt::decl,
            querent_core::assist::Message::decl,
            View::decl,
            Theme::decl,
            Image::decl,
            Details::decl,
            Row::decl,
            Mark::decl,
        ];
        let types = declarations.map(|declare| format!("\nexport {}\n", declare(&Config::new())));
        let expected = "// Generated from crates/hosts/src/pi/protocol.rs by its test.\n"
            .to_owned()
            + &types.concat();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../pi/src/protocol.generated.ts");
        if std::fs::read_to_string(path).ok().as_ref() != Some(&expected) {
            std::fs::write(path, expected).unwrap();
            panic!("{path} was out of date and has been rewritten; raise VERSION if it changed");
        }
    }
}
