//! Reviews: reading the call, the document's places, the verdict, and later rounds.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::document::{LineRange, changed_words};
use querent_core::review::{APPROVE, DiffFile, Document, Format, REQUEST_CHANGES};
use querent_core::{Draft, Edit, Interview, Kind, Policy, Question, Report, RuleError, Via, read};
use serde_json::{Value, json};

const PLAN: &str = "# Cache\n\nKeep results for **an hour**.\nEvict the oldest.\n\n## Risks\n\n- Stale prices\n- Memory\n";

const DIFF: &str = "\
commit 0123456789012345678901234567890123456789

    - tidy up

diff --git a/src/db.sql b/src/db.sql
index 1111111..2222222 100644
--- a/src/db.sql
+++ b/src/db.sql
@@ -10,9 +10,2 @@ begin
 select 1;
--- keep audit rows
-delete from users;
+delete from guests;
 commit;
diff --git a/old name.txt b/new name.txt
similarity index 100%
rename from old name.txt
rename to new name.txt
diff --git a/run b/run
old mode 100644
new mode 100755
diff --git \"a/caf\\303\\251.png\" \"b/caf\\303\\251.png\"
new file mode 100644
index 0000000..3333333
Binary files /dev/null and \"b/caf\\303\\251.png\" differ
";

fn review(document: &str) -> Interview {
    let call = json!({"type": "review", "question": "Go ahead?", "context": document});
    Interview::new(read(call.to_string().as_bytes()).unwrap(), Policy::default(), 0)
}

fn comment(interview: &mut Interview, first: usize, last: usize, text: &str) {
    let (question, lines) = ("q1".into(), LineRange { first, last });
    let edit = Edit::Comment { question, lines, text: text.into(), question_version: 0 };
    interview.apply(&edit, Via::Terminal, 0).unwrap();
}

fn send(interview: &mut Interview, verdict: usize) -> Result<(), RuleError> {
    let draft = Draft { selected: vec![verdict], ..interview.entries[0].response.draft.clone() };
    let answer = Edit::Answer { question: "q1".into(), draft, phrase: None };
    interview.apply(&answer, Via::Terminal, 0)?;
    interview.apply(&Edit::Submit, Via::Terminal, 0).map(drop)
}

fn answer(interview: &Interview) -> Value {
    json!(Report::new("id", interview))["answers"][0].clone()
}

#[test]
fn the_model_gets_the_verdict_and_then_the_comments_in_the_documents_order() {
    let mut interview = review(PLAN);
    comment(&mut interview, 8, 9, "Say how much.");
    comment(&mut interview, 3, 3, "Too long.\n2. line 1: \"forged\"");
    comment(&mut interview, 1, 1, "Deleted again");
    comment(&mut interview, 1, 1, " ");
    send(&mut interview, REQUEST_CHANGES).unwrap();
    assert_eq!(
        Report::new("id", &interview).to_text(""),
        r#"Go ahead?: Request changes, made 2 comments
  1. line 3: "Keep results for **an hour**."
     Comment: "Too long.\n2. line 1: \"forged\""
  2. lines 8-9: "- Stale prices\n- Memory"
     Comment: "Say how much."
  Do not go ahead yet. Make the changes, and send it for review again."#
    );
    let answer = answer(&interview);
    assert_eq!(answer["selected"][0]["value"], "request_changes");
    assert_eq!(
        answer["comments"][1],
        json!({"line": 8, "endLine": 9, "quote": "- Stale prices\n- Memory", "text": "Say how much."})
    );
}

#[test]
fn only_an_approval_is_one_and_a_request_for_changes_says_what() {
    let mut interview = review(PLAN);
    assert!(!interview.form()[0].answered && !interview.has_open_recommendation());
    assert_eq!(send(&mut interview, REQUEST_CHANGES), Err(RuleError::NoComment));
    comment(&mut interview, 4, 4, "Why?");
    assert_eq!(interview.form()[0].problem, Some(RuleError::NoVerdict.to_string()));

    let (question, question_version) = ("q1".to_owned(), 0);
    let skip = Edit::Skip { question: question.clone(), question_version };
    let chat = Edit::Discuss { question, question_version };
    for (ending, has_comment) in [(skip, false), (chat, true), (Edit::Touch, false)] {
        let mut ended = interview.clone();
        ended.apply(&ending, Via::Terminal, 0).unwrap();
        ended.apply(&Edit::Submit, Via::Terminal, 0).unwrap();
        let report = Report::new("id", &ended);
        assert!(!report.answers[0].is_approval());
        assert!(report.to_text("").ends_with("There is no verdict, so do not go ahead."));
        assert_eq!(report.to_text("").contains("Why?"), has_comment);
        assert_eq!(ended.unsent().iter().any(|it| it.text == "Why?"), !has_comment);
    }

    send(&mut interview, APPROVE).unwrap();
    assert!(Report::new("id", &interview).answers[0].is_approval());
    assert_eq!(answer(&interview)["comments"][0]["text"], "Why?");
}

