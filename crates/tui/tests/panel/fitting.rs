//! Every option's label is on a question's first screen, and what gave way can be reached.

use serde_json::{Value, json};

use crate::*;

const PAGE_UP: &str = "\x1b[5~";
const LABELS: [&str; 4] = ["Redis with a TTL", "In-process LRU", "Postgres table", "No cache"];

fn call_of_six(context_lines: usize, has_previews: bool) -> Value {
    let option = |label: &&str| {
        let description = format!(
            "Keeps answers for as long as the feed allows, and is shared by all replicas, at the \
             price of one more service to run and to watch at night. End of {}.",
            label.to_lowercase().replace(' ', "_")
        );
        json!({"label": label, "description": description, "preview": has_previews.then_some("Shape")})
    };
    let context: String = (1..=context_lines).map(|n| format!("Finding {n}.\n")).collect();
    let question = |n| {
        json!({
            "header": format!("Cache strategy {n}"), "context": context, "recommended": LABELS[0],
            "question": "The tides endpoint calls the upstream feed on every request, and the feed \
                allows only sixty calls a minute, so that it fails at the morning peak. Where should \
                its answers be cached?",
            "options": LABELS.iter().map(option).collect::<Vec<_>>(),
        })
    };
    (1..=6).map(question).collect()
}

#[test]
fn every_label_shows_at_once_wherever_the_cursor_is() {
    // pi leaves the panel 16 to 18 of a terminal's 24 rows.
    for (width, height) in [(80, 24), (80, 17), (80, 14), (60, 15), (120, 20), (40, 14)] {
        for (context_lines, has_previews) in [(0, false), (2, true), (20, false), (200, true)] {
            let mut person = ask(call_of_six(context_lines, has_previews)).at(width, height);
            for _ in LABELS {
                for label in LABELS {
                    person.sees(label);
                }
                person.sees("enter choose").send(DOWN);
            }
        }
    }
}

#[test]
fn what_was_cut_is_reached_by_the_cursor_and_by_paging() {
    let mut person = ask(call_of_six(20, false)).at(80, 17);
    person.sees("more lines · ctrl+p").sees("pgdn shows all").sees("alt+0 all questions");
    person.sees("End of redis_with_a_ttl.").send(DOWN).sees("End of in-process_lru.");
    let mut screens = String::new();
    for _ in 0..6 {
        screens += &person.send(PAGE_DOWN).screen();
    }
    assert!((1..=20).all(|n| screens.contains(&format!("Finding {n}."))), "{screens}");
    assert!(screens.contains("End of no_cache."), "{screens}");
    person.send(&PAGE_UP.repeat(6)).sees("Cut to fit").sees("No cache");
    person.send(&DOWN.repeat(9)).send(UP).sees("Cut to fit").sees("Redis with a TTL");
}

#[test]
fn nothing_gives_way_where_there_is_room() {
    let screen =
        ask(call_of_six(20, false)).at(160, 50).sees("Finding 20.").sees("no_cache.").screen();
    assert!(!screen.contains("Cut to fit"), "{screen}");
}

#[test]
fn screens() {
    let draw = |(lines, width, height)| ask(call_of_six(lines, false)).at(width, height).screen();
    insta::assert_snapshot!(
        [(0, 80, 24), (20, 80, 24), (20, 80, 16), (20, 40, 14)].map(draw).join("\n")
    );
}

#[test]
fn one_key_ticks_all_that_the_filter_shows_and_again_none() {
    const CTRL_E: &str = "\x05";
    let options: Vec<String> = (1..=12).map(|n| format!("Pier {n}")).collect();
    let mut person = ask(json!({"question": "Which?", "type": "multi", "options": options}));
    assert_eq!(person.sees("ctrl+e tick all").send(CTRL_E).screen().matches("[✓]").count(), 12);
    assert!(!person.send(CTRL_E).screen().contains("[✓]"));
    person.send(DOWN).send(" /r 1").send(DOWN).send(CTRL_E);
    assert_eq!(person.handle.0.entries[0].response.draft.selected, [0, 1, 9, 10, 11]);
}

#[test]
fn the_place_in_a_long_context_outlasts_a_note_and_a_look_at_the_options() {
    let mut person = ask(call_of_six(200, false));
    let screen = person.send(&PAGE_DOWN.repeat(4)).screen();
    let place = screen.lines().nth(2).unwrap().trim();
    assert!(place.starts_with("Finding 5"), "{screen}");
    person.send(CTRL_N).send("hm").sees(place).sees("Note: hm").send(ESC).sees(place);
    person.send(DOWN).sees(place).sees("❯ 2. In-process LRU").sees("4. No cache");
    assert_eq!(person.send(PAGE_DOWN).screen().lines().nth(2).unwrap().trim(), place);
}
