//! Whose answer it is, where only one transport can show it. `scenarios` has the rest.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::mcp::wire::Wire;
use crate::person::{Person, backdate, fill};
use crate::support::*;

fn dangerous() -> Value {
    json!({"id": "drop", "type": "confirm", "question": "Drop the table?", "dangerous": true})
}

/// Runs `querent` under a name in a folder, and returns its JSON.
fn run_as(home: &Home, name: &str, folder: impl AsRef<std::path::Path>, args: &[&str]) -> Value {
    let folder = home.path("").join(folder);
    fs::create_dir_all(&folder).unwrap();
    let mut command = home.command(BINARY, args);
    command.arg("--json").current_dir(folder).env("QUERENT_ASKER", name);
    Output::of(command.spawn().unwrap()).json()
}

fn file_of(home: &Home, request: Value) -> String {
    home.write("request.json", request.to_string()).to_str().unwrap().to_owned()
}

#[test]
fn an_asker_that_chose_not_to_wait_has_not_abandoned_anything() {
    let home = Home::new();
    let ids = [home.leave_pending(&dangerous()), home.leave_pending(&dangerous())];
    Person::at(&home).submits(&ids[0], json!([fill("drop", json!({"selected": [0]}))]));
    let status = |id: &String| home.run(&["show", id, "--json"]).json()["status"].clone();
    assert_eq!(ids.each_ref().map(status), ["submitted", "pending"]);

    // Nor has one that was told to come back with its id, or that began a live interview.
    let file = file_of(&home, colour());
    let unavailable = ["a", "b"].map(|name| run_as(&home, name, "", &["ask", &file]));
    let file = file_of(&home, json!({"wait": false, "questions": [colour()]}));
    let live = ["a", "b"].map(|name| run_as(&home, name, "", &["ask", &file]));
    assert_eq!([&unavailable[1]["status"], &live[1]["status"]], ["unavailable", "pending"]);
    assert_eq!(home.pending().len(), 5);
}

#[test]
fn one_name_in_two_folders_asks_twice() {
    let home = Home::new();
    let file = file_of(&home, colour());
    let ask = |folder| run_as(&home, "ci", folder, &["ask", &file, "--no-wait"])["id"].clone();
    assert_eq!(ask("shop"), ask("shop"));
    assert_ne!(ask("shop"), ask("billing"));
}

#[test]
fn a_repeated_live_call_never_gets_a_dangerous_answer() {
    let home = Home::new();
    let file = file_of(&home, json!({"wait": false, "questions": [dangerous(), colour()]}));
    let first = run_as(&home, "a", "", &["ask", &file]);
    let yes = json!([fill("drop", json!({"selected": [0]}))]);
    Person::at(&home).submits(first["id"].as_str().unwrap(), yes);
    let second = run_as(&home, "a", "", &["ask", &file]);
    assert_ne!(second["id"], first["id"]);
    assert_eq!(second["answers"][0]["status"], "unanswered");
}

#[test]
fn a_result_says_when_it_was_answered() {
    let home = Home::new();
    let id = home.leave_pending(&colour());
    let created_at = home.pending()[0]["createdAt"].as_i64().unwrap();
    home.run(&["answer", &id, "colour=Red"]);
    assert!(home.run(&["wait", &id, "--json"]).json()["answeredAt"].as_i64() >= Some(created_at));
    assert_eq!(home.run(&["wait", &id]).out, "Which colour?: Red (via: cli)\n");
    backdate(&home, &id, 16);
    for format in ["native", "interview", "ask-user-question", "ask-user", "questionnaire"] {
        let result = home.run(&["wait", &id, "--format", format]);
        assert!(result.out.contains("16 minutes ago"), "{format}: {result:?}");
    }
}

#[test]
fn answers_can_be_collected_after_the_project_folder_is_deleted() {
    let home = Home::new();
    let mut wire = Wire::open(&home, "agent", "0");
    wire.call("ask_human", colour());
    let id = home.pending_id();
    home.run(&["answer", &id, "colour=Red"]);
    let script = format!("rm -r \"$PWD\"; exec \"$0\" wait {id}");
    let in_shell = Output::of(home.command("sh", &["-c", &script, BINARY]).spawn().unwrap());
    assert_eq!(in_shell.out, "Which colour?: Red (via: cli)\n", "{in_shell:?}");
    assert_eq!(wire.call("wait_for_answers", json!({"id": id})), "Which colour?: Red (via: cli)");
}

