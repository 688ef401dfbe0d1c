//! The far side is not trusted: what it sends is checked, and it is told nothing of this machine.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::inbox;
use crate::person::Person;
use crate::support::*;

/// The update that a real link sends for this call.
fn update_for(request: &Value) -> Value {
    let home = Home::new();
    home.leave_pending(request);
    let mut link = home.start(&["link"]);
    let watch = json!({"has_inbox": false, "has_device": false, "viewed": [], "followed": []});
    let hello = json!({"hello": {"client": "test", "attempt": 1, "watch": watch}});
    writeln!(link.stdin.as_mut().unwrap(), "{hello}").unwrap();
    let lines = BufReader::new(link.stdout.as_mut().unwrap()).lines();
    let line = lines.map(Result::unwrap).find(|line| line.starts_with("{\"record\"")).unwrap();
    link.wait().unwrap();
    serde_json::from_str::<Value>(&line).unwrap()["record"].take()
}

/// A machine that sends these updates, and writes down what it is told.
fn sending(home: &Home, name: &str, updates: &[Value]) -> Remote {
    let remote = Remote::through(home, name, "cat lines; cat 3>&1 >>told");
    let ids: Vec<&Value> = updates.iter().map(|it| &it["id"]).collect();
    let messages = updates.iter().map(|it| json!({"record": it}));
    let messages = messages.chain([json!({"listed": {"open": ids, "damaged": []}})]);
    let lines: String = messages.map(|it| format!("{it}\n")).collect();
    remote.home.write("~/lines", format!("querent-link 1 0.2.0\n{lines}"));
    remote
}

#[test]
fn its_text_is_cleaned_and_what_breaks_a_rule_is_not_shown() {
    let (home, honest) = (Home::new(), update_for(&colour()));
    let [mut noisy, mut broken, mut escaping] = [(); 3].map(|()| honest.clone());
    noisy["entries"][0]["question"]["question"] = "Fine\x1b]52;c;aGk=\x07\u{202e}?".into();
    noisy["asker"]["project_name"] = "two\nlines\x1b[2J".into();
    noisy["asker"]["machine"] = "your-laptop".into();
    broken["id"] = "broken".into();
    broken["entries"][0]["response"]["draft"]["selected"] = json!([9]);
    escaping["id"] = "../../up".into();
    let _far = [sending(&home, "box", &[noisy, broken]), sending(&home, "bad", &[escaping])];
    let inbox = inbox(&home);
    inbox.armed("Fine?").sees("shell  box  two lines").escapes_to("1 pending");
    inbox.sees("box:broken cannot be shown here").sees("bad is offline");
    assert!(!inbox.written().contains("]52;") && !inbox.written().contains('\u{202e}'));
}

#[test]
fn its_paths_are_not_opened_here_and_ours_do_not_go_there() {
    let home = Home::new();
    let (image, style) = (home.write("private.gif", IMAGE), home.write("private.css", "secret{}"));
    home.write(".querent.toml", "web.theme = 'tufte'");
    let local = home.leave_pending(&json!(["A local question?"]));
    let mut update = update_for(&json!({"id": "shot", "type": "image", "question": "Shot?"}));
    update["asker"]["folder"] = json!(home.path(""));
    update["meta"]["theme_overrides"] = json!({"web.light_css": style, "web.mode": "dark"});
    update["entries"][0]["response"]["unfinished"] = json!({"path": image});
    let far = sending(&home, "box", std::slice::from_ref(&update));
    let (person, id) = (Person::at(&home), far.id(update["id"].as_str().unwrap()));
    let _page = person.opens_inbox();

    assert_eq!(person.fields(&id)[0]["unfinished"]["path"], "");
    let looks = person.reads(&format!("appearance?id={id}"));
    assert_eq!(
        json!([looks["theme"], looks["lightCss"], looks["mode"]]),
        json!(["default", "", "dark"])
    );
    person.reads("history?words=mywords&most=5");
    let path = json!({"edit": "typePath", "question": "shot", "text": "/my/own/path"});
    person.edits(&id, json!([path, {"edit": "note", "question": "shot", "text": "for box"}]));
    assert_eq!(person.fields(&id)[0]["unfinished"]["path"], "/my/own/path");
    let told = far.home.finds("~/told", "for box");
    for private in [&local, "local question", "mywords", "/my/own/path"] {
        assert!(!told.contains(private), "{private} in {told}");
    }
}
