use serde_json::json;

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
