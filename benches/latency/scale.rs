//! Ten times the usual size.

use std::process::Child;
use std::time::Instant;

use querent_answering::{Answering, Asker, AskerId, AskerKind};
use querent_core::{Draft, Edit, Interview, Policy, Via};
use querent_store::Store;
use querent_system::now;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::measure::{self, RUNS, SIZE, median, percentile, print};
use crate::support::{Home, colour, eventually};

const PAST: usize = 100_000;
const ANSWERED: usize = 1000;
const WAITING: usize = 200;

pub fn run() {
    // In memory where that can be had, since each of the past interviews is synced to disk.
    let filling = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let home = Home::new();
    fill(&Store::open(filling.path()).unwrap(), &home);
    let db = Connection::open(filling.path().join("querent.db")).unwrap();
    multiply(&db);
    let file = home.write("~/querent/querent.db", "");
    db.execute("VACUUM INTO ?", [file.to_str().unwrap()]).unwrap();
    drop((db, filling));
    let ask = |number: usize| {
        let request = json!({"question": format!("Ship part {number}?"), "options": ["Yes", "No"]});
        let file = home.write(&format!("{number}.json"), request.to_string());
        home.start(&["ask", file.to_str().unwrap(), "--ui", "inbox"])
    };
    let _askers = Askers((0..WAITING).map(ask).collect());
    eventually(|| "every agent".into(), || (home.pending().len() == WAITING).then_some(()));

    println!("With {PAST} past interviews and {WAITING} agents waiting:");
    for command in [
        "list",
        "log",
        "log database",
        "log part 777 sqlite --all",
        "log nowhere",
        "log zq",
        "log 77",
    ] {
        let arguments: Vec<&str> = command.split(' ').collect();
        let run = |_| measure::time(|| assert_eq!(home.run(&arguments).code, 0));
        print(&format!("  querent {command}"), median((0..RUNS).map(run)), "ms");
    }
    let inbox = home.shell("exec \"$0\" inbox", SIZE);
    let keys = measure::moving(inbox.armed("Ship part"), &["❯"]);
    print("  a key in the inbox, 95th percentile", percentile(95, keys), "ms");
    print("  memory of the inbox", measure::memory(inbox.pid()), "MiB");
    drop(inbox);
    for (questions, options) in [(20, 5), (200, 5), (1, 50), (1, 500), (200, 100)] {
        panel(&home, questions, options);
    }
    let diff: String = (1..=5000).map(|line| format!("+let line_{line} = {line};\n")).collect();
    let request = json!({"question": "Which?", "context": format!("```diff\n{diff}```"), "options": ["This"]});
    let started = Instant::now();
    let terminal = home.ask(&request, "");
    print(
        "  a 5,000-line diff: first frame",
        measure::until(&terminal, started, |it| it.contains("Which?")),
        "ms",
    );
    print(
        "  a 5,000-line diff: a key, 95th percentile",
        percentile(95, measure::typing(terminal.armed("Which?"))),
        "ms",
    );
}

pub struct Askers(pub Vec<Child>);

impl Drop for Askers {
    fn drop(&mut self) {
        for asker in &mut self.0 {
            let _ = asker.kill().and_then(|()| asker.wait());
        }
    }
}

fn panel(home: &Home, questions: usize, options: usize) {
    let labels: Value = (0..options).map(|number| format!("Option {number}.")).collect();
    let question = |number| json!({"question": format!("Question {number}?"), "options": labels});
    let terminal =
        home.ask(&json!({"questions": (0..questions).map(question).collect::<Value>()}), "");
    let mut keys = measure::moving(terminal.armed("Option 0."), &["Option 0."]);
    keys.extend(measure::typing(&terminal));
    let name = format!("  {questions} questions of {options} options");
    print(&format!("{name}: a key, 95th percentile"), percentile(95, keys), "ms");
    print(&format!("{name}: memory"), measure::memory(terminal.pid()), "MiB");
}

/// Answered interviews, half of them in the home's project.
fn fill(store: &Store, home: &Home) {
    let project = home.path("").canonicalize().unwrap().to_string_lossy().into_owned();
    for number in 0..ANSWERED {
        let database = json!({"id": "db", "question": format!("Which database for part {number}?"), "options": ["SQLite", "Postgres"]});
        let call = querent_core::read(json!([database, colour()]).to_string().as_bytes()).unwrap();
        let folder =
            if number % 2 == 0 { project.clone() } else { format!("/src/{}", number % 50) };
        let id = AskerId::new("pi", AskerKind::Extension, format!("conversation {}", number / 10));
        let asker = Asker::at(id, folder.as_ref());
        let interview = Interview::new(call, Policy::default(), now());
        let mut record = store.insert(&asker, &number.to_string(), interview).unwrap();
        let answer = |question: &str| Edit::Answer {
            question: question.into(),
            draft: Draft::choosing(vec![number / 3 % 2]),
            phrase: None,
        };
        store
            .edit(
                &mut record,
                &[answer("db"), answer("colour"), Edit::Submit],
                &Via::Terminal.into(),
                now(),
            )
            .unwrap();
    }
}

/// Copies the interviews that were answered, since answering all of them would take minutes.
fn multiply(db: &Connection) {
    for table in ["interviews", "entries", "events", "readers", "decisions"] {
        let key = if table == "interviews" { "number" } else { "interview" };
        let value = |column: String| match column.as_str() {
            _ if column == key => format!("{key} + copy * {ANSWERED}"),
            "number" => "NULL".to_owned(),
            "id" | "conversation" | "fingerprint" => format!("{column} || '-' || copy"),
            _ => column,
        };
        let mut columns = db.prepare("SELECT name FROM pragma_table_info(?)").unwrap();
        let columns = columns.query_map([table], |row| row.get(0)).unwrap();
        let values = Vec::from_iter(columns.map(|column| value(column.unwrap()))).join(", ");
        let copies = PAST / ANSWERED - 1;
        db.execute_batch(&format!(
            "WITH RECURSIVE counter (copy) AS (SELECT 1 UNION SELECT copy + 1 FROM counter LIMIT {copies})
             INSERT INTO {table} SELECT {values} FROM counter CROSS JOIN {table}"
        ))
        .unwrap();
    }
}
