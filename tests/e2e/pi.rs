//! The panel inside real pi.

use nix::sys::signal::{SIGKILL, SIGTERM, Signal};
use serde_json::json;

use crate::support::*;

fn ends(pid: u32) {
    eventually(
        || format!("process {pid} to end"),
        || processes().iter().all(|it| it.0 != pid).then_some(()),
    );
}

/// Signals pi, and waits until it and its bridge are both gone.
fn end_with(signal: Signal, pi: &mut Pty) {
    let bridge = pi.bridge();
    kill(pi.pid(), signal);
    pi.ends();
    ends(bridge);
}

#[test]
fn the_person_answers_under_the_conversation_in_both_screen_modes() {
    for mode in ["fullscreen", "regular"] {
        let pi = Pi::new();
        let terminal = pi.start(&["--tui-mode", mode, "go"], (100, 30));
        let turn = pi.model.turn();
        assert_eq!(terminal.bridges(), [0; 0], "nothing runs before the first question");
        turn.ask(&[&two_questions()]);
        terminal
            .armed("❯ 2. Green")
            .sees("Some thoughts first.")
            .send("\r")
            .sees("Type your answer");
        terminal.send("\x1b[200~two\nlines\x1b[201~\r").sees("Ready to send").send("\r");
        assert_eq!(
            pi.model.turn().finish(),
            ["Which colour?: Green\nWhy that one?: wrote \"two\\nlines\""]
        );
        terminal
            .sees("Understood.")
            .sees("ask 2 questions")
            .sees("✓ Which colour? Green")
            .has_no_bridge();
        assert!(!terminal.screen().contains("Ready to send"));
    }
}

#[test]
fn one_bridge_serves_a_run_and_follows_its_branch() {
    let pi = Pi::new();
    pi.home.write(".git/HEAD", "ref: refs/heads/main\n");
    let terminal = pi.asking(&[&colour()]);
    let first = terminal.armed("❯ 2. Green").bridge();
    terminal.send("\r");
    let turn = pi.model.turn();
    terminal.sees("✓ Green");
    pi.home.write(".git/HEAD", "ref: refs/heads/paint\n");
    turn.ask(&[&json!({"questions": ["Why?"]})]);
    assert_eq!(terminal.armed("Type your answer").bridges(), [first]);
    let store = querent_store::Store::open(&pi.home.path("~/querent")).unwrap();
    let asker = store.get(&pi.home.pending_id().into()).unwrap().asker;
    assert_eq!(asker.branch.as_deref(), Some("paint"));
    terminal.send("calm\r");
    pi.model.turn().finish();
    terminal.has_no_bridge();
}

#[test]
fn the_tool_adds_little_to_a_request_and_four_recommendations_take_two_keys() {
    let pi = Pi::new();
    let bare = pi.start(&["--no-extensions", "go"], (100, 30));
    let without = pi.model.turn().request.to_string().len();
    drop(bare);
    let terminal = pi.start(&["go"], (100, 30));
    let turn = pi.model.turn();
    let added = turn.request.to_string().len() - without;
    assert!((500..=1150).contains(&added), "{added} bytes");

    let question =
        json!({"question": "Q?", "options": [{"label": "a"}, {"label": "b", "recommended": true}]});
    turn.ask(&[&json!({"questions": vec![question; 4]})]);
    terminal.armed("1 of 4").send(CTRL_A).sees("Ready to send").send("\r");
    assert_eq!(
        pi.model.turn().finish(),
        [[1, 2, 3, 4].map(|n| format!("Q? (id q{n}): b")).join("\n")]
    );
}

#[test]
fn after_a_kill_the_questions_and_drafts_come_back_and_the_answers_reach_the_model() {
    let pi = Pi::new();
    let mut killed = pi.asking(&[&two_questions()]);
    killed.armed("Which colour?").send("3\rit is ca").sees("it is ca");
    end_with(SIGKILL, &mut killed);

    let resumed = pi.start(&["-c"], (100, 30));
    resumed
        .armed("❯ it is ca")
        .sees("✓ Which colour?")
        .send("lm\r")
        .sees("Ready to send")
        .send("\r");
    let messages = pi.model.turn().finish();
    assert!(
        messages
            .last()
            .unwrap()
            .ends_with("Which colour?: Blue\nWhy that one?: wrote \"it is calm\""),
        "{messages:?}"
    );
    resumed.sees("Understood.").has_no_bridge();
    pi.saves("Understood.");
    drop(resumed);

    let again = pi.start(&["-c"], (100, 30));
    again.pi_has_started().has_no_bridge().send("next\r");
    assert_eq!(pi.model.turn().finish(), ["next"], "answers are delivered once");
}

