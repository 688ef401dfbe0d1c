//! Bytes from a terminal, in bursts that 0xff divides, decoded and played to a panel.
#![no_main]

use std::sync::LazyLock;

use querent_config::keys::{Keymap};
use querent_core::Interview;
use querent_fuzz::{InMemory, assert_harmless_text, open};
use querent_tui::decoder::Decoder;
use querent_tui::{Arming, PanelMode, Input, Panel, Size};

const SIZE: Size = Size { width: 40, height: 12 };
const REQUEST: &[u8] = br#"[
    {"question": "One?", "options": ["a", "b"], "recommended": "b"},
    {"question": "Many?", "type": "multi", "options": ["a", "b"], "dangerous": true},
    {"question": "How many?", "type": "number", "max": 9},
    {"question": "Why?"}
]"#;
static FRESH: LazyLock<Interview> = LazyLock::new(|| open(querent_core::read(REQUEST).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut decoder = Decoder::default();
    let events = bytes.split(|byte| *byte == 0xff).flat_map(|burst| decoder.read(burst));
    let inputs: Vec<Input> = events.filter_map(Input::from_event).collect();
    let mut handle = InMemory(FRESH.clone());
    let mut panel = Panel::new(&handle.0, Keymap::default(), PanelMode::Standalone, Arming::done(), 0);
    panel.draw(&handle, SIZE, 0);
    for (input, second) in inputs.iter().zip(0..) {
        if handle.0.is_open() {
            panel.handle(input, &mut handle, second * 1000);
        }
    }
    for line in panel.draw(&handle, SIZE, 0) {
        assert!(line.width() <= SIZE.width, "{line:?}");
        assert_harmless_text(&line.text());
    }
});
