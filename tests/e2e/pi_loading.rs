//! How pi loads the extension.

use crate::support::*;

const ENTRY: &str = "~/.pi/agent/extensions/querent/querent.mjs";

#[test]
fn a_reload_takes_up_a_new_version() {
    let pi = Pi::new();
    let terminal = pi.start(&[], (100, 30));
    terminal.pi_has_started().send("/grill-stop\r").sees("No questions are waiting.");
    let installed = std::fs::read_to_string(pi.home.path(ENTRY)).unwrap();
    pi.home.write(ENTRY, installed.replace("No questions are waiting.", "A newer version."));
    terminal.send("/reload\r").sees("Reloaded").send("/questions\r").sees("A newer version.");
}

#[test]
fn loading_does_not_run_the_binary() {
    let pi = Pi::within(Home::new().with_fake_program("spy", r#"echo "$@" >>"$HOME/ran""#));
    let (installed, spy) = (pi.home.finds(ENTRY, BINARY), pi.home.path("~/bin/spy"));
    pi.home.write(ENTRY, installed.replace(BINARY, spy.to_str().unwrap()));
    let terminal = pi.start(&[], (100, 30));
    terminal.pi_has_started().send("/grill-stop\r").sees("No questions are waiting.");
    assert!(!pi.home.path("~/ran").exists());

    terminal.send("hello\r");
    pi.home.finds("~/ran", "bridge --tools");
}