#[test]
fn answers_given_while_pi_was_away_are_delivered_when_it_returns() {
    let pi = Pi::new();
    let mut quit = pi.asking(&[&colour()]);
    quit.sees("Which colour?");
    end_with(SIGTERM, &mut quit);
    assert_eq!(pi.home.run(&["answer", &pi.home.pending_id(), "colour=Red"]).code, 0);
    let _resumed = pi.start(&["-c"], (100, 30));
    assert!(pi.model.turn().finish().last().unwrap().ends_with("Which colour?: Red (via: cli)"));
}

#[test]
fn two_hundred_lines_are_read_to_the_end_at_40x12() {
    let description: Vec<String> = (1..=200).map(|n| format!("line{n}.")).collect();
    let call = json!({"questions": [{"question": "Which?", "options": [{"label": "Long", "description": description.join("\n")}, {"label": "Short"}]}]});
    for mode in ["fullscreen", "regular"] {
        let pi = Pi::new();
        let terminal = pi.start(&["--tui-mode", mode, "go"], (40, 12));
        pi.model.turn().ask(&[&call]);
        let seen = terminal.armed("line1.").read_on_to("line200.");
        description.iter().for_each(|line| assert!(seen.contains(line), "{line} in {mode}"));
        terminal.sees("Which?").sees("❯ 1. Long").sees("enter choose").send("2\r");
        assert_eq!(pi.model.turn().finish(), ["Which?: Short"]);
    }
}

#[test]
fn calls_that_others_refuse_are_asked_the_first_time() {
    let questions = json!([{"question": "Which pier?", "header": "Thirteen char", "options": ["A", "B", "C", "D", "E"]}]);
    let pi = Pi::new();
    let terminal =
        pi.asking(&[&json!({"questions": questions.to_string(), "answers": {"q1": "A"}})]);
    terminal.armed("5. E").send("5\r");
    let messages = pi.model.turn().finish();
    assert!(
        messages[0].starts_with("Thirteen char: E\n") && messages[0].contains("answers: ignored"),
        "{messages:?}"
    );
}

#[test]
fn a_refused_call_tells_the_model_every_problem() {
    let pi = Pi::new();
    let terminal = pi
        .asking(&[&json!({"questions": [{}, {"question": "N?", "min": 9, "max": 2}]}), &json!({})]);
    let messages = pi.model.turn().finish();
    assert!(
        messages[0].contains("questions[0].question") && messages[0].contains("questions[1].min"),
        "{messages:?}"
    );
    assert!(messages[1].contains("allowOther"));
    terminal.sees("✗ questions[1].min").has_no_bridge();
}

#[test]
fn escape_codes_never_reach_the_terminal_and_no_script_or_resize_ends_pi() {
    let scripts = "漢字 👨‍👩‍👧 🇯🇵 ｶﾞｷﾞ क्षत्रिय বাংলা தமிழ் น้ำ မြန်မာ שלום ❤️ ".repeat(6);
    let call = json!({"title": "T\x1b]0;owned\x07", "questions": [{
        "question": "Wh\x1b[2Jich?", "context": scripts, "options": ["Cle\x1b[3J\x1b[41mar", "Ke\u{202e}ep"],
    }]});
    let pi = Pi::new();
    let terminal = pi.asking(&[&call]);
    terminal.armed("1. Clear").sees("2. Keep").sees("Some thoughts first.");
    for width in [41, 23, 12, 100] {
        let before = terminal.bytes_written();
        terminal.resize(width, 30).until("a redraw", |_| terminal.bytes_written() > before);
    }
    terminal.sees(&"─".repeat(70)).send("\r");
    assert!(pi.model.turn().finish()[0].starts_with("Which?: Clear\n"));
    let written = terminal.sees("Understood.").written();
    assert!(["owned", "\x1b[41m", "\u{202e}"].iter().all(|code| !written.contains(code)));
}

#[test]
fn what_is_typed_in_any_script_reaches_the_model_as_typed() {
    let words = "🎉 𠮷田 👨‍👩‍👧 🇯🇵 👍🏽 ❤️ می‌خواهم e\u{301} done";
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    terminal.armed("2. Green").send(words).sees("done").send("\r");
    assert_eq!(pi.model.turn().finish(), [format!("Which colour?: wrote \"{words}\"")]);
}

