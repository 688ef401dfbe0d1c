//! `querent remote`, and what it says when a link cannot be made.

use serde_json::json;

use crate::support::*;

#[test]
fn remotes_are_added_listed_checked_and_removed_and_a_project_can_name_none() {
    let home = Home::new().with_fake_program("ssh", "echo \"$@\" >~/ssh-arguments; exit 255");
    home.write(".querent.toml", "[remotes]\nevil = ['ssh']");
    home.write("remotes.json", r#"{"evil": ["ssh"]}"#);
    home.run(&["trust"]);
    home.run(&["list"]);
    assert_eq!(home.run(&["remote", "list", "--json"]).json(), json!([]));
    assert!(!home.path("~/ssh-arguments").exists());
    std::fs::remove_file(home.path(".querent.toml")).unwrap();

    for name in ["-oProxyCommand=x", "a:b", "../up", ""] {
        assert_eq!(home.run(&["remote", "add", name]).code, 2, "{name}");
    }
    let added = home.run(&["remote", "add", "me@devbox"]);
    assert!(added.code == 0 && added.err.contains("but it is offline"), "{added:?}");
    home.finds("~/ssh-arguments", "-T me@devbox querent link\n");
    assert_eq!(home.run(&["remote", "add", "me@devbox", "--", "other"]).code, 2);

    let far = Home::new();
    far.leave_pending(&colour());
    let command = Remote::command(&far, "echo Welcome; printf 'no line break'; exec \"$@\"");
    let added = home.run(&["remote", "add", "web", "--", &command[0], &command[1]]).err;
    assert!(added.contains("1 pending; its shell prints 2 lines first"), "{added}");
    let listed = format!("me@devbox  ssh -T me@devbox\nweb  sh {}\n", command[1]);
    assert_eq!(home.run(&["remote", "list"]).out, listed);
    let doctor = home.run(&["doctor"]);
    assert!(doctor.out.contains("FIX  remote      me@devbox: its command ended"), "{doctor:?}");
    assert!(doctor.out.contains("ok   remote      web: Querent"), "{doctor:?}");

    assert_eq!(home.run(&["remote", "remove", "me@devbox"]).code, 0);
    assert_eq!(home.run(&["remote", "remove", "me@devbox"]).code, 2);
    assert!(!home.run(&["doctor"]).out.contains("devbox"));
}

#[test]
fn each_way_in_which_a_link_fails_to_start_gets_its_advice() {
    let home = Home::new();
    let cases = [
        ("missing", "PATH=/nowhere; \"$@\"", "querent is not on its PATH"),
        ("old", "echo \"error: unrecognized subcommand 'link'\" >&2", "too old for a link"),
        ("newer", "echo querent-link 99 9.0.0; read -r _", "Querent 9.0.0, which cannot link"),
        ("twice", "exec querent \"$@\"", "Querent adds `querent link`"),
        ("deaf", "exec \"$@\" </dev/null", "must pass standard input on"),
        ("terminal", "printf 'querent-link 1 0.2.0\\r\\n'; read -r _", "gives it a terminal"),
        ("loud", "yes Welcome", "prints too much before Querent starts"),
        ("late", "echo querent-link 1 0.2.0; echo Mail; read -r _", "leave nothing running"),
        ("prompt", "echo Password: >/dev/tty || echo 'a password is required' >&2", "a password"),
        ("broken", "mkdir querent; yes | head -999 >querent/querent.db; exec \"$@\"", "is damaged"),
    ];
    let _far = cases.map(|(name, script, _)| Remote::through(&home, name, script));
    home.add_remote("typo", &["no-such-program".into()]);
    let mut terminal = home.shell("exec \"$0\" doctor >report", (80, 24));
    assert_eq!(terminal.ends(), 1);
    assert_eq!(terminal.written(), "");
    let report = home.finds("report", "cannot run no-such-program");
    for (name, _, advice) in cases {
        let line = report.lines().find(|line| line.contains(&format!(" {name}: ")));
        assert!(line.is_some_and(|line| line.contains(advice)), "{name} in\n{report}");
    }
}
