//! The memory that it takes to refuse a call that is past a limit.

use crate::measure::{Cost, print};
use crate::support::Home;
use crate::wire::Wire;

pub fn run() {
    println!("The most memory while a call is refused:");
    let options = [r#"{"label":"a"}"#; 100_000].join(",");
    let options = format!(r#"{{"question": "Which?", "options": [{options}]}}"#);
    let zeros = format!("[{}0]", "0,".repeat(1_000_000));
    let long = format!(r#"{{"question": "{}"}}"#, "x".repeat(200 << 20));
    let yaml_options = format!("question: Which?\noptions:\n{}", "- label: a\n".repeat(100_000));
    for (name, json, yaml) in [
        ("100,000 options", &options, &yaml_options),
        ("a million zeros", &zeros, &format!("questions: {zeros}")),
        ("200 MiB", &long, &long),
    ] {
        let home = Home::new();
        for (form, file, call) in [("JSON", "call.json", json), ("YAML", "call.yaml", yaml)] {
            home.write(file, call);
            let (cost, refusal) = Cost::of_command(&home, &["ask", file, "--no-wait"]);
            assert_eq!(refusal.code, 2, "{refusal:?}");
            print(&format!("  {name}, as {form}"), cost.memory, "MiB");
        }
        let mut wire = Wire::open(&home, "bench", "0");
        let call = wire.start("ask_human", json);
        assert_eq!(wire.result(call)["isError"], true);
        print(&format!("  {name}, over MCP"), Cost::of(wire.server.id()).memory, "MiB");
    }
}
