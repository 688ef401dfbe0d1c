//! What each release stored opens, whole, in this one. `tests/fixtures/VERSION` holds a store, a
//! snapshot, a recovery file, and what that release printed of them. Nothing in there is ever changed.

use std::fs;
use std::path::{Path, PathBuf};

use querent_answering::{Answering, Asker, AskerId, AskerKind, Record};
use querent_core::assist::Task;
use querent_core::document::LineRange;
use querent_core::secret::GivenSecret;
use querent_core::{Actor, Draft, Edit, Interview, Policy, Via};
use querent_store::Store;
use querent_system::now;
use serde_json::{Value, json};

use crate::live::{backups, call, storage};
use crate::person::Person;
use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

#[test]
fn every_releases_store_and_snapshot_open_whole() {
    let own = Path::new(FIXTURES).join(env!("CARGO_PKG_VERSION"));
    if !own.exists() {
        write_fixtures(&own);
        panic!("{} was missing and has been written; commit it", own.display());
    }
    for release in fs::read_dir(FIXTURES).unwrap() {
        opens(&release.unwrap().path());
    }
}

#[test]
fn the_token_that_0_1_0_put_into_links_is_replaced_once() {
    let home = Home::new();
    let shown = "a".repeat(64);
    home.write("~/querent/web/token", &shown);
    let id = home.leave_pending(&colour());
    let token_while_served = || {
        assert_eq!(Person::at(&home).progress(&id)["status"], "pending");
        home.authorization()
    };
    let replaced = token_while_served();
    assert!(!replaced.contains(&shown));
    assert_eq!(token_while_served(), replaced);
}

fn opens(release: &Path) {
    let home = Home::new().with("TZ", "UTC");
    home.write("~/querent/querent.db", fs::read(release.join("querent.db")).unwrap());
    let then: Value =
        serde_json::from_slice(&fs::read(release.join("printed.json")).unwrap()).unwrap();
    let id = |kind: &str| then["interviews"][kind]["id"].as_str().unwrap();
    for (kind, shown) in then["interviews"].as_object().unwrap() {
        assert_holds(&home.run(&["show", id(kind), "--json"]).json(), shown);
    }
    assert_holds(&home.run(&["log", "--all", "--json"]).json(), &then["log"]);
    assert_holds(&events(&home, id("live")), &then["events"]);
    assert_holds(&reopened(&home, &release.join("snapshot")), &then["snapshot"]);
    if let Some(corrections) = then.get("corrections") {
        assert_holds(&events(&home, id("corrected")), corrections);
        assert_holds(&reopened(&home, &release.join("review-snapshot")), &then["reviewSnapshot"]);
    }
    let recovered = reopened(&home, &release.join("recovery.json"));
    assert_eq!(recovered["answers"][0]["unconfirmed"]["text"], "half a thou");

    assert_eq!(
        home.run(&["log", "--all", "--json", "数据库"]).json()[0]["interview"],
        id("submitted")
    );
    assert_eq!(home.run(&["answer", id("pending"), "colour=Red", "why=so"]).code, 0);
    assert_eq!(call(&home, json!({"interview": id("live"), "questions": ["More?"]})).code, 0);
}

/// Later releases may print more, and nothing less.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().for_each(|(name, then)| assert_holds(&now[name], then))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then))
        }
        _ => assert_eq!(now, then),
    }
}

