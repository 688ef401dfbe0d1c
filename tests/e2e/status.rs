//! How a person who is looking elsewhere learns that something waits.

use serde_json::json;

use crate::support::*;

fn writes(terminal: &Pty, codes: &str) {
    terminal.until(&format!("{codes:?}"), |_| terminal.written().contains(codes));
}

fn notifying(settings: &str) -> Home {
    let home = Home::new().with("SSH_TTY", "/dev/pts/0");
    home.write(
        "~/querent/config.toml",
        format!("[alerts]\nnotify = true\nnotify_delay = 0\n{settings}"),
    );
    home.with_fake_program("notify-send", "").with_fake_program("osascript", "")
}

#[test]
fn status_counts_what_has_open_questions_and_creates_no_store() {
    let home = Home::new();
    let none = home.run(&["status"]);
    assert_eq!((none.code, none.out + &none.err), (0, String::new()));
    assert_eq!(home.run(&["status", "--json"]).json()["waiting"], 0);
    assert!(!home.path("~/querent").exists());

    let id = home.leave_pending(&colour());
    let oldest = home.pending()[0]["createdAt"].clone();
    let live = json!({"wait": false, "questions": [{"id": "why", "question": "Why?"}]});
    let live = home.leave_pending(&live);
    let asker = home.ask(&json!(["And?"]), "");
    asker.sees("And?");
    assert_eq!(home.run(&["status"]).out, "3 waiting\n");
    let counts = json!({"waiting": 3, "askersWaiting": 1, "oldestCreatedAt": oldest});
    assert_eq!(home.run(&["status", "--json"]).json(), counts);

    home.run(&["answer", &id, "colour=Red"]);
    home.run(&["answer", &live, "why=so"]);
    let correction = home.shell(&format!("exec \"$0\" amend {id}"), (80, 24));
    correction.sees("correcting");
    assert_eq!(home.run(&["status"]).out, "1 waiting\n");
}

#[test]
fn an_open_inbox_counts_in_its_title_and_notifies_through_its_terminal() {
    let home = notifying("");
    let mut inbox = home.shell("exec \"$0\"", (80, 24));
    writes(&inbox, "\x1b[22;0t\x1b]0;Querent\x1b\\");
    home.leave_pending(&colour());
    writes(&inbox, "\x1b]0;(1) Querent\x1b\\");
    writes(&inbox, "\x1b]9;An agent in project is waiting. Question: Which colour?\x1b\\");
    inbox.armed("❯ 2. Green").send(CTRL_C);
    inbox.ends();
    let written = inbox.written();
    assert!(written.ends_with("\x1b[23;0t") && written.matches("\x1b[22;0t").count() == 1);
}

#[test]
fn an_askers_notification_takes_the_code_that_suits_the_terminal() {
    let request = json!({"question": "Fine?", "header": "a;b\x1b\\\x07c", "type": "confirm"});
    let osc777 = "]777;notify;An agent in project is waiting;Question: a,bc";
    let in_tmux = notifying("").with("TMUX", "none,1,0").with_fake_program("tmux", "echo foot");
    for (home, codes) in [
        (
            notifying("").with("TERM", "xterm-kitty"),
            ":p=body:e=1;UXVlc3Rpb246IGE7YmM=\x1b\\".into(),
        ),
        (notifying("notify_code = 'osc777'"), format!("\x1b{osc777}\x1b\\")),
        (in_tmux, format!("\x1bPtmux;\x1b\x1b{osc777}\x1b\x1b\\\x1b\\")),
    ] {
        writes(&home.ask(&request, ""), &codes);
    }
}
