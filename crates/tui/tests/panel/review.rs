//! Reading a document, commenting on it, and giving a verdict.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::document::LineRange;
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::prompts::plain::Plain;
use serde_json::json;

use crate::*;

const PLAN: &str = include_str!("../../../../examples/review-plan.md");
const DELETE: &str = "\x1b[3~";
const SHIFT_DOWN: &str = "\x1b[1;2B";

fn diff(files: usize, lines: usize) -> String {
    let file = |file| {
        let changes = (1..=lines / 3).map(|n| {
            format!(
                " keep({file}, {n});\n-let limit{n} = old({file});\n+let limit{n} = new({file});\n"
            )
        });
        let name = format!("src/part{file}.rs");
        format!(
            "diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -98,1 +98,1 @@ fn main\n{}",
            String::from_iter(changes)
        )
    };
    (1..=files).map(file).collect()
}

fn review(document: &str) -> Person {
    let mut person = ask(json!({"type": "review", "question": "Go ahead?", "context": document}));
    person.waits();
    person
}

fn comments(person: &Person) -> Vec<(usize, usize, &str)> {
    let comments = person.handle.0.entries[0].response.draft.comments.iter();
    comments.map(|it| (it.lines.first, it.lines.last, it.text.as_str())).collect()
}

#[test]
fn a_search_a_comment_and_the_verdict() {
    let mut person = review(PLAN);
    person.send("/AN HOUR\r").sees("❯ 8").send("Too long: use [5] minutes?\r");
    person.send("\t").sees("❯ 2. Request changes").send("\r");
    assert_eq!(
        person.result(),
        "Go ahead?: Request changes, made 1 comment\n  \
         1. line 8: \"- Keep each rate for **an hour**, in `src/rates/cache.ts`.\"\n     \
         Comment: \"Too long: use [5] minutes?\"\n  \
         Do not go ahead yet. Make the changes, and send it for review again."
    );
}

#[test]
fn a_comment_may_begin_with_a_sign_that_jumps() {
    for comment in ["[nit] shorter", "(minor) why", "> why?", "<div> here", "{name} is unset"] {
        let mut person = review(&diff(2, 6));
        person.send("/limit1\rfirst\r/keep(2, 2)\r").send(comment).send("\r");
        assert_eq!(comments(&person), [(6, 6, "first"), (18, 18, comment)]);
    }
    let mut person = review(&diff(2, 6));
    person.send("/keep(2, 2)\r[").pause(1500).send("read\r").send(END).send("[[quick\r");
    assert_eq!(comments(&person), [(4, 4, "quick"), (14, 14, "read")]);
}

#[test]
fn comments_that_go_with_the_verdict_are_not_listed_as_unsent() {
    review(PLAN).send("Name it\r\x0c").sees("There is no image, and no unsent text.");
}

#[test]
fn neither_a_slipped_arrow_nor_an_objection_leaves_enter_on_approve() {
    review(PLAN).send(RIGHT).send("\r\r").is_still_asked();
    review(PLAN).send("\t").send(CTRL_N).send("do not ship\r").sees("❯ 2. Request changes");

    let mut person = review(PLAN);
    person.send("\t").sees("❯ 1. Approve");
    let (question, lines) = ("q1".into(), LineRange::single(1));
    let comment = Edit::Comment { question, lines, text: "No".into(), question_version: 0 };
    person.handle.0.apply(&comment, Via::Browser, 0).unwrap();
    person.sees("❯ 2. Request changes").send(UP).sees("❯ 1. Approve");
}

#[test]
fn nothing_in_the_document_approves_and_comments_go_with_an_approval() {
    let mut person = review(PLAN);
    person.send("\r\r\r\r1\r\r\r").send(CTRL_A).is_still_asked();
    person.send("\t").send(UP).sees("❯ 1. Approve").send("\r");
    assert!(person.result().starts_with("Go ahead?: Approve, made 1 comment\n  1. line 1:"));

    let mut person = review(PLAN);
    person.send("\t").sees("❯ 1. Approve").send("no, wait\r").is_still_asked();
    person.sees("❯ 2. Request changes").sees("Comment on the whole: no, wait");
}

