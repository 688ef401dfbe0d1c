//! The life of a call, as one table of scenarios that runs against every transport.

mod agent;

use std::collections::HashMap;

use serde_json::{Value, json};

use self::Step::*;
use self::agent::Agent;
use self::agent::Transport::{self, Hook, Mcp, Shell};
use crate::person::{Person, backdate, fill, mark};
use crate::support::*;

/// Interviews are numbered from 0, in the order in which [`Pending`] first sees them.
#[derive(Debug)]
enum Step {
    Setting(&'static str),
    OpenInbox,
    Asks(&'static str),
    AsksDangerous(&'static str),
    Dies(&'static str),
    /// Exactly these are in the inbox.
    Pending(&'static [usize]),
    Enters(usize, &'static str),
    Submits(usize, &'static str),
    Cancels(usize),
    MinutesPass(usize, i64),
    /// The form shows this colour and the skip that went with it, and neither is an answer.
    HasDrafts(usize, &'static str),
    IsBlank(usize),
    Gets(&'static str, &'static str),
    /// The call returns no answer, and says this. A hook says nothing.
    GetsNothing(&'static str, &'static str),
    /// `querent wait ID` prints this.
    ById(usize, &'static str),
    DeleteStore,
    Only(&'static [Transport], &'static [Step]),
}

const COLOURS: [&str; 2] = ["Crimson", "Teal"];
/// A hook is a new asker each time.
const KNOWN_AGAIN: &[Transport] = &[Shell, Mcp, Transport::Pi];
/// pi is handed what it missed as it starts, before it can repeat anything.
const REPEATS: &[Transport] = &[Shell, Mcp];
const RESUMES: &[Transport] = &[Transport::Pi];

#[rustfmt::skip]
const SCENARIOS: &[(&str, &[Step])] = &[
    ("an answer reaches its asker, and the same call then asks anew", &[
        OpenInbox, AsksDangerous("a"), Pending(&[0]), Submits(0, "Teal"), Gets("a", "Teal"),
        AsksDangerous("a"), Pending(&[1]), IsBlank(1), Cancels(1), GetsNothing("a", "Cancelled"),
    ]),
    ("two askers never hold one interview", &[
        OpenInbox, Asks("a"), Pending(&[0]), Enters(0, "Teal"), Asks("b"), Pending(&[0, 1]),
        IsBlank(1), Submits(0, "Teal"), Gets("a", "Teal"), Submits(1, "Crimson"), Gets("b", "Crimson"),
    ]),
    ("another asker gets a dead one's entries as drafts of a new interview", &[
        OpenInbox, Asks("a"), Pending(&[0]), Enters(0, "Teal"), Dies("a"),
        Asks("b"), Pending(&[1]), HasDrafts(1, "Teal"), Submits(1, "Crimson"), Gets("b", "Crimson"),
        ById(0, "another agent"),
    ]),
    ("another asker never gets a dead one's answers", &[
        OpenInbox, Asks("a"), Pending(&[0]), Dies("a"), Submits(0, "Teal"),
        Asks("b"), Pending(&[1]), IsBlank(1), ById(0, "Teal"),
    ]),
    ("an asker that comes back joins its own interview", &[
        OpenInbox, Asks("a"), Pending(&[0]), Enters(0, "Teal"), Dies("a"), Asks("a"),
        Only(KNOWN_AGAIN, &[Pending(&[0]), Submits(0, "Teal")]),
        Only(&[Hook], &[Pending(&[1]), HasDrafts(1, "Teal"), Submits(1, "Teal")]),
        Only(&[Shell, Mcp, Hook], &[Gets("a", "Teal")]),
    ]),
    ("a repeated call gets fresh answers once", &[
        OpenInbox, Asks("a"), Pending(&[0]), Dies("a"), Submits(0, "Teal"), MinutesPass(0, 14), Asks("a"),
        Only(REPEATS, &[Gets("a", "Teal"), Asks("a"), Pending(&[1]), HasDrafts(1, "Teal")]),
        Only(&[Hook], &[Pending(&[1]), IsBlank(1)]),
        Only(RESUMES, &[Pending(&[1])]),
    ]),
    ("a repeated call never gets old answers", &[
        OpenInbox, Asks("a"), Pending(&[0]), Dies("a"), Submits(0, "Teal"), MinutesPass(0, 30 * 24 * 60),
        Asks("a"), Pending(&[1]), Only(REPEATS, &[HasDrafts(1, "Teal")]), ById(0, "30 days ago"),
    ]),
    ("a repeated call never gets a dangerous answer", &[
        OpenInbox, AsksDangerous("a"), Pending(&[0]), Dies("a"), Submits(0, "Teal"),
        AsksDangerous("a"), Pending(&[1]), Only(REPEATS, &[HasDrafts(1, "Teal")]), ById(0, "Teal"),
    ]),
    ("a time-out chooses nothing", &[
        Setting("timeout = 1"), OpenInbox, Asks("a"), GetsNothing("a", "Timed out"), Pending(&[]),
    ]),
    ("with nobody there the call returns at once, unless its host has a dialog", &[
        Asks("a"), Only(KNOWN_AGAIN, &[GetsNothing("a", "Unavailable")]), Pending(&[0]),
    ]),
    ("the setting for the inbox makes a call wait for one", &[
        Setting("ui = 'inbox'"), Asks("a"), Pending(&[0]), Submits(0, "Teal"), Gets("a", "Teal"),
    ]),
    ("a call does not wait on a store that is gone", &[
        Setting("ui = 'inbox'"), OpenInbox, Asks("a"), Pending(&[0]), DeleteStore,
        GetsNothing("a", "deleted or replaced"),
    ]),
];

struct Run {
    transport: Transport,
    agents: HashMap<&'static str, Agent>,
    ids: Vec<String>,
    inbox: Option<Box<dyn std::io::BufRead>>,
    person: Person,
    pi: Pi,
}

impl Run {
    fn step(&mut self, step: &Step) {
        let (home, person) = (&self.pi.home, &self.person);
        let entries = |colour: &str| {
            let position = COLOURS.iter().position(|it| *it == colour).unwrap();
            json!([fill("q1", json!({"selected": [position]})), mark("q2", "skipped")])
        };
        match *step {
            Setting(line) => drop(home.write("~/querent/config.toml", line)),
            OpenInbox => self.inbox = Some(Box::new(person.opens_inbox())),
            Asks(name) | AsksDangerous(name) => {
                let request = request(matches!(step, AsksDangerous(_)));
                self.agents.insert(name, Agent::asks(self.transport, &self.pi, name, &request));
            }
            Dies(name) => {
                drop(self.agents.remove(name));
                let is_gone = || home.pending().iter().all(|it| it["askerWaiting"] == false);
                eventually(|| "the asker to be gone".into(), || is_gone().then_some(()));
            }
            Pending(numbers) => self.expect_pending(numbers),
            Enters(number, colour) => person.edits(&self.ids[number], entries(colour)),
            Submits(number, colour) => person.submits(&self.ids[number], entries(colour)),
            Cancels(number) => person.edits(&self.ids[number], json!([{"edit": "cancel"}])),
            MinutesPass(number, minutes) => backdate(home, &self.ids[number], minutes),
            HasDrafts(number, colour) => {
                let fields = person.fields(&self.ids[number]);
                let selected = fields[0]["draft"]["selected"][0].as_u64().unwrap();
                assert_eq!(COLOURS[selected as usize], colour);
                assert_eq!(fields[1]["stance"], "skipped");
                let shown = home.run(&["show", &self.ids[number], "--json"]).json();
                assert_eq!(shown["answers"][0]["status"], "unanswered");
            }
            IsBlank(number) => {
                let fields = person.fields(&self.ids[number]);
                assert_eq!(fields[0]["draft"]["selected"], json!([]));
                assert_eq!(fields[1]["stance"], "open");
            }
            Gets(name, colour) => {
                let text = self.agents.get_mut(name).unwrap().result(&self.pi);
                let said = [format!("Which colour?: {colour}"), format!(r#"?":"{colour}""#)];
                assert!(said.iter().any(|it| text.contains(it)), "{text}");
            }
            GetsNothing(name, words) => {
                let text = self.agents.get_mut(name).unwrap().result(&self.pi);
                let is_right =
                    if self.transport == Hook { text.is_empty() } else { text.contains(words) };
                assert!(is_right && !COLOURS.iter().any(|it| text.contains(it)), "{text}");
            }
            ById(number, words) => {
                let result = home.run(&["wait", &self.ids[number]]);
                assert!(result.out.contains(words), "{result:?}");
            }
            DeleteStore => std::fs::remove_file(home.path("~/querent/querent.db")).unwrap(),
            Only(transports, steps) if transports.contains(&self.transport) => {
                steps.iter().for_each(|step| self.step(step));
            }
            Only(..) => {}
        }
    }

    fn expect_pending(&mut self, numbers: &[usize]) {
        let matches = || {
            let mut seen = Vec::new();
            for listed in self.pi.home.pending() {
                let id = listed["id"].as_str().unwrap().to_owned();
                if !self.ids.contains(&id) {
                    self.ids.push(id.clone());
                }
                seen.extend(self.ids.iter().position(|it| *it == id));
            }
            (seen == numbers).then_some(())
        };
        eventually(|| format!("interviews {numbers:?} to be pending"), matches);
    }
}

fn request(dangerous: bool) -> Value {
    json!({"questions": [
        {"question": "Which colour?", "options": COLOURS, "dangerous": dangerous},
        {"question": "Which size?", "options": ["Small", "Large"], "recommended": "Small"},
    ]})
}

fn run_all(transport: Transport) {
    for (name, steps) in SCENARIOS {
        println!("{name}");
        let pi = Pi::new();
        let (agents, ids, inbox) = Default::default();
        let mut run = Run { transport, agents, ids, inbox, person: Person::at(&pi.home), pi };
        for step in *steps {
            println!("  {step:?}");
            run.step(step);
        }
    }
}

#[test]
fn from_a_shell() {
    run_all(Shell);
}

#[test]
fn over_mcp() {
    run_all(Mcp);
}

#[test]
fn through_claude_codes_hook() {
    run_all(Hook);
}

#[test]
fn in_pi() {
    run_all(Transport::Pi);
}
