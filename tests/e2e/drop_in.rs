//! Standing in for the replaced tools.

mod examples;
mod extension;
mod formats;

use serde_json::Value;

use crate::support::*;

/// Writes down what another extension would hear and see. Its half-minute timers run fast.
const LISTENER: &str = r#"
import { appendFileSync } from "node:fs";
const note = (kind, data) => appendFileSync("heard", JSON.stringify([kind, data]) + "\n");
const every = globalThis.setInterval;
globalThis.setInterval = (act, ms) => every(ms === 30000 ? () => { note("tick", {}); act(); } : act, ms === 30000 ? 100 : ms);
export default (pi) => {
  for (const name of ["pi-vault:questionnaire:status", "herdr:blocked"]) pi.events.on(name, (data) => note(name, data));
  pi.on("tool_result", ({ details }) => note("details", details));
};"#;

fn pi_with(home: Home, settings: &str) -> Pi {
    let pi = Pi::within(home);
    pi.home.write("~/querent/config.toml", settings);
    pi.home.write("~/.pi/agent/extensions/listener.js", LISTENER);
    pi
}

fn heard(pi: &Pi, kind: &str) -> Vec<Value> {
    let log = std::fs::read_to_string(pi.home.path("heard")).unwrap_or_default();
    let notes = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    notes.filter(|note| note[0] == kind).map(|note| note[1].clone()).collect()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
