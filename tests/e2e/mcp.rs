//! `querent mcp`

mod clients;
mod elicitation;
mod live;
pub mod wire;

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_store::Store;
use serde_json::{Value, json};

use self::wire::Wire;
use crate::support::{BINARY, Home, IMAGE, colour, eventually};

const ASK: &str = "ask_human";
const WAIT: &str = "wait_for_answers";
const RED: &str = "Which colour?: Red (via: cli)";

/// A home whose person is expected in the inbox.
fn patient() -> Home {
    let home = Home::new();
    home.write("~/querent/config.toml", "ui = 'inbox'");
    home
}

fn request() -> Value {
    json!({"questions": [colour()]})
}

fn store(home: &Home) -> Store {
    Store::open(&home.path("~/querent")).unwrap()
}

fn answer(home: &Home, id: &str) {
    assert_eq!(home.run(&["answer", id, "colour=Red"]).code, 0);
}

#[track_caller]
fn id_in(text: &str, status: &str) -> String {
    let rest = text.strip_prefix(&format!("{status} (id "));
    rest.and_then(|it| it.split(')').next()).unwrap_or_else(|| panic!("{text}")).to_owned()
}

#[test]
fn the_schema_is_the_one_that_the_settings_choose() {
    let home = Home::new();
    let mut wire = Wire::open(&home, "any", "0");
    for (config, command) in [("", &["schema"][..]), ("schema = 'full'", &["schema", "--full"])] {
        home.write("~/querent/config.toml", config);
        let tools = wire.request("tools/list", json!({}))["tools"].clone();
        assert_eq!(tools[0]["inputSchema"], home.run(command).json()["parameters"]);
    }
    assert!(wire.request("prompts/list", json!({}))["prompts"].is_array());
    wire.hang_up();
}