#[test]
fn a_resize_among_keys_is_not_lost() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    terminal.armed("2. Green");
    for width in [90, 60, 110, 70, 120, 80] {
        // These gaps put the resize between a key and the frame that answers it.
        terminal.send("a");
        pause(5);
        terminal.resize(width, 30);
        pause(2);
        terminal.send("b").until("the panel at the new width", |screen| {
            screen
                .lines()
                .any(|line| line.contains("───") && line.chars().count() == usize::from(width))
        });
    }
}

#[test]
fn a_hidden_panel_lets_a_chat_message_through_and_the_answers_follow() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour(), &json!({"questions": ["Sibling?"]})]);
    terminal
        .armed("Which colour?")
        .send("te")
        .sees("4. te")
        .send(CTRL_R)
        .sees("1 question waiting");
    terminal
        .send(CTRL_R)
        .sees("4. te")
        .send(CTRL_R)
        .sees("1 question waiting")
        .send("what is teal?\r");
    let messages = pi.model.turn().finish();
    assert!(
        messages[0].starts_with("Pending") && messages.last().unwrap() == "what is teal?",
        "{messages:?}"
    );
    terminal.sees("Understood.").send("/questions\r").armed("4. te").send("al\r");
    assert!(pi.model.turn().finish()[0].ends_with("Which colour?: wrote \"teal\""));
    terminal.sees("✓ wrote \"teal\"").sees("Sibling?");
}

#[test]
fn calls_queue_in_order_whether_they_wait_or_not() {
    let pi = Pi::new();
    let calls = [
        json!({"questions": ["First?"], "wait": false}),
        json!({"questions": ["Second?"]}),
        json!({"questions": ["Third?"]}),
    ];
    let terminal = pi.asking(&calls.iter().collect::<Vec<_>>());
    for (question, answer) in [("First?", "one\r"), ("Second?", "two\r"), ("Third?", "three\r")] {
        terminal.until(question, |screen| {
            screen.lines().any(|line| line.rsplit('│').next().unwrap().trim() == question)
        });
        terminal.armed("Type your answer").send(answer);
    }
    let messages = pi.model.turn().finish();
    assert!(
        messages[0].starts_with("Pending") && messages[3].contains("First?: wrote \"one\""),
        "{messages:?}"
    );
    assert_eq!(messages[1..3], ["Second?: wrote \"two\"", "Third?: wrote \"three\""]);
}

#[test]
fn a_second_escape_cancels_and_an_abort_does_too_leaving_no_process() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    let id = pi.home.pending_id();
    terminal
        .armed("Which colour?")
        .cancels()
        .sees(&format!("Cancelled; /questions {id} reopens it"));
    let turn = pi.model.turn();
    assert!(turn.new_messages()[0].starts_with("Cancelled"));
    turn.ask(&[&json!({"questions": ["Again?"]})]);
    terminal.armed("Type your answer").send(CTRL_R).sees("1 question waiting");
    terminal.cancels().sees("Stopped; /questions ").has_no_bridge();
    assert!(pi.home.pending().is_empty());
}

#[test]
fn a_cancelled_interview_that_is_submitted_elsewhere_reaches_an_idle_pi() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    let id = pi.home.pending_id();
    terminal.armed("Which colour?").cancels();
    pi.model.turn().finish();
    terminal.sees("Understood.").has_no_bridge();
    let inbox = pi.home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    inbox.armed("Which colour?").send("\r");
    assert!(pi.model.turn().finish().last().unwrap().ends_with("Which colour?: Green"));
}

#[test]
fn a_reload_and_a_quit_keep_the_questions_and_leave_no_process() {
    let pi = Pi::new();
    let mut terminal = pi.asking(&[&json!({"questions": ["Later?"], "wait": false})]);
    pi.model.turn().finish();
    let first = terminal.sees("Understood.").armed("Type your answer").bridge();
    terminal.send("kept").send(CTRL_R).sees("1 question waiting").send("/reload\r");
    ends(first);
    let second = terminal.armed("❯ kept").bridge();
    terminal.send(CTRL_R).sees("1 question waiting").send("/quit\r");
    terminal.ends();
    ends(second);
    assert_eq!(pi.home.pending()[0]["askerWaiting"], false);
}

#[test]
fn quitting_during_a_call_leaves_the_interview_open() {
    let pi = Pi::new();
    let mut terminal = pi.asking(&[&colour()]);
    let bridge = terminal.armed("Which colour?").bridge();
    terminal.send(CTRL_R).sees("1 question waiting").send("/quit\r");
    terminal.ends();
    ends(bridge);
    assert_eq!(pi.home.pending().len(), 1);
}