#[test]
#[cfg(target_os = "linux")]
fn a_plan_is_saved_in_a_folder_whose_name_is_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let home = Home::new();
    let folder = OsStr::from_bytes(b"caf\xe9");
    let ask = |request| run_as(&home, "a", folder, &["ask", &file_of(&home, request)]);
    let id = ask(json!({"wait": false, "questions": [colour()]}))["id"].clone();
    home.run(&["answer", id.as_str().unwrap(), "colour=Red"]);
    ask(json!({"interview": id, "converge": true}));
    home.run(&["answer", id.as_str().unwrap(), "converge=yes"]);
    ask(json!({"interview": id, "plan": "# Plan"}));
    assert_eq!(fs::read_dir(home.path("").join(folder).join("docs/plans")).unwrap().count(), 1);
    assert!(!home.path("caf\u{fffd}").exists());
}

#[test]
fn an_inbox_sends_nothing_to_a_deleted_store_and_then_shows_the_new_one() {
    let home = Home::new();
    let inbox = home.shell("exec \"$0\" inbox", (100, 24));
    let asker = home.start(&["ask", &file_of(&home, colour()), "--ui", "inbox"]);
    inbox.armed("Which colour?");
    fs::remove_dir_all(home.path("~/querent")).unwrap();
    inbox.send("\r").sees("deleted or replaced");
    assert!(!inbox.written().contains("Sent"));
    let ended = Output::of(asker);
    assert!(ended.code == 1 && ended.err.contains("deleted or replaced"), "{ended:?}");

    let asker = home.start(&["ask", &file_of(&home, json!(["And now?"])), "--ui", "inbox"]);
    inbox.escapes_from("Which colour?").sees("And now?");
    home.run(&["answer", &home.pending_id(), "q1=fine"]);
    assert_eq!(Output::of(asker).code, 0);
}

#[test]
fn an_asker_follows_its_interview_into_a_restored_store() {
    let home = Home::new();
    let asker = home.start(&["ask", &file_of(&home, colour()), "--ui", "inbox"]);
    let id = home.pending_id();
    let copy = home.path("~/copy/querent.db");
    fs::create_dir(home.path("~/copy")).unwrap();
    let store = rusqlite::Connection::open(home.path("~/querent/querent.db")).unwrap();
    store.execute("VACUUM INTO ?", [copy.to_str()]).unwrap();
    // Stopped, so that it cannot look between the two renames.
    kill(asker.id(), nix::sys::signal::SIGSTOP);
    fs::rename(home.path("~/querent"), home.path("~/old")).unwrap();
    fs::rename(home.path("~/copy"), home.path("~/querent")).unwrap();
    kill(asker.id(), nix::sys::signal::SIGCONT);
    home.run(&["answer", &id, "colour=Red"]);
    assert_eq!(Output::of(asker).out, "Which colour?: Red (via: cli)\n");
}

#[test]
fn nothing_is_written_outside_querents_own_folder_and_its_mode_is_kept() {
    let home = Home::new();
    fs::create_dir(home.path("~/querent")).unwrap();
    fs::set_permissions(home.path("~/querent"), fs::Permissions::from_mode(0o755)).unwrap();
    let asker = home.start(&["ask", &file_of(&home, colour()), "--ui", "inbox"]);
    let id = home.pending_id();
    Person::at(&home).submits(&id, json!([fill("colour", json!({"selected": [0]}))]));
    assert_eq!(Output::of(asker).code, 0);
    assert!(!home.path("~/.pi").exists());
    assert_eq!(fs::read_dir(home.path("~/querent/snapshots")).unwrap().count(), 1);

    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&home.path("~/querent")), 0o755);
    for file in fs::read_dir(home.path("~/querent")).unwrap() {
        let path = file.unwrap().path();
        assert_eq!(mode(&path) & 0o077, 0, "{path:?} is open to other users");
    }
}

#[test]
fn projects_whose_folders_share_a_name_are_told_apart() {
    let home = Home::new();
    fs::create_dir_all(home.path("~/shop/.git")).unwrap();
    let file = file_of(&home, colour());
    for name in ["shop/services/api", "billing/services/api"] {
        let asked = run_as(&home, "a", home.path(&format!("~/{name}")), &["ask", &file]);
        let page = home.run(&["export", asked["id"].as_str().unwrap()]).out;
        assert!(page.contains(&name.replace('/', "-")), "{page}");
        assert!(fs::read_to_string(page.trim_end()).unwrap().contains(&format!(">{name}")));
    }
}

#[test]
fn pi_is_told_when_a_live_interview_goes_with_its_store() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&json!({"wait": false, "questions": [colour()]})]);
    pi.model.turn().finish();
    terminal.armed("Which colour?");
    fs::remove_dir_all(pi.home.path("~/querent")).unwrap();
    terminal.sees("the store was deleted or replaced").has_no_bridge().send("go on\r");
    assert!(pi.model.turn().finish().concat().contains("Nothing was chosen"));
}

