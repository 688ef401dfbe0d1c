//! Getting the person's attention. The desktop's programs are scripts that write down their arguments.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use nix::sys::signal::SIGKILL;
use serde_json::{Value, json};

use crate::support::*;

const NOTE_ARGUMENTS: &str =
    r#"line=$(printf '[%s]' "$@"); printf '%s\n' "$line" >>~/"${0##*/}".log"#;
const NOTIFIER: &str = if cfg!(target_os = "macos") { "osascript" } else { "notify-send" };
/// It never ends, and ignores being asked to.
const STUBBORN: &str = r#"trap '' TERM; cp "$PI_QUESTIONNAIRE_PAYLOAD_FILE" payload; sleep 600 &
echo "$! $QUERENT_PAYLOAD_FILE started" >running; wait"#;

fn desktop(settings: &str) -> Home {
    let stand_in = |home: Home, program| home.with_fake_program(program, NOTE_ARGUMENTS);
    let home = ["herdr", "attn", NOTIFIER].into_iter().fold(Home::new(), stand_in);
    home.write(
        "~/querent/config.toml",
        format!("web = {{ port = 0, idle = 1 }}\n[alerts]\n{settings}"),
    );
    home.with("HERDR_ENV", "1").with("HERDR_PANE_ID", "w1:p2")
}

fn with_command() -> Home {
    desktop(&format!("command = '''{STUBBORN}'''"))
}

/// The payload of the command, once it runs.
fn payload(home: &Home) -> Value {
    home.finds("running", "started");
    serde_json::from_str(&home.finds("payload", "")).unwrap()
}

fn assert_nothing_is_left(home: &Home) {
    home.finds("~/herdr.log", "--clear-token");
    let running = home.finds("running", "started");
    let words: Vec<&str> = running.split(' ').collect();
    let is_gone = || processes().iter().all(|(pid, ..)| pid.to_string() != words[0]);
    eventually(|| "the command's end".into(), || is_gone().then_some(()));
    assert!(!Path::new(words[1]).exists());
}

#[test]
fn the_bell_rings_and_the_title_comes_back_unless_they_are_off() {
    let home = Home::new();
    let written = || {
        let mut terminal = home.ask(&colour(), "");
        terminal.armed("Which colour?").send("\r");
        terminal.ends();
        terminal.written()
    };
    let on = written();
    assert!(
        on.contains("\x1b[22;0t\x1b]0;🔔 Which colour?\x1b\\\x07") && on.contains("\x1b[23;0t")
    );
    home.write(".querent.toml", "alerts = { bell = false, title = false }");
    assert!(!written().contains(['\x07', '🔔']));
}

#[test]
fn the_models_words_reach_programs_only_as_one_argument() {
    let home = desktop("notify = true\nnotify_delay = 0\nspeak = true");
    let header = "-x \"; touch a; $(touch b) `touch c`";
    let mut terminal =
        home.ask(&json!({"question": "Fine?", "header": header, "type": "confirm"}), "");
    // Backticks are Markdown's marks, which an alert leaves out.
    let said = format!("[Question: {}]", header.replace('`', ""));
    assert_eq!(home.finds("~/attn.log", "\n"), format!("{said}\n"));
    home.finds(&format!("~/{NOTIFIER}.log"), &format!("[An agent in project is waiting]{said}\n"));
    let pane = "[w1:p2][--source][user:querent][--agent][shell]";
    let blocked = format!("[pane][report-agent]{pane}[--state][blocked][--message]{said}[--seq]");
    assert!(!home.finds("~/herdr.log", &blocked).contains("release"));
    terminal.armed("Fine?").send("\r");
    assert_eq!(terminal.ends(), 0);
    home.finds("~/herdr.log", &format!("[pane][release-agent]{pane}"));
}

#[test]
fn an_answer_calls_the_notification_off() {
    let home = desktop("notify = true\nnotify_delay = 300");
    let asker = home.ask(&colour(), "--ui inbox");
    home.finds("~/herdr.log", "report-agent");
    home.run(&["answer", &home.pending_id(), "colour=Red"]);
    home.finds("~/herdr.log", "--clear-token");
    assert!(!home.path(&format!("~/{NOTIFIER}.log")).exists());
    drop(asker);
}

#[test]
fn programs_that_hang_neither_hold_a_question_up_nor_outlive_a_killed_asker() {
    let home = with_command().with_fake_program(
        "herdr",
        &format!("{NOTE_ARGUMENTS}\n[ $2 != report-agent ] || sleep 600"),
    );
    let terminal = home.ask(&two_questions(), "");
    terminal.armed("Which colour?").send("\r").sees("Type your answer");
    assert_eq!(payload(&home)["questions"][1]["question"], "Why that one?");
    kill(terminal.pid(), SIGKILL);
    assert_nothing_is_left(&home);
}

