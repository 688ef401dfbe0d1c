//! How pi loads the extension.

use crate::support::*;

const ENTRY: &str = "~/.pi/agent/extensions/querent/querent.mjs";

/// With a cache of its own, which shows what pi transpiles.
fn uncached() -> Pi {
    let home = Home::new();
    let caches = home.write("~/tmp/.keep", "").with_file_name("");
    Pi::within(home.with("TMPDIR", caches))
}

fn transpiled(pi: &Pi) -> usize {
    std::fs::read_dir(pi.home.path("~/tmp/jiti")).map_or(0, Iterator::count)
}

#[test]
fn it_loads_without_babel_and_a_reload_takes_up_a_new_version() {
    let pi = uncached();
    let terminal = pi.start(&["go"], (100, 30));
    pi.model.turn().finish();
    terminal.sees("Understood.");
    let installed = std::fs::read_to_string(pi.home.path(ENTRY)).unwrap();
    pi.home.write(ENTRY, installed.replace("No questions are waiting.", "A newer version."));
    terminal.send("/reload\r").sees("Reloaded").send("/questions\r").sees("A newer version.");
    assert_eq!(transpiled(&pi), 0);
}

#[test]
fn it_asks_in_a_pi_whose_files_it_cannot_find() {
    let pi = uncached();
    let cli = std::fs::canonicalize(pi.command(&[]).get_program()).unwrap();
    pi.home.write("elsewhere.mjs", format!("import {cli:?};"));
    let terminal = Pty::start(pi.home.command("node", &["elsewhere.mjs", "go"]), (100, 30));
    pi.model.turn().ask(&[&colour()]);
    terminal.armed("Which colour?").send("3\r");
    assert_eq!(pi.model.turn().finish(), ["Which colour?: Blue"]);
    assert_eq!(transpiled(&pi), 1);
}