#[test]
fn a_request_for_changes_with_no_comment_asks_what_to_change() {
    let mut person = review(PLAN);
    person.send("\t2\r").sees("What should change").send("\r").is_still_asked().send("All of it\r");
    assert!(person.result().starts_with("Go ahead?: Request changes, wrote \"All of it\""));
}

#[test]
fn comments_in_rendered_markdown_point_at_source_lines() {
    for (width, height) in [(40, 12), (80, 24), (160, 50)] {
        let mut person = review(PLAN).at(width, height);
        for words in ["in front", "Serve a", "RATE_LIMIT", "fetchRate", "tenth", "drift"] {
            person.waits().send(&format!("/{words}\r")).sees(words).send(&format!("{words}\r"));
        }
        for (first, last, words) in comments(&person) {
            assert!(
                first == last && PLAN.lines().nth(first - 1).unwrap().contains(words),
                "{words}"
            );
        }
        assert_eq!(comments(&person).len(), 6);
    }
}

#[test]
fn a_range_is_commented_on_edited_and_deleted() {
    let mut person = review(PLAN);
    person
        .send("/Ship\r")
        .send(SHIFT_DOWN)
        .send(SHIFT_DOWN)
        .send("Slower\r")
        .sees("lines 25-27: Slower");
    person.send("\r\x7f\x7f down\r").send("please\r");
    assert_eq!(comments(&person), [(25, 27, "Slow down please")]);
    person.send("[[ ").send(DOWN).send("x").send(ESC);
    assert_eq!(comments(&person)[0], (6, 8, "x"));
    person.send(">").send(DELETE).sees("again to delete").send(UP).send(DOWN).send(DELETE);
    assert_eq!(comments(&person).len(), 2);
    person.send(DELETE).is_still_asked();
    assert_eq!(comments(&person), [(6, 8, "x")]);
}

#[test]
fn a_diff_has_jumps_and_names_its_file_at_any_size() {
    for (width, height) in [(40, 12), (80, 24)] {
        let mut person = review(&diff(3, 90)).at(width, height);
        person.send("}").send(PAGE_DOWN).send(PAGE_DOWN).sees("src/part2.rs");
        person.send("/limit30 = old\r").send("Keep it\r").send("]").sees("src/part3.rs");
        person.send("<").sees("Keep it").send("\t\r");
        assert!(
            person.result().contains("1. src/part2.rs, old line 157: \"let limit30 = old(2);\"")
        );
    }
}

#[test]
fn every_line_can_be_read_by_arrows_and_by_pages() {
    let long = (1..=90).map(|n| format!("word{n}.")).collect::<Vec<_>>().join(" ");
    let text = format!(
        "# Top\n\n{long}\n\n{}",
        (91..=140).map(|n| format!("- word{n}.\n")).collect::<String>()
    );
    for (key, height) in [(DOWN, 6), (DOWN, 12), (PAGE_DOWN, 6), (PAGE_DOWN, 12), (PAGE_DOWN, 24)] {
        let (mut person, mut seen) = (review(&text).at(40, height), String::new());
        for _ in 0..100 {
            seen += &person.screen();
            person.send(key);
        }
        assert!((1..=140).all(|n| seen.contains(&format!("word{n}."))), "{key:?} at {height}");
        person.sees("❯54");
    }
}

#[test]
fn the_cursor_stays_in_sight_in_a_block_that_is_taller_than_the_screen() {
    let steps = String::from_iter((1..12).map(|n| format!("N{n} --> N{}\n", n + 1)));
    let text =
        format!("Top\n\n```mermaid\ngraph TD\n{steps}```\n\nBelow\n\n{}", "- x\n".repeat(20));
    for height in 8..20 {
        let mut person = review(&text).at(40, height);
        for _ in 0..8 {
            person.waits().send(PAGE_DOWN).sees("❯");
        }
    }
}

#[test]
fn a_rendered_document_hides_no_words() {
    let text = "[a](https://x.dev \"drop one\")\n\n```mermaid\ngraph TD\n%% drop two\nA\n```\n\n\
                ```html\n<script>drop(3)</script>\n```";
    review(text).sees("\"drop one\"").sees("%% drop two").sees("10 │ <script>drop(3)</script>");
}

