//! Other machines' questions, in the inbox, the form and the commands.

mod edits;
mod kills;
mod outages;
mod setup;
mod ssh;
mod stranger;

use std::fs;
use std::net::TcpListener;
use std::process::Child;

use querent_answering::Role;
use serde_json::{Value, json};

use crate::person::{Person, fill};
use crate::support::*;

fn inbox(home: &Home) -> Pty {
    home.shell("exec \"$0\"", (110, 30))
}

/// An agent with no terminal, which waits only if an inbox is there.
fn asker(home: &Home, request: &Value) -> Child {
    home.write("request.json", request.to_string());
    home.start(&["ask", "request.json", "--json"])
}

fn answers(asker: Child) -> Value {
    Output::of(asker).json()["answers"].take()
}

/// Has an agent on each store ask the same, and answers each with its machine's name.
fn answers_three_stores(inbox: &Pty, stores: [(&str, &Home); 3]) {
    let askers = stores.map(|(name, home)| {
        home.awaits_inbox(true);
        let asker = asker(home, &json!([format!("Who is {name}?")]));
        match name == stores[0].0 {
            true => inbox.armed("Type your answer").escapes_to("1 pending"),
            false => inbox.sees(&format!("Who is {name}?")),
        };
        asker
    });
    for (name, _) in &stores[..2] {
        let question = format!("Who is {name}?");
        inbox
            .armed("type to filter")
            .send(name)
            .sees(&format!("/{name}"))
            .sees(&format!("❯ {question}"))
            .send("\r");
        inbox
            .armed("Type your answer")
            .send(&format!("I am {name}\r"))
            .sees(&format!("Sent: {question}"));
    }
    let last = stores[2].0;
    inbox.armed("Type your answer").sees(&format!("shell  {last}  project"));
    inbox.send(&format!("I am {last}\r")).sees("No questions are waiting");
    for (asker, (name, _)) in askers.into_iter().zip(stores) {
        assert_eq!(answers(asker)[0]["text"], format!("I am {name}"));
    }
}

#[test]
fn agents_on_three_stores_are_answered_from_one_inbox_that_a_dead_machine_does_not_hold_up() {
    let home = Home::new().with("USER", "ada");
    let [alpha, beta] =
        ["alpha", "beta"].map(|name| Remote::through(&home, name, "USER=far exec \"$@\""));
    let _hung = Remote::through(&home, "hung", "read -r never");
    let mut inbox = inbox(&home);
    answers_three_stores(&inbox, [("local", &home), ("alpha", &alpha.home), ("beta", &beta.home)]);
    let by = &alpha.home.run(&["log", "--json"]).json()[0]["by"];
    assert!(by.as_str().unwrap().starts_with("ada@"), "{by}");

    inbox.sees("─ Inbox ──").send("\t").sees("Recent").sees("❯ Who is beta?");
    inbox.send(CTRL_C);
    inbox.ends();
    alpha.home.awaits_inbox(false);
}

#[test]
fn opening_an_interview_does_not_interrupt_the_inboxes_presence_on_its_machine() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let inbox = inbox(&home);
    far.awaits_inbox();
    let announced = || {
        let files = fs::read_dir(far.home.path("~/querent/presence")).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(names.filter(|name| name.starts_with("inbox-") && name.ends_with(".lock")))
    };
    let before = announced();
    let id = far.home.leave_pending(&colour());
    inbox.armed("2. Green");
    far.home.awaits_role(Role::Viewer(&id.into()), true);
    assert_eq!((before.len(), &before), (1, &announced()));
}

#[test]
fn the_commands_take_another_machines_ids_and_count_as_nobody_there() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let own = far
        .home
        .leave_pending(&json!([colour(), {"id": "shot", "type": "image", "question": "Shot?"}]));
    let id = far.id(&own);
    home.leave_pending(&colour());
    let listed = eventually(|| "both".into(), || Some(home.pending()).filter(|it| it.len() == 2));
    assert!(listed.iter().any(|it| it["id"] == *id));
    assert!(home.run(&["list"]).out.contains(&format!("{id}  shell (not waiting)")));

    far.home.leave_pending(&json!(["And?"]));
    eventually(
        || "the count".into(),
        || (home.run(&["status"]).out == "3 waiting\n").then_some(()),
    );
    assert_eq!(home.run(&["status", "--json"]).json()["offline"], json!([]));
    assert_eq!(Output::of(asker(&far.home, &json!(["Anybody?"]))).code, 5);

    assert!(home.run(&["show", &id]).out.contains(&format!("`querent wait {own}` on box")));
    home.write("notes.png", "not an image");
    assert!(home.run(&["answer", &id, "shot=notes.png"]).err.contains("is not a PNG"));
    // Bytes may follow an image's end, and these make it several parts long.
    let image = [IMAGE, &vec![7; 700_000]].concat();
    home.write("shot.gif", &image);
    let result = home.run(&["answer", &id, "colour=Blue", "shot=shot.gif", "--json"]).json();
    assert_eq!(json!([result["id"], result["status"]]), json!([id, "submitted"]));
    let there = far.home.run(&["show", &own, "--json"]).json();
    let copy = there["answers"][1]["attachments"][0].as_str().unwrap();
    assert!(copy.starts_with(far.home.path("~/querent").to_str().unwrap()));
    assert!(fs::read(copy).unwrap() == image);
    assert!(home.run(&["show", &id]).out.contains("Which colour?: Blue"));
    assert!(home.run(&["answer", &id, "colour=Red"]).err.contains("already submitted"));
    let page = home.run(&["export", &id, "--to", "saved"]).out;
    assert!(fs::read(page.trim().replace("index.html", "images/shot.gif")).unwrap() == image);

    assert_eq!(home.run(&["show", "box:nosuch"]).code, 2);
    assert_eq!(home.run(&["show", "other:nosuch"]).code, 2);
    assert!(home.run(&["wait", &id]).err.contains(&format!("run this on box, with the id {own}")));
}

