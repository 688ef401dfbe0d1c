//! Held keys and who has the keyboard, with time as an argument.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::Millis;
use querent_tui::{Filtered, Focus, Holder, Input, RepeatFilter, RepeatRule, decode};

/// The delay before a held key's first repeat, and the interval after it.
const REPEAT_RATES: [(Millis, Millis); 6] =
    [(500, 33), (150, 15), (1000, 33), (500, 120), (660, 40), (250, 30)];
const ENTER: &str = "\r";
const ESC: &str = "\x1b";

/// What the filter gave, and when, for input that reached it at these times.
fn play(mut filter: RepeatFilter, inputs: &[(Millis, &str)]) -> Vec<(Millis, Filtered)> {
    let rule_of = |input: &Input| match input {
        _ if *input == decode(ENTER)[0] => RepeatRule::Decides,
        _ if *input == decode(ESC)[0] => RepeatRule::OncePerPress,
        _ => RepeatRule::Repeats,
    };
    let (mut given, mut inputs) = (Vec::new(), inputs.iter().peekable());
    loop {
        let due = filter.due();
        let now = match (inputs.next_if(|(at, _)| due.is_none_or(|due| *at <= due)), due) {
            (Some((at, data)), _) => {
                decode(data).into_iter().for_each(|input| filter.push(input, *at));
                *at
            }
            (None, Some(due)) => {
                filter.settle(due);
                due
            }
            (None, None) => return given,
        };
        given.extend(std::iter::from_fn(|| filter.next(rule_of)).map(|it| (now, it)));
    }
}

/// When each press was acted on.
fn acted(filter: RepeatFilter, inputs: &[(Millis, &str)]) -> Vec<Millis> {
    let presses = play(filter, inputs).into_iter().filter(|it| matches!(it.1, Filtered::Press(..)));
    presses.map(|(now, _)| now).collect()
}