#[test]
fn a_killed_bridge_restarts_with_the_drafts() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&json!({"questions": ["Why?"]})]);
    terminal.armed("Type your answer").send("it is ca");
    pi.home.stored("it is ca");
    terminal.kill_bridge().armed("❯ it is ca").send("lm\r");
    assert_eq!(pi.model.turn().finish(), ["Why?: wrote \"it is calm\""]);
}

#[test]
fn a_missing_binary_or_an_old_extension_gives_a_clear_error() {
    for (written, instead) in
        [(env!("CARGO_BIN_EXE_querent"), "/no/such/querent"), ("\"protocol\":", "\"protocol\":999")]
    {
        let pi = Pi::new();
        let entry = "~/.pi/agent/extensions/querent/querent.mjs";
        pi.home.write(
            entry,
            std::fs::read_to_string(pi.home.path(entry)).unwrap().replacen(written, instead, 1),
        );
        let terminal = pi.asking(&[&colour()]);
        let said = &pi.model.turn().finish()[0];
        assert!(
            said.contains("`querent install pi`") && said.contains("Nothing was chosen"),
            "{said}"
        );
        terminal.sees("Understood.");
    }
}

#[test]
fn the_mouse_the_caret_and_the_editor_work_inside_pi() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo in the editor; read line; echo \"$line\" >>\"$1\"");
    let pi = Pi::within(home);
    let terminal = pi.asking(&[&colour()]);
    terminal.armed("Which colour?").click("Blue").sees("❯ 3. Blue").send("日本").sees("4. 日本");
    let row = terminal.screen().lines().position(|line| line.contains("4. 日本")).unwrap() as u16;
    terminal.until("the caret", |_| terminal.look(|screen| screen.cursor_position() == (row, 10)));
    terminal.send(CTRL_G).sees("in the editor").send("語\n").sees("4. 日本語").send("\r");
    assert_eq!(pi.model.turn().finish(), ["Which colour?: wrote \"日本語\""]);
}

#[test]
fn a_cancel_while_pi_was_away_is_told_with_the_next_prompt() {
    let pi = Pi::new();
    let mut killed = pi.asking(&[&colour()]);
    killed.sees("Which colour?");
    end_with(SIGKILL, &mut killed);
    let inbox = pi.home.shell("exec \"$0\" inbox", (80, 24));
    inbox
        .armed("Which colour?")
        .escapes_to("ctrl+s dismiss")
        .send(CTRL_S)
        .sees("Dismiss this?")
        .send("\r");
    eventually(|| inbox.screen(), || pi.home.pending().is_empty().then_some(()));
    let resumed = pi.start(&["-c"], (100, 30));
    resumed.sees("– Cancelled").has_no_bridge().send("so?\r");
    assert!(pi.model.turn().finish().iter().any(|it| it.contains("Cancelled by the person")));
}

#[test]
fn the_model_sees_an_attached_image_itself() {
    let pi = Pi::new();
    pi.home.write("shot.gif", IMAGE);
    let terminal = pi.asking(&[&json!({"question": "Shot?", "type": "image"})]);
    terminal.armed("drop an image").send("shot.gif\r").sees("✓ shot.gif").send("\r");
    let turn = pi.model.turn();
    assert!(turn.new_messages()[0].starts_with("Shot?: attached"));
    assert!(turn.request.to_string().contains("data:image/"), "{:?}", turn.new_messages());
}

#[test]
fn a_call_that_was_still_queued_at_a_kill_comes_back_too() {
    let pi = Pi::new();
    let mut killed = pi.asking(&[&colour(), &json!({"questions": ["Queued?"]})]);
    killed.sees("Which colour?");
    end_with(SIGKILL, &mut killed);
    let resumed = pi.start(&["-c"], (100, 30));
    resumed.armed("❯ 2. Green").send("\r");
    assert!(pi.model.turn().finish().last().unwrap().ends_with("Which colour?: Green"));
    resumed.armed("Type your answer").send("yes\r");
    assert!(pi.model.turn().finish()[0].ends_with("Queued?: wrote \"yes\""));
}

#[test]
fn the_link_to_the_form_is_shown_to_the_person_and_never_to_the_model() {
    let pi = Pi::new();
    pi.home.write("~/querent/config.toml", "web.port = 0");
    let terminal = pi.asking(&[&colour()]);
    terminal.armed("Which colour?").send("\x0f").sees("/#token=").sees("ssh -L");
    let token = terminal.screen().split_once("/#token=").unwrap().1[..16].to_owned();
    pi.home.run(&["answer", &pi.home.pending_id(), "colour=Red"]);
    let turn = pi.model.turn();
    assert!(!turn.request.to_string().contains(&token));
    turn.finish();
    terminal.sees("Submitted by a script").has_no_bridge();
}
