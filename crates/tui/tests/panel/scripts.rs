//! The questions of `confirm`, `choose` and `input`, in the panel and in plain prompts.

use querent_core::{Call, Draft, Stance, script_question};
use querent_tui::prompts::plain::Plain;

use crate::*;

fn asked(call: Call, arming: Arming) -> Person {
    let handle = InMemory(Interview::new(call, Policy::default(), 0));
    let panel = Panel::new(&handle.0, Keymap::default(), PanelMode::Standalone, arming, 0);
    Person { handle, panel, size: Size { width: 80, height: 24 }, now: 0, effect: None }
}

fn confirm() -> Person {
    asked(script_question::confirm("Deploy?").unwrap(), Arming::done())
}

fn choose(options: &[impl AsRef<str>], is_multi: bool) -> Person {
    let options: Vec<&[u8]> = options.iter().map(|it| it.as_ref().as_bytes()).collect();
    asked(script_question::choose("Which?", &options, is_multi).unwrap(), Arming::done())
}

fn input(default: Option<&str>) -> Person {
    asked(script_question::input("Name?", default).unwrap(), Arming::done())
}

fn numbered(lead: &str) -> Vec<String> {
    (1..=10_000).map(|number| format!("{lead}{number}")).collect()
}

/// What was sent, if anything was.
fn sent(person: &Person) -> Option<Draft> {
    let interview = &person.handle.0;
    interview.answered_at().map(|_| interview.entries[0].answer().unwrap().as_draft())
}

fn in_plain(person: &mut Person, lines: &[&str]) -> String {
    let mut prompts = Plain::new(&person.handle.0);
    let mut printed = prompts.prompt(&person.handle.0);
    for line in lines {
        prompts.reply(line, &mut person.handle);
        printed += &prompts.prompt(&person.handle.0);
    }
    printed
}

#[test]
fn only_a_yes_that_was_meant_is_one() {
    let (yes, no) = (Some(Draft::choosing(vec![0])), Some(Draft::choosing(vec![1])));
    for (keys, answer) in [
        ("y\r", &yes),
        ("YES\r", &yes),
        ("n\r", &no),
        ("\x1b[C\r", &no),
        ("wait\rn\r", &no),
        ("\x1b[A\r", &yes),
        ("\x1b[B\r", &no),
        ("\r", &None),
        ("y", &None),
        ("nope\r\r", &None),
        ("yes but later\r\r", &None),
        ("x\x7f\r", &None),
        ("\x13\x0e\x01\x14", &None),
    ] {
        assert_eq!(sent(confirm().send(keys)), *answer, "{keys:?}");
    }
    for (line, answer) in
        [("y", &yes), ("No", &no), ("", &None), ("yes but", &None), ("/skip", &None)]
    {
        let mut person = confirm();
        in_plain(&mut person, &[line]);
        assert_eq!(sent(&person), *answer, "{line:?}");
    }
    let mut early = asked(script_question::confirm("Deploy?").unwrap(), Arming::opened(0));
    early.send("y\r").pause(5000).send("\r").is_still_asked().sees("Type y or n");
}

#[test]
fn a_script_gets_nothing_but_an_answer() {
    let mut person = confirm();
    let question = || "q1".to_owned();
    for edit in [
        Edit::Skip { question: question(), question_version: 0 },
        Edit::Discuss { question: question(), question_version: 0 },
        Edit::Note { question: None, text: "x".into() },
        Edit::Type { question: question(), text: "x".into(), question_version: 0 },
        Edit::Attach { question: question(), path: "x.png".into() },
        Edit::Fill {
            question: question(),
            stance: Stance::Skipped,
            draft: Draft::default(),
            phrase: None,
        },
        Edit::Submit,
    ] {
        assert!(person.handle.edit(edit.clone()).is_err(), "{edit:?}");
    }
    person.send(ESC);
    assert!(!person.handle.0.is_open() && person.handle.edit(Edit::Reopen).is_err());
    assert!(confirm().send("y\r").handle.0.copy_to_correct("id", 0).is_err());
}

