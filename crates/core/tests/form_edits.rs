//! Seeded runs of the edits that the form sends, with the fields that the core gives after each.
//!
//! The form shows an edit before the server has confirmed it, so it predicts those fields. This
//! test writes the runs to `target/tmp/form-edits.json`, and `tests/browser/optimistic.test.ts`
//! replays them through the form's code.

use querent_core::{Edit, Field, Interview, Kind, Policy, Question, Via};
use serde_json::{Value, json};

const RUNS: u64 = 600;
const EDITS_PER_RUN: usize = 8;
const TEXTS: [&str; 6] = ["", " ", "7", "99", "two words", "first\nsecond"];
const IMAGE: &str = "attachments/shot.png";

/// A linear congruential generator, so that a seed gives the same run everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

fn question(id: &str, random: &mut Random) -> Value {
    let kinds = ["single", "multi", "multi", "confirm", "text", "number", "image", "review"];
    let kind = random.pick(&kinds);
    let mut question = json!({"id": id, "type": kind, "question": format!("Which {id}?")});
    match kind {
        "single" | "multi" => {
            question["options"] = json!([
                {"label": "A"},
                {"label": "B", "recommended": random.one_in(2)},
                {"label": "C", "requiresText": random.one_in(2)},
            ]);
            question["allowOther"] = random.one_in(2).into();
        }
        "text" | "number" if random.one_in(2) => question["default"] = "3".into(),
        "review" => question["context"] = "One\nTwo\nThree".into(),
        _ => {}
    }
    question
}

/// Two questions, which a terminal may already have worked on.
fn interview(random: &mut Random) -> Interview {
    let questions = [question("a", random), question("b", random)];
    let call = json!({"questions": questions, "wait": !random.one_in(4)});
    let call = querent_core::read(call.to_string().as_bytes()).unwrap();
    let mut interview = Interview::new(call, Policy::default(), 0);
    if random.one_in(4) {
        assert!(apply(&mut interview, &json!({"edit": "attach", "question": "a", "path": IMAGE})));
    }
    for _ in 0..random.below(4) {
        let earlier = form_edit(&interview, random);
        apply(&mut interview, &earlier);
    }
    interview
}

/// An edit that the form has a control for. A nudge is left out, since the form waits for the
/// server to work it out.
fn form_edit(interview: &Interview, random: &mut Random) -> Value {
    let position = usize::from(random.one_in(4));
    let (question, field) = (&interview.entries[position].question, &interview.form()[position]);
    let (id, text) = (&question.id, random.pick(&TEXTS));
    let selected = &field.draft.selected;
    let has_text_box = match question.kind {
        Kind::Text | Kind::Number | Kind::Review => true,
        Kind::Image => false,
        _ => question.allow_other,
    };
    match random.below(15) {
        _ if question.kind == Kind::Review && random.one_in(2) => {
            let (first, last) = random.pick(&[(1, 1), (1, 3), (2, 2), (2, 3)]);
            let lines = json!({"first": first, "last": last});
            json!({"edit": "comment", "question": id, "lines": lines, "text": text})
        }
        0..=2 if has_text_box => json!({"edit": "type", "question": id, "text": text}),
        0..=4 if question.kind.has_choices() => {
            let selected = selection(question, field, random);
            json!({"edit": "select", "question": id, "selected": selected})
        }
        5 if !selected.is_empty() && question.kind != Kind::Review => {
            json!({"edit": "clarify", "question": id, "option": random.pick(selected), "text": text})
        }
        6 => json!({"edit": "note", "question": random.pick(&[Some(id), None]), "text": text}),
        7 if !field.draft.attachments.is_empty() => {
            json!({"edit": "detach", "question": id, "path": IMAGE})
        }
        7 | 8 if !interview.is_live() => json!({"edit": "undecide", "question": id}),
        9 | 10 if !interview.is_live() => {
            let stance = stance(question, field, random);
            json!({"edit": "fill", "question": id, "stance": stance, "draft": field.draft})
        }
        11 => json!({"edit": "typePath", "question": id, "text": text}),
        12 if question.kind.has_choices() => {
            json!({"edit": "typePrompt", "question": id, "option": random.below(2), "text": text})
        }
        13 => match field.unfinished.uploads.first() {
            Some(upload) => json!({"edit": "endUpload", "question": id, "id": upload.id}),
            None => {
                let upload = json!({"id": random.below(1 << 20).to_string(), "name": "photo.png"});
                json!({"edit": "startUpload", "question": id, "upload": upload})
            }
        },
        _ => json!({"edit": "touch"}),
    }
}

