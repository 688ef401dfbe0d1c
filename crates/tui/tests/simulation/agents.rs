//! Agents that arrive, add, replace and withdraw questions, and die.
//!
//! Each wording has a number, which shows in all its parts: `Q7?` is its text, `H7` its header and
//! `Q7a` an option. Line 3 of its document, if it is a review, is `L7 x3.`. So the screen alone says what the person is looking at.

use fastrand::Rng;
use querent_core::{Edit, Interview, Policy, Via};
use serde_json::{Value, json};

use crate::store::Store;

pub struct Agents {
    random: Rng,
    /// For each wording, the position of its interview in the store.
    pub interview_of: Vec<usize>,
    /// The wordings whose options each have a field.
    pub require_text: Vec<usize>,
}

impl Agents {
    pub fn new(random: Rng) -> Self {
        Self { random, interview_of: Vec::new(), require_text: Vec::new() }
    }

    /// Does something, and says what.
    pub fn act(&mut self, store: &mut Store) -> String {
        let open =
            (0..store.interviews.len()).filter(|at| store.interviews[*at].interview.is_open());
        let open: Vec<usize> = open.collect();
        let is_wanted = |at: &usize| store.interviews[*at].interview.wants_person();
        let waiting = open.iter().filter(|at| is_wanted(at)).count();
        if open.is_empty() || waiting < 2 && self.random.u8(..3) == 0 {
            return self.arrive(store);
        }
        let at = open[self.random.usize(..open.len())];
        let stored = &mut store.interviews[at];
        let id = format!("q{}", self.random.usize(..2));
        let withdraw = json!([{"id": id, "reason": "Not needed"}]);
        let call = match self.random.u8(..10) {
            _ if std::mem::take(&mut stored.is_failing) => return "the disk has room".into(),
            0 => {
                stored.is_failing = true;
                return format!("the disk of {at} is full");
            }
            1 => {
                stored.interview.apply(&Edit::Cancel, Via::Cli, 0).unwrap();
                return format!("{at} dies");
            }
            _ if !stored.interview.is_live() => return "waits".into(),
            2..6 => json!({"questions": [self.question(&id, at)], "withdraw": withdraw}),
            6..8 => json!({"withdraw": withdraw}),
            _ => {
                json!({"questions": [self.question(&format!("n{}", self.interview_of.len()), at)]})
            }
        };
        let read = querent_core::read_within(call.to_string().as_bytes(), Some("id")).unwrap();
        format!("{call} to {at}: {}", stored.interview.apply_call(&read.request, None, 0).is_ok())
    }

    fn arrive(&mut self, store: &mut Store) -> String {
        let at = store.interviews.len();
        let mut questions: Vec<Value> =
            (0..self.random.usize(1..5)).map(|n| self.question(&format!("q{n}"), at)).collect();
        if let [first, .., last] = &mut questions[..]
            && first["options"].is_array()
            && self.random.u8(..3) == 0
        {
            last["when"] = json!({"id": "q0", "is": first["options"][0]["label"]});
        }
        let call = json!({"title": "Work", "wait": self.random.bool(), "questions": questions});
        let read = querent_core::read(call.to_string().as_bytes()).unwrap();
        store.add(Interview::new(read, Policy::default(), 0));
        call.to_string()
    }

    fn question(&mut self, id: &str, interview: usize) -> Value {
        let (number, random) = (self.interview_of.len(), &mut self.random);
        self.interview_of.push(interview);
        let kinds = ["single", "single", "single", "multi", "multi", "text", "number", "image"];
        let kind = *kinds.get(random.usize(..kinds.len() + 2)).unwrap_or(&"review");
        let text = vec![format!("Q{number}?"); if random.u8(..6) == 0 { 40 } else { 1 }];
        let mut question = json!({
            "id": id, "type": kind, "header": format!("H{number}"), "question": text.join(" "),
        });
        if kind == "review" {
            let (start, sign) = [("", "- "), ("", ""), ("@@ -1 +1 @@\n", "+")][random.usize(..3)];
            let lines = (1..random.usize(3..30)).map(|line| format!("{sign} L{number} x{line}.\n"));
            question["context"] = (start.to_owned() + &String::from_iter(lines)).into();
        }
        if matches!(kind, "single" | "multi") {
            let count = if random.u8(..6) == 0 { 14 } else { 3 };
            let (recommended, requires_text) = (random.usize(..2 * count), random.u8(..3) == 0);
            self.require_text.extend(requires_text.then_some(number));
            let options = ('a'..).take(count).enumerate().map(|(at, letter)| {
                json!({
                    "label": format!("Q{number}{letter}"),
                    "recommended": at == recommended,
                    "requiresText": requires_text,
                })
            });
            question["options"] = options.collect();
            question["allowOther"] = (random.u8(..4) > 0).into();
        }
        question
    }
}