#[test]
fn bad_arguments_are_a_tool_error_in_the_readers_words() {
    let home = patient();
    let mut wire = Wire::open(&home, "any", "0");
    let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
    let long = json!({"question": "é".repeat(1_100_000)}).to_string();
    for (tool, arguments, words) in [
        (ASK, "{}", "On an option:"),
        (ASK, "null", "On an option:"),
        (ASK, r#"{"questions":[{"options":["a"]}]}"#, "questions[0].question: missing"),
        (ASK, "7", "got 7"),
        (ASK, &deep, "nesting limit"),
        (ASK, &long, "2 MiB"),
        (ASK, &format!("[{}]", [&long[..]; 4].join(",")), "2 MiB"),
        (WAIT, "{}", "id: missing"),
        (WAIT, r#"{"id":"nope"}"#, "there is no \"nope\""),
    ] {
        let call = wire.start(tool, arguments);
        let result = wire.result(call);
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(result["isError"] == true && text.contains(words), "{result}");
    }
    assert!(home.pending().is_empty());

    let id = id_in(&wire.call(ASK, request()), "Pending");
    for same in [json!(request().to_string()), json!([colour()])] {
        assert_eq!(id_in(&wire.call(ASK, same), "Pending"), id);
    }
}

#[test]
fn calls_wait_side_by_side_and_bring_images() {
    let home = patient();
    let mut wire = Wire::open(&home, "codex-mcp-client", "600");
    let first = wire.start(ASK, request());
    let first_id = home.pending_id();
    let second = wire.start(ASK, json!({"id": "shot", "question": "Show me", "type": "image"}));
    let listed = eventually(|| "a second interview".into(), || home.pending().get(1).cloned());
    assert_eq!(listed["host"], "codex");

    home.write("a.gif", IMAGE);
    home.run(&["answer", listed["id"].as_str().unwrap(), "shot=a.gif"]);
    let result = wire.result(second);
    let data = BASE64_STANDARD.encode(IMAGE);
    assert_eq!(
        result["content"][1],
        json!({"type": "image", "data": data, "mimeType": "image/gif"})
    );
    assert!(result["content"][0]["text"].as_str().unwrap().starts_with("Show me: attached"));
    assert!(result.get("structuredContent").is_none());
    answer(&home, &first_id);
    assert_eq!(wire.text(first), RED);
}

#[test]
fn progress_rises_while_a_call_waits() {
    let home = patient();
    let mut wire = Wire::open(&home, "any", "0.5");
    wire.meta = json!({"progressToken": "t"});
    let progress = eventually(
        || "a call with two reports of progress".into(),
        || {
            wire.start(ASK, request());
            let notes = std::iter::repeat_with(|| wire.next()).take_while(|it| it["id"].is_null());
            Some(notes.map(|it| it["params"].clone()).collect::<Vec<_>>()).filter(|it| it.len() > 1)
        },
    );
    assert!(progress.iter().all(|it| it["progressToken"] == "t"));
    assert!(progress.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()));
}

#[test]
fn a_cancelled_call_leaves_its_answer_to_be_collected_once() {
    let home = patient();
    let mut wire = Wire::open(&home, "any", "600");
    let call = wire.start(ASK, request());
    let id = home.pending_id();
    wire.cancel(call);
    wire.request("ping", json!({}));
    assert_eq!(home.pending()[0]["askerWaiting"], true);
    answer(&home, &id);
    assert_eq!(wire.call(WAIT, "{}"), RED);

    wire.start(ASK, request());
    assert_ne!(home.pending_id(), id, "a question asked again is a new one");
    assert_eq!(wire.call(WAIT, json!({"id": id})), RED);
    wire.hang_up();
    assert_eq!(home.pending()[0]["askerWaiting"], false);
}

#[test]
fn a_result_that_was_written_is_not_given_again_even_if_its_call_is_then_cancelled() {
    let home = patient();
    let mut wire = Wire::open(&home, "any", "0");
    let id = id_in(&wire.call(ASK, request()), "Pending");
    answer(&home, &id);
    let call = wire.start(ASK, request());
    assert_eq!(wire.text(call), RED);
    wire.cancel(call);
    assert_ne!(id_in(&wire.call(ASK, request()), "Pending"), id);
    assert_eq!(wire.call(WAIT, json!({"id": id})), RED);
}

#[test]
fn a_retry_joins_a_call_that_was_dropped_without_a_word() {
    let home = patient();
    let mut wire = Wire::open(&home, "gemini-cli-mcp-client", "600");
    wire.start(ASK, request());
    let id = home.pending_id();
    wire.start(ASK, request());
    wire.call(ASK, "{}");
    assert_eq!(home.pending().len(), 1);
    answer(&home, &id);
    for response in [wire.next(), wire.next()] {
        assert_eq!(response["result"]["content"][0]["text"], RED);
    }
}

#[test]
fn answers_go_to_a_restarted_server_and_to_no_other_agent() {
    let home = patient();
    let mut asker = Wire::open(&home, "one", "0");
    let id = id_in(&asker.call(ASK, request()), "Pending");
    answer(&home, &id);
    let mut sibling = Wire::open(&home, "one", "0");
    assert_ne!(id_in(&sibling.call(ASK, request()), "Pending"), id);
    drop(asker);

    let mut other = Wire::open(&home, "two", "0");
    id_in(&other.call(ASK, request()), "Pending");
    // Looking by id takes nothing away from the asker.
    assert_eq!(other.call(WAIT, json!({"id": id})), RED);
    other.hang_up();
    let by_shell = home.command("sh", &["-c", "\"$0\" mcp --max-wait 0; exit", BINARY]);
    let mut elsewhere = Wire::to(by_shell, "one");
    id_in(&elsewhere.call(ASK, request()), "Pending");
    elsewhere.hang_up();

    let mut restarted = Wire::open(&home, "one", "0");
    assert_eq!(restarted.call(ASK, request()), RED);
    restarted.hang_up();
    assert!(store(&home).get(&id.as_str().into()).unwrap().is_delivered());
}

#[test]
fn threads_on_one_server_are_askers_of_their_own() {
    let home = patient();
    let mut wire = Wire::open(&home, "codex-mcp-client", "0");
    wire.meta = json!({"threadId": "a"});
    answer(&home, &id_in(&wire.call(ASK, request()), "Pending"));
    wire.meta = json!({"threadId": "b"});
    id_in(&wire.call(ASK, request()), "Pending");
    wire.meta = json!({"threadId": "a"});
    assert_eq!(wire.call(ASK, request()), RED);
}

#[test]
fn the_time_out_runs_between_calls() {
    let home = Home::new();
    home.write("~/querent/config.toml", "ui = 'inbox'\ntimeout = 1");
    let mut wire = Wire::open(&home, "any", "0");
    wire.call(ASK, request());
    eventually(|| "the time-out".into(), || home.pending().is_empty().then_some(()));
    let text = wire.call(WAIT, "{}");
    assert!(text.starts_with("Timed out"), "{text}");
}

#[test]
fn with_nobody_there_the_model_learns_what_the_person_can_run() {
    let home = Home::new();
    home.write("inner/file", "");
    let home = home.with("CLAUDE_PROJECT_DIR", "inner");
    let mut wire = Wire::open(&home, "claude-code", "600");
    let text = wire.call(ASK, request());
    let id = id_in(&text, "Unavailable");
    assert!(text.contains(&format!("`querent inbox {id}`")) && text.contains(WAIT), "{text}");
    assert!(home.pending()[0]["folder"].as_str().unwrap().ends_with("inner"));

    let call = wire.start(WAIT, json!({"id": id}));
    let person = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    person.armed("Which colour?").send("\r");
    assert_eq!(wire.text(call), "Which colour?: Green");
}

#[test]
fn the_first_progress_has_the_question_and_a_headless_host_is_told_that_nobody_is_there() {
    let home = Home::new();
    let mut wire = Wire::open(&home, "gemini-cli-mcp-client", "600");
    wire.meta = json!({"progressToken": 1});
    let call = wire.start(ASK, json!({"questions": [colour()], "wait_for_previous": true}));
    let (message, id) = (wire.next()["params"]["message"].take(), home.pending_id());
    assert_eq!(message, format!("Answer with `querent inbox {id}`: Which colour?"));
    assert_eq!(id_in(&wire.text(call), "Unavailable"), id);
}

#[test]
fn closing_the_inbox_does_not_end_a_call_that_waits() {
    let home = Home::new();
    let mut inbox = home.shell("exec \"$0\"", (80, 24));
    inbox.sees("No questions are waiting");
    let mut wire = Wire::open(&home, "any", "600");
    let call = wire.start(ASK, request());
    inbox.armed("Which colour?").send("\x03");
    inbox.ends();
    // This call makes the server look at the first one again.
    wire.call(WAIT, json!({"id": "none"}));
    answer(&home, &home.pending_id());
    assert_eq!(wire.text(call), RED);
}

#[test]
fn a_call_lasts_nearly_as_long_as_the_time_out_that_was_installed() {
    let home = patient().with("QUERENT_HOST_TIMEOUT", "1");
    let mut wire = Wire::to(home.command(BINARY, &["mcp"]), "opencode");
    wire.meta = json!({"progressToken": 1});
    id_in(&wire.call(ASK, request()), "Pending");
}

#[cfg(target_os = "linux")]
#[test]
fn the_store_and_the_desktop_are_found_without_their_variables() {
    use std::os::unix::fs::PermissionsExt;

    use querent_answering::{Answering, Role};

    let home = Home::new();
    home.write("~/querent/config.toml", "web.port = 0\nweb.idle = 1");
    let browser = home.write("~/browser", "#!/bin/sh\necho \"$DISPLAY $API_KEY$1\" >>~/opened\n");
    std::fs::set_permissions(&browser, PermissionsExt::from_mode(0o755)).unwrap();
    let home = home.with("DISPLAY", ":77").with("BROWSER", browser).with("API_KEY", "secret");
    let host = "env -i HOME=\"$HOME\" PATH=\"$PATH\" \"$0\" mcp --max-wait 0; exit";
    let mut wire = Wire::to(home.command("sh", &["-c", host, BINARY]), "any");

    let inbox = home.shell("exec \"$0\" inbox", (80, 24));
    let is_open = || store(&home).is_present(Role::Inbox);
    eventually(|| "the inbox".into(), || is_open().then_some(()));
    let id = id_in(&wire.call(ASK, request()), "Pending");
    assert_eq!(home.pending_id(), id);
    assert!(!home.path("~/querent/web/server.json").exists(), "the form was not needed");

    drop(inbox);
    let text = wire.call(WAIT, json!({"id": id}));
    assert!(text.starts_with("Pending") && !text.contains("http"), "{text}");
    let opened = || std::fs::read_to_string(home.path("~/opened")).ok().filter(|it| !it.is_empty());
    let opened = eventually(|| "a window".into(), opened);
    assert!(opened.starts_with(":77 http://127.0.0.1:") && opened.contains(&id), "{opened}");
    wire.hang_up();
}