fn repeats_of(
    key: &str,
    (delay, interval): (Millis, Millis),
    count: Millis,
) -> Vec<(Millis, &str)> {
    (0..count).map(|n| (delay + n * interval, key)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A busy host passes on what has come every `batch` ms, beginning with two repeats or more.
    #[test]
    fn a_hold_counts_once_and_the_next_press_counts(
        rate in prop::sample::select(&REPEAT_RATES[..]),
        key in prop::sample::select(&[ENTER, ESC][..]),
        count in 2..200_i64,
        batch in prop_oneof![Just(1_i64), 2..900_i64],
        started_the_program: bool,
    ) {
        let second_repeat = rate.0 + rate.1;
        let mut inputs = repeats_of(key, rate, count);
        for (at, _) in inputs.iter_mut().filter(|_| batch > 1) {
            *at = second_repeat + ((*at - second_repeat).max(0) + batch - 1) / batch * batch;
        }
        let next_press = inputs.last().unwrap().0 + 1100;
        inputs.push((next_press, key));
        let (filter, mut expected) = if started_the_program {
            (RepeatFilter::after_unknown_key(0), Vec::new())
        } else {
            inputs.insert(0, (0, key));
            (RepeatFilter::default(), vec![0])
        };
        expected.push(next_press + 135);
        prop_assert_eq!(acted(filter, &inputs), expected);
    }

    #[test]
    fn every_press_at_an_ordinary_pace_counts_within_150_ms(
        presses in prop::collection::vec(
            (180..7000_i64, prop::sample::select(&[ENTER, ENTER, ESC, "a"][..])),
            1..20,
        ),
    ) {
        let mut now = 0;
        let inputs: Vec<_> = presses.iter().map(|(gap, key)| { now += gap; (now, *key) }).collect();
        let acted = acted(RepeatFilter::after_unknown_key(0), &inputs);
        prop_assert_eq!(acted.len(), inputs.len());
        prop_assert!(acted.iter().zip(&inputs).all(|(acted, (pressed, _))| acted - pressed <= 150));
    }

    #[test]
    fn no_key_is_dropped_without_a_word_and_letters_never_are(
        presses in prop::collection::vec(
            (0..300_i64, prop::sample::select(&[ENTER, ENTER, ESC, "a"][..])),
            1..30,
        ),
    ) {
        let mut now = 0;
        let inputs: Vec<_> = presses.iter().map(|(gap, key)| { now += gap; (now, *key) }).collect();
        let given = play(RepeatFilter::default(), &inputs);
        for (at, key) in &inputs {
            let input = decode(key).remove(0);
            let is_acted_on = given.iter().any(|it| it.1 == Filtered::Press(input.clone(), *at));
            let is_named = given.iter().any(|(now, it)| {
                matches!(it, Filtered::Ignored(key) if input == Input::Key(*key))
                    && (0..=150).contains(&(now - at))
            });
            prop_assert!(is_acted_on || is_named && *key != "a");
        }
    }
}

#[test]
fn a_doubled_enter_counts_once_and_a_doubled_escape_twice_and_order_is_kept() {
    let new = RepeatFilter::default;
    assert_eq!(acted(new(), &[(0, ENTER), (150, ENTER)]), [0]);
    assert_eq!(acted(new(), &[(0, ESC), (100, ESC)]), [0, 235]);
    assert_eq!(acted(new(), &[(0, "\x1b\x1b\x1b")]), [0]);
    let given = play(new(), &[(0, ENTER), (400, ENTER), (420, "a")]);
    assert_eq!(given[1], (420, Filtered::Press(decode(ENTER).remove(0), 400)));
    assert_eq!(given[2], (420, Filtered::Press(decode("a").remove(0), 420)));
}

#[test]
fn a_terminal_that_reports_repeats_and_releases_is_believed() {
    let (press, repeat, release) = ("\x1b[27u", "\x1b[27;1:2u", "\x1b[27;1:3u");
    let new = RepeatFilter::default;
    assert_eq!(acted(new(), &[(0, press), (500, repeat), (510, release), (520, press)]), [0, 520]);
    // Some send a repeat as they send a press, and mark only the release.
    assert_eq!(acted(new(), &[(0, ESC), (500, ESC), (510, release)]), [0]);
    assert_eq!(acted(new(), &[(0, "\x1b[B"), (500, "\x1b[1;1:2B")]), [0, 500]);
}

#[test]
fn a_double_click_is_one_click() {
    let (here, below) = ("\x1b[<0;5;5M", "\x1b[<0;5;6M");
    let clicks = [(0, here), (200, here), (400, here), (500, below), (1000, below)];
    assert_eq!(acted(RepeatFilter::default(), &clicks), [0, 500, 1000]);
}

/// Who has the keyboard at the end of this time, in a host that is never busy.
fn holder_after(focus: &mut Focus, time: std::ops::Range<Millis>) -> Holder {
    for now in time.step_by(10) {
        focus.update(true, now);
        focus.settle(now);
    }
    focus.holder()
}

#[test]
fn the_chat_keeps_the_keyboard_until_it_is_empty_and_no_held_key_can_follow() {
    let mut focus = Focus::default();
    focus.set_chat_in_use(true, 0);
    assert_eq!(holder_after(&mut focus, 0..60_000), Holder::Chat);
    focus.chat_key(60_000);
    focus.set_chat_in_use(false, 60_000);
    assert_eq!(holder_after(&mut focus, 60_000..61_050), Holder::Chat);
    assert_eq!(holder_after(&mut focus, 61_050..61_300), Holder::Handover);
    assert_eq!(holder_after(&mut focus, 61_300..61_500), Holder::Panel);
}

#[test]
fn a_host_that_has_not_passed_on_its_keys_keeps_them() {
    let mut focus = Focus::default();
    assert!(focus.update(true, 0));
    focus.update(true, 5000);
    focus.settle(5000);
    assert_eq!(focus.holder(), Holder::Handover);
}

#[test]
fn chat_about_this_holds_until_a_message_is_sent_or_the_panel_is_asked_for() {
    for end in [Focus::message_sent, Focus::request_panel] {
        let mut focus = Focus::default();
        focus.request_chat();
        assert_eq!(holder_after(&mut focus, 0..60_000), Holder::Chat);
        end(&mut focus);
        assert_eq!(holder_after(&mut focus, 60_000..60_500), Holder::Panel);
    }
}
