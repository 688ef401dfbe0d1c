//! A live interview: the agent adds, replaces and withdraws while the person answers.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::live::PlanConfirmation;
use querent_core::{AnswerReport, Draft, PreviousAnswer};
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::prompts::plain::Plain;
use serde_json::{Value, json};

use crate::*;

const ALL: &str = "\x1b0";
const ARMED: Millis = 2000;

fn choice(id: &str, section: &str, premises: &[&str]) -> Value {
    let options = [format!("{id} one"), format!("{id} two")];
    json!({"id": id, "question": format!("Which {id}?"), "section": section, "options": options, "dependsOn": premises})
}

fn live(questions: Value) -> Person {
    ask(json!({"title": "Ferries", "wait": false, "questions": questions}))
}

fn three() -> Person {
    live(json!([
        choice("store", "Data", &[]),
        choice("login", "People", &[]),
        choice("index", "Data", &["store"])
    ]))
}

fn resting() -> Person {
    let mut person = live(json!([choice("store", "Data", &[])]));
    person.send("\r").sees("Nothing is open");
    person
}

fn withdrawal(id: &str) -> Value {
    json!({"withdraw": [{"id": id, "reason": "The code settles it"}]})
}

fn replacement() -> Value {
    let question = json!({"id": "store", "question": "Which cache?", "options": ["None"]});
    json!({"questions": [question], "withdraw": [{"id": "store", "reason": "I misread it"}]})
}

impl Person {
    pub fn agent_sends(&mut self, call: Value) -> &mut Self {
        let call = querent_core::read_within(call.to_string().as_bytes(), Some("id")).unwrap();
        self.handle.0.apply_call(&call.request, None, 0).unwrap();
        self
    }

    fn agent_adds(&mut self, id: &str) -> &mut Self {
        self.agent_sends(json!({"questions": [choice(id, "More", &[])]}))
    }

    /// What the agent has of a question, with nothing submitted.
    pub fn sent(&self, id: &str) -> String {
        let interview = &self.handle.0;
        let at = interview.position(id).unwrap();
        AnswerReport::sent(&interview.entries[at], interview.statuses()[at]).summary()
    }
}

fn scenes(width: usize, height: usize) -> String {
    let mut person = three().at(width, height);
    let mut screens = vec![("first", person.screen())];
    screens.push(("waiting", person.send(RIGHT).screen()));
    person.send(LEFT).send("\r\r\r");
    screens.push(("nothing open", person.send("Mind the night boats\r").screen()));
    person.agent_sends(withdrawal("login")).send("\x1b1").send("2\r");
    screens.push(("stale", person.screen()));
    screens.push(("withdrawn", person.send(RIGHT).screen()));
    screens.push(("all questions", person.send(ALL).screen()));
    person.send("\r\r").agent_sends(json!({"converge": true}));
    screens.push(("confirmation", person.screen()));
    screens.into_iter().map(|(name, screen)| format!("{name}\n{screen}\n")).collect()
}

#[test]
fn at_40x12() {
    insta::assert_snapshot!(scenes(40, 12));
}

#[test]
fn at_100x20() {
    insta::assert_snapshot!(scenes(100, 20));
}

#[test]
fn answers_skips_and_notes_go_at_once_and_can_be_made_again() {
    let mut person = three();
    person.send("\r").send(CTRL_S).send(CTRL_N).send("soon\r").sees("Note sent.");
    assert_eq!([person.sent("store"), person.sent("login")], ["store one", "skipped"]);
    assert!(person.sent("index").contains("soon"));
    person.send(CTRL_N).send(CTRL_N).send("all well").send(ESC);
    assert!(person.handle.0.live.as_ref().unwrap().notes.is_empty());
    person.send(CTRL_N).send(CTRL_N).send("\r").send("\r\r\r").is_still_asked();
    assert_eq!(person.handle.0.live.as_ref().unwrap().notes, ["all well"]);
    person.send("3\r").sees("Which login?").send("by mail\r").sees("Nothing is open");
    assert_eq!(person.sent("login"), "wrote \"by mail\"");
}

