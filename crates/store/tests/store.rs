//! The store on disk, through separate connections as separate processes would use it.

mod support;

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, Rgb, RgbImage};
use querent_answering::{Answering, Asker, Error, RecentFilter, Record};
use querent_core::{Edit, RuleError, State, Via};
use querent_store::{Presence, Start, Store};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::support::{asker, say, start};

fn ask(store: &Store, asker: &Asker) -> (Record, Presence) {
    start(store, asker, json!(["A?", "B?", "C?", "D?"]), 0)
}

fn fresh() -> (TempDir, Store) {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    (folder, store)
}

fn sql(folder: &TempDir, statements: &str) {
    let db = rusqlite::Connection::open(folder.path().join("querent.db")).unwrap();
    db.execute_batch(statements).unwrap();
}

#[test]
fn surfaces_editing_at_once_lose_nothing_and_the_first_submit_wins() {
    let (folder, store) = fresh();
    let (record, _waiting) = ask(&store, &asker("a", "/p"));
    std::thread::scope(|threads| {
        for question in ["q1", "q2", "q3", "q4"] {
            let (mut record, store) = (record.clone(), Store::open(folder.path()).unwrap());
            threads.spawn(move || {
                for round in 0..20 {
                    let typed = Edit::Type {
                        question: question.into(),
                        text: format!("{question} {round}"),
                        question_version: 0,
                    };
                    store.edit(&mut record, &[typed], &Via::Terminal.into(), 0).unwrap();
                }
            });
        }
    });
    let (mut first, mut second) = (record.clone(), record);
    store.edit(&mut first, &[Edit::Submit], &Via::Browser.into(), 0).unwrap();
    let drafts = first.interview.entries.iter().map(|entry| entry.response.draft.text.as_str());
    assert_eq!(drafts.collect::<Vec<_>>(), ["q1 19", "q2 19", "q3 19", "q4 19"]);
    let late =
        store.edit(&mut second, &[say("q1", "late"), Edit::Submit], &Via::Terminal.into(), 0);
    assert!(matches!(late, Err(Error::Rule(RuleError::AlreadySubmitted))));
    assert_eq!(store.get(&first.id).unwrap(), first);
    assert_eq!(first.interview.state, State::Submitted(Via::Browser));
}

