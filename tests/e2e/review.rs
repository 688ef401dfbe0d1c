//! `querent review`, a review's `file`, and Claude Code's plans.

use std::io::Write;

use querent_answering::Answering;
use querent_core::document::LineRange;
use querent_core::{Draft, Edit, Via};
use querent_store::Store;
use querent_system::now;
use serde_json::{Value, json};

use crate::support::*;

const PLAN: &str = include_str!("../../examples/review-plan.md");

#[test]
fn a_real_git_diff_is_reviewed_through_a_pipe_in_two_rounds() {
    let home = Home::new();
    let git = |line: &str| assert!(home.command("sh", &["-c", line]).status().unwrap().success());
    home.write("rates.ts", "const ttl = 60;\nconst limit = 10;\n");
    home.write("old name.txt", "unchanged\n");
    git("git init -q . && git add . && git -c user.name=a -c user.email=a@b commit -qm first");
    home.write("rates.ts", "const ttl = 3600;\nconst limit = 10;\n");
    git("git mv 'old name.txt' café.txt");

    let review = r#"git diff HEAD | "$0" review - --json >../result"#;
    let mut terminal = home.shell(review, (80, 24));
    terminal.armed("café.txt, renamed from old name.txt").send("/3600\r").sees("match 1 of 1");
    terminal.send("Too long\t").sees("❯ 2. Request changes").send("\r");
    assert_eq!(terminal.ends(), 1);
    let result: Value = serde_json::from_str(&home.finds("~/result", "answers")).unwrap();
    let quote = "const ttl = 3600;";
    assert_eq!(
        result["answers"][0]["comments"],
        json!([{"line": 1, "file": "rates.ts", "side": "new", "quote": quote, "text": "Too long"}])
    );

    home.write("rates.ts", "const ttl = 300;\nconst limit = 10;\n");
    let mut terminal = home.shell(review, (100, 24));
    terminal
        .armed("Round 2: 1 change, 1 earlier comment")
        .sees("text that is gone")
        .sees("Too long");
    terminal.send("\t").sees("❯ 1. Approve").send("\r");
    assert_eq!(terminal.ends(), 0);
    assert!(home.run(&["log"]).out.contains("rates.ts, line 1: \"Too long\""));
}

#[test]
fn a_later_round_places_earlier_comments_until_their_review_is_forgotten() {
    let home = Home::new();
    let file = |name, body| format!("--- a/{name}\n+++ b/{name}\n@@ -1,3 +1,3 @@\n{body}");
    let first = file("a.sql", " one\n-audit\n+three\n") + &file("b.sql", "+drop it\n");
    let ask =
        |diff| home.leave_pending(&json!({"type": "review", "question": "Go?", "context": diff}));
    let (first, mut draft) = (ask(first), Draft::choosing(vec![1]));
    draft.set_comment(LineRange::single(5), "Keep this".into());
    draft.set_comment(LineRange::single(10), "Never".into());
    edit(
        &home,
        &first,
        &[Edit::Answer { question: "q1".into(), draft, phrase: None }, Edit::Submit],
    );

    let second = ask(file("a.sql", " one\n audit\n+three\n"));
    let terminal = home.shell(&format!("exec \"$0\" inbox {second}"), (100, 30));
    terminal
        .sees("You in round 1: Keep this")
        .sees("You in round 1, in b.sql, on text that is gone");
    let (third, draft) = (ask(file("a.sql", " one\n audit\n+three\n")), Draft::choosing(vec![0]));
    edit(
        &home,
        &third,
        &[Edit::Answer { question: "q1".into(), draft, phrase: None }, Edit::Submit],
    );
    let store = Store::open(&home.path("~/querent")).unwrap();
    let correction = store.start_correction(&third.into(), now()).unwrap();
    assert!(correction.interview.entries[0].question.review.round.is_some());
    assert_eq!(home.run(&["forget", &first]).code, 0);
    terminal.until("no earlier comment", |it| it.contains("three") && !it.contains("Keep this"));
    let holders = home.command("grep", &["-rq", "Keep this", "../querent"]).status().unwrap();
    assert_eq!(holders.code(), Some(1));
}