#[test]
fn every_link_definition_shows_once() {
    let text = "[a]: x\n  \"drop one\"\n\n> Quoted\n>\n> [b]: # (drop two)\n\n- [c]: # (drop three)\n\n\
                ```md\n> [d]: # (drop four)\n```\n\n[//]: # (drop five, and the data: all)";
    let screen = review(text).waits().screen();
    for words in ["[a]: x", "one", "Quoted", "two", "three", "four", "five"] {
        assert_eq!(screen.matches(words).count(), 1, "{words} on:\n{screen}");
    }
}

#[test]
fn a_flag_or_a_path_is_not_parted_from_its_first_signs() {
    for width in 30..50 {
        let mut person = review("Then we run the cleaner with --force ~/cache /tmp").at(width, 12);
        person.sees("--force").sees("~/cache").sees("/tmp");
    }
}

#[test]
fn a_change_of_spaces_can_be_seen() {
    let mut person = review("@@ -1,2 +1,2 @@\n-one\n-\ttwo\n+one  \n+    two");
    person.sees("+one··").sees("-→two").sees("+····two");
}

#[test]
fn enter_is_not_said_to_confirm_a_skip_where_it_would_approve() {
    let mut person = review(PLAN);
    person.handle.0.entries[0].response.draft_stance = Some(querent_core::Stance::Skipped);
    let screen = person.send("\t").sees("❯ 1. Approve").sees("You had skipped this.").screen();
    assert!(!screen.contains("Enter confirms"), "{screen}");
}

#[test]
fn a_digit_over_the_list_of_recommendations_reaches_no_verdict() {
    let plan = json!({"type": "review", "question": "Go ahead?", "context": "x"});
    let other = json!({"question": "Which?", "options": ["a (recommended)", "b"]});
    let mut person = ask(json!({"wait": false, "questions": [plan, other]}));
    person.send("\t").send(CTRL_A).send("1").sees("again to send").send("\r");
    assert!(person.handle.0.entries[0].response.decision.is_none());
}

#[test]
fn the_place_is_kept() {
    let mut person = review(&diff(2, 150));
    let place = person.send(PAGE_DOWN).send(PAGE_DOWN).send(DOWN).screen();
    for detour in ["\t\t", "\t\x1b[Z", "?\r", "\x0e\r", "\r\r"] {
        assert_eq!(person.send(detour).screen(), place, "{detour:?}");
    }

    let context = (1..=200).map(|n| format!("line{n}.")).collect::<Vec<_>>().join("\n");
    let mut person = ask(json!({"question": "Which?", "context": context, "options": ["a", "b"]}));
    let place = person.send(CTRL_P).send("/line120\r").sees("❯120").screen();
    person.send(CTRL_P).send(DOWN).send(CTRL_N).send("why\r").send(CTRL_P);
    assert_eq!(person.screen(), place);
}

#[test]
fn what_another_surface_writes_shows_and_goes_with_the_verdict() {
    let mut person = review(PLAN);
    let (question, lines) = ("q1".into(), LineRange::single(3));
    let edit = Edit::Comment { question, lines, text: "From the form".into(), question_version: 0 };
    person.send("Mine").handle.edit(edit).unwrap();
    person.sees("From the form").send("\t").sees("2 comments").send("\r");
    assert!(person.result().contains("\"Mine\"") && person.result().contains("\"From the form\""));
}

fn second_round() -> Person {
    let mut first = review(PLAN);
    first.send("/an hour\rToo long\r/Serve\rGood\r\tShorter, please\r\r");
    let second = PLAN
        .replace("**an hour**", "five minutes")
        .replace("3. Remove the flag after a week.\n", "");
    let mut person = review(&second);
    std::sync::Arc::make_mut(&mut person.handle.0.entries[0].question)
        .find_round(&[first.handle.0]);
    person
}

#[test]
fn the_screens_of_a_review() {
    let mut screens = String::new();
    for (width, height) in [(40, 12), (80, 24)] {
        let mut plan = review(PLAN).at(width, height);
        screens += &plan.waits().screen();
        screens +=
            &plan.send("/Evict\r").send(SHIFT_DOWN).send("Why not a timer, as elsewhere?").screen();
        screens += &plan.send("\t").screen();
        screens += &review(&diff(2, 9)).at(width, height).send("/new(1)\rSay why\r").screen();
        screens += &second_round().at(width, height).waits().send(")").screen();
    }
    insta::assert_snapshot!(screens);
}

