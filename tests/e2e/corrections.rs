//! Correcting answers after they were sent, and finding interviews that have ended.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use querent_compat::ResultFormat;
use serde_json::{Value, json};

use crate::live::{backups, storage};
use crate::mcp::wire::Wire;
use crate::memory::files_holding;
use crate::person::{Person, fill, mark, note};
use crate::support::*;

const UP: &str = "\x1b[A";

fn choose(question: &str, option: usize) -> Value {
    fill(question, json!({"selected": [option]}))
}

fn run_as(home: &Home, name: &str, args: &[&str], input: &Value) -> Output {
    let mut child = home.command(BINARY, args).env("QUERENT_ASKER", name).spawn().unwrap();
    // It may rightly end without reading it.
    let _ = child.stdin.take().unwrap().write_all(input.to_string().as_bytes());
    Output::of(child)
}

/// Returns the id of the copy in which it was corrected.
fn correct(person: &Person, id: &str, edits: Value) -> String {
    let copy = person.corrects(id);
    person.submits(&copy, edits);
    copy
}

fn delivery(person: &Person, copy: &str) -> String {
    person.progress(copy)["correction"]["delivery"].as_str().unwrap().to_owned()
}

#[test]
fn a_correction_goes_once_to_its_own_asker_with_the_next_result() {
    let home = Home::new();
    let person = Person::at(&home);
    let leave = |name, request: &Value| {
        run_as(&home, name, &["ask", "-", "--no-wait", "--json"], request).json()
    };
    let id = leave("a", &two_questions())["id"].as_str().unwrap().to_owned();
    person.submits(&id, json!([choose("colour", 0), fill("why", json!({"text": "warm"}))]));
    assert!(run_as(&home, "a", &["wait", &id], &json!(null)).out.contains("Red"));

    let unchanged = correct(&person, &id, json!([choose("colour", 0)]));
    assert!(delivery(&person, &unchanged).starts_with("Nothing was changed"));
    let copy = person.corrects(&id);
    person.edits(&copy, json!([note("colour", "I misread")]));
    assert!(home.pending().is_empty());
    assert_eq!(home.run(&["answer", &copy, "colour=Green"]).code, 2);
    assert!(home.run(&["show", &id]).out.contains("Red"), "a draft corrects nothing");
    person.submits(&copy, json!([choose("colour", 2)]));
    assert!(delivery(&person, &copy).starts_with("shell has not heard yet"));

    assert!(home.run(&["wait", &id]).out.contains("Blue"), "a look does not use it up");
    assert_eq!(leave("b", &json!(["Other?"]))["corrections"], Value::Null);
    let told = &leave("a", &json!(["Next?"]))["corrections"][0];
    assert_eq!((&told["interview"], told["answers"].as_array().unwrap().len()), (&json!(id), 1));
    let answer = &told["answers"][0];
    assert_eq!(
        (&answer["selected"][0]["label"], &answer["note"]),
        (&json!("Blue"), &json!("I misread"))
    );
    assert_eq!(answer["was"]["selected"][0]["label"], "Red");
    assert_eq!(delivery(&person, &copy), "shell has the correction.");
    assert_eq!(leave("a", &json!(["And next?"]))["corrections"], Value::Null);

    let shown = home.run(&["wait", &id]).out;
    assert!(
        shown.contains("Blue (note: \"I misread\") (corrected)") && shown.contains("\"warm\"\n"),
        "{shown}"
    );
    let events = home.run(&["events", &id]).out;
    let [submitted, corrected] = events.lines().collect::<Vec<_>>()[..] else { panic!("{events}") };
    assert!(submitted.contains("Red") && !submitted.contains("Blue") && corrected.contains("Blue"));
    let log = home.run(&["log", "red"]).out;
    assert!(
        log.contains("(corrected)\n    changed from: Red") && log.matches("Blue").count() == 1,
        "{log}"
    );
    home.ask(&colour(), "").sees("Blue (changed from Red)");

    correct(&person, &id, json!([mark("why", "skipped")]));
    assert!(
        home.run(&["log", "warm"]).out.contains("skipped (corrected)\n    changed from: wrote")
    );
    assert_eq!(home.run(&["forget", &id]).code, 0);
    assert_eq!(home.run(&["show", &copy]).code, 2);
}