#[test]
fn only_an_approval_exits_with_zero() {
    let home = Home::new();
    home.write("plan.md", PLAN);
    let review = |replies| home.feed(&["review", "plan.md", "--ui", "plain"], replies);
    assert_eq!(
        ["1\n", "2\nShorter\n", "/skip\n", "/cancel\n"].map(|it| review(it).code),
        [0, 1, 3, 3]
    );
    assert_ne!(review("\n\n").code, 0);
    assert_eq!(home.run(&["review", "plan.md"]).code, 5);
    home.write("logo.gif", IMAGE);
    for (output, cause) in [
        (home.feed(&["review", "-"], "\n"), "standard input is empty"),
        (home.run(&["review", "missing.md"]), "missing.md cannot be read"),
        (home.run(&["review", "logo.gif"]), "logo.gif is a binary file"),
    ] {
        assert!(output.code == 2 && output.err.contains(cause), "{}", output.err);
    }
}

#[test]
fn a_calls_file_must_lie_in_the_project_and_is_copied_into_snapshots_too() {
    let home = Home::new();
    let call = |file: &str| json!({"type": "review", "question": "Go?", "file": file});
    let outside = home.write("~/private.md", "Private");
    std::os::unix::fs::symlink(&outside, home.path("link.md")).unwrap();
    for file in ["../private.md", "link.md", outside.to_str().unwrap()] {
        let refused = home.feed(&["ask", "-", "--no-wait"], &call(file).to_string());
        assert!(
            refused.code == 2 && refused.err.contains("outside the project"),
            "{}",
            refused.err
        );
    }

    let plan = home.write("docs/plan.md", format!("\u{feff}{}", PLAN.replace('\n', "\r\n")));
    let id = home.leave_pending(&call("docs/plan.md"));
    std::fs::remove_file(plan).unwrap();
    let (question, lines) = ("q1".into(), LineRange::single(1));
    edit(
        &home,
        &id,
        &[Edit::Comment { question, lines, text: "Name it".into(), question_version: 0 }],
    );
    let snapshot = home.run(&["export", &id]).out;
    let reopened = home.feed(&["ask", snapshot.trim(), "--ui", "plain"], "1\n");
    let comment = "1. docs/plan.md, line 1: \"# Cache exchange rates\"\n     Comment: \"Name it\"";
    assert!(reopened.out.contains(comment), "{}{}", reopened.out, reopened.err);
}

fn edit(home: &Home, id: &str, edits: &[Edit]) {
    let store = Store::open(&home.path("~/querent")).unwrap();
    store.edit(&mut store.get(&id.into()).unwrap(), edits, &Via::Browser.into(), now()).unwrap();
}

#[test]
fn claude_codes_plan_is_denied_or_allowed_by_the_person_alone() {
    let home = Home::new();
    let file = home.write("~/.claude/plans/cache.md", PLAN);
    let event = |name: &str| {
        let input = json!({"plan": "An older text", "planFilePath": file});
        json!({"hook_event_name": name, "tool_name": "ExitPlanMode", "session_id": "s", "tool_input": input}).to_string()
    };
    let hook = |answer: &dyn Fn(&str)| {
        let mut hook = home.start(&["hook", "claude"]);
        hook.stdin.take().unwrap().write_all(event("PermissionRequest").as_bytes()).unwrap();
        answer(&home.pending_id());
        Output::of(hook)
    };
    let verdict = |option: usize| {
        let mut draft = Draft::choosing(vec![option]);
        draft.set_comment(LineRange::single(8), "Make it less".into());
        let edits = [Edit::Answer { question: "q1".into(), draft, phrase: None }, Edit::Submit];
        hook(&|id| edit(&home, id, &edits)).json()["hookSpecificOutput"]["decision"].clone()
    };

    let skip = Edit::Skip { question: "q1".into(), question_version: 0 };
    assert_eq!(hook(&|id| edit(&home, id, &[skip.clone(), Edit::Submit])).out, "");
    assert_eq!(hook(&|id| edit(&home, id, &[Edit::Cancel])).out, "");
    assert_eq!(hook(&|id| assert_eq!(home.run(&["answer", id, "q1=approve"]).code, 0)).out, "");
    let denied = verdict(1);
    assert!(
        denied["behavior"] == "deny" && denied["message"].as_str().unwrap().contains("an hour")
    );
    let allowed = verdict(0);
    assert!(allowed["behavior"] == "allow" && allowed["updatedInput"]["plan"] == PLAN);
    let after = home.feed(&["hook", "claude"], &event("PostToolUse")).json();
    assert!(
        after["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains("Make it less")
    );

    let in_own_dialog =
        |_: &str| assert_eq!(home.feed(&["hook", "claude"], &event("PostToolUse")).out, "");
    assert_eq!(hook(&in_own_dialog).out, "");
    assert!(home.pending().is_empty());
}
