//! Model help in a terminal, against a scripted endpoint on loopback and through real pi.

use serde_json::{Value, json};

use crate::support::*;

const CTRL_T: &str = "\x14";
const MORE: &str = r#"{"options": [{"label": "Teal", "preview": "Like the **sea**"}, "Red"]}"#;
const REVIEW: &str = r#"{"question": "What colour suits the logo?", "options": [{"value": "o1", "label": "Crimson"}]}"#;

fn with_endpoint(time_limit: u32) -> (Home, Model) {
    let (home, model) = (Home::new().with("TEST_KEY", "sesame"), Model::new());
    let settings = format!(
        "[assist]\nbase_url = '{}'\nmodel = 'small'\napi_key_env = 'TEST_KEY'\ntime_limit = {time_limit}\n",
        model.url()
    );
    home.write("~/querent/config.toml", settings);
    (home, model)
}

fn colours() -> Value {
    json!({"question": "Which colours?", "type": "multi", "options": ["Red", "Green"]})
}

/// Takes the row of the menu that has this number.
fn picks<'a>(terminal: &'a Pty, number: &str) -> &'a Pty {
    terminal.send(CTRL_T).sees("1. More options").send(number).send("\r")
}

#[test]
fn more_options_and_a_review_keep_ticks_and_notes_and_the_agent_is_told() {
    let (home, model) = with_endpoint(60);
    let mut terminal = home.ask(&colours(), "");
    terminal.armed("ctrl+t model help").send(" \x0ewarm\r").sees("Note: warm");
    assert!(model.is_left_alone());
    picks(&terminal, "1").sees("Asking for more options…");
    let turn = model.turn();
    assert!(turn.request["model"] == "small" && !turn.request.to_string().contains("warm"));
    turn.say(MORE);
    terminal.sees("The model added 1 option.").sees("3. [ ] Teal  generated");

    picks(&terminal, "2");
    model.turn().say(REVIEW);
    terminal.armed("What colour suits the logo?  reworded").sees("[✓] Crimson");
    picks(&terminal, "4").sees("wording is back").sees("[✓] Red").sees("Teal");
    picks(&terminal, "4").sees("generated options are gone").sees("3. [ ] Something else");
    picks(&terminal, "1");
    model.turn().say(MORE);
    terminal.sees("3. [ ] Teal  generated");
    picks(&terminal, "2");
    model.turn().say(REVIEW);
    terminal.armed("The agent asked: Which colours?").send("3 ").sees("Like the sea").send("\r");
    assert_eq!(terminal.ends(), 0);
    for told in ["Crimson", "Teal", "generated", "reworded", "warm"] {
        assert!(home.result().contains(told), "{told} is not in {}", home.result());
    }
}

#[test]
fn a_reply_about_an_option_streams_and_is_followed_up_on_another_model() {
    let (home, model) = with_endpoint(60);
    let mut terminal = home.ask(&colour(), "");
    picks(terminal.armed("Which colour?"), "3").sees("About “Green”").send(DOWN).send("\r");
    let mut turn = model.turn();
    assert!(turn.new_messages()[0].ends_with("What are the trade-offs?"));
    turn.begin("<think>A secret thought</think>It is **calm**\x1b[2J");
    assert!(!terminal.sees("It is calm").sees("esc stop").screen().contains("secret thought"));
    turn.end(", and dull.");
    terminal.sees("and dull.").sees("enter ask");

    picks(&terminal, "4").sees("Which model?").sees("small").send("large\r");
    terminal.sees("Model help  large").send("3\r").sees("and dull.").send("Why dull?\r");
    let turn = model.turn();
    assert!(turn.request["model"] == "large" && turn.request.to_string().contains("and dull."));
    turn.stream(&[
        r#"data: {"choices": [{"delta": {"content": [{"type": "thinking", "text": "Hm."}]}}]}"#,
        "data:",
        r#"data: {"choices": [{"delta": {"content": [{"type": "text", "text": "Everyone"}]}}]}"#,
        r#"data: {"choices": [{"delta": {"content": " has it."}, "finish_reason": "stop"}]}"#,
    ]);
    terminal.sees("Everyone has it.").sees("enter ask").escapes_to("asked about").send("\r");
    assert_eq!((terminal.ends(), &*home.result()), (0, "Which colour?: Green"));
}

