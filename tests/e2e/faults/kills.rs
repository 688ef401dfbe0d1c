//! Askers, panels and the server are killed at random moments while a panel and a page answer the
//! same interview. An answer that either was told is taken is never sent again, so one that is lost
//! is missing from the result. `QUERENT_KILLS` and `QUERENT_SEED` set the run.

use std::io::{BufRead, BufReader, Read};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use fastrand::Rng;
use nix::sys::signal::SIGKILL;
use serde_json::{Value, json};

use crate::support::*;

const AGENTS: usize = 4;
const IN_PANEL: [&str; 3] = ["p1", "p2", "p3"];
const ON_PAGE: [&str; 3] = ["w1", "w2", "w3"];

#[derive(Clone, Copy)]
enum Victim {
    Asker,
    Panel,
    Server,
}

struct Trial {
    home: Home,
    wanted: usize,
    kills: [AtomicUsize; 3],
    asked_again: AtomicUsize,
    /// The port of the server that runs now.
    port: Mutex<Option<u16>>,
}

/// Kills a child after a while. It must be put out before that child is reaped.
struct Fuse(Sender<()>, JoinHandle<bool>, Victim);

impl Fuse {
    fn has_blown(&self) -> bool {
        self.1.is_finished()
    }
}

impl Trial {
    fn is_over(&self) -> bool {
        self.kills.iter().map(|count| count.load(SeqCst)).sum::<usize>() >= self.wanted
    }

    /// From 1 ms up, as often within a start or a write as within a long life.
    fn light(&self, pid: u32, victim: Victim, rng: &mut Rng) -> Fuse {
        let longest: f64 = if matches!(victim, Victim::Panel) { 250.0 } else { 6000.0 };
        let span = Duration::from_secs_f64(longest.powf(rng.f64()) / 1000.0);
        let span = if self.is_over() { Duration::MAX } else { span };
        let (sender, put_out) = channel();
        let burn = move || {
            let blows = put_out.recv_timeout(span) == Err(RecvTimeoutError::Timeout);
            blows.then(|| kill(pid, SIGKILL)).is_some()
        };
        Fuse(sender, thread::spawn(burn), victim)
    }

    /// Whether it had blown.
    fn put_out(&self, Fuse(sender, burning, victim): Fuse) -> bool {
        drop(sender);
        let has_blown = burning.join().unwrap();
        self.kills[victim as usize].fetch_add(has_blown.into(), SeqCst);
        has_blown
    }

    fn serve(&self, rng: &mut Rng, is_needed: impl Fn() -> bool) {
        while is_needed() {
            let mut server = self.home.start(&["serve", "--port", "0"]);
            let fuse = self.light(server.id(), Victim::Server, rng);
            let mut said =
                BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
            let port =
                |line: String| line.strip_prefix("Serving on port ")?.replace('.', "").parse().ok();
            let port = said.find_map(port);
            *self.port.lock().unwrap() = port;
            while port.is_some() && !fuse.has_blown() && is_needed() {
                pause(1);
            }
            *self.port.lock().unwrap() = None;
            assert!(self.put_out(fuse) || port.is_some(), "the server failed");
            server.kill().unwrap();
            server.wait().unwrap();
        }
    }

    /// Repeats one call until it has a result.
    fn ask(&self, folder: &str, rng: &mut Rng) -> Value {
        loop {
            let args = ["ask", "../request.json", "--ui", "inbox", "--json", "--timeout", "120"];
            let mut command = self.home.command(BINARY, &args);
            command.current_dir(self.home.path(folder)).env("QUERENT_ASKER", folder);
            let mut asker = command.spawn().unwrap();
            let (fuse, mut printed) = (self.light(asker.id(), Victim::Asker, rng), String::new());
            asker.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
            let was_killed = self.put_out(fuse);
            let ending = Output::of(asker);
            match serde_json::from_str(&printed) {
                Ok(result) => return result,
                Err(_) => assert!(was_killed, "{ending:?}"),
            }
        }
    }

    /// Whether the server said that it has these edits.
    fn post(&self, path: &str, edits: &Value) -> bool {
        let Some(port) = *self.port.lock().unwrap() else { return false };
        let request = ureq::post(format!("http://127.0.0.1:{port}/api/interviews/{path}"))
            .header("authorization", self.home.authorization())
            .content_type("application/json");
        let reply = request.config().proxy(None).build().send(edits.to_string());
        reply.and_then(|mut it| it.body_mut().read_to_string()).is_ok()
    }

    fn answer_on_page(&self, id: &str, rng: &mut Rng) {
        for question in ON_PAGE {
            pause(rng.u64(..300));
            let edits = json!([
                {"edit": "type", "question": "draft", "text": "never meant"},
                {"edit": "fill", "question": question, "stance": "open", "draft": {"text": words(id, question)}},
            ]);
            let taken = || self.post(&format!("{id}/edits"), &edits).then_some(());
            eventually(|| "the server".into(), taken);
        }
    }

    /// Tries to submit the six drafts just as they are, so one that is lost is missing again.
    fn confirm_drafts(&self, id: &str) {
        let shown = self.home.run(&["show", id, "--json"]).json();
        let answers =
            shown["answers"].as_array().unwrap().iter().take(IN_PANEL.len() + ON_PAGE.len());
        let confirm = |it: &Value| {
            crate::person::fill(
                it["id"].as_str().unwrap(),
                json!({"text": it["unconfirmed"]["text"]}),
            )
        };
        self.post(&format!("{id}/submit"), &answers.map(confirm).collect());
    }

