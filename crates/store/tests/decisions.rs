//! Past decisions, and live interviews shared between agents.

mod support;

use querent_answering::{Answering, Record, Search};
use querent_core::{Edit, Interview, Policy, Via, read_within};
use querent_store::{Error, Scope, Store};
use serde_json::json;
use tempfile::tempdir;

use crate::support::{asker, say, start};

fn ask(store: &Store, folder: &str, question: &str, at: i64) -> Record {
    start(store, &asker(&at.to_string(), folder), json!([question]), at).0
}

fn decide(
    store: &Store,
    folder: &str,
    (question, answer): (&str, &str),
    via: Via,
    at: i64,
) -> Record {
    let mut record = ask(store, folder, question, at);
    store.edit(&mut record, &[say("q1", answer), Edit::Submit], &via.into(), at).unwrap();
    record
}

fn found(store: &Store, words: &str, project: Option<&str>) -> Vec<String> {
    let decisions = store
        .search(&Search { words: words.into(), project: project.map(String::from), limit: 10 })
        .unwrap()
        .items;
    decisions.into_iter().map(|it| it.sent.answer.content.text.unwrap()).collect()
}

#[test]
fn only_a_persons_sent_answers_are_found_and_come_back_as_previous_answers() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    decide(&store, "/a", ("Which database?", "SQLite"), Via::Terminal, 1);
    decide(&store, "/a", ("数据库?", "用 \"Go\" 写"), Via::Browser, 2);
    decide(&store, "/b", ("Which database?", "Postgres"), Via::Terminal, 3);
    decide(&store, "/a", ("Which database?", "a script's"), Via::Cli, 4);
    let mut unsent = ask(&store, "/a", "Which database, really?", 5);
    store
        .edit(&mut unsent, &[say("q1", "unsent"), Edit::Cancel], &Via::Terminal.into(), 5)
        .unwrap();

    assert_eq!(found(&store, "", Some("/a")), ["用 \"Go\" 写", "SQLite"]);
    assert_eq!(found(&store, "DATAB", None), ["Postgres", "SQLite"]);
    assert_eq!(found(&store, "lite database", Some("/a")), ["SQLite"]);
    assert_eq!(found(&store, "数据 \"go\"", None), ["用 \"Go\" 写"]);
    assert_eq!(found(&store, "go", Some("/a")), ["用 \"Go\" 写"]);
    assert!(
        found(&store, "postgres", Some("/a")).is_empty()
            && found(&store, "* OR %", None).is_empty()
    );

    let again = ask(&store, "/a", "which  DATABASE", 6).interview;
    assert_eq!(again.previous_answers["q1"].content.text.as_deref(), Some("SQLite"));
    assert_eq!(again.entries[0].response, Default::default());
}

#[test]
fn what_is_forgotten_leaves_no_trace_in_the_files() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    decide(&store, "/a", ("Code?", "xyzzyq"), Via::Terminal, 1);
    decide(&store, "/a", ("Name?", "kept"), Via::Terminal, 9);
    let open = ask(&store, "/a", "Code?", 10);
    let forgotten = store.forget(&Scope { before: Some(5), ..Scope::default() }).unwrap();
    assert_eq!((forgotten.ids.len(), forgotten.left_behind), (1, vec![]));
    assert_eq!(found(&store, "", None), ["kept"]);
    assert_eq!(found(&store, "kept", Some("/a")), ["kept"]);
    assert!(store.get(&open.id).unwrap().interview.previous_answers.is_empty());
    for file in ["querent.db", "querent.db-wal"] {
        let bytes = std::fs::read(folder.path().join(file)).unwrap();
        assert!(!bytes.windows(3).any(|it| it == b"zzy"), "{file}");
    }
}

#[test]
fn two_agents_on_one_interview_lose_no_edit_and_each_reads_at_its_own_pace() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let (first, second) = (asker("1", "/p"), asker("2", "/p"));
    let idea = Interview::about("An idea", Policy::default(), 0);
    let id = store.insert(&first, "idea", idea).unwrap().id;
    store.change_asker(&id, &second).unwrap();
    std::thread::scope(|threads| {
        for agent in 0..2 {
            let (store, id) = (store.reopen().unwrap(), &id);
            threads.spawn(move || {
                for round in 0..10 {
                    let call = json!([format!("{agent} {round}?")]).to_string();
                    let request = read_within(call.as_bytes(), Some(id)).unwrap().request;
                    let mut asked = Vec::new();
                    let add = |_: &Record, interview: &mut Interview| {
                        let done = interview.apply_call(&request, None, 0).unwrap();
                        asked = done.asked;
                        Ok::<_, Error>(done.events)
                    };
                    let mut record = store.update(id, 0, add).unwrap();
                    store
                        .edit(&mut record, &[say(&asked[0], "yes")], &Via::Terminal.into(), 0)
                        .unwrap();
                }
            });
        }
    });
    let mut record = store.latest(&first, "idea").unwrap().unwrap();
    assert_eq!(record.interview.tally(), (20, 20));

    store.edit(&mut record, &[Edit::Cancel], &Via::Terminal.into(), 0).unwrap();
    store.mark_read(&id, &first.id, record.last_event).unwrap();
    assert_eq!([&first, &second].map(|it| store.outstanding(&it.id).unwrap().len()), [0, 1]);
    assert_eq!(
        store.events(&record, store.cursor(&record, &second.id).unwrap()).unwrap().len(),
        41
    );
}

#[test]
fn forgetting_reaches_open_copies_and_names_traces_that_a_reader_holds_on_to() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let secret = decide(&store, "/a", ("Code name?", "xylophone"), Via::Terminal, 1);
    let mut open = ask(&store, "/a", "Code name?", 2);
    assert_eq!(open.interview.previous_answers.len(), 1);
    let reader = rusqlite::Connection::open(folder.path().join("querent.db")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM entries").unwrap();
    store.set_write_timeout(Some(std::time::Duration::ZERO)).unwrap();

    let scope = Scope { id: Some(secret.id), ..Scope::default() };
    assert!(store.forget(&scope).unwrap().left_behind[0].contains("is reading the store"));
    assert!(store.refresh(&mut open).unwrap() && open.interview.previous_answers.is_empty());
    reader.execute_batch("COMMIT").unwrap();
    assert!(store.forget(&scope).unwrap().left_behind.is_empty() && !store.has_traces());
    assert_eq!(folder.path().join("querent.db-wal").metadata().unwrap().len(), 0);
}