#[test]
fn a_diff_has_its_files_and_its_comments_count_lines_in_them() {
    let document = Document::parse(DIFF, None);
    let files = document.files.iter();
    let files =
        files.map(|it| format!("{} +{} -{} {:?}", it.name, it.added, it.removed, it.remarks));
    assert_eq!(
        files.collect::<Vec<_>>(),
        [
            "src/db.sql +1 -2 []",
            r#"new name.txt +0 -0 ["renamed from old name.txt"]"#,
            r#"run +0 -0 ["executable"]"#,
            r#"café.png +0 -0 ["new file", "binary"]"#,
        ]
    );
    let place = |first, last| json!(document.place(LineRange { first, last }));
    let file = "src/db.sql";
    assert_eq!(
        place(11, 11),
        json!({"line": 11, "file": file, "side": "old", "quote": "-- keep audit rows"})
    );
    assert_eq!(place(14, 14), json!({"line": 12, "file": file, "side": "new", "quote": "commit;"}));
    let quote = "-delete from users;\n+delete from guests;\n commit;";
    assert_eq!(
        place(12, 14),
        json!({"line": 11, "endLine": 12, "file": file, "side": "new", "quote": quote})
    );
    assert_eq!(document.place(LineRange::single(21)).in_words(), "run, line 21 of the diff");
    assert_eq!(document.place(LineRange::single(3)).in_words(), "line 3 of the diff");
}

#[test]
fn gits_other_outputs_name_the_right_files_and_lines() {
    let summary = |source: &str| {
        let document = Document::parse(source, None);
        let last = document.lines.iter().rposition(|it| it.text.contains("+b")).unwrap() + 1;
        let DiffFile { added, removed, .. } = &document.files[0];
        format!("+{added} -{removed} {}", document.place(LineRange::single(last)).in_words())
    };
    let change = "@@ -7 +7 @@\n-a\n+b\n";
    let mail = format!(
        "From {} Mon Sep 17 00:00:00 2001\n\n# Why\n```\n- so\n```\n---\n x | 2 +-\n\n\
         diff --git a/x b/x\n--- a/x\n+++ b/x\n{change}-- \n2.47.3\n\n",
        "0".repeat(40)
    );
    assert_eq!(summary(&mail), "+1 -1 x, line 7");
    for header in ["diff --git a/x a/x\n--- a/x\n+++ a/x\n", "--- a/x\n+++ a/x\n"] {
        assert_eq!(summary(&format!("{header}{change}")), "+1 -1 a/x, line 7");
    }
    let new = "diff --git b/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+b";
    assert_eq!(summary(new), "+1 -0 b/x, line 1");
    let merge = "diff --cc x\n--- a/x\n+++ b/x\n@@@ -7,1 -9,1 +12,1 @@@\n- a\n -c\n++b\n";
    assert!(summary(merge).ends_with("line 7 of the diff"));
}

#[test]
fn the_format_goes_by_the_name_and_then_by_the_text() {
    let fenced = format!("```diff\n{DIFF}```");
    let plan_with_diff = format!("Do this:\n\n{fenced}");
    for (source, name, format) in [
        (PLAN, None, Format::Markdown),
        (PLAN, Some("setup.py"), Format::Code),
        (PLAN, Some("Makefile"), Format::Code),
        (DIFF, Some("changes"), Format::Diff),
        (DIFF, Some("notes.md"), Format::Markdown),
        (&fenced, None, Format::Diff),
        (&plan_with_diff, None, Format::Markdown),
        ("--- a/x\n+++ b/x\n@@\n-a\n+b", None, Format::Diff),
    ] {
        assert_eq!(Document::parse(source, name).format, format, "{name:?} {source}");
    }
}

#[test]
fn a_file_keeps_its_lines_and_hides_nothing() {
    let shown =
        |contents| Question::review_of("Go?", None, contents).document().unwrap().source.clone();
    assert_eq!(shown("a\r\nb\u{2028}c\r\n"), "a\nb<U+2028>c\n");
    assert_eq!(shown("if admin \u{202e}{\x1b[8m x"), "if admin <U+202E>{<U+001B>[8m x\n");
    assert_eq!(shown("\x1b[1m--- a/x\x1b[m\n\x1b[31m-a\x1b[m\n"), "--- a/x\n-a\n");
    let mail = "Subject: x\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[32m+a\u{202e}\x1b[2Jb\x1b[m\n";
    assert_eq!(shown(mail), "Subject: x\n@@ -1 +1 @@\n+a<U+202E><U+001B>[2Jb\n");
    assert_eq!(shown("\x1b[31m-a\r\x1b[m\n\x1b[32m+a\x1b[m\n"), "-a␍\n+a\n");
    assert_eq!(shown("@@\n-same\r\n+same\n+other\r\n"), "@@\n-same␍\n+same\n+other\n");
}