#[test]
fn an_mcp_host_and_claude_codes_hook_hear_with_their_next_result() {
    let home = Home::new();
    let person = Person::at(&home);
    let _inbox = person.opens_inbox();
    let mut wire = Wire::open(&home, "agent", "40");
    let mut ask_mcp = |request: &Value| {
        let call = wire.start("ask_human", request);
        let id = home.pending_id();
        person.submits(&id, json!([choose("colour", 0)]));
        (wire.text(call), id)
    };
    let mut ask_hook = |request: &Value| {
        let mut hook = home.start(&["hook", "claude"]);
        let input = json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion",
            "session_id": "s", "tool_input": {"questions": [request]}});
        hook.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
        let id = home.pending_id();
        person.submits(&id, json!([choose("colour", 0)]));
        (Output::of(hook).out, id)
    };
    type Ask<'a> = &'a mut dyn FnMut(&Value) -> (String, String);
    let askers: [Ask<'_>; 2] = [&mut ask_mcp, &mut ask_hook];
    for ask in askers {
        let (_, id) = ask(&colour());
        eventually(
            || "delivery".into(),
            || person.progress(&id)["delivered"].as_bool()?.then_some(()),
        );
        let copy = correct(&person, &id, json!([choose("colour", 2)]));
        assert!(delivery(&person, &copy).contains("has not heard yet"));
        let (text, _) =
            ask(&json!({"id": "colour", "question": "Trim?", "options": ["Gold", "Tin"]}));
        assert!(text.contains("Corrected: Which colour?: Blue") && text.contains("Gold"), "{text}");
        let has_heard = || delivery(&person, &copy).ends_with("has the correction.").then_some(());
        eventually(|| "the correction's delivery".into(), has_heard);
    }
}

#[test]
fn the_person_is_told_when_an_mcp_host_will_not_hear_by_itself() {
    let home = Home::new();
    let person = Person::at(&home);
    let _inbox = person.opens_inbox();
    // Each shell is another process of the host.
    let start_host =
        || Wire::to(home.command("sh", &["-c", "\"$0\" mcp --max-wait 1; exit", BINARY]), "agent");
    let mut host = start_host();
    host.call("ask_human", colour());
    let id = home.pending_id();
    person.submits(&id, json!([choose("colour", 0)]));
    let copy = correct(&person, &id, json!([choose("colour", 1)]));
    assert!(delivery(&person, &copy).starts_with("agent has not collected the answers yet"));
    assert!(host.call("wait_for_answers", json!({"id": id})).contains("Green (corrected)"));
    let is_heard = |copy| delivery(&person, copy).ends_with("has the correction.").then_some(());
    eventually(|| "the result's delivery".into(), || is_heard(&copy));
    host.hang_up();

    let mut restarted = start_host();
    let later = correct(&person, &id, json!([choose("colour", 2)]));
    let notice = delivery(&person, &later);
    assert!(notice.contains("no longer connected") && notice.contains(&id), "{notice}");
    assert!(restarted.call("wait_for_answers", json!({"id": id})).contains("Blue (corrected)"));
    eventually(|| "the correction's delivery".into(), || is_heard(&later));
    restarted.hang_up();
}

#[test]
fn every_format_prints_a_correction() {
    let home = Home::new();
    let person = Person::at(&home);
    let run = |args: &[&str], input: &Value| run_as(&home, "a", args, input);
    let [corrected, other] = [json!(["Name?"]), colour()].map(|request| {
        let left = run(&["ask", "-", "--no-wait", "--json"], &request).json();
        left["id"].as_str().unwrap().to_owned()
    });
    person.submits(&corrected, json!([fill("q1", json!({"text": "first"}))]));
    person.submits(&other, json!([choose("colour", 0)]));
    run(&["wait", &corrected], &json!(null));
    for (name, _) in ResultFormat::NAMES {
        for flags in [&[][..], &["--json"]] {
            let text = format!("for {name} {}", flags.len());
            correct(&person, &corrected, json!([fill("q1", json!({"text": text}))]));
            let printed = run(&[&["wait", &other, "--format", name], flags].concat(), &json!(null));
            assert!(printed.out.contains(&text), "{text}: {printed:?}");
        }
    }
}

