//! Living beside other extensions: tool names, commands and events.

use serde_json::{Value, json};

use super::{heard, pi_with};
use crate::support::*;

const STATUS: &str = "pi-vault:questionnaire:status";

fn tool<'a>(request: &'a Value, name: &str) -> Option<&'a Value> {
    let tools = request["tools"].as_array().unwrap();
    tools.iter().map(|tool| &tool["function"]).find(|tool| tool["name"] == name)
}

#[test]
fn a_name_that_another_extension_holds_is_left_alone_whichever_loads_first() {
    const RIVAL: &str = r#"export default (pi) => {
        pi.registerTool({name: "ask_user", label: "x", description: "The rival", parameters: {type: "object", properties: {}}, execute() {}});
        pi.registerCommand("ask-user-demo", {handler: (_, ctx) => ctx.ui.notify("The rival's demo")});
    };"#;
    for name in ["aaa", "zzz"] {
        let pi = pi_with(Home::new(), r#"pi.tools = ["ask_human", "ask_user", "questionnaire"]"#);
        pi.home.write(&format!("~/.pi/agent/extensions/{name}.js"), RIVAL);
        let terminal = pi.start(&["go"], (120, 30));
        let turn = pi.model.turn();
        assert_eq!(tool(&turn.request, "ask_user").unwrap()["description"], "The rival");
        assert!(tool(&turn.request, "questionnaire").is_some());
        let system_prompt = turn.request["messages"][0].to_string();
        assert!(system_prompt.contains("- questionnaire: "), "{system_prompt}");
        turn.finish();
        terminal.sees("another extension has the tool ask_user").sees("Understood.");
        terminal.send("/ask-user-demo\r").sees("The rival's demo");
    }
}

#[test]
fn changed_settings_hold_without_a_restart() {
    let pi = pi_with(Home::new(), "");
    let terminal = pi.start(&["go"], (100, 30));
    let turn = pi.model.turn();
    assert!(tool(&turn.request, "interview").is_none());
    turn.finish();
    terminal.sees("Understood.").send("/querent\r").sees("Querent's settings");
    terminal.send("toolsinterview").sees("❯ pi.tools interview").send("\r");
    pi.home.finds("~/querent/config.toml", r#"tools = ["ask_human", "interview"]"#);
    terminal.escapes_from("Querent's settings");

    terminal.send("/settings-ask-user-question\r").sees("Querent's settings");
    terminal.send("debounce").sees("❯ debounce_ms").send("\r").sees("Enter to save");
    terminal.send("000\r").sees("expected a whole number from 0 to 10000");
    terminal.escapes_from("Querent's settings");

    pi.home.write(".querent.toml", "schema = 'full'");
    pi.home.run(&["config", "keys.hide", "ctrl+y"]);
    terminal.send("again\r");
    let turn = pi.model.turn();
    assert!(tool(&turn.request, "interview").is_some());
    assert!(tool(&turn.request, "ask_human").unwrap().to_string().contains("requiresText"));
    turn.ask(&[&colour()]);
    terminal.armed("❯ 2. Green").send("\x19").sees("ctrl+y or /questions").send("\x19");
    pi.home.run(&["config", "pi.tools", "ask_human"]);
    terminal.armed("❯ 2. Green").send("\r");
    assert!(tool(&pi.model.turn().request, "interview").is_none());
}

#[test]
fn the_demo_writes_its_result_into_the_editor_and_tells_the_model_nothing() {
    let pi = pi_with(Home::new(), "");
    let terminal = pi.start(&[], (100, 80));
    terminal.pi_has_started().send("/ask-user-demo\r").armed("The core only").send("\r");
    terminal.sees("Before the code").send("never\r").sees("Ready to send").send("\r");
    terminal.sees(r#""value": "core""#).sees(r#""wasCustom": true"#).has_no_bridge();
    assert_eq!(pi.home.run(&["log", "--all"]).out, "");
    assert!(pi.model.is_left_alone() && pi.home.pending().is_empty());
}

#[test]
fn events_title_and_heartbeat_end_with_the_question_however_it_ends() {
    let pi = pi_with(Home::new(), "alerts = { heartbeat = true, heartbeat_minutes = 0.5 }");
    let terminal = pi.asking(&[&colour()]);
    let has_heard = |count| {
        eventually(
            || format!("{count} events"),
            || (heard(&pi, STATUS).len() == count).then_some(()),
        )
    };
    terminal.armed("❯ 2. Green").kill_bridge();
    has_heard(3);
    terminal.armed("❯ 2. Green").send("\r");
    let turn = pi.model.turn();
    assert!(
        turn.new_messages().iter().any(|message| message.starts_with("Heartbeat")),
        "{:?}",
        turn.new_messages()
    );
    let ticks = heard(&pi, "tick").len();
    turn.finish();
    terminal.pi_is_idle();
    // Long enough for a heartbeat that had not been stopped to beat again.
    pause(500);
    assert!(pi.model.is_left_alone() && heard(&pi, "tick").len() == ticks);

    terminal.send("again\r");
    pi.model.turn().ask(&[&colour()]);
    terminal.armed("❯ 2. Green");
    kill(terminal.pid(), nix::sys::signal::SIGTERM);
    has_heard(6);
    let wait = [json!({"active": true, "label": "Which colour?"}), json!({"active": false})];
    assert_eq!(heard(&pi, STATUS), [wait.clone(), wait.clone(), wait].concat());
    let restored = || terminal.written().matches("\x1b[23;0t").count() == 3;
    eventually(|| "the title".into(), || restored().then_some(()));
    assert_eq!(heard(&pi, "herdr:blocked"), heard(&pi, STATUS));
    assert_eq!(terminal.written().matches("🔔 Which colour?").count(), 3);
}
