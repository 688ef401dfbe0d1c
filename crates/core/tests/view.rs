//! The view model that the surfaces share.

use querent_core::view::{
    InboxRank, Section, answer_in_words, group_by_section, next_open_among, split_by_section,
};
use querent_core::{Clarification, Content, Draft, Interview, Policy};
use serde_json::{Value, json};

fn ask(questions: Value) -> Interview {
    let call = querent_core::read(json!({"questions": questions}).to_string().as_bytes()).unwrap();
    Interview::new(call, Policy::default(), 0)
}

fn in_sections(names: &[Option<&str>]) -> Interview {
    let question = |(at, name)| json!({"question": format!("Why {at}?"), "section": name});
    ask(names.iter().enumerate().map(question).collect())
}

fn outline(sections: Vec<Section<'_>>) -> Vec<(Option<&str>, Vec<usize>)> {
    sections.into_iter().map(|section| (section.heading, section.positions)).collect()
}

#[test]
fn grouping_gathers_a_section_and_splitting_keeps_the_order() {
    let interview = in_sections(&[Some("Data"), None, Some("Data"), Some("Data")]);
    assert_eq!(
        outline(group_by_section(&interview, 0..4)),
        [(Some("Data"), vec![0, 2, 3]), (Some("General"), vec![1])]
    );
    assert_eq!(
        outline(split_by_section(&interview, 0..4)),
        [(Some("Data"), vec![0]), (Some("General"), vec![1]), (Some("Data"), vec![2, 3])]
    );
    assert_eq!(outline(split_by_section(&interview, [0, 2])), [(Some("Data"), vec![0, 2])]);
}

#[test]
fn questions_without_a_section_need_no_heading_at_the_top() {
    let interview = in_sections(&[None, Some("Data")]);
    let sections = group_by_section(&interview, 0..2);
    assert_eq!((sections[0].heading, sections[0].name()), (None, "General"));
}

#[test]
fn the_search_for_an_open_question_wraps_around() {
    let next = [None, Some(1), Some(2), Some(4)].map(|at| next_open_among(&[1, 4], at));
    assert_eq!(next, [Some(1), Some(4), Some(4), Some(1)]);
    assert_eq!(next_open_among(&[], Some(1)), None);
}

#[test]
fn an_answer_in_words_names_each_of_its_parts() {
    let interview = ask(json!([
        {"question": "Which?", "type": "multi", "options": ["SQLite", "Postgres"]},
        {"question": "How many?", "type": "number"},
    ]));
    let in_words = |position: usize, draft: Draft| {
        answer_in_words(&Content::of_draft(&interview.entries[position].question, &draft))
    };
    let everything = Draft {
        selected: vec![0],
        clarifications: vec![Clarification { option: 0, text: "for now".into() }],
        attachments: vec!["a.png".into(), "b.png".into()],
        ..Draft::saying(" or DuckDB\n")
    };
    assert_eq!(in_words(0, everything), "SQLite (for now), “or DuckDB”, 2 images");
    assert_eq!(in_words(0, Draft::default()), "none of the options");
    assert_eq!(in_words(1, Draft::saying("3.0")), "3");
    assert_eq!(in_words(1, Draft::default()), "");
}

#[test]
fn open_questions_outrank_a_waiting_asker_in_the_inbox() {
    let awaited_and_resting = [(true, false), (false, false), (true, true), (false, true)];
    let ranks = awaited_and_resting.map(|(awaited, resting)| InboxRank::new(awaited, resting));
    assert!(ranks.is_sorted_by(|first, second| first < second));
}
