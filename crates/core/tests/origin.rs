//! What is kept and shown of where a call came from.

use querent_core::document::{self, BlockKind};
use querent_core::{Origin, limits};

fn saying(said: &str) -> Origin {
    Origin { said: Some(said.into()), ..Origin::default() }.cleaned()
}

#[test]
fn it_is_cleaned_and_blank_text_is_none() {
    assert!(saying(" \n\x1b[2J").is_empty());
    assert_eq!(saying("\na\x1b]0;title\x07b\u{202e}\n").said.unwrap(), "ab");
    assert_eq!(saying("a&#27;[2Jb").said_as_plain_text(), "a[2Jb");
    let name = Some(format!("two\nlines {}", "x".repeat(200)));
    let name = Origin { conversation_name: name, ..Origin::default() }.cleaned().conversation_name;
    assert_eq!(name.unwrap(), format!("two lines {}…", "x".repeat(70)));
}

#[test]
fn the_end_of_a_long_text_is_kept_and_a_cut_code_block_stays_one() {
    let code = format!("Look:\n\n````rust\n{}````\n\nSo which?", "let 数 = 1;\n".repeat(2000));
    let said = saying(&code).said.unwrap();
    assert!(said.len() < limits::SAID_BYTES + 50 && said.starts_with("…\n\n````\nlet 数 = 1;\n"));
    let blocks = document::parse(&said);
    assert!(matches!(blocks.last().unwrap().kind, BlockKind::Paragraph { .. }));

    let one_line = saying(&format!("{}\nSo?", "数".repeat(9000))).said.unwrap();
    assert!(one_line.len() > limits::SAID_BYTES / 2 && one_line.ends_with("数\nSo?"));
}

#[test]
fn an_excerpt_is_the_last_words_without_marks() {
    let origin = saying("# Plan\n\nI **ran** `it`, ~~twice~~:\n\n- one\n- <b>two</b>");
    let whole = "Plan · I ran it, ~~twice~~: • one • <b>two</b>";
    assert_eq!(origin.said_excerpt(100), Some((whole.into(), false)));
    assert_eq!(origin.said_excerpt(14), Some(("…• <b>two</b>".into(), true)));
}
