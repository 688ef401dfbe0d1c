//! Writing an answer in the person's own editor.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use nix::sys::signal::SIGKILL;
use querent_store::Store;
use serde_json::json;

use crate::support::*;

/// An Enter just after the editor has ended counts as a bounce of its last key, so End comes first.
const END_AND_ENTER: &str = "\x1b[F\r";

#[test]
fn the_editor_gets_the_terminal_and_its_text_comes_back() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo in the editor; read line; printf '\\n%s\\n' \"$line\" >>\"$1\"");
    let mut terminal = home.ask(&json!(["Why?"]), "");
    terminal.armed("Why?").send("first").send(CTRL_G).sees("in the editor");
    assert!(terminal.is_restored());
    terminal.send("second\n").sees("❯ first\n   second").send(END_AND_ENTER);
    assert_eq!((terminal.ends(), home.result().as_str()), (0, r#"Why?: wrote "first\nsecond""#));
}

#[test]
fn writing_in_the_editor_holds_off_the_askers_time_out() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo in the editor; read line; echo slowly >\"$1\"");
    home.write("request.json", "[\"Why?\"]");
    let asker = home.start(&["ask", "request.json", "--ui", "inbox", "--timeout", "4"]);
    let id = home.pending_id();
    let inbox = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    inbox.armed("Type your answer").send(CTRL_G).sees("in the editor");
    let store = Store::open(&home.path("~/querent")).unwrap();
    let active_at = || store.get(&id.as_str().into()).unwrap().interview.active_at;
    let deadline = active_at() + 4000;
    eventually(|| "activity past the time-out".into(), || (active_at() > deadline).then_some(()));
    inbox.send("\n").sees("slowly").send(END_AND_ENTER);
    assert_eq!(Output::of(asker).out, "Why?: wrote \"slowly\"\n");
}

#[test]
fn what_was_saved_is_kept_when_the_editor_then_fails() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo saved first >\"$1\"; exit 1");
    let mut terminal = home.ask(&json!(["Why?"]), "");
    terminal.armed("Why?").send(CTRL_G).sees("What you had saved is kept");
    terminal.sees("❯ saved first").send(END_AND_ENTER);
    assert_eq!((terminal.ends(), home.result().as_str()), (0, r#"Why?: wrote "saved first""#));
}

#[test]
fn the_editors_file_is_private_and_each_save_outlives_a_kill_until_it_is_forgotten() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo half written >\"$1\"; echo \"$1\" >name; read line");
    let mut terminal = home.ask(&json!(["Why?"]), "");
    terminal.armed("Why?").send(CTRL_G);
    let name = home.finds("name", "\n");
    let file = Path::new(name.trim());
    assert_eq!(file.parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    let id = home.stored("half written");
    kill(terminal.pid(), SIGKILL);
    terminal.ends();
    assert!(file.exists() && home.run(&["show", &id]).out.contains("half written"));
    assert_eq!(home.run(&["forget", &id]).code, 0);
    assert!(!file.exists());
}
