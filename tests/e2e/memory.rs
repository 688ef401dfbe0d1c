//! `querent log`, earlier answers in the panel, and `querent forget`.

use serde_json::{Value, json};

use crate::support::*;

/// The person answers in the panel.
fn decide(home: &Home, request: &Value, keys: &str) -> String {
    let mut terminal = home.ask(request, "--json");
    terminal.armed("enter").send(keys);
    assert_eq!(terminal.ends(), 0);
    serde_json::from_str::<Value>(&home.result()).unwrap()["id"].as_str().unwrap().to_owned()
}

fn elsewhere(home: &Home, args: &[&str]) -> Output {
    home.write("~/other/.git/HEAD", "");
    Output::of(home.command(BINARY, args).current_dir(home.path("~/other")).spawn().unwrap())
}

fn found(home: &Home, args: &[&str]) -> Vec<String> {
    let log = home.run(&[&["log", "--json"], args].concat()).json();
    log.as_array().unwrap().iter().map(|it| it["question"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_log_finds_what_people_decided_in_this_project() {
    let home = Home::new();
    let id = decide(&home, &colour(), "\r");
    decide(&home, &json!({"question": "数据库叫什么 *名字*?"}), "orders \"main\"\r");
    let scripted = home.leave_pending(&json!({"question": "Which size?"}));
    home.run(&["answer", &scripted, "q1=Green"]);
    home.ask(&json!({"question": "Which shape?"}), "").armed("enter").send("green\x03").sees("");

    assert_eq!(found(&home, &[]), ["数据库叫什么 *名字*?", "Which colour?"]);
    assert_eq!(found(&home, &["GREEN", "colo"]), ["Which colour?"]);
    assert_eq!(found(&home, &["en", "w"]), ["Which colour?"]);
    assert_eq!(found(&home, &["zq"]), [""; 0]);
    assert_eq!(found(&home, &["名字", "\"main"]), ["数据库叫什么 *名字*?"]);
    assert_eq!(found(&home, &["green OR orders*"]), [""; 0]);
    let day = home.run(&["log", "colour", "--json"]).json()[0]["date"].clone();
    for since in ["1h", "2d", day.as_str().unwrap()] {
        assert_eq!(found(&home, &["--since", since]).len(), 2, "{since}");
    }
    for since in ["0s", "2999-01-01"] {
        let none = home.run(&["log", "--since", since, "-n", "1"]);
        assert!(none.out.is_empty() && !none.err.contains("--limit"), "{none:?}");
    }
    assert_eq!(home.run(&["log", "--since", "2"]).code, 2);
    let text = home.run(&["log", "colour"]).out;
    assert!(text.ends_with(&format!(" · shell · {id}\n  Which colour?\n    Green\n")), "{text}");
    let newest = home.run(&["log", "--markdown", "-n", "1"]);
    assert!(newest.out.contains(r"- **数据库叫什么 \*名字\*?** wrote"), "{newest:?}");
    assert!(newest.err.contains("--limit"));
    assert_eq!(elsewhere(&home, &["log", "--json"]).json(), json!([]));
    assert!(elsewhere(&home, &["log", "--all"]).out.contains("Which colour?"));
    assert!(home.feed(&["ask", "-"], "{}").err.contains("querent log"));
}

#[test]
fn an_earlier_answer_shows_with_its_date_and_is_not_chosen() {
    let home = Home::new();
    decide(&home, &colour(), "3\r");
    let date = home.run(&["log", "--json"]).json()[0]["date"].as_str().unwrap().to_owned();
    let mut again = home.ask(&colour(), "");
    let screen = again.armed("❯ 2. Green").screen();
    assert!(screen.lines().any(|it| it.contains("3. Blue") && it.contains(&date)), "{screen}");
    again.send("\r");
    assert_eq!((again.ends(), home.result()), (0, "Which colour?: Green".into()));
}

/// The paths of the files in the HOME that hold these words, the project's aside.
pub fn files_holding(home: &Home, words: &str) -> String {
    // Without `-D skip`, BSD's grep waits on the store's FIFOs.
    let args = ["-rlaF", "-D", "skip", "--exclude-dir=project", words];
    Output::of(home.command("grep", &args).arg(home.path("~/")).spawn().unwrap()).out
}

#[test]
fn forgetting_leaves_no_trace_and_spares_the_rest() {
    let home = Home::new();
    home.write("~/querent/config.toml", "snapshots.on_submit = 'always'");
    home.write("a.gif", IMAGE);
    let secret = decide(&home, &json!({"question": "Code name?"}), "xylophone\r");
    let pictured = decide(&home, &json!({"question": "Show me", "type": "image"}), "a.gif\r\r");
    let mut abandoned = home.ask(&json!({"question": "Other xylophone?"}), "--timeout 1");
    assert_eq!(abandoned.ends(), 4);
    let holding = |words| files_holding(&home, words);
    assert!(holding("Code name?").contains("index.html"), "{}", holding("Code name?"));

    assert_eq!(home.run(&["forget"]).code, 2);
    assert_eq!(home.run(&["forget", "nope"]).code, 2);
    assert_eq!(home.run(&["forget", "--before", "yesterday"]).code, 2);
    assert_eq!(home.run(&["forget", "--before", "2020-01-01"]).out, "Forgot 0 interviews.\n");
    assert_eq!(elsewhere(&home, &["forget", "--project"]).out, "Forgot 0 interviews.\n");
    assert_eq!(home.run(&["forget", &secret, "--dry-run"]).out.trim(), secret);
    assert_eq!(home.run(&["forget", &secret]).out, "Forgot 1 interview.\n");
    assert_eq!((holding("Code name?"), found(&home, &[])), (String::new(), vec!["Show me".into()]));
    assert!(home.path(&format!("~/querent/attachments/{pictured}")).exists());

    let waiting = home.ask(&colour(), "");
    waiting.sees("Which colour?");
    let all = home.run(&["forget", "--project"]);
    assert!(all.code == 1 && all.err.contains("an agent is waiting"), "{all:?}");
    assert_eq!((holding("xylophone"), holding("GIF89a")), Default::default());
    assert_eq!(home.pending().len(), 1);
}

/// A limit on the size of files fails the rewrite as a nearly full disk does.
#[test]
#[cfg(target_os = "linux")]
fn forgetting_that_ran_out_of_room_is_finished_by_running_it_again() {
    let home = Home::new();
    home.leave_pending(&json!({"question": "Kept?", "context": "ballast ".repeat(200_000)}));
    let emptier = home.leave_pending(&json!(["Does forgetting this empty the log?"]));
    home.run(&["forget", &emptier]);
    let secret = home.leave_pending(&json!(["Xylophone?"]));
    let is_stored = || {
        let read = |name| std::fs::read(home.path(&format!("~/querent/{name}"))).unwrap();
        String::from_utf8_lossy(&["querent.db", "querent.db-wal"].map(read).concat())
            .contains("Xylophone")
    };

    let line = format!("trap '' XFSZ; exec prlimit --fsize=1000000 \"$0\" forget {secret}");
    let failed = Output::of(home.command("sh", &["-c", &line, BINARY]).spawn().unwrap());
    assert!(failed.code == 1 && failed.err.contains("run again") && is_stored(), "{failed:?}");
    assert_eq!(home.run(&["forget", "nope"]).code, 2);
    let again = home.run(&["forget", &secret]);
    assert!(again.code == 0 && again.out.contains("Erased") && !is_stored(), "{again:?}");
    assert_eq!(home.run(&["forget", &secret]).code, 2);
}
