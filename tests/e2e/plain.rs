//! `--ui plain`.

use nix::sys::signal::{SIGCONT, SIGHUP, SIGINT, SIGTSTP};
use serde_json::{Value, json};

use crate::support::*;

fn plain(request: &Value, lines: &str) -> Output {
    let home = Home::new();
    home.write("request.json", request.to_string());
    home.write("a b.gif", IMAGE);
    home.feed(&["ask", "request.json", "--ui", "plain"], lines)
}

#[test]
fn every_kind_of_question_is_answered_by_lines() {
    let request = json!([
        {"question": "Read me", "type": "info"},
        colour(),
        {"question": "Toppings?", "type": "multi", "options": ["Ham", "Egg"]},
        {"question": "N?", "type": "number", "max": 5},
        "Why?",
        {"question": "Drop?", "header": "Wipe", "type": "confirm", "dangerous": true},
        {"question": "Shot?", "type": "image"},
        "More?",
    ]);
    let lines = "\n/note bright\n9\n１\n1 2 3\nkale\n6\n5\none\\\ntwo\nyes\nyes\nwipe\na b.gif\n\n/skip\n1\n3\n/review\n/note bye\n\n";
    let asked = plain(&request, lines);
    let said: Vec<&str> = asked.out.lines().collect();
    let expected = [
        "Which colour?: Blue (note: \"bright\")",
        "Toppings?: Ham, Egg, wrote \"kale\"",
        "N?: 5",
        r#"Why?: wrote "one\ntwo""#,
        "Wipe: Yes",
    ];
    assert_eq!(said[..5], expected, "{}", asked.err);
    assert!(said[5].starts_with("Shot?: attached") && said[5].ends_with("a-b.gif\""));
    assert_eq!(said[6..], ["More?: skipped", "Note on the whole: \"bye\""]);
    for heard in
        ["2. Green (recommended)", "The options are 1 to 3", "6 is out of range", "not the phrase"]
    {
        assert!(asked.err.contains(heard), "{heard} is not in:\n{}", asked.err);
    }
    assert!(!asked.err.contains('\x1b'));
}

#[test]
fn the_end_of_input_cancels_wherever_it_comes() {
    for lines in ["", "\n\n\n", "2\n", "2\nbecause\n"] {
        let asked = plain(&two_questions(), lines);
        assert_eq!(asked.code, 3, "{lines:?}");
        assert_eq!(
            asked.out,
            "Cancelled by the person. Nothing was chosen; do not assume an answer.\n"
        );
    }
}

#[test]
fn a_dumb_terminal_gets_plain_prompts_and_a_paste_stays_one_answer() {
    let home = Home::new().with("TERM", "dumb");
    let mut terminal = home.ask(&json!(["Why?", colour()]), "");
    terminal.sees("Type your answer").send("first\n1\nthird\n");
    terminal.sees("1. Red").send("3\n").sees("Press Enter to submit").send("\n");
    assert_eq!(terminal.ends(), 0);
    assert_eq!(home.result(), "Why?: wrote \"first\\n1\\nthird\"\nWhich colour?: Blue");
    assert!(!terminal.written().contains('\x1b'));
}

#[test]
fn a_line_with_two_meanings_is_never_guessed_at() {
    let sizes = json!({"question": "Size?", "options": ["2", "4", "8"]});
    assert_eq!(
        plain(
            &sizes, "2
"
        )
        .out,
        "Size?: 2
"
    );
    assert_eq!(
        plain(&json!(["Why?"]), "/cancel is broken\n").out,
        "Why?: wrote \"/cancel is broken\"\n"
    );
}

#[test]
fn without_the_flag_a_pipe_is_not_the_person() {
    let home = Home::new().with("TERM", "dumb");
    home.write("request.json", colour().to_string());
    let mut terminal = home.shell("echo 1 | \"$0\" ask request.json >result", (80, 24));
    terminal.sees("Type a number").send("3\n");
    assert_eq!((terminal.ends(), home.result().as_str()), (0, "Which colour?: Blue"));
}

