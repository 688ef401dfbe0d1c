//! Where a call came from, shown to a person who is away from the agent.

use querent_core::Origin;
use querent_store::Store;
use serde_json::json;

use crate::support::*;

const CTRL_P: &str = "\x10";
const CTRL_X: &str = "\x18";
/// Stands in for a server whose panes and clients are in files.
const TMUX: &str = r#"echo "$*" >>~/tmux.log
case "$*" in *list-panes*) cat ~/panes;; *list-clients*) cat ~/clients;; esac"#;

fn in_tmux() -> Home {
    let home = Home::new().with_fake_program("tmux", TMUX);
    home.write("~/panes", "77 %30 other:one\n77 %3 work:api\n");
    home.write("~/clients", "/dev/pts/1\n");
    let server = format!("{},77,0", home.path("~/a,socket").display());
    home.with("TMUX", server).with("TMUX_PANE", "%3")
}

fn stored_origin(home: &Home, id: &str) -> Origin {
    let store = Store::open(&home.path("~/querent")).unwrap();
    store.get(&id.into()).unwrap().interview.meta.origin.clone()
}

#[test]
fn pi_passes_on_what_it_said_and_each_surface_away_from_it_shows_that() {
    let pi = Pi::within(in_tmux());
    let (home, terminal) = (&pi.home, pi.start(&["--name", "Fix login", "go"], (100, 30)));
    let said =
        format!("Firstly \x1b]0;owned\x07this.\n\n{}the **marmot** fails.", "and so ".repeat(80));
    pi.model.turn().call_after(Some(&said), "read", &[&json!({"path": "missing"})]);
    pi.model.turn().call_after(None, "ask_human", &[&colour()]);
    let id = home.pending_id();
    assert!(!terminal.armed("❯ 2. Green").screen().contains("tmux work:api"));

    let inbox = home.shell("exec \"$0\"", (80, 24));
    inbox.armed("❯ 2. Green").sees("Fix login · tmux work:api · ctrl+x go there").sees("fails.");
    inbox.send(CTRL_P).sees("Firstly this.").escapes_to("❯ 2. Green");
    inbox.escapes_to("1 pending").sees("Fix login · tmux work:api").sees("fails.");
    assert!(!inbox.written().contains("owned"));

    let plain = home.shell(&format!("TERM=dumb exec \"$0\" inbox {id}"), (200, 40));
    plain.sees("From Fix login, tmux work:api. /agent goes there.").sees("/said prints all of it.");
    plain.sees("Which colour?").send("/said\n").sees("The agent said: Firstly this.");
    assert!(!plain.written().contains('\x1b'));
    assert!(!home.finds("~/tmux.log", "list-panes").contains("switch-client"));
    plain.send("/agent\n").sees("tmux went to work:api.");

    // What it said before an answer does not lead up to the next question.
    home.run(&["answer", &id, "colour=Red"]);
    pi.model.turn().call_after(None, "ask_human", &[&json!({"question": "And why?"})]);
    terminal.sees("And why?");
    assert_eq!(stored_origin(home, &home.pending_id()).said, None);

    assert_eq!(home.run(&["forget", &id]).code, 0);
    let mut search = home.command("grep", &["-rq", "marmot", "../querent"]);
    assert_eq!(search.status().unwrap().code(), Some(1));
}

#[test]
fn a_key_goes_to_the_pane_of_a_shell_or_says_why_not() {
    let home = in_tmux();
    home.leave_pending(&colour());
    let inbox = home.shell("exec \"$0\"", (80, 24));
    inbox.armed("tmux work:api").send(CTRL_X).sees("tmux went to work:api.");
    let log = home.finds("~/tmux.log", "a,socket switch-client -t %3\n");
    assert!(!log.contains("display-popup"));

    home.write("~/panes", "77 %3 work:renamed\n");
    home.write("~/clients", "");
    inbox.escapes_to("1 pending").sees("tmux work:renamed");
    inbox.send(CTRL_X).sees("No terminal is attached to the agent's tmux");
    // A later server gives the same id to another pane.
    home.write("~/panes", "78 %3 work:api\n");
    inbox.send("\r").armed("❯ 2. Green").send(CTRL_X).sees("The agent's tmux pane is gone");
    assert_eq!(home.finds("~/tmux.log", "switch-client").matches("switch-client").count(), 1);
}

#[test]
fn a_repeated_call_and_a_later_one_bring_their_own_origin_to_the_same_interview() {
    let home = in_tmux().with("QUERENT_ASKER", "one");
    let id = home.leave_pending(&colour());
    let live = home.leave_pending(&json!({"wait": false, "questions": ["One?"]}));
    let home = home.with("TMUX_PANE", "%30");
    assert_eq!(home.leave_pending(&colour()), id);
    home.leave_pending(&json!({"interview": live, "questions": ["Two?"]}));
    for id in [id, live] {
        assert_eq!(stored_origin(&home, &id).pane.unwrap().id, "%30");
    }
}
