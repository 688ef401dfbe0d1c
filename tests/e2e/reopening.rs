//! Asking again from a snapshot or a recovery file brings back just what was saved.

use std::fs;

use serde_json::{Value, json};

use crate::person::{Person, backdate, fill, mark};
use crate::support::*;

fn reopen(home: &Home, file: &str) -> String {
    let asked = home.run(&["ask", file, "--no-wait", "--json"]);
    asked.json()["id"].as_str().unwrap().to_owned()
}

/// Lets the interview time out, and returns its recovery file.
fn recovery_file(home: &Home, id: &str) -> String {
    backdate(home, id, 61);
    assert_eq!(home.run(&["wait", id]).code, 4);
    let file = fs::read_dir(home.path("~/recovery")).unwrap().next().unwrap().unwrap().path();
    file.to_str().unwrap().to_owned()
}

fn home() -> Home {
    let home = Home::new();
    home.write("~/querent/config.toml", "timeout = 3600\nsnapshots.recovery_folder = '~/recovery'");
    home
}

#[test]
fn a_snapshot_is_reopened_by_the_address_that_a_browser_shows() {
    let home = Home::new();
    home.write("~/querent/config.toml", "snapshots.folder = '~/my snapshots'");
    let page = home.run(&["export", &home.leave_pending(&json!(["Why?"]))]).out;
    let id = reopen(&home, &format!("file://{}", page.trim().replace(' ', "%20")));
    assert_eq!(home.run(&["show", &id, "--json"]).json()["answers"][0]["question"], "Why?");
}

#[test]
fn a_snapshot_wins_over_later_drafts_which_stay_where_they_are() {
    let home = home().with("QUERENT_ASKER", "agent");
    let (id, person) = (home.leave_pending(&two_questions()), Person::at(&home));
    person.edits(&id, json!([fill("why", json!({"text": "saved"}))]));
    let snapshot = person.saves(&id);
    person.edits(&id, json!([fill("why", json!({"text": "later"}))]));
    let reopened = reopen(&home, &snapshot);
    let words = [&reopened, &id].map(|id| person.fields(id)[1]["draft"]["text"].clone());
    assert_eq!(words, ["saved", "later"]);
}

#[test]
fn skips_and_cleared_recommendations_come_back_as_they_were() {
    let home = home();
    let question = |id: &str, kind: &str| json!({"id": id, "type": kind, "question": id, "options": ["a", "b"], "recommended": "a"});
    let questions =
        [("skip", "single"), ("none", "multi"), ("chat", "single"), ("clear", "single")];
    let id = home.leave_pending(&questions.map(|(id, kind)| question(id, kind)).into());
    let person = Person::at(&home);
    let cleared = json!({"edit": "select", "question": "clear", "selected": []});
    let marks = [mark("skip", "skipped"), mark("none", "noOption"), mark("chat", "discuss")];
    person.edits(&id, json!([marks[0], marks[1], marks[2], cleared]));

    for file in [person.saves(&id), recovery_file(&home, &id)] {
        let reopened = reopen(&home, &file);
        let drafts = home.run(&["show", &reopened]).out;
        assert!(drafts.contains("skip: unconfirmed draft: skipped"), "{drafts}");
        let as_shown = |(field, (id, _)): (Value, (&str, &str))| json!({"edit": "fill", "question": id, "stance": field["stance"], "draft": field["draft"]});
        let fields = person.fields(&reopened).into_iter().zip(questions);
        person.submits(&reopened, fields.map(as_shown).collect());
        assert_eq!(
            home.run(&["wait", &reopened]).out,
            "skip: skipped\nnone: none of the options\nchat: wants to talk about this first\n\
             clear: unanswered\n"
        );
    }
}

#[test]
fn a_reopened_image_outlives_the_file_that_it_came_from() {
    let home = home();
    let id =
        home.leave_pending(&json!([{"id": "map", "type": "image", "question": "Map?"}, "Why?"]));
    home.write("map.gif", IMAGE);
    let panel = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    panel.armed("Map?").send("map.gif\r");
    home.stored("map.gif\"");
    drop(panel);
    let person = Person::at(&home);
    let snapshot = person.saves(&id);
    let reopened = [reopen(&home, &snapshot), reopen(&home, &recovery_file(&home, &id))];
    fs::remove_dir_all(std::path::Path::new(&snapshot).parent().unwrap()).unwrap();
    assert_eq!(home.run(&["forget", &id]).code, 0);

    for id in reopened {
        person.submits(&id, json!([fill("map", person.fields(&id)[0]["draft"].clone())]));
        let result = home.run(&["wait", &id, "--json"]).json();
        let path = result["answers"][0]["attachments"][0].as_str().unwrap();
        assert_eq!(fs::read(path).unwrap(), IMAGE);
    }
}