/// What a click on an option or on "Clear" selects. The form lists options in the order clicked.
fn selection(question: &Question, field: &Field, random: &mut Random) -> Vec<usize> {
    let option = random.below(question.choices().len());
    match question.kind {
        _ if random.one_in(4) => Vec::new(),
        Kind::Multi => field.draft.toggled(option),
        _ => vec![option],
    }
}

/// The stance of one of the buttons under a question, or of leaving it as it is.
fn stance(question: &Question, field: &Field, random: &mut Random) -> Value {
    let has_own_words = question.allow_other && !field.draft.text.is_empty();
    let offers_none =
        question.kind == Kind::Multi && field.draft.selected.is_empty() && !has_own_words;
    match random.below(4) {
        0 | 1 if offers_none => json!("noOption"),
        0..=2 if !field.preselected => json!(field.stance),
        _ => json!(random.pick(&["skipped", "discuss"])),
    }
}

fn parse(edit: &Value) -> Edit {
    serde_json::from_value(edit.clone()).unwrap()
}

/// Returns whether the rules took the edit.
fn apply(interview: &mut Interview, edit: &Value) -> bool {
    interview.apply(&parse(edit), Via::Browser, 0).is_ok()
}

fn shown(interview: &Interview) -> Value {
    json!({"note": interview.note, "fields": interview.form()})
}

/// What the form shows after all of `edits` but the one at `left_out`.
fn shown_without(left_out: usize, start: &Interview, edits: &[Value]) -> Value {
    let mut interview = start.clone();
    for edit in edits[..left_out].iter().chain(&edits[left_out + 1..]) {
        apply(&mut interview, edit);
    }
    shown(&interview)
}

fn run(seed: u64) -> Value {
    let random = &mut Random(seed);
    let start = interview(random);
    let mut current = start.clone();
    let (mut edits, mut steps) = (Vec::new(), Vec::new());
    while edits.len() < EDITS_PER_RUN {
        let edit = form_edit(&current, random);
        if !apply(&mut current, &edit) {
            continue;
        }
        edits.push(edit.clone());
        let after = shown(&current);
        let earlier = 0..edits.len() - 1;
        let replaces: Vec<usize> =
            earlier.clone().filter(|at| parse(&edit).replaces(&parse(&edits[*at]))).collect();
        let redundant: Vec<usize> =
            earlier.filter(|at| shown_without(*at, &start, &edits) == after).collect();
        assert!(
            replaces.iter().all(|at| redundant.contains(at)),
            "seed {seed}: the last edit replaces {replaces:?}, but one leaves a trace: {edits:#?}"
        );
        steps.push(
            json!({"edit": edit, "after": after, "replaces": replaces, "redundant": redundant}),
        );
    }
    let cards: Vec<Value> = (start.entries.iter().map(|entry| &entry.question))
        .map(|it| json!({"id": it.id, "kind": it.kind, "allowOther": it.allow_other}))
        .collect();
    json!({"seed": seed, "cards": cards, "start": shown(&start), "steps": steps})
}

#[test]
fn an_edit_that_is_replaced_leaves_no_trace() {
    let runs: Value = (0..RUNS).map(run).collect();
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/form-edits.json");
    std::fs::write(path, runs.to_string()).unwrap();
}
