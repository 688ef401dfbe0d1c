//! Real clients. They pass a server few variables, so the store is in its usual place.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Home, Output, colour, mcp_agent};

fn gets_a_late_answer(client: &str, version: &str) {
    let home = Home::new().with("QUERENT_HOME", "");
    home.write("~/.config/querent/config.toml", "ui = 'inbox'");
    let mut agent = mcp_agent(&home, client, &json!({"questions": [colour()]}));
    let mut lines = BufReader::new(agent.stdout.take().unwrap()).lines().map(Result::unwrap);
    let Some(greeting) = lines.next() else { panic!("{:?}", Output::of(agent)) };
    assert_eq!(greeting, format!("{version} ask_human wait_for_answers"));
    let failure = lines.next().unwrap();
    assert!(failure.contains("timed out"), "{failure}");

    let (retried, waited) = (lines.next().unwrap(), lines.next().unwrap());
    let [pending] = &home.pending()[..] else { panic!("not asked once") };
    let id = pending["id"].as_str().unwrap();
    assert!(retried.starts_with(&format!("Pending (id {id}).")), "{retried}");
    assert_eq!((waited, &pending["host"]), (retried, &json!(client)));

    let person = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    person.armed("Which colour?").send("\r");
    assert_eq!(lines.last().unwrap(), "Which colour?: Green");
    assert_eq!(Output::of(agent).code, 0);
}

#[test]
fn the_first_typescript_sdk_gets_an_answer_given_after_its_time_out() {
    gets_a_late_answer("sdk", "2025-11-25");
}

#[test]
fn the_second_typescript_client_gets_one() {
    gets_a_late_answer("client", "2025-11-25");
}

#[test]
fn the_second_typescript_client_gets_one_without_a_handshake() {
    gets_a_late_answer("client-stateless", "2026-07-28");
}

#[test]
fn the_python_client_gets_one() {
    gets_a_late_answer("python", "2026-07-28");
}

#[test]
fn the_client_of_pi_gets_one() {
    gets_a_late_answer("pi", "2025-11-25");
}
