//! A review of a 10,000-line diff with 200 comments.

use std::time::Instant;

use querent_answering::Answering;
use querent_core::document::LineRange;
use querent_core::{Edit, Via};
use querent_store::Store;
use querent_system::now;
use serde_json::json;

use crate::measure::{self, KEY_GAP, KEYS, RUNS, SIZE, median, percentile, print};
use crate::support::{DOWN, Home, PAGE_DOWN, Pty, pause};

pub fn run() {
    let home = Home::new();
    home.write("change.diff", (1..=50).map(file).collect::<String>());
    let id =
        home.leave_pending(&json!({"type": "review", "question": "Merge?", "file": "change.diff"}));
    let comment = |number: usize| Edit::Comment {
        question: "q1".into(),
        lines: LineRange::single(number * 50 - 40),
        text: format!("Comment {number}: this limit is too low for the largest harbours."),
        question_version: 0,
    };
    let store = Store::open(&home.path("~/querent")).unwrap();
    let comments: Vec<Edit> = (1..=200).map(comment).collect();
    store
        .edit(&mut store.get(&id.as_str().into()).unwrap(), &comments, &Via::Browser.into(), now())
        .unwrap();

    println!("A review of a 10,000-line diff with 200 comments:");
    let open = || home.shell(&format!("exec \"$0\" inbox {id}"), SIZE);
    let first_frame = |_| {
        let started = Instant::now();
        measure::until(&open(), started, |screen| screen.contains("Comment 1:"))
    };
    print("  launch to first frame", median((0..RUNS).map(first_frame)), "ms");
    let terminal = open();
    terminal.armed("Comment 1:");
    for (name, key) in [("a line", DOWN), ("a page", PAGE_DOWN), ("a comment", ">")] {
        print(
            &format!("  going on {name}, 95th percentile"),
            percentile(95, presses(&terminal, key)),
            "ms",
        );
    }
    print("  typing a comment, 95th percentile", percentile(95, measure::typing(&terminal)), "ms");
    print("  memory", measure::memory(terminal.pid()), "MiB");
}

/// 200 lines.
fn file(number: usize) -> String {
    let name = format!("src/harbour_{number}.rs");
    let changes = (1..=49).map(|line| {
        format!(
            " // The depth at berth {line}.\n-let limit_{line} = depth({line}, Tide::Low) + margin;\n\
             +let limit_{line} = depth({line}, Tide::Mean) - margin;\n check(limit_{line})?;\n"
        )
    });
    format!(
        "diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -1,147 +1,147 @@\n{}",
        String::from_iter(changes)
    )
}

/// Each is timed until the screen changes below its top line, which has a clock.
fn presses(terminal: &Pty, key: &str) -> Vec<f64> {
    let place = |screen: &str| screen.lines().skip(1).collect::<String>();
    let press = |_| {
        pause(KEY_GAP);
        let (before, started) = (place(&terminal.screen()), Instant::now());
        measure::until(terminal.send(key), started, |screen| place(screen) != before)
    };
    (0..KEYS).map(press).collect()
}