    fn answer_in_panel(&self, id: &str, rng: &mut Rng) {
        let mut taken = 0;
        while taken < IN_PANEL.len() {
            let panel = Pty::start(self.home.command(BINARY, &["inbox", id]), (120, 24));
            // Most are spared until they take keys, or few would die while writing.
            let is_spared = rng.u8(..4) > 0;
            if is_spared {
                panel.armed("p1");
            }
            let fuse = self.light(panel.pid(), Victim::Panel, rng);
            let shows = |text: &str| {
                panel.until(text, |screen| screen.contains(text) || fuse.has_blown());
                panel.screen().contains(text)
            };
            // Keys for a terminal that has closed go nowhere.
            let press = |keys: &str| _ = panel.try_send(keys);
            if !is_spared && shows("p1") {
                pause(ARMING);
            }
            while let Some(question) = IN_PANEL.get(taken).filter(|_| !fuse.has_blown()) {
                let (tick, words) = (format!("✓ {question}"), words(id, question));
                if !panel.screen().contains(&tick) {
                    press(&format!("\x1b{}", taken + 1));
                    if shows(&format!("About {question}?")) {
                        press(&format!("\x15\x1b[200~{words}\x1b[201~\r"));
                    }
                }
                taken += usize::from(shows(&tick));
            }
            self.put_out(fuse);
        }
    }

    /// Every agent makes the same call, so only who asked tells the interviews apart.
    fn interview(&self, folder: &str, rng: &mut Rng) {
        std::fs::create_dir(self.home.path(folder)).unwrap();
        let [mut asking, mut paging] = [rng.fork(), rng.fork()];
        let (id, last, result) = thread::scope(|threads| {
            let asker = threads.spawn(|| self.ask(folder, &mut asking));
            let is_own = |it: &Value| it["folder"].as_str().unwrap().ends_with(folder);
            let own = eventually(|| folder.into(), || self.home.pending().into_iter().find(is_own));
            let id = own["id"].as_str().unwrap().to_owned();
            thread::scope(|threads| {
                threads.spawn(|| self.answer_on_page(&id, &mut paging));
                self.answer_in_panel(&id, rng);
            });
            let is_sent = || self.post(&format!("{id}/submit"), &json!([])) || asker.is_finished();
            eventually(|| "the submit".into(), || is_sent().then_some(()));
            // An asker that was killed as it handed the answers over has to ask again.
            let mut last = id.clone();
            let is_over = || {
                if let Some(again) = self.home.pending().into_iter().find(is_own) {
                    last = again["id"].as_str().unwrap().to_owned();
                    self.confirm_drafts(&last);
                }
                asker.is_finished().then_some(())
            };
            eventually(|| "the result".into(), is_over);
            self.asked_again.fetch_add((last != id).into(), SeqCst);
            (id, last, asker.join().unwrap())
        });
        let given =
            IN_PANEL.iter().chain(&ON_PAGE).map(|it| json!([it, "answered", words(&id, it)]));
        let not_given = ["draft", "recommended"].map(|it| json!([it, "unanswered", null]));
        let answers = result["answers"].as_array().unwrap().iter();
        let answers = answers.map(|it| json!([it["id"], it["status"], it["text"]]));
        assert_eq!(json!([result["id"], result["status"]]), json!([last, "submitted"]));
        assert_eq!(answers.collect::<Value>(), given.chain(not_given).collect::<Value>());
    }
}

fn words(id: &str, question: &str) -> String {
    format!("{question} of {id}")
}

#[test]
fn every_answer_that_was_taken_reaches_its_own_asker_and_no_other_does() {
    let number = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (wanted, seed) = (number("QUERENT_KILLS", 60), number("QUERENT_SEED", 1));
    let trial = &Trial {
        home: Home::new(),
        wanted,
        kills: Default::default(),
        asked_again: 0.into(),
        port: None.into(),
    };
    let ids = IN_PANEL.iter().chain(&ON_PAGE).chain(&["draft"]);
    let questions =
        ids.map(|id| json!({"id": id, "header": id, "question": format!("About {id}?")}));
    let untouched =
        json!({"id": "recommended", "question": "And?", "options": ["a", "b"], "recommended": "a"});
    trial.home.write("request.json", questions.chain([untouched]).collect::<Value>().to_string());

    let mut rng = Rng::with_seed(seed as u64);
    let interviews: usize = thread::scope(|threads| {
        let agents: [_; AGENTS] = std::array::from_fn(|agent| {
            let mut rng = rng.fork();
            threads.spawn(move || {
                let rounds = (0..).take_while(|round| *round == 0 || !trial.is_over());
                rounds.map(|round| trial.interview(&format!("a{agent}-{round}"), &mut rng)).count()
            })
        });
        trial.serve(&mut rng, || !agents.iter().all(|agent| agent.is_finished()));
        agents.into_iter().map(|agent| agent.join().unwrap()).sum()
    });
    let [askers, panels, servers] = &trial.kills;
    println!("seed {seed}: killed {askers:?} askers, {panels:?} panels and {servers:?} servers");
    println!("{interviews} interviews, each with its six answers and no other");
    println!("{:?} were asked again, with those answers as drafts", trial.asked_again);
    assert!(trial.home.pending().is_empty(), "a repeated call was asked twice");
    assert!(trial.home.run(&["doctor"]).out.contains("ok   store"));
}
