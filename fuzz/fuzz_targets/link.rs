//! What another machine sends, decoded as a link does, and then shown and answered.
#![no_main]

use querent_config::keys::Keymap;
use querent_core::{Interview, Report};
use querent_fuzz::{InMemory, assert_harmless, assert_harmless_text};
use querent_link::{FrameError, FrameReader, Replica};
use querent_tui::decoder::Decoder;
use querent_tui::{Arming, Input, Panel, PanelMode, Size};
use serde_json::json;

const NOW: i64 = 1_800_000_000_000;
const SIZE: Size = Size { width: 60, height: 20 };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut reader, mut replica) = (FrameReader::new(bytes), Replica::new("box"));
    if reader.greeting(|noise| assert_harmless_text(&noise)).is_err() {
        return;
    }
    // A link stops at the first bad line. Going on lets one input try more.
    while replica.read_from(&mut reader, NOW) != Err(FrameError::Ended) {}
    for record in replica.records() {
        let interview = &record.interview;
        assert_eq!((record.id.machine(), record.local_folder()), (Some("box"), None));
        assert!(interview.corrects().is_none_or(|id| id.starts_with("box:")));
        assert!(interview.meta.origin.pane.is_none());
        assert!(interview.entries.iter().all(|it| it.response.unfinished.path.is_empty()));
        assert_harmless(&json!([interview.meta, interview.entries, record.summary(true)]));
        assert_harmless_text(&Report::as_it_stands(&record.id, interview).to_text(""));
        interview.unsent_in_form(&interview.form());
        answer(interview);
    }
});

fn answer(interview: &Interview) {
    let mut handle = InMemory(interview.clone());
    let mut panel =
        Panel::new(interview, Keymap::default(), PanelMode::Inbox, Arming::done(), NOW);
    let keys = Decoder::default().read(b"\t\r\t\r");
    for (input, second) in keys.into_iter().filter_map(Input::from_event).zip(0..) {
        if !handle.0.is_open() {
            return;
        }
        let now = NOW + second * 1000;
        panel.draw(&handle, SIZE, now).iter().for_each(|it| assert_harmless_text(&it.text()));
        panel.handle(&input, &mut handle, now);
    }
}