#[test]
fn a_corrected_premise_of_a_live_interview_makes_its_dependants_stale() {
    let home = Home::new();
    let person = Person::at(&home);
    let _inbox = person.opens_inbox();
    let mut wire = Wire::open(&home, "agent", "40");
    wire.call("ask_human", json!({"wait": false, "questions": [storage(), backups()]}));
    let id = home.pending_id();
    person.submits(&id, json!([choose("db", 0), choose("backup", 0)]));
    wire.call("ask_human", json!({"interview": id, "converge": true}));
    person.submits(&id, json!([choose("converge", 0)]));
    wire.call("ask_human", json!({"interview": id, "plan": "# Storage"}));
    let is_delivered = || person.progress(&id)["delivered"].as_bool()?.then_some(());
    eventually(|| "the plan's delivery".into(), is_delivered);

    let whole = json!({"edit": "note", "question": null, "text": "sorry"});
    let copy = correct(&person, &id, json!([choose("db", 1), whole]));
    assert!(delivery(&person, &copy).contains("with its next result"));
    let shown = home.run(&["show", &id, "--json"]).json();
    assert_eq!(shown["answers"][1]["status"], "stale");
    assert_ne!(shown["converged"], true);
    let told = wire.call("wait_for_answers", json!({"id": id}));
    let lines = "Corrected: Which database?: Postgres\nCorrected from: SQLite (preselected, and left as it was)\n\
        Corrected premise, so now stale: backup, converge\nCorrected note on the whole: \"sorry\"";
    assert!(told.contains(lines), "{told}");
    eventually(|| "the correction's delivery".into(), is_delivered);

    correct(&person, &id, json!([choose("db", 0), choose("backup", 1)]));
    let told = wire.call("ask_human", json!({"wait": false, "questions": ["Next?"]}));
    assert!(told.contains("Corrected from: Postgres") && !told.contains("now stale"), "{told}");
}

#[test]
fn forgetting_an_interview_deletes_the_files_of_its_corrections() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo xylophone >\"$1.swap\"; exit 1");
    let person = Person::at(&home);
    let id = home.leave_pending(&json!(["Code name?"]));
    let refused = home.run(&["amend", &id]);
    assert!(refused.err.contains(&format!("not sent yet; `querent inbox {id}`")), "{refused:?}");
    person.submits(&id, json!([fill("q1", json!({"text": "marimba"}))]));
    let mut terminal = home.shell(&format!("exec \"$0\" amend {id}"), (200, 24));
    terminal.armed("marimba").send(CTRL_G).sees("Its other files");
    correct(&person, &id, json!([fill("q1", json!({"text": "xylophone"}))]));
    assert_eq!(terminal.ends(), 0);

    assert!(files_holding(&home, "xylophone").contains("answer.md.swap"));
    assert_eq!(home.run(&["forget", &id]).code, 0);
    assert_eq!(files_holding(&home, "xylophone"), "");
}

#[test]
fn an_answer_from_0_1_0_with_required_words_counts_as_sent_and_unchanged() {
    let home = Home::new();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0/querent.db");
    let store = home.write("~/querent/querent.db", std::fs::read(released).unwrap());
    let store = rusqlite::Connection::open(store).unwrap();
    // The answer has both of these options, and one text.
    let require = "UPDATE entries SET question = json_set(question,
            '$.options[0].requiresText', json('true'), '$.options[2].requiresText', json('true'))
        WHERE question ->> '$.id' = 'tags'
        RETURNING (SELECT id FROM interviews WHERE number = interview)";
    let id: String = store.query_row(require, (), |row| row.get(0)).unwrap();
    drop(store);

    let person = Person::at(&home);
    assert_eq!(person.progress(&id)["unsent"], json!([]));
    let copy = person.corrects(&id);
    let draft = person.fields(&copy)[1]["draft"].take();
    assert_eq!(draft["clarifications"][1], json!({"option": 2, "text": "d"}));
    let anew = json!([mark("tags", "skipped"), fill("tags", draft.clone())]);
    person.submits(&copy, json!([fill("tags", draft)]));
    assert!(delivery(&person, &copy).starts_with("Nothing was changed"));
    let copy = correct(&person, &id, anew);
    assert!(delivery(&person, &copy).starts_with("Nothing was changed"));
}