fn events(home: &Home, id: &str) -> Value {
    let lines = home.run(&["events", id, "--no-follow"]).out;
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

/// The answers that a snapshot brings back, with each attachment's bytes in place of its path.
fn reopened(home: &Home, snapshot: &Path) -> Value {
    let asked = home.run(&["ask", snapshot.to_str().unwrap(), "--no-wait", "--json"]).json();
    let mut shown = home.run(&["show", asked["id"].as_str().unwrap(), "--json"]).json();
    for answer in shown["answers"].as_array_mut().unwrap() {
        let paths = answer.pointer_mut("/unconfirmed/attachments").and_then(Value::as_array_mut);
        for path in paths.into_iter().flatten() {
            *path = querent_system::ids::digest(&fs::read(path.as_str().unwrap()).unwrap()).into();
        }
    }
    json!({"answers": shown["answers"], "unconfirmedNote": shown["unconfirmedNote"]})
}

fn write_fixtures(release: &Path) {
    let home = Home::new().with("TZ", "UTC");
    let store = Store::open(&home.path("~/querent")).unwrap();
    let ids = fill(&store, &home);
    let shown = ids.iter().map(|(kind, id)| (*kind, home.run(&["show", id, "--json"]).json()));
    fs::create_dir_all(release).unwrap();
    for (name, (_, id)) in [("snapshot", &ids[0]), ("review-snapshot", &ids[5])] {
        let page = PathBuf::from(home.run(&["export", id]).out.trim_end());
        let folder = page.parent().unwrap().to_str().unwrap();
        let copied = home.command("cp", &["-R", folder]).arg(release.join(name)).status();
        assert!(copied.unwrap().success());
    }
    let timed_out = store.get(&ids[3].1.as_str().into()).unwrap();
    let origin = querent_snapshots::Origin { id: ids[3].1.clone(), ..Default::default() };
    fs::write(
        release.join("recovery.json"),
        querent_snapshots::recovery(&timed_out.interview, &origin),
    )
    .unwrap();
    let database = rusqlite::Connection::open(home.path("~/querent/querent.db")).unwrap();
    database.execute("VACUUM INTO ?", [release.join("querent.db").to_str()]).unwrap();
    let printed = json!({
        "interviews": shown.collect::<Value>(),
        "log": home.run(&["log", "--all", "--json"]).json(),
        "events": events(&home, &ids[4].1),
        "corrections": events(&home, &ids[5].1),
        "snapshot": reopened(&home, &release.join("snapshot")),
        "reviewSnapshot": reopened(&home, &release.join("review-snapshot")),
    });
    fs::write(release.join("printed.json"), format!("{printed:#}\n")).unwrap();
}

/// One interview of each kind, which between them use all that is stored.
fn fill(store: &Store, home: &Home) -> [(&'static str, String); 7] {
    let ask_in = |folder: &Path, name: &str, request: Value, timeout| {
        let id = AskerId::new("pi", AskerKind::Extension, name.into());
        let asker = Asker {
            machine: "laptop".into(),
            branch: Some("main".into()),
            ..Asker::at(id, folder)
        };
        let call = querent_core::read(request.to_string().as_bytes()).unwrap();
        let interview = Interview::new(call, Policy { timeout, ..Policy::default() }, now());
        store.insert(&asker, name, interview).unwrap()
    };
    let ask = |name, request, timeout| ask_in("/src/shop".as_ref(), name, request, timeout);
    let [desk, phone] = ["user@laptop", "user (Pixel)"]
        .map(|name| Actor { via: Via::Browser, name: Some(name.into()) });
    let edit =
        |record: &mut Record, edits: &[Edit]| store.edit(record, edits, &desk, now()).unwrap();
    let give_secret = |record: &mut Record, actor: &Actor| {
        let file = store.secret_destination(&record.id, "key").unwrap().file;
        let value = &"not-a-real-key".to_owned().into();
        let given = GivenSecret { question: "key", question_version: 0, file: &file, value };
        store.give_secret(record, &given, actor, now()).unwrap();
    };
    let answer =
        |question: &str, draft| Edit::Answer { question: question.into(), draft, phrase: None };
    let note = |question: Option<&str>, text: &str| Edit::Note {
        question: question.map(String::from),
        text: text.into(),
    };
    let typed =
        Edit::Type { question: "why".into(), text: "half a thou".into(), question_version: 0 };

    let mut submitted = ask(
        "a",
        json!({"title": "Set-up", "context": "```diff\n+a\n```", "questions": [
            storage(), {"id": "tags", "type": "multi", "question": "Tags?", "options": ["a", "b", "c"]},
            {"id": "name", "question": "数据库叫什么?"}, {"id": "size", "question": "Size?", "min": 1, "max": 9},
            {"id": "map", "type": "image", "question": "Map?"}, {"id": "sure", "type": "confirm", "question": "Sure?"},
            {"id": "host", "question": "Host?", "when": {"id": "db", "is": ["Postgres"]}},
        ]}),
        None,
    );
    for (task, reply) in [
        (Task::More, r#"{"options": ["DuckDB"]}"#),
        (
            Task::Review,
            r#"{"question": "Where does data live?", "options": [{"value": "o1", "label": "One file"}]}"#,
        ),
        (Task::Ask { option: 0, prompt: "Why?".into() }, "No server."),
    ] {
        let help = task.read_reply(&submitted.interview.entries[0], reply).unwrap();
        edit(&mut submitted, &[help]);
    }
    let reworded =
        Draft { selected: vec![2], ..submitted.interview.entries[0].response.draft.clone() };
    let path = store.add_image(&submitted.id, "map.gif", IMAGE).unwrap().path;
    edit(
        &mut submitted,
        &[
            answer("db", reworded),
            note(Some("db"), "for now"),
            note(None, "thanks"),
            answer("tags", Draft { text: "d".into(), ..Draft::choosing(vec![0, 2]) }),
            answer("name", Draft::saying("two\nlines".to_owned())),
            answer("size", Draft::saying("2.5".to_owned())),
            Edit::Attach { question: "map".into(), path: path.clone() },
            answer("map", Draft { attachments: vec![path], ..Draft::default() }),
            Edit::Skip { question: "sure".into(), question_version: 0 },
            Edit::Submit,
        ],
    );

    let mut pending = ask("b", two_questions(), None);
    edit(&mut pending, &[answer("colour", Draft::choosing(vec![1])), typed.clone()]);
    let mut cancelled = ask("c", json!({"question": "Drop it?", "dangerous": true}), None);
    edit(&mut cancelled, &[Edit::Cancel]);
    let mut timed_out =
        ask("d", json!({"questions": [{"id": "why", "question": "Why?"}]}), Some(1));
    edit(&mut timed_out, &[typed]);
    store.edit(&mut timed_out, &[Edit::Expire], &desk, now() + 1000).unwrap();

    let mut live =
        ask("e", json!({"wait": false, "questions": [storage(), backups(), colour()]}), None);
    let choose = |question, option| answer(question, Draft::choosing(vec![option]));
    edit(
        &mut live,
        &[
            choose("db", 0),
            choose("backup", 1),
            choose("db", 1),
            note(None, "keep it small"),
            Edit::SendNote { question: None },
        ],
    );
    call(home, json!({"interview": live.id, "withdraw": [{"id": "colour", "reason": "No UI"}]}));

    let patch = "--- a/tide.rs\n+++ b/tide.rs\n@@ -1,2 +1,2 @@\n fn cache() {\n-    minutes(5)\n+    minutes(60)\n";
    let mut corrected = ask(
        "f",
        json!({"title": "Cache", "questions": [
            {"id": "patch", "type": "review", "question": "Merge this?", "context": patch},
            {"id": "key", "type": "secret", "question": "Tide service key", "name": "TIDE_KEY"},
            colour(),
        ]}),
        None,
    );
    give_secret(&mut corrected, &desk);
    let comment = |first, last, text: &str| Edit::Comment {
        question: "patch".into(),
        lines: LineRange { first, last },
        text: text.into(),
        question_version: 0,
    };
    let comments = [comment(4, 4, "Name the unit"), comment(5, 6, "Too long")];
    edit(&mut corrected, &comments);
    let verdict =
        Draft { selected: vec![1], ..corrected.interview.entries[0].response.draft.clone() };
    edit(&mut corrected, &[answer("patch", verdict), choose("colour", 0), Edit::Submit]);
    let mut copy = store.start_correction(&corrected.id, now()).unwrap();
    edit(&mut copy, &[choose("colour", 2), note(Some("colour"), "I misread"), Edit::Submit]);

    home.write("shop/.env.local", "PORT=8080\n");
    let mut from_phone = ask_in(
        &home.path("shop"),
        "g",
        json!({"questions": [
            {"id": "key", "type": "secret", "question": "Map key", "name": "MAP_KEY", "into": ".env.local"},
            colour(),
        ]}),
        None,
    );
    give_secret(&mut from_phone, &phone);
    store.edit(&mut from_phone, &[choose("colour", 1), Edit::Submit], &phone, now()).unwrap();
    [
        ("submitted", submitted),
        ("pending", pending),
        ("cancelled", cancelled),
        ("timed_out", timed_out),
        ("live", live),
        ("corrected", corrected),
        ("from_phone", from_phone),
    ]
    .map(|(kind, record)| (kind, record.id.to_string()))
}