#[test]
fn agents_starting_together_on_a_new_store_all_get_in() {
    let folder = tempdir().unwrap();
    let held: Vec<_> = std::thread::scope(|threads| {
        let start =
            |n: usize| ask(&Store::open(folder.path()).unwrap(), &asker(&n.to_string(), "/p"));
        let started: Vec<_> = (0..8).map(|n| threads.spawn(move || start(n))).collect();
        started.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(Store::open(folder.path()).unwrap().list().unwrap().items.len(), held.len());
}

#[test]
fn a_logged_event_cannot_be_changed() {
    let (folder, store) = fresh();
    let (mut record, _) = ask(&store, &asker("a", "/p"));
    store.edit(&mut record, &[Edit::Cancel], &Via::Terminal.into(), 0).unwrap();
    let db = rusqlite::Connection::open(folder.path().join("querent.db")).unwrap();
    let refusal = db.execute("UPDATE events SET details = '{}'", ()).unwrap_err();
    assert_eq!(refusal.to_string(), "an event never changes");
}

#[cfg(unix)]
#[test]
fn a_writer_wakes_its_readers() {
    use std::sync::mpsc::channel;
    use std::time::Duration;

    use querent_answering::Role;

    let (folder, store) = fresh();
    let (mut record, _) = ask(&store, &asker("a", "/p"));
    let (ring, rung) = channel();
    let reader = Store::open(folder.path()).unwrap();
    let viewing = reader.watch(Role::Viewer(&record.id), Arc::new(move || ring.send(()).unwrap()));
    store.edit(&mut record, &[Edit::Cancel], &Via::Terminal.into(), 0).unwrap();
    rung.recv_timeout(Duration::from_secs(30)).unwrap();
    assert!(store.is_present(Role::Viewer(&record.id)));
    drop(viewing);
    assert!(!store.is_present(Role::Viewer(&record.id)));
}

#[test]
fn a_store_too_new_is_refused_and_left_untouched() {
    let (folder, store) = fresh();
    let (mut record, _) = ask(&store, &asker("a", "/p"));
    sql(&folder, "PRAGMA user_version = 999");
    let contents =
        || ["querent.db", "querent.db-wal"].map(|it| std::fs::read(folder.path().join(it)).ok());
    let before = contents();
    let running = store.edit(&mut record, &[Edit::Cancel], &Via::Terminal.into(), 0);
    assert!(running.unwrap_err().to_string().contains("needs format 999"));
    drop(store);
    let opening = Store::open(folder.path()).err().unwrap();
    assert!(opening.to_string().contains("newer Querent"), "{opening}");
    assert_eq!(contents(), before);
}

#[test]
fn a_newer_store_that_only_added_is_still_used() {
    let (folder, _) = fresh();
    sql(
        &folder,
        "ALTER TABLE interviews ADD COLUMN later TEXT; INSERT INTO migrations VALUES (999)",
    );
    let store = Store::open(folder.path()).unwrap();
    let (record, _) = ask(&store, &asker("a", "/p"));
    assert_eq!(store.get(&record.id).unwrap(), record);
}

#[cfg(unix)]
#[test]
fn the_folder_is_the_users_alone() {
    use std::os::unix::fs::PermissionsExt;
    let parent = tempdir().unwrap();
    let folder = parent.path().join("new/querent");
    Store::open(&folder).unwrap();
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn an_image_is_refused_wherever_it_is_cut_off() {
    let (_folder, store) = fresh();
    let add = |bytes: &[u8]| store.add_image(&"id".into(), "photo", bytes).map(drop);
    let picture = RgbImage::from_fn(24, 24, |x, y| Rgb([(x * y) as u8, (x * 11) as u8, 0xff]));
    let encoded = |format| {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    };
    // A camera's JPEG starts with a segment that holds a whole smaller one.
    let jpeg = encoded(ImageFormat::Jpeg);
    let segment = [0xff, 0xe1].into_iter().chain((jpeg.len() as u16 + 2).to_be_bytes());
    let with_thumbnail = [&jpeg[..2], &Vec::from_iter(segment), &jpeg, &jpeg[2..]].concat();
    let others = [ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP].map(encoded);
    for whole in others.iter().chain([&jpeg, &with_thumbnail]) {
        add(whole).unwrap();
        add(&[whole, &b"a motion photo's video"[..]].concat()).unwrap();
        for length in 0..whole.len() {
            let why = add(&whole[..length]).unwrap_err().to_string();
            assert!(length < 32 || why.starts_with("photo is cut off"), "{length}: {why}");
        }
    }
}

#[test]
fn a_correction_begun_before_the_interview_changed_is_refused_and_keeps_its_drafts() {
    let (_folder, store) = fresh();
    let edit =
        |record: &mut Record, edits: &[Edit]| store.edit(record, edits, &Via::Terminal.into(), 0);
    let request = json!({"wait": false, "questions": ["A?", "B?"]});
    let (mut live, _waiting) = start(&store, &asker("a", "/p"), request, 0);
    edit(&mut live, &[say("q1", "old"), say("q2", "b"), Edit::Submit]).unwrap();
    let mut copy = store.start_correction(&live.id, 0).unwrap();
    edit(&mut copy, &[say("q2", "mine")]).unwrap();
    store.update(&live.id, 0, |_, it| Ok::<_, querent_store::Error>(it.resume(0))).unwrap();
    edit(&mut live, &[say("q1", "new"), Edit::Submit]).unwrap();

    let refused = edit(&mut copy, &[Edit::Submit]);
    assert!(matches!(refused, Err(Error::Rule(RuleError::CorrectionOutdated))));
    let text = |of: &Record, at: usize| {
        store.get(&of.id).unwrap().interview.entries[at].response.draft.text.clone()
    };
    assert_eq!([text(&live, 0), text(&copy, 1)], ["new", "mine"]);
    assert_eq!(text(&store.start_correction(&live.id, 0).unwrap(), 0), "new");
}

#[test]
fn an_unheard_correction_does_not_make_a_result_uncollected() {
    let ((_folder, store), asker) = (fresh(), asker("a", "/p"));
    let (mut record, _) = ask(&store, &asker);
    let blank = record.interview.clone();
    store.edit(&mut record, &[say("q1", "old"), Edit::Submit], &Via::Terminal.into(), 0).unwrap();
    store.mark_read(&record.id, &asker.id, record.last_event).unwrap();
    let mut copy = store.start_correction(&record.id, 0).unwrap();
    store.edit(&mut copy, &[say("q1", "new"), Edit::Submit], &Via::Terminal.into(), 0).unwrap();

    assert_eq!(store.unread_corrections(&asker.id).unwrap().len(), 1);
    assert_eq!(store.outstanding(&asker.id).unwrap(), []);
    let repeated = store.start_call((&asker, ""), blank, Arc::new(|| {}), |earlier| {
        assert!(earlier.is_empty());
        Start::New
    });
    repeated.unwrap();
}

#[test]
fn recent_interviews_are_filtered_before_the_limit() {
    let (_folder, store) = fresh();
    let [sent, cancelled] = [(Edit::Submit, 1), (Edit::Cancel, 2)].map(|(ending, at)| {
        let (mut record, _) = ask(&store, &asker("a", "/p"));
        store.edit(&mut record, &[ending], &Via::Terminal.into(), at).unwrap();
        record.id
    });
    for (was_sent, id) in [(true, sent), (false, cancelled)] {
        let filter = RecentFilter { was_sent: Some(was_sent), limit: 1, ..Default::default() };
        assert_eq!(store.recent(&filter).unwrap().items[0].id, id);
    }
}
