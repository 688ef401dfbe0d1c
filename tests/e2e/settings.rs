use serde_json::{Value, json};

use crate::support::*;

fn is_full(home: &Home) -> bool {
    home.run(&["schema"]).out.contains("requiresText")
}

#[test]
fn the_project_lies_over_the_persons_file_and_flags_over_both() {
    let home = Home::new();
    assert!(!is_full(&home));
    home.write("~/querent/config.toml", "schema = \"full\"\ntimeout = 1");
    assert!(is_full(&home));
    home.write(".querent.toml", "\u{feff}schema = \"small\"\r\n");
    assert!(!is_full(&home));

    let id =
        home.feed(&["ask", "-", "--no-wait", "--json", "--timeout", "0"], "[\"A?\"]").json()["id"]
            .clone();
    assert!(
        home.run(&["wait", id.as_str().unwrap(), "--max-wait", "1.2"]).out.starts_with("Pending")
    );
    assert!(home.feed(&["ask", "-", "--ui", "inbox"], "[\"B?\"]").out.starts_with("Timed out"));
}

#[test]
fn a_wrong_value_is_reported_by_name_and_the_rest_still_holds() {
    let home = Home::new();
    home.write(
        "~/querent/config.toml",
        "debounce_ms = \"soon\"\ncolor = 1\nschema = \"full\"\n[keys]\nnote = \"hyper+x\"",
    );
    let said = home.run(&["schema"]).err;
    for name in [
        "debounce_ms is ignored: expected a whole",
        "color is ignored: there is no such",
        "keys.note is ignored",
    ] {
        assert!(said.contains(name), "{said}");
    }
    assert!(is_full(&home));
    home.write("~/querent/config.toml", "schema = \"full\"\nnot toml");
    assert!(home.run(&["schema"]).err.contains("line 2") && !is_full(&home));
}

#[test]
fn a_no_break_space_is_a_space_between_words_and_stays_in_a_string() {
    let home = Home::new();
    let pasted =
        "schema\u{a0}=\u{a0}\"full\"\u{a0}\n[alerts]\n\u{a0}command =\u{a0}\"a\u{a0}b # c\"";
    home.write("~/querent/config.toml", pasted);
    assert!(is_full(&home));
    assert_eq!(home.run(&["config", "set", "debounce_ms", "50"]).code, 0);
    let shown = home.run(&["config"]);
    assert!(shown.err.is_empty() && shown.out.contains("a\u{a0}b # c"), "{shown:?}");
}

#[test]
fn a_project_lowers_a_guard_only_while_it_is_trusted_as_it_reads() {
    let home = Home::new();
    home.write(
        "request.json",
        json!({"question": "Drop?", "type": "confirm", "dangerous": true}).to_string(),
    );
    let yes_without_phrase = || home.feed(&["ask", "request.json", "--ui", "plain"], "1\n");
    home.write(".querent.toml", "danger_check = false\neditor = \"evil\"");
    let untrusted = yes_without_phrase();
    assert_eq!(untrusted.code, 3);
    assert_eq!(untrusted.err.matches("only after you run `querent trust`").count(), 2);

    assert!(home.run(&["trust"]).err.contains("It sets editor = \"evil\""));
    assert_eq!(yes_without_phrase().out, "Drop?: Yes\n");
    home.write(".querent.toml", "danger_check = false\neditor = \"worse\"");
    assert_eq!(yes_without_phrase().code, 3);
}