#[test]
fn only_what_has_not_gone_yet_counts_as_entered() {
    let mut person = three();
    assert!(!person.send(CTRL_N).send("soon\r\r").handle.0.has_input());
    assert!(person.send("by mail").handle.0.has_input());
    assert!(!person.send("\r").handle.0.has_input());
}

#[test]
fn a_question_waits_for_its_premise() {
    let mut person = three();
    person.send(RIGHT).send("\r").sees("waits for “Which store?”");
    assert!(person.handle.0.entries[2].answer().is_none());
}

#[test]
fn esc_hides_and_so_does_ctrl_c_inside_an_agent() {
    let mut person = three();
    assert_eq!(person.send(ESC).is_still_asked().effect, Some(Effect::Hide));
    person.panel =
        Panel::new(&person.handle.0, Keymap::default(), PanelMode::Embedded, Arming::done(), 0);
    assert_eq!(person.send("\x03").is_still_asked().effect, Some(Effect::Hide));
}

#[test]
fn a_new_question_comes_up_by_itself_but_takes_no_key_on_its_way() {
    let mut person = resting();
    person.agent_adds("host").send("\r").sees("❯ 1. host one");
    assert!(person.handle.0.wants_person());
    person.pause(ARMED).send("\r");
    assert_eq!(person.sent("host"), "host one");
}

#[test]
fn it_waits_for_a_note_to_be_finished_and_for_a_changed_mind() {
    let mut person = resting();
    person.send("think ").agent_adds("host").pause(ARMED).send("again").sees("think again");
    person.send("\r").sees("❯ 1. host one").pause(ARMED).send("\r").send("\x1b1");
    person.agent_adds("port").pause(ARMED).sees("❯ 1. store one").send(ESC).sees("❯ 1. port one");
}

#[test]
fn a_withdrawal_lets_a_sentence_be_finished_and_keeps_it() {
    let mut person = three();
    person.send("a flat ").agent_sends(withdrawal("store")).pause(ARMED).send("file");
    person.sees("Withdrawn: The code settles it").sees("a flat file").send("\r");
    person.pause(ARMED).sees("❯ 1. login one").pause(ARMED).send("\x1b1");
    person.sees("Your words, not sent: a flat file");
}

#[test]
fn a_replaced_question_is_not_answered_unread() {
    let mut person = three();
    person.send("2").agent_sends(replacement()).send("\r").pause(5000).send("\r");
    assert_eq!(person.sees("Move to your answer first").sent("store"), "unanswered");

    let mut person = three();
    person.send("a flat").agent_sends(replacement()).send(CTRL_S).sees("has just changed");
    assert_eq!(person.sent("store"), "unanswered");

    let mut person = three();
    person.send("a flat ").agent_sends(replacement()).send("file\r\r");
    assert_eq!(person.sees("earlier question, not sent: a flat").sent("store"), "unanswered");
}

#[test]
fn a_path_is_kept_when_its_question_becomes_a_number() {
    let mut person = live(json!([{"id": "a", "question": "Shot?", "type": "image"}]));
    let number = json!({"questions": [{"id": "a", "question": "How many?", "type": "number"}]});
    person.send("shots/ho").agent_sends(number).send(UP).sees("Image path, not sent: shots/ho");
}

#[test]
fn an_answer_given_elsewhere_moves_the_panel_on() {
    let mut person = three();
    let draft = Draft::choosing(vec![1]);
    person.handle.edit(Edit::Answer { question: "store".into(), draft, phrase: None }).unwrap();
    person.sees("❯ 1. login one");
}

#[test]
fn accepting_all_takes_a_second_key_and_information_is_read_once() {
    let advised = json!({"id": "a", "question": "A?", "options": ["x", "y"], "recommended": "y"});
    let mut person = live(json!([advised, {"question": "Read me", "type": "info"}]));
    assert!(person.send(CTRL_A).sees("ctrl+a again").handle.0.entries[0].answer().is_none());
    assert_eq!(person.send(CTRL_A).sent("a"), "y");
    person.sees("enter go on").send("\r").sees("Nothing is open");
}

