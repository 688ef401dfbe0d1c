//! A terminal's bytes, whole, split and damaged.

use querent_tui::decoder::Decoder;
use querent_tui::{Input, decode};

fn read(bursts: &[&[u8]]) -> Vec<Input> {
    let mut decoder = Decoder::default();
    bursts.iter().flat_map(|burst| decoder.read(burst)).filter_map(Input::from_event).collect()
}

fn key(name: &str) -> Input {
    Input::Key(name.parse().unwrap())
}

#[test]
fn nothing_that_only_looks_like_a_sequence_swallows_the_next_key() {
    for start in ["\x1b]", "\x1bP", "\x1bO", "\x1b[", "\x1b[1;", "\x1b[?1x", "\x1b[>", "\x1b[<5x"] {
        assert_eq!(read(&[start.as_bytes(), b"\x03"]), [key("ctrl+c")], "{start:?}");
    }
    assert_eq!(read(&[b"\xe7\xa1", b"\x03"]), [key("ctrl+c")]);
}

#[test]
fn replies_and_damaged_reports_are_no_input() {
    for data in ["\x1b[<0;0;1M", "\x1b[<0;1;00m", "\x1b[32;0;0M", "\x1bP1$r\x1b\\", "\x1b]11;?\x07"]
    {
        assert_eq!(decode(data), [], "{data:?}");
    }
}

#[test]
fn a_sequence_or_a_character_may_come_in_pieces_or_with_others() {
    let pieces: [&[u8]; 4] =
        [b"\x1b[1;", b"5A\xe7\xa1", b"\xae\x1b[27;5;110~\x1b[200~a\x1b[A", b"\x1b[201~\x1b"];
    let paste = Input::Paste(querent_core::text::clean_typed("a\x1b[A"));
    assert_eq!(read(&pieces), [key("ctrl+up"), key("确"), key("ctrl+n"), paste, key("esc")]);
}
