//! Edits through a link in this process, where a test decides what comes between two of them.

use std::rc::Rc;
use std::sync::Arc;

use querent_answering::{Answering, InterviewId, Session, SessionRole};
use querent_core::secret::{GivenSecret, SecretValue};
use querent_core::{Draft, Edit, Via};
use querent_link::{LinkPaths, Links};
use querent_store::Store;
use querent_system::now;
use serde_json::json;

use crate::support::*;

fn links(home: &Home) -> Links {
    let folder = home.path("~/querent");
    Links::new(LinkPaths { config: folder.clone(), data: folder, binary: BINARY.into() })
}

fn answer(question: &str, draft: Draft) -> Edit {
    Edit::Answer { question: question.into(), draft, phrase: None }
}

#[test]
fn the_new_wording_shows_after_an_answer_to_the_old_one_is_declined() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let asking = |text: &str| json!([{"id": "q", "question": text}]);
    let own = far.home.leave_pending(&json!({"wait": false, "questions": asking("Keep?")}));
    let (links, id) = (links(&home), InterviewId::from(far.id(&own)));
    let api = Rc::new(links.with(Store::in_memory().unwrap()));
    let record = api.read(&id).unwrap();
    let mut session = Session::open(api.clone(), record, SessionRole::Viewer, 0, Arc::new(|| {}));

    far.home.leave_pending(&json!({"interview": own, "questions": asking("Delete?")}));
    let outdated = answer("q", Draft::saying("yes"));
    // This round trip brings all that has changed, so no later update makes the session look again.
    let mut other = api.read(&id).unwrap();
    api.edit(&mut other, std::slice::from_ref(&outdated), &Via::Browser.into(), now()).unwrap_err();
    session.edit(outdated).unwrap_err();
    session.tick(now());
    assert_eq!(session.interview().name(), "Delete?");
}

#[test]
fn a_secret_does_not_overtake_the_answer_that_brings_it_up() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let when = json!({"id": "q50", "is": ["yes"]});
    let mut questions = vec![json!({"type": "confirm", "question": "Sure?"}); 50];
    questions.push(json!({"id": "key", "type": "secret", "question": "Key?", "when": when}));
    let own = far.home.leave_pending(&json!(questions));
    let (links, id) = (links(&home), InterviewId::from(far.id(&own)));
    let api = links.with(Store::in_memory().unwrap());
    let (mut record, actor) = (api.read(&id).unwrap(), Via::Browser.into());
    let file = api.secret_destination(&id, "key").unwrap().file;

    let yes = |number| answer(&format!("q{number}"), Draft::choosing(vec![0]));
    api.edit(&mut record, &Vec::from_iter((1..=50).map(yes)), &actor, now()).unwrap();
    let value = SecretValue::from("swordfish".to_owned());
    let given = GivenSecret { question: "key", question_version: 0, file: &file, value: &value };
    api.give_secret(&mut record, &given, &actor, now()).unwrap();
    assert_eq!(std::fs::read_to_string(file).unwrap(), "swordfish");
}