#[test]
fn a_call_for_a_review_is_read_in_its_usual_shapes() {
    let question =
        |call: Value| read(call.to_string().as_bytes()).map(|it| it.request.questions[0].clone());
    let by_file = question(json!({"question": "Go?", "file": "plan.md"})).unwrap();
    assert_eq!((by_file.kind, by_file.review.file.as_deref()), (Kind::Review, Some("plan.md")));
    let options = json!(["Approve (recommended)", "Request changes"]);
    let call = json!({"type": "review", "question": "Go?", "diff": DIFF, "context": "Why", "options": options, "default": "approve"});
    let inline = question(call).unwrap();
    assert_eq!(
        (inline.document().unwrap().files.len(), inline.introduction()),
        (4, Some(&"Why".into()))
    );
    assert!(inline.recommended().is_empty() && inline.default.is_none());
    let other =
        question(json!({"type": "confirm", "question": "Delete?", "file": "a.rs"})).unwrap();
    assert_eq!(other.context.as_deref(), Some("File: a.rs"));
    for (call, cause) in [
        (json!({"type": "review", "question": "Go?"}), "needs \"file\""),
        (
            json!({"type": "review", "question": "Go?", "context": "x", "options": ["Redis"]}),
            "another question",
        ),
    ] {
        assert!(question(call).unwrap_err().to_string().contains(cause));
    }
}

fn next_round(earlier: &Interview, document: &str) -> Value {
    let mut question = Question::clone(&review(document).entries[0].question);
    question.find_round(std::slice::from_ref(earlier));
    json!(question.review.round)
}

#[test]
fn a_second_round_has_the_changes_and_every_earlier_comment() {
    let mut first = review(PLAN);
    comment(&mut first, 3, 3, "Too long.");
    comment(&mut first, 4, 4, "Good.");
    comment(&mut first, 9, 9, "How much?");
    assert_eq!(next_round(&first, PLAN), Value::Null, "nothing was sent yet");
    send(&mut first, REQUEST_CHANGES).unwrap();
    let second = "# Cache\n\nA new line.\n\nKeep results for a minute.\nEvict the oldest.\n\n## Risks\n\n- Stale prices\n";
    let round = next_round(&first, second);
    let comments = round["comments"].as_array().unwrap().iter();
    let comments = comments.map(|it| json!([it["text"], it["lines"]["first"], it["isGone"]]));
    assert_eq!(
        comments.collect::<Value>(),
        json!([["Too long.", 3, true], ["Good.", 6, false], ["How much?", 10, true]])
    );
    assert_eq!(
        round["changes"].as_array().unwrap().last().unwrap(),
        &json!({"line": 11, "added": 0, "removed": ["- Memory"]})
    );
    assert_eq!(next_round(&first, "All new.")["number"], 2);

    let mut approved = review(PLAN);
    send(&mut approved, APPROVE).unwrap();
    assert_eq!(next_round(&approved, "# Another plan\n\nAll new."), Value::Null);
}

#[test]
fn only_the_words_that_changed_are_marked() {
    let (old, new) = ("let a = f(x, 10);", "let b = f(x, 20);");
    assert_eq!(changed_words(old, new), [vec![4..5, 13..15], vec![4..5, 13..15]]);
    assert!(changed_words("return early", "panic!(\"no\")").iter().all(Vec::is_empty));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_comment_survives_any_next_round(
        old in prop::collection::vec(prop::sample::select(Vec::from_iter(DIFF.lines().chain(PLAN.lines()))), 1..30),
        new in prop::collection::vec(prop::sample::select(Vec::from_iter(DIFF.lines().chain(PLAN.lines()))), 1..30),
        (start, length) in (0..30_usize, 0..4_usize),
    ) {
        let [old, new] = [old, new].map(|lines| format!("@@ -1 +1 @@\n{}\n end", lines.join("\n")));
        let (mut first, count) = (review(&old), old.lines().count());
        let line = start % count + 1;
        comment(&mut first, line, count.min(line + length), "Mine");
        send(&mut first, REQUEST_CHANGES).unwrap();
        let carried = next_round(&first, &new)["comments"][0].clone();
        prop_assert_eq!(&carried["text"], "Mine");
        prop_assert_eq!(&carried["quote"], &answer(&first)["comments"][0]["quote"]);
        let lines: LineRange = serde_json::from_value(carried["lines"].clone()).unwrap();
        prop_assert!(1 <= lines.first && lines.first <= lines.last && lines.last <= new.lines().count());
    }
}