#[test]
fn a_dangerous_answer_is_confirmed_again_and_follow_ups_go_with_their_premise() {
    let home = Home::new();
    let person = Person::at(&home);
    let id = home.leave_pending(&json!({"questions": [
        {"id": "drop", "type": "confirm", "question": "Drop it?", "dangerous": true},
        {"id": "why", "question": "Why not?", "when": {"id": "drop", "is": "no"}},
    ]}));
    person.submits(&id, json!([choose("drop", 1), fill("why", json!({"text": "in use"}))]));
    let copy = person.corrects(&id);
    person.edits(&copy, json!([{"edit": "select", "question": "drop", "selected": [0]}]));
    assert_eq!(person.fields(&copy)[0]["phrase"], "yes");
    person.submits(&copy, json!([choose("drop", 0)]));
    assert!(delivery(&person, &copy).contains(&format!("`querent wait {id}`")));
    let answers = &home.run(&["wait", &id, "--json"]).json()["answers"];
    assert_eq!(
        (&answers[0]["corrected"], &answers[1]["status"]),
        (&json!(true), &json!("not_asked"))
    );
    assert_eq!(delivery(&person, &copy), "shell has the correction.");
}

#[test]
fn an_abandoned_correction_comes_back_only_as_text_that_is_not_sent() {
    let home = Home::new();
    let person = Person::at(&home);
    let request = json!([
        {"id": "drop", "type": "confirm", "question": "Drop it?", "dangerous": true},
        colour(),
        {"id": "why", "question": "Why?"},
    ]);
    let ask = || {
        let left = run_as(&home, "a", &["ask", "-", "--no-wait", "--json"], &request).json();
        left["id"].as_str().unwrap().to_owned()
    };
    let unsent = |id: &str| {
        let mut progress = person.progress(id);
        Vec::from_iter(
            progress["unsent"].as_array_mut().unwrap().iter_mut().map(|it| it["text"].take()),
        )
    };
    let whole = |text: &str| json!({"edit": "note", "question": null, "text": text});
    let (id, cancel) = (ask(), json!({"edit": "cancel"}));
    let say = |question, text: &str| fill(question, json!({"text": text}));
    person.submits(
        &id,
        json!([choose("drop", 0), say("colour", "teal"), say("why", "old"), whole("hi")]),
    );
    correct(&person, &id, json!([choose("drop", 1)]));

    let copy = person.corrects(&id);
    person.edits(&copy, json!([cancel]));
    assert!(unsent(&copy).is_empty(), "all of it was sent");
    person.corrects(&id);
    person.edits(&copy, json!([choose("drop", 0), say("why", "cancelled"), whole("bye"), cancel]));
    person.corrects(&id);
    person.edits(&copy, json!([{"edit": "type", "question": "why", "text": "left open"}]));
    assert_eq!(person.corrects(&id), copy);
    let kept = ["Yes", "bye", "cancelled", "left open"];
    assert_eq!(unsent(&copy), kept);
    let fields = person.fields(&copy);
    assert_eq!((&fields[0]["draft"]["selected"], &fields[0]["sent"]), (&json!([1]), &json!("No")));
    assert!(fields[2]["draft"]["text"] == "old" && fields.iter().all(|it| it["changed"] == false));

    person.edits(&copy, json!([choose("colour", 0)]));
    assert_eq!(person.fields(&copy)[1]["changed"], true);
    person.submits(&copy, json!([]));
    assert!(unsent(&copy) == kept && unsent(&id).is_empty(), "\"teal\" was sent");
    let shown = home.run(&["show", &id]).out;
    assert!(["it?: No", "Red", "\"old\"", "\"hi\""].iter().all(|it| shown.contains(it)), "{shown}");

    // The answers were never collected, so a repeated call gets them as drafts.
    assert_eq!(person.fields(&ask())[0]["draft"]["selected"], json!([1]));
}

#[test]
fn the_review_marks_what_changes_and_a_forgotten_correction_closes() {
    let home = Home::new();
    let person = Person::at(&home);
    let id = home.leave_pending(&two_questions());
    person.submits(&id, json!([choose("colour", 0), fill("why", json!({"text": "warm"}))]));
    let mut terminal = home.shell(&format!("exec \"$0\" amend {id}"), (80, 24));
    terminal.armed("You sent: Red").send(DOWN).sees("❯ 2. Green").send("\r");
    terminal.sees("changed from Red").sees("correcting");
    assert_eq!(terminal.screen().matches("changed from").count(), 1);
    assert_eq!(home.run(&["forget", &id]).code, 0);
    terminal.sees("has been forgotten");
    assert_eq!(terminal.ends(), 3);
    assert!(home.run(&["amend", &id]).err.contains("`querent list --all`"));
}

