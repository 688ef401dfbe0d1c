//! Bytes from a terminal, decoded as the panel's two hosts do and played to a panel.
#![no_main]

use std::sync::LazyLock;

use querent_core::{Edit, Interview, Via};
use querent_fuzz::{assert_harmless_text, open};
use querent_tui::{Arming, Declined, Desk, Host, Input, Keymap, Panel, Size, decode};

const SIZE: Size = Size { width: 40, height: 12 };
const REQUEST: &[u8] = br#"[
    {"question": "One?", "options": ["a", "b"], "recommended": "b"},
    {"question": "Many?", "type": "multi", "options": ["a", "b"], "dangerous": true},
    {"question": "How many?", "type": "number", "max": 9},
    {"question": "Why?"}
]"#;
static FRESH: LazyLock<Interview> = LazyLock::new(|| open(querent_core::read(REQUEST).unwrap()));

struct Paper(Interview);

impl Desk for Paper {
    fn interview(&self) -> &Interview {
        &self.0
    }

    fn edit(&mut self, edit: Edit) -> Result<(), Declined> {
        Ok(self.0.apply(&edit, Via::Terminal, 0).map(drop)?)
    }

    fn attach(&mut self, _: &str, _: &str) -> Result<Option<String>, Declined> {
        Err(Declined::Failure("There is no such file.".into()))
    }

    fn warning(&self) -> Option<&str> {
        None
    }

    fn image_size(&self, _: &str) -> Option<(usize, usize)> {
        None
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut inputs = Vec::new();
    for burst in bytes.split(|byte| *byte == 0xff) {
        let mut parser = termina::Parser::default();
        parser.parse(burst, false);
        std::iter::from_fn(|| parser.pop()).for_each(|event| drop(Input::from_event(event)));
        inputs.extend(decode(&String::from_utf8_lossy(burst)));
    }
    let mut paper = Paper(FRESH.clone());
    let mut panel = Panel::new(&paper.0, Keymap::default(), Host::Standalone, Arming::done(), 0);
    panel.draw(&paper, SIZE, 0);
    for (input, second) in inputs.iter().zip(0..) {
        if paper.0.is_open() {
            panel.handle(input, &mut paper, second * 1000);
        }
    }
    for line in panel.draw(&paper, SIZE, 0) {
        assert!(line.width() <= SIZE.width, "{line:?}");
        assert_harmless_text(&line.text());
    }
});