#[test]
fn plain_prompts_take_comments_by_line_number_and_an_empty_line_never_approves() {
    let mut handle = review(&diff(2, 300)).handle;
    let mut prompts = Plain::new(&handle.0);
    let first = prompts.prompt(&handle.0);
    assert!(
        first.contains("\n6 | -let limit1 = old(1);\n") && first.contains("208 lines more"),
        "{first}"
    );
    let mut reply = |line: &str| {
        prompts.reply(line, &mut handle);
        prompts.prompt(&handle.0)
    };
    assert!(reply("").contains("lines 401 to 608 of 608"));
    assert!(reply("").contains("Nothing was sent"));
    assert!(reply("2").contains("What should change?"));
    reply("/back");
    assert!(reply("/find limit100 = new").starts_with("304 | "));
    assert!(reply("6: Wrong").starts_with("Comment on src/part1.rs, old line 99 kept."));
    assert!(reply("9999: Lost?").contains("This was not kept: Lost?"));
    for line in [
        "6: and late",
        "7-8: Drop",
        "/delete 7-8",
        "7: x",
        "/edit 7: First\\",
        "second",
        "yes",
        "1",
    ] {
        reply(line);
    }
    let result = Report::new("id", &handle.0).to_text("");
    assert!(result.starts_with("Go ahead?: Approve, wrote \"yes\", made 2 comments"), "{result}");
    assert!(
        result.contains("\"Wrong\\nand late\"") && result.contains("\"First\\nsecond\""),
        "{result}"
    );
}

#[test]
fn a_plain_comment_is_not_overwritten_by_accident() {
    let mut handle = review(PLAN).handle;
    let mut prompts = Plain::new(&handle.0);
    for line in ["no", "nothing else", "/edit 3", "/edit 3-4:", "and \\", "so on"] {
        prompts.prompt(&handle.0);
        prompts.reply(line, &mut handle);
    }
    assert_eq!(handle.0.entries[0].response.draft.text, "no\nnothing else\nand \nso on");
}

#[test]
fn a_hosts_dialogs_show_the_document_and_take_comments() {
    let mut handle = review(PLAN).handle;
    let mut dialogs = Dialogs::new(&handle.0);
    for reply in ["Add a comment…", "8: Too long", "2. Request changes"] {
        let (Dialog::Pick { title, .. } | Dialog::Write { title, .. }) = dialogs.next(&handle.0);
        assert!(title.contains("32 | > Finance accepts"), "{title}");
        dialogs.reply(Some(reply.into()), &mut handle);
    }
    assert!(Report::new("id", &handle.0).to_text("").contains("1. line 8:"));
}

const KEYS: &[&str] = &[
    UP,
    DOWN,
    DOWN,
    LEFT,
    END,
    PAGE_DOWN,
    "\x1b[5~",
    "\x1b[H",
    SHIFT_DOWN,
    CTRL_P,
    CTRL_N,
    "\r",
    "\r",
    " ",
    "/",
    "e",
    "漢",
    "]",
    "[",
    "}",
    ">",
    "<",
    ")",
    "\x06",
    "\n",
    "\x1b[<0;9;5M",
    "\x1b[<65;9;5M",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_keys_in_the_document_send_anything_or_spill_over_the_screen(
        which in 0..3_usize,
        steps in prop::collection::vec((prop::sample::select(KEYS), 1..100_usize, 1..30_usize), 1..40),
    ) {
        let mut person = match which {
            0 => review("[hidden]: x\n\n| a | b |\n|-|-|\n| wide wide wide | 漢字 |\n\n> - ```\n>   x\n\n[end]: y"),
            1 => review(&diff(2, 30)),
            _ => second_round(),
        };
        for (key, width, height) in steps {
            person = person.at(width, height);
            person.send(key);
            let frame = person.frame();
            prop_assert!(frame.len() <= height && frame.iter().all(|line| line.width() <= width));
            prop_assert!(person.handle.0.entries[0].response.decision.is_none());
        }
    }
}
