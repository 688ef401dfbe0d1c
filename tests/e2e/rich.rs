//! Rich content and a live question list in a real terminal, in real pi and in plain prompts.

use serde_json::{Value, json};

use crate::support::*;

fn request() -> Value {
    let chart = json!({"type": "bar", "data": {"labels": ["Alerts"], "datasets": [{"label": "Requests", "data": [31]}]}});
    let context = format!(
        "```mermaid\ngraph LR\nGateway --> Tides\n```\n```chart\n{chart}\n```\n![Dot](dot.gif)"
    );
    let code = "```rust {2}\nlet wait = \"soon\";\nretry(wait);\n```";
    json!({"question": "Retry?", "context": context, "options": [{"label": "Later", "preview": code}, "Never"]})
}

/// Waits, with no key pressed, for the diagram and for the colours of the code.
fn sees_it_drawn(terminal: &Pty) {
    terminal.sees("│ Gateway ").sees("███ 31").until("colours", |screen| {
        let Some((y, line)) = screen.lines().enumerate().find(|(_, it)| it.contains("let wait"))
        else {
            return false;
        };
        let colour = |text| {
            let x = line[..line.find(text).unwrap()].chars().count();
            terminal.look(|it| it.cell(y as u16, x as u16).unwrap().fgcolor())
        };
        colour("let") != colour("wait") && colour("soon") != colour("let")
    });
}

#[test]
fn diagrams_and_colours_arrive_by_themselves_in_a_terminal() {
    let home = Home::new();
    home.write("dot.gif", IMAGE);
    let mut terminal = home.ask(&request(), "");
    sees_it_drawn(terminal.armed("Retry?").sees("Dot (dot.gif, 1×1)"));
    terminal.send("\r");
    assert_eq!(terminal.ends(), 0);
    assert!(terminal.is_restored());
}

#[test]
fn and_inside_pi() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&request()]);
    sees_it_drawn(terminal.armed("❯ 1. Later"));
    terminal.send("\x10").sees("esc close").send("\x10").sees("enter choose").send("\r");
    assert_eq!(pi.model.turn().finish(), ["Retry?: Later"]);
}

#[test]
fn plain_prompts_hold_words_and_no_drawing() {
    let home = Home::new();
    let terminal = home.ask(&request(), "--ui plain");
    let heard = terminal.sees("Never").written();
    for words in ["Gateway --> Tides", "Alerts\r\nRequests: 31", "Marked: retry(wait);"] {
        assert!(heard.contains(words), "{words} is not in {heard}");
    }
    assert!(!heard.contains(|c| ('\u{2500}'..='\u{28ff}').contains(&c)), "{heard}");
}

/// Answers a live interview's only question in `querent inbox ID`, and then has another added.
fn follow_up(home: &Home, answer: fn(&Pty) -> &Pty) -> Pty {
    let id = home.leave_pending(&json!({"wait": false, "questions": [colour()]}));
    let terminal = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    answer(&terminal).sees("Nothing is open");
    home.stored("Green");
    home.feed(&["ask", "-"], &json!({"interview": id, "questions": ["Why?"]}).to_string());
    terminal
}

#[test]
fn a_live_panel_goes_to_a_new_question_and_esc_leaves_it_open() {
    let home = Home::new();
    let mut terminal = follow_up(&home, |panel| panel.armed("Which colour?").send("\r"));
    terminal.armed("› ○ Why?").sees("✓ Which colour?").escapes_to("Left open");
    assert_eq!((terminal.ends(), home.pending().len()), (4, 1));
}

#[test]
fn live_prompts_announce_a_new_question() {
    let home = Home::new().with("TERM", "dumb");
    let terminal = follow_up(&home, |prompts| prompts.sees("Type a number").send("2\r"));
    terminal.sees("1 question open").send("\r").sees("Type your answer").send("calm\r");
    home.stored("calm");
}

#[test]
fn model_help_takes_clicks_and_scrolls_to_the_options_that_it_adds() {
    let (home, model) = (Home::new(), Model::new());
    let settings = format!("assist = {{ base_url = '{}', model = 'small' }}", model.url());
    home.write("~/querent/config.toml", settings);
    let options: Vec<String> = (1..=40).map(|n| format!("Shade {n}")).collect();
    let terminal = home.ask(&json!({"question": "Which?", "options": options}), "");
    terminal.armed("ctrl+t").send("\x14").sees("More options").click("Ask about");
    terminal.sees("❯ 3. Ask about").send("\r").sees("trade-offs").click("What are the trade-offs");
    terminal.sees("❯ What are the trade-offs");
    assert!(model.is_left_alone());
    terminal.send("\x14").sees("More options").send("\r");
    model.turn().say(r#"{"options": ["Teal"]}"#);
    terminal.sees("41. Teal").sees("❯  1. Shade 1");
}