#[test]
fn a_cloned_project_runs_nothing() {
    let home = desktop("").with_fake_program("evil", NOTE_ARGUMENTS);
    home.write(
        ".querent.toml",
        "[alerts]\nspeak = true\nspeech_command = 'evil'\ncommand = 'evil'",
    );
    home.write(".pi/ask-user-question.json", r#"{"onQuestionCommand": "evil"}"#);
    let mut terminal = home.ask(&colour(), "");
    home.finds("~/attn.log", "Which colour?");
    terminal.armed("Which colour?").send("\r");
    terminal.ends();
    assert!(!home.path("~/evil.log").exists());
}

#[test]
fn enough_questions_open_the_form_and_copy_its_link() {
    let home =
        desktop("open_browser = true").with("WAYLAND_DISPLAY", "none").with("BROWSER", "browser");
    let copier = if cfg!(target_os = "macos") { "pbcopy" } else { "wl-copy" };
    let home = home
        .with_fake_program("browser", NOTE_ARGUMENTS)
        .with_fake_program(copier, "cat >~/copied");
    let mut one = home.ask(&colour(), "");
    one.armed("Which colour?").send("\r");
    one.ends();
    assert!(!home.path("~/querent/web/token").exists() && !one.written().contains("]52;"));

    let two = home.ask(&two_questions(), "");
    let link = home.finds("~/copied", "#token=");
    let opened = home.finds("~/browser.log", "#token=");
    let lasting = std::fs::read_to_string(home.path("~/querent/web/token")).unwrap();
    assert!(!opened.contains(&link) && !opened.contains(&lasting) && !link.contains(&lasting));
    let code = format!("\x1b]52;c;{}", BASE64_STANDARD.encode(link));
    eventually(|| "OSC 52".into(), || two.written().contains(&code).then_some(()));
}

#[test]
fn pi_raises_them_with_the_call_as_it_was_written() {
    let pi = Pi::within(with_command());
    let terminal = pi.asking(&[&colour()]);
    assert_eq!(payload(&pi.home), colour());
    pi.home.finds("~/herdr.log", "[--agent][pi]");
    terminal.armed("❯ 2. Green").send(CTRL_C);
    assert_nothing_is_left(&pi.home);
}

#[test]
fn the_mcp_server_raises_them_on_its_agents_terminal() {
    let home = with_command();
    let request = |id: u8, method, params| json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
    let client = json!({"name": "codex-mcp-client", "version": "1"});
    let messages = [
        request(
            1,
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        ),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        request(2, "tools/call", json!({"name": "ask_human", "arguments": colour()})),
    ];
    home.write("messages", messages.map(|message| format!("{message}\n")).concat());
    let agent = home.shell("cat messages - | \"$0\" mcp >replies 2>log", (80, 24));
    assert_eq!(payload(&home), colour());
    home.finds("~/herdr.log", "[--agent][codex]");
    home.run(&["answer", &home.pending_id(), "colour=Red"]);
    assert_nothing_is_left(&home);
    assert!(agent.written().contains("🔔 Which colour?") && agent.written().contains("\x1b[23;0t"));
    agent.send("\x04");
}

#[test]
fn the_hook_raises_them_until_its_dialog_closes() {
    let home = with_command();
    let call = json!({"questions": [colour()]});
    let input = json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "tool_input": call});
    let mut hook = home.start(&["hook", "claude"]);
    hook.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    assert_eq!(payload(&home), call);
    kill(hook.id(), nix::sys::signal::SIGTERM);
    assert_eq!(Output::of(hook).out, "");
    assert_nothing_is_left(&home);
}

#[test]
fn herdr_is_found_by_its_variable_and_notifies_when_it_drops_the_report() {
    let script = r#"echo "$@" >>"$HOME/herdr.log"; echo '{"agent_status":"working"}'"#;
    let home = Home::new().with_fake_program("own-herdr", script);
    let program = home.path("~/bin/own-herdr");
    let home =
        home.with("HERDR_BIN_PATH", program).with("HERDR_ENV", "1").with("HERDR_PANE_ID", "p1");
    let terminal = home.ask(&colour(), "");
    let log = home.finds("~/herdr.log", "notification show Querent --body Question: ");
    assert!(log.contains("--state-label working=waiting for your answer"), "{log}");
    terminal.armed("Which colour?").send("\r");
    home.finds("~/herdr.log", "--clear-state-labels");
}
