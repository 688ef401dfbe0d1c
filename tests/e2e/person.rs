//! A person at the browser form, as the requests that the page makes.

use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::{Value, json};

use crate::support::Home;

pub struct Person {
    server: Child,
    address: String,
    authorization: String,
}

impl Person {
    pub fn at(home: &Home) -> Self {
        let mut server = home.start(&["serve", "--port", "0"]);
        let lines = BufReader::new(server.stderr.as_mut().unwrap()).lines();
        let port = lines
            .map(Result::unwrap)
            .find_map(|line| Some(line.strip_prefix("Serving on port ")?.replace('.', "")));
        let authorization = home.authorization();
        Self { server, address: format!("http://127.0.0.1:{}/api", port.unwrap()), authorization }
    }

    /// Counts as an open inbox for as long as the result is kept.
    pub fn opens_inbox(&self) -> impl BufRead + use<> {
        let mut updates = BufReader::new(self.get("events").into_reader());
        updates.read_line(&mut String::new()).unwrap();
        updates
    }

    /// The interview's state, as the page gets it.
    pub fn progress(&self, id: &str) -> Value {
        let view = self.get(&format!("interviews/{id}")).read_to_string().unwrap();
        serde_json::from_str::<Value>(&view).unwrap()["progress"].take()
    }

    /// What the form shows for each question.
    pub fn fields(&self, id: &str) -> Vec<Value> {
        self.progress(id)["fields"].as_array().unwrap().clone()
    }

    /// Presses "Correct an answer", and returns the id of the copy that comes up.
    pub fn corrects(&self, id: &str) -> String {
        self.post(&format!("{id}/correction"), json!(null)).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn edits(&self, id: &str, edits: Value) {
        assert_eq!(self.post(&format!("{id}/edits"), edits)["problems"], json!([]));
    }

    /// In a live interview this sends the edits, and leaves it open.
    #[track_caller]
    pub fn submits(&self, id: &str, edits: Value) {
        assert_eq!(self.post(&format!("{id}/submit"), edits)["problems"], json!([]));
    }

    /// Presses Save, and returns the snapshot's page.
    pub fn saves(&self, id: &str) -> String {
        self.post(&format!("{id}/snapshots"), json!(null)).as_str().unwrap().to_owned()
    }

    pub fn reads(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).read_to_string().unwrap()).unwrap()
    }

    /// `None` if the server does not take it.
    pub fn try_post(&self, path: &str, body: &Value) -> Option<Value> {
        try_post(&self.address, &self.authorization, path, body)
    }

    fn get(&self, path: &str) -> ureq::Body {
        let request = ureq::get(format!("{}/{path}", self.address))
            .header("authorization", &self.authorization);
        request.config().proxy(None).build().call().unwrap().into_body()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        send(&self.address, &self.authorization, path, &body).unwrap()
    }
}

/// For a server that may be killed at any moment.
pub fn try_post(address: &str, authorization: &str, path: &str, body: &Value) -> Option<Value> {
    send(address, authorization, path, body).ok()
}

fn send(
    address: &str,
    authorization: &str,
    path: &str,
    body: &Value,
) -> Result<Value, ureq::Error> {
    let request = ureq::post(format!("{address}/interviews/{path}"))
        .header("authorization", authorization)
        .content_type("application/json");
    let mut reply = request.config().proxy(None).build().send(body.to_string())?;
    Ok(serde_json::from_str(&reply.body_mut().read_to_string()?).unwrap())
}

impl Drop for Person {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

/// The edit that commits this draft, with the phrase that a dangerous question needs.
pub fn fill(question: &str, draft: Value) -> Value {
    json!({"edit": "fill", "question": question, "stance": "open", "draft": draft, "phrase": "yes"})
}

/// `stance` is `skipped`, `discuss` or `noOption`.
pub fn mark(question: &str, stance: &str) -> Value {
    json!({"edit": "fill", "question": question, "stance": stance, "draft": {}})
}

pub fn note(question: &str, text: &str) -> Value {
    json!({"edit": "note", "question": question, "text": text})
}

/// Makes it so that the person last touched this interview that many minutes ago.
pub fn backdate(home: &Home, id: &str, minutes: i64) {
    let store = rusqlite::Connection::open(home.path("~/querent/querent.db")).unwrap();
    let change = "UPDATE interviews SET active_at = active_at - ?, revision = revision + 1
                  WHERE id = ?";
    assert_eq!(store.execute(change, (minutes * 60_000, id)).unwrap(), 1);
}
