//! What the agent said before it asked, above the question.

use querent_core::Origin;
use serde_json::{Value, json};

use crate::*;

fn away_from_agent(request: Value, said: &str) -> Person {
    let mut person = ask(request);
    let name = Some("Fix login".to_owned());
    person.handle.0.set_origin(&Origin {
        said: Some(said.into()),
        conversation_name: name,
        pane: None,
    });
    person.panel.shows_origin = true;
    person
}

fn question(options: usize) -> Value {
    let options: Vec<String> = (0..options).map(|at| format!("Option {at}")).collect();
    json!({"question": "Which?", "options": options})
}

#[test]
fn it_never_costs_the_page_a_row() {
    for said in ["word ".repeat(500), "数据".repeat(500), "x".repeat(900), "Short.".into()] {
        for (width, height) in [(80, 24), (40, 12), (40, 11), (12, 6), (3, 20)] {
            for options in [2, 3, 4, 12, 30] {
                let without = ask(question(options)).at(width, height).screen();
                let with = away_from_agent(question(options), &said).at(width, height).screen();
                let page: Vec<&str> = without.lines().skip(1).collect();
                let page = page[..page.len() - 1].join("\n");
                assert!(with.contains(&page) && with.lines().count() <= height, "{with}\n{page}");
            }
        }
    }
}

#[test]
fn its_end_shows_and_a_key_expands_it() {
    let said = format!("First **this**.\n\n{}and so to the end.", "more words ".repeat(40));
    let mut person = away_from_agent(question(2), &said);
    person.sees(" Fix login\n │ …").sees("the end.\n\n Which?").sees("ctrl+p expand");
    assert!(!person.screen().contains("First"));
    person.click("Option 1").sees("❯ 2. Option 1");
    person.send(CTRL_P).sees("The agent said\n Fix login\n\n First this.");
    person.send(CTRL_P).sees("❯ 2. Option 1");

    let mut crowded = away_from_agent(question(9), &said).at(40, 12);
    crowded.sees("ctrl+p expand").send(CTRL_P).sees("First this.");
}

#[test]
fn it_comes_after_a_preview_and_not_at_all_beside_the_agent() {
    let request =
        json!({"question": "Which?", "options": [{"label": "A", "preview": "Of A"}, "B"]});
    let mut person = away_from_agent(request, "My reasons.");
    person.send("1").send(CTRL_P).sees("Of A").send(CTRL_P).sees("The agent said").send(ESC);
    person.panel.shows_origin = false;
    assert!(!person.screen().contains("My reasons.") && person.send("\x18").effect.is_none());
}
