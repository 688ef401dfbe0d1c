//! Exporting, saving on submit, recovery files, and asking again from any of them.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{BINARY, Home, IMAGE, Pi, colour, eventually, two_questions};

const SNAPSHOTS: &str = "~/.pi/interview-snapshots";
const RECOVERY: &str = "~/.pi/interview-recovery";

/// Somebody who has pi gets pi-interview's folders.
fn home_with_pi() -> Home {
    let home = Home::new();
    fs::create_dir(home.path("~/.pi")).unwrap();
    home
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|it| it.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn export(home: &Home, args: &[&str]) -> PathBuf {
    let exported = home.run(&[&["export"], args].concat());
    assert_eq!(exported.code, 0, "{exported:?}");
    exported.out.trim_end().into()
}

/// Asks from a file without waiting, and shows the new interview as it stands.
fn reopened(home: &Home, file: &Path) -> Value {
    let pending = home.run(&["ask", file.to_str().unwrap(), "--no-wait", "--json"]).json();
    home.run(&["show", pending["id"].as_str().unwrap(), "--json"]).json()
}

#[test]
fn an_export_is_private_named_safely_and_reopens_unsent_without_its_originals() {
    let home = home_with_pi();
    home.write(".git/HEAD", "ref: refs/heads/fix/tides\n");
    let originals = [home.write("a/bay.gif", IMAGE), home.write("b/bay.gif", IMAGE)];
    home.write("notes.gif", "not an image");
    let map = json!({"id": "map", "type": "image", "question": "Map?",
        "context": "![Bay](a/bay.gif) ![Notes](notes.gif)"});
    let id = home.leave_pending(&json!({"title": "../Set $(up)", "questions": [colour(), map]}));
    assert_eq!(home.run(&["answer", &id, "colour=Blue", "map=b/bay.gif"]).code, 0);

    let (first, page) = (export(&home, &[&id]), export(&home, &[&id]));
    assert_ne!(first, page);
    let folder = page.parent().unwrap();
    assert_eq!(folder.parent().unwrap(), home.path(SNAPSHOTS));
    let name = folder.file_name().unwrap().to_str().unwrap();
    let pattern = name.replace(|c: char| c.is_ascii_digit(), "0");
    assert_eq!(pattern, "set-up-project-fix-tides-0000-00-00-000000-submitted");
    assert_eq!(names_in(&folder.join("images")), ["bay-2.gif", "bay.gif"]);
    for path in [folder, &page, &folder.join("images/bay.gif")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }

    originals.iter().for_each(|path| fs::remove_file(path).unwrap());
    let shown = reopened(&home, folder);
    assert_eq!((&shown["status"], &shown["repairs"]), (&json!("pending"), &json!([])));
    assert_eq!(shown["answers"][0]["status"], "unanswered");
    assert_eq!(shown["answers"][0]["unconfirmed"]["selected"][0]["label"], "Blue");
    let attachment = shown["answers"][1]["unconfirmed"]["attachments"][0].as_str().unwrap();
    assert_eq!(fs::read(attachment).unwrap(), fs::read(folder.join("images/bay.gif")).unwrap());
    let checked = home.run(&["check", page.to_str().unwrap()]).out;
    assert!(checked.contains(folder.join("images/bay-2.gif").to_str().unwrap()), "{checked}");
}

#[test]
fn export_takes_another_folder_and_says_what_went_wrong() {
    let home = home_with_pi();
    let id = home.leave_pending(&two_questions());
    let page = export(&home, &[&id, "--to", "kept"]);
    assert!(page.is_absolute() && page.is_file());
    assert!(names_in(&home.path("kept"))[0].starts_with("interview-project-nogit-"));

    home.write("file", "");
    let failed = home.run(&["export", &id, "--to", "file/kept"]);
    assert!(failed.code == 1 && failed.err.contains("cannot save a snapshot in file/kept"));
    assert_eq!(home.run(&["export", "nosuch"]).code, 2);
    home.write("page.html", "<p>Hello</p>");
    let refused = home.run(&["ask", "page.html"]);
    assert!(refused.code == 2 && refused.err.contains("holds no saved interview"), "{refused:?}");
}

#[test]
fn a_submit_is_saved_once_if_the_settings_say_so_and_never_fails_for_it() {
    let home = home_with_pi();
    let submit_and_collect = |settings: &str| {
        home.write("~/querent/config.toml", settings);
        let id = home.leave_pending(&two_questions());
        home.run(&["answer", &id, "colour=Red"]);
        home.run(&["wait", &id]);
        let collected = home.run(&["wait", &id]);
        assert_eq!(collected.code, 0);
        (names_in(&home.path(SNAPSHOTS)).len(), collected.err)
    };
    assert_eq!(submit_and_collect("").0, 0);
    assert_eq!(submit_and_collect("snapshots.on_submit = 'always'").0, 1);
    let (_, said) = submit_and_collect(
        "snapshots.on_submit = 'always'\nsnapshots.folder = '~/querent/config.toml'",
    );
    assert!(said.contains("cannot save a snapshot"), "{said}");
}

#[test]
fn a_snapshot_reopens_in_the_panel_and_attaches_only_its_own_images() {
    let home = home_with_pi();
    let outside = home.write("private.gif", IMAGE);
    home.write("saved/images/own.gif", IMAGE);
    home.write("saved/images/text.gif", "not an image");
    symlink(&outside, home.path("saved/images/link.gif")).unwrap();
    let attachments =
        json!(["images/own.gif", "images/text.gif", "images/link.gif", "../private.gif", outside]);
    let data = json!({"questions": [colour()],
        "savedAnswers": [{"id": "colour", "value": "Blue", "attachments": attachments}]});
    home.write("saved/index.html", format!("<script id=\"pi-interview-data\">{data}</script>"));

    let mut pty = home.shell("exec \"$0\" ask saved/index.html --json >result", (80, 24));
    pty.armed("Which colour?").send("\r");
    assert_eq!(pty.ends(), 0);
    let result: Value = serde_json::from_str(&home.result()).unwrap();
    assert_eq!(result["answers"][0]["selected"][0]["label"], "Blue");
    let [copy] = &result["answers"][0]["attachments"].as_array().unwrap()[..] else {
        panic!("{result}")
    };
    let copy = Path::new(copy.as_str().unwrap());
    assert!(copy.starts_with(home.path("~/querent/attachments")) && copy.ends_with("own.gif"));
    assert_eq!(result["repairs"].as_array().unwrap().len(), 4);
}

#[test]
fn a_time_out_leaves_a_recovery_file_and_clears_only_old_ones() {
    let home = home_with_pi();
    let yesterday = jiff::ZonedDateTime::now().date().yesterday().unwrap();
    let recent = format!("{yesterday}_093000_app_main_65bec3f4.json");
    let kept = ["2020-01-02_093000_app_main_65bec3f4.json.bak", "2020-01-02_notes.json", &recent];
    for name in kept.iter().chain(&["2020-01-02_093000_app_main_65bec3f4.json"]) {
        home.write(&format!("{RECOVERY}/{name}"), two_questions().to_string());
    }
    let mut request = two_questions();
    request["savedAnswers"] = json!([{"id": "why", "value": "the sea"}]);
    let theirs = home.write(&format!("{RECOVERY}/{recent}"), request.to_string());
    let ended =
        home.run(&["ask", theirs.to_str().unwrap(), "--ui", "inbox", "--timeout", "1", "--json"]);
    assert_eq!(ended.json()["status"], "timed_out");

    let names = names_in(&home.path(RECOVERY));
    assert_eq!((&names[..3], names.len()), (&kept.map(String::from)[..], 4));
    let id = ended.json()["id"].as_str().unwrap().to_owned();
    assert!(names[3].ends_with(&format!("_project_nogit_{id}.json")), "{names:?}");
    fs::rename(home.path(RECOVERY).join(&names[3]), home.path("again.json")).unwrap();
    let shown = reopened(&home, &home.path("again.json"));
    assert_eq!(shown["answers"][1]["unconfirmed"]["text"], "the sea");
}

#[test]
fn a_submit_in_pi_is_saved_too() {
    let pi = Pi::new();
    pi.home.write("~/querent/config.toml", "snapshots.on_submit = 'always'");
    let terminal = pi.asking(&[&colour()]);
    terminal.armed("Which colour?").send("\r");
    pi.model.turn().finish();
    let saved = eventually(|| "a snapshot".into(), || names_in(&pi.home.path(SNAPSHOTS)).pop());
    assert!(saved.ends_with("-submitted"), "{saved}");
}

#[test]
fn a_snapshot_tells_apart_projects_of_one_name() {
    let home = Home::new();
    let file = home.write("~/call.json", colour().to_string());
    for folder in ["~/w1/app", "~/w2/app"] {
        fs::create_dir_all(home.path(folder).join(".git")).unwrap();
        let arguments = ["ask", file.to_str().unwrap(), "--no-wait", "--json"];
        let mut ask = home.command(BINARY, &arguments);
        let asked = ask.current_dir(home.path(folder)).output().unwrap();
        let asked: Value = serde_json::from_slice(&asked.stdout).unwrap();
        let page = home.run(&["export", asked["id"].as_str().unwrap()]).out;
        let page = fs::read_to_string(page.trim_end()).unwrap();
        assert!(page.contains(&format!(">{folder}<")), "{page}");
    }
}