#[test]
fn a_failure_is_told_plainly_and_changes_nothing() {
    let (home, model) = with_endpoint(60);
    let mut terminal = home.ask(&colour(), "");
    terminal.armed("Which colour?");
    type Failure = (fn(Turn), &'static str);
    let failures: [Failure; 10] = [
        (|turn| turn.refuse(403, "not in your region"), "error (403): not in your region"),
        (|turn| turn.refuse(401, "who?"), "refused the key"),
        (|turn| turn.respond(400, json!([{"error": {"message": "listed"}}])), "(400): listed"),
        (|turn| turn.respond(404, json!({"message": "no such model"})), "(404): no such model"),
        (|turn| turn.stream(&[r#"data: {"message": "overloaded"}"#]), "an error: overloaded"),
        (|turn| turn.say(r#"{"options": "none"}"#), "suggested no options"),
        (|turn| turn.refuse(500, "sesame broke it"), "error (500): [key] broke it"),
        (|turn| turn.refuse(429, "slow down"), "busy or over its quota"),
        (|mut turn| turn.begin(MORE), "was cut off"),
        (|turn| turn.say("I like turtles"), "could not be read"),
    ];
    for (fail, told) in failures {
        picks(&terminal, "1");
        fail(model.turn());
        assert!(terminal.sees(told).screen().contains("4. Something else"));
    }
    picks(&terminal, "3").sees("About").send("Is it legal?\r");
    model.turn().refuse(503, "resting");
    terminal.sees("(503)").sees("❯ Is it legal?").escapes_to("4. Something else").send("\r");
    assert_eq!((terminal.ends(), &*home.result()), (0, "Which colour?: Green"));
}

#[test]
fn a_failure_is_told_while_the_person_looks_at_another_question() {
    let (home, model) = with_endpoint(60);
    let terminal = home.ask(&two_questions(), "");
    picks(terminal.armed("Which colour?"), "1");
    let turn = model.turn();
    terminal.send("\t").sees("2 of 2");
    turn.refuse(503, "resting");
    terminal.sees("(503)").send("calm").sees("❯ calm").send("\x1b[Z").sees("1 of 2").sees("(503)");
}

#[test]
fn esc_stops_a_request_and_its_late_reply_is_dropped() {
    let (home, model) = with_endpoint(60);
    let mut terminal = home.ask(&colour(), "");
    picks(terminal.armed("Which colour?"), "1");
    let turn = model.turn();
    terminal.sees("esc stop").escapes_to("Stopped.");
    turn.say(MORE);
    terminal.escapes_to("Press esc again").send("4").sees("❯ 4. Something else");
    terminal.send(CTRL_C);
    assert_eq!(terminal.ends(), 3);
}

#[test]
fn a_silent_model_runs_into_the_time_limit() {
    let (home, model) = with_endpoint(1);
    let terminal = home.ask(&colour(), "");
    picks(terminal.armed("Which colour?"), "1");
    let _unanswered = model.turn();
    terminal.sees("took more than 1 s");
}

#[test]
fn there_is_no_help_without_a_model_and_no_rewriting_of_a_dangerous_question() {
    let home = Home::new();
    let terminal = home.ask(&colour(), "");
    assert!(!terminal.armed("Which colour?").screen().contains("ctrl+t"));
    terminal.send(CTRL_T).sees("There is no model to ask");

    let (home, _model) = with_endpoint(60);
    let request = json!({"question": "Drop?", "dangerous": true, "options": ["Users", "Logs"]});
    let terminal = home.ask(&request, "");
    terminal.armed("Drop?").send(CTRL_T).sees("1. Ask about “Users”").sees("never rewritten");
}

#[test]
fn plain_prompts_have_all_three() {
    let (home, model) = with_endpoint(60);
    let mut terminal = home.ask(&colour(), "--ui plain");
    terminal.sees("Which colour?").send("/ask 2 Is it calm?\r");
    model.turn().say("**Very** calm.");
    terminal.sees("The model says: Very calm.").send("/reword\r");
    model.turn().say(REVIEW);
    terminal.sees("1. Crimson").send("/undo\r").sees("wording is back").send("/more\r");
    let _unanswered = model.turn();
    terminal.sees("Asking for more options…").send("\r").sees("Stopped.").send("/more\r");
    model.turn().say(MORE);
    terminal.sees("4. Teal (generated)").send("4\r");
    assert_eq!(terminal.ends(), 0);
    assert!(home.result().starts_with("Which colour?: Teal"));
}

/// pi, with a second model that pi-interview's settings name, asking about colours.
fn relaying_pi() -> (Pi, Pty) {
    let pi = Pi::new();
    let change = |file: &str, change: fn(&mut Value)| {
        let mut contents =
            serde_json::from_slice(&std::fs::read(pi.home.path(file)).unwrap()).unwrap();
        change(&mut contents);
        pi.home.write(file, contents.to_string());
    };
    change("~/.pi/agent/models.json", |it| {
        it["providers"]["scripted"]["models"] = json!([{"id": "script"}, {"id": "cheap"}])
    });
    change("~/.pi/agent/settings.json", |it| {
        it["interview"] = json!({"generateModel": "scripted/cheap"})
    });
    let terminal = pi.asking(&[&colours()]);
    terminal.armed("ctrl+t model help");
    assert!(pi.model.is_left_alone());
    (pi, terminal)
}

#[track_caller]
fn turn_of(pi: &Pi, model: &str) -> Turn {
    let turn = pi.model.turn();
    assert_eq!((&turn.request["model"], &turn.request["tools"]), (&json!(model), &Value::Null));
    turn
}

#[test]
fn pi_relays_its_models_for_all_three_actions() {
    let (pi, terminal) = relaying_pi();
    picks(terminal.send(" "), "1");
    turn_of(&pi, "cheap").say(MORE);
    picks(terminal.sees("3. [ ] Teal  generated"), "2");
    turn_of(&pi, "cheap").refuse(500, "broken");
    turn_of(&pi, "script").say(REVIEW);
    terminal.armed("What colour suits the logo?  reworded").sees("[✓] Crimson");

    picks(&terminal, "3").sees("About").send("Is it loud?\r");
    let mut turn = turn_of(&pi, "cheap");
    turn.begin("It is loud");
    terminal.sees("It is loud");
    turn.end(", and warm.");
    terminal.sees("and warm.").sees("enter ask").send("Why?\r");
    let turn = turn_of(&pi, "cheap");
    assert!(turn.request.to_string().contains("It is loud, and warm."));
    turn.say("Wavelength.");
    terminal.sees("Wavelength.").sees("enter ask").escapes_to("asked about").send("3 \r");
    let told = pi.model.turn().finish().join("\n");
    assert!(told.contains("Teal (not one of yours") && told.contains("reworded"), "{told}");
}

#[test]
fn a_failure_of_pis_models_is_tried_once_more_and_changes_nothing() {
    let (pi, terminal) = relaying_pi();
    type Failure = fn(Turn);
    let failures: [(Failure, &str); 2] = [
        (|turn| turn.refuse(429, "slow down"), "429"),
        (|mut turn| turn.begin(MORE), "nothing was changed"),
    ];
    for (fail, told) in failures {
        picks(&terminal, "1");
        fail(turn_of(&pi, "cheap"));
        fail(turn_of(&pi, "script"));
        assert!(!terminal.sees(told).screen().contains("Teal") && pi.model.is_left_alone());
    }
    picks(&terminal, "1");
    turn_of(&pi, "cheap").say("I like turtles");
    picks(terminal.sees("could not be read"), "1");
    let turn = turn_of(&pi, "cheap");
    terminal.sees("esc stop").escapes_to("Stopped.");
    turn.say(MORE);
    terminal.send(" \r");
    assert_eq!(pi.model.turn().finish(), ["Which colours?: Red"]);
}