/// The value of a setting, and the name of the file that it came from.
fn setting(home: &Home, name: &str) -> (Value, String) {
    let row = home.run(&["config", name, "--json"]).json();
    let source = row["source"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    (row["value"].clone(), source)
}

#[test]
fn every_setting_of_the_replaced_tools_is_honoured_where_it_lies() {
    let home = Home::new();
    let theme = json!({"mode": "light", "name": "tufte", "lightPath": "l.css", "darkPath": "~/d.css", "toggleHotkey": "mod+K"});
    let interview = json!({"timeout": 90, "port": 19847, "browser": "firefox", "snapshotDir": "~/shots", "autoSaveOnSubmit": false, "generateModel": "a/b", "theme": theme});
    home.write(
        "~/.pi/agent/settings.json",
        json!({"theme": "dark", "interview": interview}).to_string(),
    );
    let questionnaire = json!({
        "browserEnabled": false, "browserAutoOpen": true, "browserMinQuestions": 3, "copyUrlToClipboard": false,
        "bellOnQuestion": false, "notificationOnQuestion": true, "notificationDelaySeconds": 5, "ttsOnQuestion": true,
        "onQuestionCommand": "true", "heartbeatWhileActive": true, "heartbeatIntervalMinutes": 1.5, "debounceMs": 100,
        "dangerCheckEnabled": false, "herdrReportBlocked": false,
    });
    home.write(
        "~/.pi/agent/ask-user-question.json",
        format!("\u{feff}// mine\r\n{questionnaire}\r\n"),
    );
    let grill = json!({"convergeKeywords": ["done"], "optionScrollThreshold": 4, "toggleShortcut": "alt+return"});
    home.write("~/.pi/agent/grill.config.json", grill.to_string());

    let shown = home.run(&["config", "--json"]);
    assert_eq!(shown.err, "");
    let rows = shown.json();
    let given = rows.as_array().unwrap().iter().filter(|row| row["source"] != "default");
    let given: Value =
        given.map(|row| (row["name"].as_str().unwrap(), row["value"].clone())).collect();
    let expected = json!({
        "interview.timeout": 90, "web.port": 19847, "web.browser": "firefox", "snapshots.folder": home.path("~/shots"),
        "snapshots.on_submit": "never", "assist.pi_model": "a/b", "web.mode": "light", "web.theme": "tufte",
        "web.light_css": home.path("l.css"), "web.dark_css": home.path("~/d.css"), "web.toggle_key": "mod+k",
        "web.beside_panel": false, "alerts.open_browser": true, "alerts.open_browser_from": 3, "alerts.copy_link": false,
        "alerts.bell": false, "alerts.notify": true, "alerts.notify_delay": 5, "alerts.speak": true, "alerts.command": "true",
        "alerts.heartbeat": true, "alerts.heartbeat_minutes": 1.5, "debounce_ms": 100, "danger_check": false, "alerts.herdr": false,
        "grill.converge_keywords": ["done"], "options_shown": 4, "keys.hide": ["alt+enter"],
    });
    assert_eq!(given, expected);

    home.write(
        ".pi/ask-user-question.json",
        r#"{"debounceMs": 150, "notificationDelaySeconds": 999}"#,
    );
    assert!(home.run(&["config"]).err.contains("notificationDelaySeconds is ignored: expected"));
    assert_eq!(setting(&home, "debounce_ms").0, 150);
    home.write("~/querent/config.toml", "debounce_ms = 200\nkeys.preset = 'pi-grill'");
    assert_eq!(setting(&home, "debounce_ms"), (json!(200), "config.toml".into()));
    assert_eq!(setting(&home, "keys.hide").0, json!(["alt+enter"]), "a preset keeps moved keys");
}

#[test]
fn the_replaced_tools_project_files_need_trust_too() {
    let home = Home::new();
    home.write(
        ".pi/settings.json",
        r#"{"interview": {"browser": "evil", "snapshotDir": "/x", "timeout": 5}}"#,
    );
    home.write(
        ".pi/ask-user-question.json",
        r#"{"onQuestionCommand": "evil", "dangerCheckEnabled": "false"}"#,
    );
    assert_eq!(home.run(&["config"]).err.matches("after you run `querent trust`").count(), 4);
    assert_eq!(setting(&home, "danger_check"), (json!(true), "default".into()));
    assert_eq!(setting(&home, "interview.timeout").0, 5);
    assert!(home.run(&["trust"]).err.contains("It sets onQuestionCommand = \"evil\""));
    assert_eq!(setting(&home, "web.browser"), (json!("evil"), "settings.json".into()));
    assert_eq!(setting(&home, "danger_check").0, false);
}

#[test]
fn config_changes_one_value_and_keeps_the_rest_of_the_file() {
    let home = Home::new();
    let before = "# mine\r\ntimeout = 5 # short\r\n\r\n[web]\r\nmode = 'dark'\r\n";
    let file = home.write("~/querent/config.toml", before);
    let text = || std::fs::read_to_string(&file).unwrap();
    for wrong in
        [["timeout", "soon"], ["colour", "red"], ["pi.tools", "bash"], ["keys.note", "hyper+x"]]
    {
        assert_eq!(home.run(&["config", "set", wrong[0], wrong[1]]).code, 2);
    }
    assert_eq!(text(), before);
    assert!(home.run(&["config", "set", "timeout", "9"]).out.starts_with("timeout = 9  # /"));
    home.run(&["config", "web.theme", "tufte"]);
    home.run(&["config", "unset", "web.mode"]);
    home.run(&["config", "pi.tools", "ask_user, interview"]);
    let after = "# mine\ntimeout = 9 # short\n\n[web]\ntheme = \"tufte\"\n\n[pi]\ntools = [\"ask_user\", \"interview\"]\n";
    assert_eq!(text(), after.replace('\n', "\r\n"));
}

#[test]
fn config_says_what_a_setting_means_and_which_one_a_wrong_name_is_close_to() {
    let home = Home::new();
    let theme = "web.theme = \"default\"  # default\n    The form's theme (default, tufte)\n";
    assert_eq!(home.run(&["config", "web.theme"]).out, theme);
    assert!(home.run(&["config"]).out.contains(theme));
    for (words, meant) in [
        ("timeot", Some("timeout")),
        ("alert.bell false", Some("alerts.bell")),
        ("unset theme", Some("web.theme")),
        ("alerts_notify true", Some("alerts.notify")),
        ("alerts.volume 3", None),
    ] {
        let refusal = home.run(&Vec::from_iter(["config"].into_iter().chain(words.split(' '))));
        let suggested = refusal.err.split("did you mean \"").nth(1);
        let suggested = suggested.and_then(|rest| rest.split('"').next());
        assert_eq!((refusal.code, suggested), (2, meant), "{refusal:?}");
    }
    home.write("~/querent/config.toml", "[web]\nprot = 1");
    assert!(home.run(&["config"]).err.contains("did you mean \"web.port\"?"));
}

#[test]
fn setting_a_value_in_a_project_never_trusts_a_strangers_lines() {
    let home = Home::new();
    home.run(&["config", "--project", "editor", "nano"]);
    assert_eq!(setting(&home, "editor"), (json!("nano"), ".querent.toml".into()));
    assert!(
        home.run(&["config", "editor", "vim"]).err.contains("saved, but here editor comes from")
    );
    home.write(".querent.toml", "alerts.command = 'evil'");
    home.run(&["config", "--project", "mouse", "false"]);
    assert_eq!(setting(&home, "mouse").0, false);
    assert_eq!(setting(&home, "alerts.command").0, Value::Null);
}

#[test]
fn a_link_gives_a_project_neither_anothers_trust_nor_its_text() {
    let home = Home::new();
    let ours = "editor = './edit'";
    let files = [
        home.write("~/other/.querent.toml", ours),
        home.write("~/other/.pi/ask-user-question.json", r#"{"onQuestionCommand": "./notify"}"#),
    ];
    for file in &files {
        assert_eq!(home.run(&["trust", file.to_str().unwrap()]).code, 0);
    }
    for name in [".querent.toml", ".pi"] {
        std::os::unix::fs::symlink(home.path("~/other").join(name), home.path(name)).unwrap();
    }
    assert_eq!(home.run(&["config"]).err.matches("after you run `querent trust`").count(), 2);
    assert!(home.run(&["config", "--project", "mouse", "false"]).err.contains("it is a link"));
    assert_eq!(std::fs::read_to_string(home.path(".querent.toml")).unwrap(), ours);
}