#[test]
fn typing_filters_a_long_list_at_once() {
    let mut person = choose(&numbered("host "), false).at(40, 12);
    person.sees("10000 options: type to filter").send("99 HO").sees("280 of 10000");
    person.send("q\r").sees("No option matches").send(ESC).sees("❯ host 1\n");
    person.send("999").send(PAGE_DOWN).send(UP).send(DOWN).sees("❯ host 7999").send("\r");
    assert_eq!(sent(&person), Some(Draft::choosing(vec![7998])));

    let exact = sent(choose(&["100", "10", "1"], false).send("10\r"));
    assert_eq!(exact, Some(Draft::choosing(vec![1])));
}

#[test]
fn ticks_stay_in_sight_while_the_filter_hides_them() {
    let mut person = choose(&["ash", "birch", "cedar"], true);
    person.send("ced \x15as").sees("1 ticked: cedar").send("\t\r");
    assert_eq!(sent(&person), Some(Draft::choosing(vec![0, 2])));

    let mut person = choose(&numbered("host "), true);
    let elsewhere =
        Edit::Select { question: "q1".into(), selected: vec![5000], question_version: 0 };
    person.handle.edit(elsewhere).unwrap();
    person.send("\r").is_still_asked().sees("❯ [✓] host 5001").send("\r");
    assert_eq!(sent(&person), Some(Draft::choosing(vec![5000])));
}

#[test]
fn options_show_as_given_and_never_alike() {
    let long = format!("{}finally", "word ".repeat(20));
    let options = ["a", "a ", "", "**b** `c`", "Other", "d (recommended)", "\x1b[31me", &long];
    let mut person = choose(&options, false).at(40, 20);
    person.sees("❯ \"a\"\n   \"a \"\n   \"\"\n   **b** `c`\n   Other\n   d (recommended)\n   e\n");
    person.send("word").sees("finally");
}

#[test]
fn a_long_question_is_read_before_it_is_answered() {
    let text = format!("{}Really?", "A line\n".repeat(30));
    let mut person = asked(script_question::confirm(&text).unwrap(), Arming::done()).at(40, 12);
    person.send("y\r").is_still_asked().sees("Read this first");
    while person.handle.0.is_open() {
        assert!(person.now < 20, "{}", person.screen());
        person.pause(1).send("\r");
    }
    assert_eq!(sent(&person), Some(Draft::choosing(vec![0])));
}

#[test]
fn input_gives_the_text_or_by_enter_its_default() {
    for (default, keys, text) in [
        (None, " ?/a\\ \r", Some(" ?/a\\ ")),
        (None, "\r", None),
        (Some("v1"), "\r", Some("v1")),
        (Some("v1"), "v2\r", Some("v2")),
        (Some("v1"), "\t.1\r", Some("v1.1")),
        (Some(""), "\r", Some("")),
    ] {
        assert_eq!(sent(input(default).send(keys)), text.map(Draft::saying), "{keys:?}");
        if let Some(line) = keys.strip_suffix('\r').filter(|line| !line.contains('\t')) {
            let mut person = input(default);
            in_plain(&mut person, &[line]);
            assert_eq!(sent(&person), text.map(Draft::saying), "{line:?}");
        }
    }
}

#[test]
fn plain_prompts_filter_a_long_list_and_take_only_a_number_that_was_printed() {
    let mut person = choose(&numbered("host "), true);
    let printed = in_plain(&mut person, &["st 9999", "9999 500"]);
    assert!(printed.contains("first 30 of 10000") && printed.contains("  9999. host 9999"));
    assert!(printed.contains("  500. host 500") && printed.len() < 2000, "{printed}");
    person.is_still_asked();
    in_plain(&mut person, &["2, host 500"]);
    assert_eq!(sent(&person), Some(Draft::choosing(vec![1, 499])));

    let mut person = choose(&["8", "4", "1"], false);
    in_plain(&mut person, &["2", "1"]);
    assert_eq!(sent(&person), Some(Draft::choosing(vec![2])));
}
