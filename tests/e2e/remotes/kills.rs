//! Links and the form's server are killed at random moments while a page answers agents on three
//! stores. What the server said it has is never sent again, so anything that is lost is missing from
//! the result. `QUERENT_LINK_KILLS` and `QUERENT_SEED` set the run.

use std::io::{BufRead, BufReader};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use fastrand::Rng;
use nix::sys::signal::SIGKILL;
use serde_json::{Value, json};

use crate::person::{fill, note, try_post};
use crate::support::*;

const QUESTIONS: [&str; 3] = ["a", "b", "c"];

struct Trial<'a> {
    home: &'a Home,
    wanted: usize,
    link_kills: AtomicUsize,
    server_kills: AtomicUsize,
    /// That of the server that runs now.
    address: Mutex<Option<String>>,
}

impl Trial<'_> {
    fn is_over(&self) -> bool {
        self.link_kills.load(SeqCst) + self.server_kills.load(SeqCst) >= self.wanted
    }

    /// Runs one server after another, and kills a few of each one's links before it.
    fn serve(&self, remotes: &[Remote], rng: &mut Rng, is_needed: impl Fn() -> bool) {
        // From 1 ms up, as often within a start or a write as within a quiet time.
        let a_while = |rng: &mut Rng| pause(600f64.powf(rng.f64()) as u64);
        while is_needed() {
            let mut server = self.home.start(&["serve", "--port", "0"]);
            let mut said =
                BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
            let port =
                said.find_map(|it| Some(it.strip_prefix("Serving on port ")?.replace('.', "")));
            *self.address.lock().unwrap() = Some(format!("http://127.0.0.1:{}/api", port.unwrap()));
            for _ in 0..rng.u8(1..5) {
                a_while(rng);
                let remote = &remotes[rng.usize(..remotes.len())];
                self.link_kills
                    .fetch_add((!self.is_over() && remote.signal(SIGKILL)).into(), SeqCst);
            }
            a_while(rng);
            while self.is_over() && is_needed() {
                pause(5);
            }
            server.kill().unwrap();
            *self.address.lock().unwrap() = None;
            server.wait().unwrap();
            self.server_kills.fetch_add((!self.is_over()).into(), SeqCst);
            // Those links end with their server, and their ids may be given to other processes.
            remotes.iter().for_each(|it| drop(std::fs::remove_file(it.home.path("~/link.pid"))));
        }
    }

    /// Tries until the server says that it has dealt with these edits.
    fn post(&self, path: &str, edits: &Value, rng: &mut Rng) {
        pause(rng.u64(..40));
        let attempt = || {
            let address = self.address.lock().unwrap().clone()?;
            try_post(&address, &self.home.authorization(), path, edits)
        };
        eventually(|| path.into(), attempt);
    }

    /// Every agent makes the same call, so only the store and the id tell the interviews apart.
    fn interview(&self, (store, prefix): (&Home, &str), is_live: bool, rng: &mut Rng) {
        let questions = QUESTIONS.map(|id| json!({"id": id, "question": format!("About {id}?")}));
        let own = store.leave_pending(&json!({"wait": !is_live, "questions": questions}));
        let agent = store.start(&["wait", &own, "--json"]);
        let id = format!("{prefix}{own}");
        let words = |what: &str, question: &str| format!("{what} {question} of {id}");
        let route = format!("{id}/{}", if is_live { "submit" } else { "edits" });
        for question in QUESTIONS {
            self.post(
                &format!("{id}/edits"),
                &json!([note(question, &words("note", question))]),
                rng,
            );
            self.post(
                &route,
                &json!([fill(question, json!({"text": words("answer", question)}))]),
                rng,
            );
        }
        if !is_live {
            self.post(&format!("{id}/submit"), &json!([]), rng);
        }

        let result = Output::of(agent).json();
        let given = QUESTIONS.map(|it| json!([it, words("answer", it), words("note", it)]));
        let got = result["answers"].as_array().unwrap().iter();
        assert_eq!(
            got.map(|it| json!([it["id"], it["text"], it["note"]])).collect::<Value>(),
            json!(given)
        );
        let events = store.run(&["events", &own, "--no-follow"]).out;
        let count = |event: &str| events.matches(&format!("\"event\":\"{event}\"")).count();
        let expected = if is_live { [QUESTIONS.len(), 0] } else { [0, 1] };
        assert_eq!([count("decided"), count("submitted")], expected, "{events}");
    }
}

#[test]
fn nothing_is_lost_repeated_or_sent_to_the_wrong_machine() {
    let number = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (wanted, seed) = (number("QUERENT_LINK_KILLS", 16), number("QUERENT_SEED", 1));
    let home = Home::new();
    let remotes = ["alpha", "beta"].map(|name| Remote::of(&home, name));
    let (link_kills, server_kills) = Default::default();
    let trial = &Trial { home: &home, wanted, link_kills, server_kills, address: None.into() };
    let mut rng = Rng::with_seed(seed as u64);
    let stores = [(&home, ""), (&remotes[0].home, "alpha:"), (&remotes[1].home, "beta:")];
    let interviews = thread::scope(|threads| {
        let agents = stores.map(|store| {
            let mut rng = rng.fork();
            threads.spawn(move || {
                let rounds = (0..).take_while(|round| *round < 2 || !trial.is_over());
                rounds.map(|round| trial.interview(store, round % 2 == 1, &mut rng)).count()
            })
        });
        trial.serve(&remotes, &mut rng, || !agents.iter().all(|agent| agent.is_finished()));
        agents.map(|agent| agent.join().unwrap())
    });
    println!(
        "seed {seed}: killed {:?} links and {:?} servers",
        trial.link_kills, trial.server_kills
    );
    println!("{interviews:?} interviews on the three stores, each with its own answers, once");
    assert_eq!(home.run(&["list"]).err.matches("came too late").count(), 0);
}