#[test]
fn accepting_all_passes_over_what_came_or_was_replaced_after_the_person_looked() {
    let advised =
        |id, text| json!({"id": id, "question": text, "options": ["x", "y"], "recommended": "y"});
    let first = || live(json!([advised("a", "A?"), advised("b", "B?")]));
    let later = || json!({"questions": [advised("b", "Drop it?"), advised("c", "C?")]});
    let answered = |person: &Person| -> Vec<bool> {
        person.handle.0.entries.iter().map(|entry| entry.answer().is_some()).collect()
    };
    let mut person = first();
    person.send(CTRL_A).agent_sends(later()).send(CTRL_A);
    assert_eq!(answered(&person), [true, false, false]);

    let mut person = first();
    let mut prompts = Plain::new(&person.handle.0);
    prompts.prompt(&person.handle.0);
    prompts.reply("/accept", &mut person.handle);
    prompts.reply("/accept", &mut person.agent_sends(later()).handle);
    assert_eq!(answered(&person), [true, false, false]);
    assert!(prompts.prompt(&person.handle.0).contains("Drop it?"));
}

#[test]
fn a_doubled_enter_on_the_final_question_does_not_confirm() {
    let mut person = resting();
    let last = json!({"question": "Done?", "options": ["confirm", "not yet"]});
    person.agent_sends(json!({"questions": [last], "converge": true})).sees("Done?");
    person.pause(ARMED).send("\r\r").sees("Write the plan?");
    assert_eq!(person.handle.0.plan_confirmation(), PlanConfirmation::NotYet);
    person.pause(ARMED).send("2\r").sees("No plan yet").sees("❯ ✓ Plan").send("\r1\r");
    person.sees("The agent is writing the plan");
}

#[test]
fn a_long_sidebar_keeps_the_question_in_sight_on_a_short_screen() {
    let questions = (1..=60).map(|n| choice(&format!("q{n}"), &format!("Part {}", n / 9), &[]));
    let mut person = live(questions.collect()).at(80, 8);
    person.send(&RIGHT.repeat(44)).sees("› ○ Which q45?").sees("❯ 1. q45 one");
    assert!(person.frame().len() <= 8);
}

#[test]
fn a_later_question_without_a_section_comes_last_under_a_heading_of_its_own() {
    let mut person = three();
    let screen = person.agent_sends(json!({"questions": ["Why?"]})).screen();
    let order = ["Data", "People", "General", "○ Why?"].map(|text| screen.find(text).unwrap());
    assert!(order.is_sorted(), "{screen}");
}

#[test]
fn the_sidebar_is_as_wide_as_its_names_need() {
    let rule = |name: &str| {
        let screen = live(json!([name])).at(160, 50).screen();
        screen.lines().nth(1).unwrap().chars().position(|c| c == '│').unwrap()
    };
    assert_eq!([rule("Why?"), rule(&"x".repeat(30)), rule(&"x".repeat(90))], [24, 36, 42]);
}

#[test]
fn plain_prompts_announce_a_new_question_and_give_it_no_line_meant_for_another() {
    let mut person = live(json!([choice("store", "Data", &[])]));
    let mut prompts = Plain::new(&person.handle.0);
    let mut says = |line: &str, person: &mut Person| {
        prompts.reply(line, &mut person.handle);
        prompts.prompt(&person.handle.0)
    };
    says("/help", &mut person);
    assert!(says("1", person.agent_sends(replacement())).contains("Which cache?"));
    assert!(says("1", &mut person).contains("Nothing is open"));
    assert!(says("/note later", &mut person).contains("Note sent."));
    assert!(says("yes", person.agent_adds("host")).contains("1 question open"));
    assert!(says("", &mut person).contains("Which host?"));
    assert!(says("2", person.agent_sends(withdrawal("host"))).contains("was withdrawn"));
    assert_eq!(person.is_still_asked().sent("store"), "None");
    assert!(
        !prompts.has_output(&person.handle)
            && prompts.has_output(&person.agent_adds("port").handle)
    );
}

