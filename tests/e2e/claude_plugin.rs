//! The Claude Code plugin, beside what `querent install claude` writes. `tests/hosts` runs it for real.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::mcp::wire::Wire;
use crate::support::*;

const PLUGIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/claude-plugin");

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(PLUGIN).join(path)).unwrap()
}

fn parsed(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&text(path)).unwrap()
}

#[test]
fn it_has_this_version_and_the_hooks_server_and_command_that_install_writes() {
    let home = Home::new();
    assert_eq!(home.run(&["install", "claude"]).code, 0);
    let manifest = parsed(".claude-plugin/plugin.json");
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    let args = |file: &Value| file["mcpServers"]["querent"]["args"].clone();
    assert_eq!(args(&manifest), args(&parsed(home.path("~/.claude.json"))));

    let mut installed = parsed(home.path("~/.claude/settings.json"))["hooks"].take();
    for groups in installed.as_object_mut().unwrap().values_mut() {
        groups[0]["hooks"][0]["command"] = "QUERENT_PLUGIN=1 querent hook claude".into();
    }
    let mut hooks = parsed("hooks/hooks.json")["hooks"].take();
    // A plugin cannot add a permission, so this hook stands in for that.
    hooks.as_object_mut().unwrap().remove("PreToolUse");
    assert_eq!(hooks, installed);

    let grill = text(home.path("~/.claude/commands/grill.md"))
        .replace("<!-- `querent install claude` writes this file. -->\n\n", "")
        .replace("mcp__querent__", "Querent's ");
    assert_eq!(text("commands/grill.md"), grill);
}

#[test]
fn its_server_and_hook_do_nothing_while_installed_ones_are_there() {
    let home = Home::new().with("QUERENT_PLUGIN", "1");
    let tools = || {
        let listed = Wire::open(&home, "claude-code", "1").request("tools/list", json!({}));
        listed["tools"].as_array().unwrap().len()
    };
    assert_eq!(tools(), 3);
    assert_eq!(home.run(&["install", "claude"]).code, 0);
    assert_eq!(tools(), 0);

    let question = json!({"question": "Which?", "options": [{"label": "This"}, {"label": "That"}]});
    let input = json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "tool_input": {"questions": [question]}});
    let hook = home.feed(&["hook", "claude"], &input.to_string());
    assert_eq!((hook.code, &*hook.out), (0, ""));
    assert_eq!(home.run(&["list", "--all", "--json"]).json(), json!([]));
}

#[test]
fn the_doctor_finds_it_and_says_when_it_cannot_find_the_program() {
    let home = Home::new().with("PATH", "");
    home.write("~/.claude/settings.json", r#"{"enabledPlugins": {"querent@querent": true}}"#);
    assert!(home.run(&["doctor"]).out.contains("its plugin needs querent on your PATH"));
    let home = home.with("PATH", Path::new(BINARY).parent().unwrap());
    assert!(home.run(&["doctor"]).out.contains("installed as a plugin"));
}