/// Starts pi's bridge as its extension does, and gives it all these lines at once.
fn bridge(home: &Home, calls: Value, then: &[Value]) -> Pty {
    let hello = json!({
        "type": "hello", "protocol": querent_hosts::pi::VERSION, "conversation": "session",
        "folder": home.path(""), "mode": "dialogs", "relaysModels": false, "calls": calls, "unstarted": [],
    });
    let lines: String = [&hello].into_iter().chain(then).map(|line| format!("{line}\n")).collect();
    home.write("~/lines", lines);
    home.shell("cat ~/lines - | \"$0\" bridge", (200, 24))
}

fn tool_call(arguments: Value) -> Value {
    json!({"number": 1, "tool": "ask_human", "arguments": arguments.to_string(), "interrupted": false})
}

#[test]
fn a_call_that_pi_repeats_is_not_both_answered_and_asked_again() {
    let home = Home::new();
    let first = bridge(&home, json!([tool_call(dangerous())]), &[]);
    let id = home.pending_id();
    drop(first);
    eventually(
        || "the bridge to end".into(),
        || (home.pending()[0]["askerWaiting"] == false).then_some(()),
    );
    Person::at(&home).submits(&id, json!([fill("drop", json!({"selected": [0]}))]));

    let second = bridge(&home, json!([tool_call(dangerous())]), &[]);
    second.until("the question", |_| second.written().contains(r#""type":"attention""#));
    assert_ne!(home.pending_id(), id);
    assert!(!second.written().contains("Drop the table?: Yes"), "{}", second.written());
}

#[test]
fn an_abort_that_crosses_a_live_call_does_not_close_its_interview() {
    let home = Home::new();
    let call = tool_call(json!({"wait": false, "questions": [colour()]}));
    let pi = bridge(&home, json!([call]), &[json!({"type": "abort", "call": 1})]);
    pi.until("the call to return", |_| pi.written().contains(r#""type":"returned""#));
    assert!(pi.written().contains("Pending (id "), "{}", pi.written());
}

#[test]
fn a_repeated_live_call_never_gets_an_old_answer() {
    let home = Home::new();
    let file = file_of(&home, json!({"wait": false, "questions": [colour(), "Why?"]}));
    let first = run_as(&home, "a", "", &["ask", &file]);
    home.run(&["answer", first["id"].as_str().unwrap(), "colour=Red"]);
    assert_eq!(run_as(&home, "a", "", &["ask", &file])["id"], first["id"]);

    let store = rusqlite::Connection::open(home.path("~/querent/querent.db")).unwrap();
    let sixteen_minutes_ago = "UPDATE entries SET response = json_replace(
        response, '$.decision.at', response ->> '$.decision.at' - 16 * 60000)";
    store.execute(sixteen_minutes_ago, ()).unwrap();
    let second = run_as(&home, "a", "", &["ask", &file]);
    assert_ne!(second["id"], first["id"]);
    assert_eq!(second["answers"][0]["status"], "unanswered");
}

#[test]
fn a_live_interview_whose_asker_died_is_taken_over_with_its_answers_as_drafts() {
    let home = Home::new();
    let request = json!({"wait": false, "questions": [colour(), "Why?"]});
    let mut gone = Wire::open(&home, "one", "1");
    gone.call("ask_human", &request);
    let (old, person) = (home.pending_id(), Person::at(&home));
    person.submits(&old, json!([fill("colour", json!({"selected": [2]}))]));
    gone.hang_up();

    Wire::open(&home, "two", "1").call("ask_human", &request);
    let new = home.pending_id();
    assert_eq!((home.pending().len(), new == old), (1, false));
    assert_eq!(person.fields(&new)[0]["draft"]["selected"], json!([2]));
    assert_eq!(home.run(&["show", &new, "--json"]).json()["answers"][0]["status"], "unanswered");
}

#[test]
fn a_look_by_id_takes_nothing_from_an_agent_that_is_still_there() {
    let home = Home::new();
    home.write("~/querent/config.toml", "ui = 'inbox'");
    let [mut asker, mut other] = [(); 2].map(|()| Wire::open(&home, "twin", "1"));
    let request = json!({"wait": false, "questions": [colour()]});
    asker.call("ask_human", &request);
    let id = home.pending_id();
    other.call("wait_for_answers", json!({"id": id}));
    assert!(asker.call("ask_human", &request).contains(&id));
    assert!(!other.call("ask_human", &request).contains(&id));
}

#[test]
fn a_narrow_inbox_keeps_the_last_name_of_a_folder() {
    let home = Home::new();
    fs::create_dir_all(home.path("~/shop/.git")).unwrap();
    let file = file_of(&home, json!([format!("Which {}?", "very ".repeat(20))]));
    for name in ["api", "web"] {
        run_as(&home, "a", home.path(&format!("~/shop/services/{name}")), &["ask", &file]);
    }
    home.shell("exec \"$0\" inbox", (80, 24)).sees("/api").sees("/web");
}