#[test]
fn the_inbox_corrects_a_sent_interview_and_reopens_a_cancelled_one() {
    let home = Home::new();
    let person = Person::at(&home);
    let cancelled = home.leave_pending(&json!(["Any name?"]));
    let typed = json!({"edit": "type", "question": "q1", "text": "half a name"});
    person.edits(&cancelled, json!([typed, {"edit": "cancel"}]));
    assert!(home.run(&["amend", &cancelled]).err.contains("closed without a submit"));
    let sent = home.leave_pending(&colour());
    person.submits(&sent, json!([choose("colour", 1)]));
    let listed = home.run(&["list", "--all"]).out;
    assert!(listed.starts_with(&format!("{sent}  shell (sent)")), "{listed}");
    assert!(
        listed.contains(&format!("{cancelled}  shell (cancelled)")) && home.pending().is_empty()
    );

    let inbox = home.shell("exec \"$0\" inbox", (100, 24));
    inbox
        .sees("→ recent")
        .send("\t")
        .sees("❯ Which colour?")
        .sees("enter correct")
        .until("the list to take keys", |it| !it.contains("╌"))
        .send("\r");
    inbox.armed("❯ 2. Green").send(UP).sees("❯ 1. Red").send("\r").sees("cannot be reached");
    assert!(home.run(&["show", &sent]).out.contains("Red (corrected)"));
    inbox
        .sees("→ recent")
        .send("\t")
        .sees("Any name?")
        .send(DOWN)
        .sees("enter reopen")
        .until("the list to take keys", |it| !it.contains("╌"))
        .send("\r");
    inbox.sees("half a name");
}

#[test]
fn pi_is_told_at_once_wherever_the_correction_is_made() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    let id = pi.home.pending_id();
    terminal.armed("❯ 2. Green").send("\r");
    pi.model.turn().finish();
    terminal.pi_is_idle().has_no_bridge().send("/amend\r");
    terminal.sees("correcting").armed("You sent: Green").send(DOWN).sees("❯ 3. Blue").send("\r");
    let told = pi.model.turn().finish().join("\n");
    assert!(told.ends_with("Corrected: Which colour?: Blue\nCorrected from: Green"), "{told}");
    terminal.sees("✓ Corrected: Blue (was Green)").has_no_bridge();
    let watched = pi.home.path("~/querent/late-answers").metadata().unwrap();
    assert_eq!(watched.permissions().mode() & 0o777, 0o600);

    let mut elsewhere = pi.home.shell(&format!("exec \"$0\" amend {id}"), (80, 24));
    elsewhere.armed("❯ 3. Blue").send("1").sees("❯ 1. Red").send("\r");
    let turn = pi.model.turn();
    let told = turn.new_messages();
    assert!(told.len() == 1 && told[0].ends_with("Red\nCorrected from: Blue"), "{told:?}");
    assert_eq!(elsewhere.ends(), 0);

    // A cancelled call is found again, and its late answer reaches the model too.
    turn.ask(&[&json!({"question": "Which size?", "options": ["Small", "Large"]})]);
    let (person, cancelled) = (Person::at(&pi.home), pi.home.pending_id());
    // A call that waits does not hold a correction back.
    correct(&person, &id, json!([mark("colour", "skipped")]));
    let told = pi.model.turn().finish();
    assert!(told[0].starts_with("Pending") && told[1].contains("from: Red"), "{told:?}");
    terminal.sees("– Corrected: ").pi_is_idle();
    person.edits(&cancelled, json!([{"edit": "cancel"}]));
    terminal.sees(&format!("/questions {cancelled} reopens it"));
    terminal.has_no_bridge().until("the end of the run", |it| !it.contains("Working"));
    terminal.send("/questions\r").sees("Which size? · cancelled").send("\r");
    terminal.armed("❯ 1. Small").send(DOWN).sees("❯ 2. Large").send("\r");
    assert!(pi.model.turn().finish().last().unwrap().ends_with("Which size?: Large"));
}