#[test]
fn dialogs_make_way_for_a_new_question_and_are_dismissed_without_cancelling() {
    let mut person = resting();
    let mut dialogs = Dialogs::new(&person.handle.0);
    let title = |dialog| match dialog {
        Dialog::Pick { title, .. } | Dialog::Write { title, .. } => title,
    };
    assert!(title(dialogs.next(&person.handle.0)).contains("Nothing is open"));
    assert!(!dialogs.catch_up(&person.handle));
    assert!(dialogs.catch_up(&person.agent_adds("host").handle));
    assert!(title(dialogs.next(&person.handle.0)).contains("Which host?"));
    assert_eq!(dialogs.reply(None, &mut person.handle), Some(Effect::Hide));
    dialogs.reply(Some("Something else…".into()), &mut person.handle);
    dialogs.next(&person.handle.0);
    assert!(!dialogs.catch_up(&person.agent_adds("port").handle));
    dialogs.reply(Some("a boat".into()), &mut person.handle);
    assert_eq!(person.is_still_asked().sent("host"), "wrote \"a boat\"");
}

#[test]
fn an_earlier_answer_is_shown_with_its_date_and_never_chosen() {
    let request = json!({"question": "Which?", "options": ["Red", "Green"]});
    for (keys, shown, spoken) in [
        ("2\r", "2. Green  chosen 2026-01-20", "2. Green (chosen 2026-01-20)"),
        ("teal\r", "Answered 2026-01-20: “teal”", "Answered 2026-01-20: “teal”"),
    ] {
        let content = ask(request.clone()).send(keys).handle.0.decisions().remove(0).1.content;
        let mut person = ask(request.clone());
        let before = PreviousAnswer { date: "2026-01-20".into(), content, replaced: None };
        person.handle.0.previous_answers = Arc::new([("q1".into(), before)].into());
        assert!(Plain::new(&person.handle.0).prompt(&person.handle.0).contains(spoken));
        assert_eq!(person.sees(shown).send("\r").result(), "Which?: Red");
    }
}

fn any_call() -> impl Strategy<Value = Value> {
    let kind = "single|multi|confirm|number|text|image|info";
    ("[abc]", kind, 1..4_usize, any::<bool>(), 0..5).prop_map(|(id, kind, count, flag, what)| {
        let options = (0..count).map(|n| json!({"label": format!("o{n}"), "requiresText": flag, "preview": "p"}));
        let options: Value = options.filter(|_| kind == "single" || kind == "multi").collect();
        match what {
            0 => withdrawal(&id),
            _ => json!({"questions": [{"id": id, "question": "Q?", "type": kind, "options": options, "allowOther": flag, "dangerous": what == 1}]}),
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_the_agent_changes_between_keys_the_panel_fits_and_never_closes_the_interview(
        steps in prop::collection::vec((
            prop::option::weighted(0.4, any_call()),
            prop::sample::select(vec!["\r", "\r", "x", "3", " ", "/", DOWN, LEFT, ESC, ALL, CTRL_N, CTRL_P, CTRL_S]),
            prop::sample::select(vec![0, ARMED, ARMED]),
        ), 1..30),
    ) {
        let mut person = live(json!([choice("a", "Data", &[])])).at(40, 12);
        for (call, key, pause) in steps {
            let call = call.and_then(|it| querent_core::read_within(it.to_string().as_bytes(), Some("id")).ok());
            let _ = call.map(|call| person.handle.0.apply_call(&call.request, None, 0));
            person.frame();
            let frame = person.pause(pause).send(key).is_still_asked().frame();
            prop_assert!(frame.len() <= 12 && frame.iter().all(|line| line.width() <= 40));
        }
    }
}