#[test]
fn a_live_interview_goes_on_in_plain_prompts_and_a_sent_one_is_corrected() {
    let home = Home::new().with("TERM", "dumb");
    let far = Remote::of(&home, "box");
    let live = json!({"wait": false, "questions": [{"id": "why", "question": "Why?"}]});
    let own = far.home.leave_pending(&live);
    let prompts = home.shell(&format!("exec \"$0\" inbox {}", far.id(&own)), (100, 40));
    prompts.sees("Why?").sees("> ").send("because\r");
    far.home.stored("because");
    far.home.leave_pending(
        &json!({"interview": own, "questions": [{"id": "how", "question": "How so?"}]}),
    );
    prompts.sees("Press Enter to go on").send("\r").sees("How so?");
    drop(prompts);

    let own = far.home.leave_pending(&colour());
    far.home.run(&["answer", &own, "colour=Red"]);
    let person = Person::at(&home);
    let copy = person.corrects(&far.id(&own));
    person.submits(&copy, json!([fill("colour", json!({"selected": [2]}))]));
    assert_eq!(person.progress(&copy)["correction"]["original"], far.id(&own));
    assert!(far.home.run(&["show", &own]).out.contains("Blue"));
    let amending = home.shell(&format!("exec \"$0\" amend {}", far.id(&own)), (100, 40));
    amending.sees("Which colour?").sees("Blue");
    // The agent knows only its own store's id.
    let notice = person.progress(&copy)["correction"].to_string();
    assert!(notice.contains(&format!("querent wait {own}")), "{notice}");
}

#[test]
fn a_scripts_long_list_crosses_the_link() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let options =
        Vec::from_iter((0..querent_core::limits::SCRIPT_OPTIONS).map(|it| format!("v{it}")));
    let mut arguments = vec!["choose", "--ui", "inbox", "Which tag?"];
    arguments.extend(options.iter().map(String::as_str));
    let script = far.home.start(&arguments);
    let answered = home.run(&["answer", &far.id(&far.home.pending_id()), "q1=v777"]);
    assert_eq!(answered.code, 0, "{}", answered.err);
    assert_eq!(Output::of(script).out, "v777\n");
}

#[test]
fn a_reviews_comments_cross_the_link() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    far.home.write("plan.md", "# Plan\n\nDrop the table.\n");
    let review = json!({"id": "plan", "type": "review", "question": "Go?", "file": "plan.md"});
    let own = far.home.leave_pending(&review);
    let (person, id) = (Person::at(&home), far.id(&own));
    let lines = json!({"first": 3, "last": 3});
    person.edits(
        &id,
        json!([{"edit": "comment", "question": "plan", "lines": lines, "text": "Keep it"}]),
    );
    let mut draft = person.fields(&id)[0]["draft"].take();
    draft["selected"] = json!([1]);
    person.submits(&id, json!([fill("plan", draft)]));
    let comment = &far.home.run(&["show", &own, "--json"]).json()["answers"][0]["comments"][0];
    assert_eq!(json!([comment["quote"], comment["text"]]), json!(["Drop the table.", "Keep it"]));
}

#[test]
fn a_paired_phone_counts_on_a_machine_that_is_added_later_until_it_is_revoked() {
    let home = Home::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let settings = format!("[devices]\nurl = 'http://127.0.0.1:{port}'\nport = {port}");
    home.write("~/querent/config.toml", settings);
    let person = Person::at(&home);
    let link = home.run(&["pair", "--print"]).out;
    let (origin, secret) = link.trim().split_once("/#pair=").unwrap();
    let pairing = ureq::post(format!("{origin}/pair")).content_type("application/json");
    let offer = json!({"secret": secret, "name": "phone"}).to_string();
    pairing.config().proxy(None).build().send(offer).unwrap();
    home.awaits_role(Role::Device, true);

    let far = Remote::of(&home, "box");
    far.home.awaits_role(Role::Device, true);
    far.home.awaits_inbox(false);
    let (asker, id) = (asker(&far.home, &colour()), far.id(&far.home.pending_id()));
    person.submits(&id, json!([fill("colour", json!({"selected": [2]}))]));
    assert_eq!(answers(asker)[0]["selected"][0]["label"], "Blue");
    assert_eq!(home.run(&["devices", "remove", "phone"]).code, 0);
    far.home.awaits_role(Role::Device, false);
}

#[test]
fn the_inbox_raises_the_alert_for_another_machines_question() {
    let home = Home::new()
        .with("DISPLAY", ":0")
        .with_fake_program("notify-send", "echo \"$@\" >~/notified");
    let home = home.with_fake_program("osascript", "echo \"$@\" >~/notified");
    let settings = "[alerts]\nnotify = true\nnotify_delay = 0\ncommand = 'echo \"$QUERENT_ID in $PWD.\" >~/ran'";
    home.write("~/querent/config.toml", settings);
    let far = Remote::of(&home, "box");
    let inbox = inbox(&home);
    far.awaits_inbox();
    let id = far.id(&far.home.leave_pending(&colour()));
    home.finds("~/notified", "An agent in project on box is waiting");
    let root = home.path("~/").canonicalize().unwrap();
    home.finds("~/ran", &format!("{id} in {}.", root.display()));
    inbox.until("the title's count", |_| inbox.written().contains("(1) Querent"));
}