#[test]
fn lines_meant_for_one_interview_do_not_answer_the_next() {
    let home = Home::new().with("TERM", "dumb");
    home.leave_pending(&colour());
    let next = home.leave_pending(&json!({"question": "Ship?", "type": "confirm"}));
    let terminal = home.shell("exec \"$0\" inbox", (80, 40));
    terminal.sees("2 pending").send("1\n").sees("1. Red").send("1\n1\n").sees("1. Yes");
    terminal.send("2\n").sees("Sent: Ship?");
    assert_eq!(home.run(&["show", &next]).out, "Ship?: No\n");
}

/// Waits for the prompt that follows `text`.
fn prompted_after<'a>(terminal: &'a Pty, text: &str) -> &'a Pty {
    terminal.until(&format!("a prompt after {text}"), |screen| {
        screen.contains(text) && screen.trim_end().ends_with("\n>")
    })
}

#[test]
fn a_line_begun_before_a_prompt_is_shown_and_is_not_its_answer() {
    let home = Home::new().with("TERM", "dumb");
    let [bug, deploy] = ["Bug?", "Deploy?"].map(|it| home.leave_pending(&json!([it])));
    let inbox = home.shell("exec \"$0\" inbox", (80, 40));
    inbox.sees("2 pending").send("1\n").sees("Type your answer");
    inbox.send("it crashes when ").sees("> it crashes when");
    assert_eq!(home.run(&["answer", &bug, "q1=fixed"]).code, 0);
    inbox.sees("\nDeploy?").send("I press save\n");
    prompted_after(&inbox, "not taken: it crashes when I press save").send("later\n");
    inbox.sees("Sent: Deploy?");
    assert_eq!(home.run(&["show", &deploy]).out, "Deploy?: wrote \"later\"\n");
}

#[test]
fn the_commands_of_the_list_work_in_a_question_that_came_up_by_itself() {
    let home = Home::new().with("TERM", "dumb");
    let mut inbox = home.shell("exec \"$0\" inbox", (80, 40));
    inbox.sees("No questions are waiting").send("/rece").sees("\n/rece");
    home.leave_pending(&json!(["Why?"]));
    inbox.sees("> /rece").send("nt\n").sees("Recent, 0 ended").send("/list\n").sees("1. Why?");
    prompted_after(inbox.send("1\n"), "Why?").send("/quit\n");
    assert_eq!((inbox.ends(), inbox.is_restored(), home.pending().len()), (0, true, 1));
}

#[test]
fn a_paste_waits_for_its_last_line_which_may_be_long_and_can_be_edited() {
    let home = Home::new().with("TERM", "dumb");
    let mut terminal = home.ask(&json!(["Log?"]), "--json");
    terminal.sees("Type your answer").send("oops\x15one\n\nthree");
    home.stored("one");
    let long = " word".repeat(1200);
    terminal.send(&long).send(" wrong \x17end語\x7f\n");
    assert_eq!((terminal.ends(), terminal.is_restored()), (0, true));
    let result: Value = serde_json::from_str(&home.result()).unwrap();
    assert_eq!(result["answers"][0]["text"], format!("one\n\nthree{long} end"));
    assert!(!terminal.written().contains('\x1b'));
}

#[test]
fn continued_lines_are_kept_and_the_terminal_is_restored_however_the_prompts_end() {
    for signal in [SIGINT, SIGHUP] {
        let home = Home::new().with("TERM", "dumb");
        let mut terminal = home.ask(&json!(["Why?"]), "");
        terminal.sees("Type your answer").send("first \\\n");
        let id = home.stored("first");
        terminal.send("second").sees("> second");
        kill(terminal.pid(), signal);
        terminal.ends();
        assert!(terminal.is_restored());
        home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24)).sees("first \\nsecond");
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_ctrl_d_ends_the_input() {
    let home = Home::new().with("TERM", "dumb");
    let mut terminal = home.ask(&json!(["Why?"]), "");
    terminal.sees("Type your answer").send("half").sees("> half");
    kill(terminal.pid(), SIGTSTP);
    terminal.until("the terminal's own modes", |_| terminal.is_restored());
    // A signal to go on does nothing until the process has stopped.
    terminal.until("the line again", |screen| {
        kill(terminal.pid(), SIGCONT);
        screen.matches("> half").count() == 2
    });
    assert!(!terminal.is_restored());
    terminal.send("\x15\x04");
    assert_eq!((terminal.ends(), terminal.is_restored()), (3, true));
}
