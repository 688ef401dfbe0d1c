use std::sync::Arc;

use querent_answering::{Asker, AskerId, AskerKind, Record};
use querent_core::{Draft, Edit, Interview, Millis, Policy, read};
use querent_store::{Presence, Start, Store};
use serde_json::Value;

pub fn asker(conversation: &str, folder: &str) -> Asker {
    Asker::at(AskerId::new("test", AskerKind::Extension, conversation.into()), folder.as_ref())
}

pub fn start(store: &Store, asker: &Asker, request: Value, at: Millis) -> (Record, Presence) {
    let interview =
        Interview::new(read(request.to_string().as_bytes()).unwrap(), Policy::default(), at);
    let (record, presence, _) =
        store.start_call((asker, ""), interview, Arc::new(|| {}), |_| Start::New).unwrap();
    (record, presence)
}

pub fn say(question: &str, text: &str) -> Edit {
    Edit::Answer { question: question.into(), draft: Draft::saying(text), phrase: None }
}
