//! The time, and dates as the person's own calendar has them.

use std::time::{Instant, SystemTime, UNIX_EPOCH};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use querent_core::Millis;

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// As `2026-01-20`.
pub fn date(at: Millis) -> String {
    TimeZone::system().to_datetime(moment(at)).date().to_string()
}

/// When the day that is written as `2026-01-20` begins.
pub fn start_of(date: &str) -> Option<Millis> {
    let day = Date::strptime("%Y-%m-%d", date).ok()?;
    Some(day.to_zoned_datetime(TimeZone::system()).ok()?.timestamp().as_millisecond())
}

/// A length of time that is written as `45s`, `30m`, `12h`, `2d` or `3w`.
pub fn duration(written: &str) -> Option<Millis> {
    const SECONDS: [(char, Millis); 5] =
        [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 604_800)];
    SECONDS.into_iter().find_map(|(unit, seconds)| {
        let count: u32 = written.strip_suffix(unit)?.parse().ok()?;
        Some(Millis::from(count) * seconds * 1000)
    })
}

/// In RFC 3339.
pub fn timestamp(at: Millis) -> String {
    format!("{:.3}", moment(at))
}

/// In RFC 3339, with the person's own offset.
pub fn local_timestamp(at: Millis) -> String {
    let offset = TimeZone::system().to_offset(moment(at));
    format!("{:.0}", moment(at).display_with_offset(offset))
}

fn moment(at: Millis) -> Timestamp {
    Timestamp::from_millisecond(at).unwrap_or_default()
}

/// Notices that the wall clock was set, or that the machine slept.
pub struct ClockJumpDetector(Millis, Instant);

impl ClockJumpDetector {
    /// Less is taken for the two clocks being read at slightly different moments.
    const SMALLEST: Millis = 2000;

    pub fn start() -> Self {
        Self(now(), Instant::now())
    }

    /// How far the clock has jumped since this was last asked. Negative is back.
    pub fn take(&mut self) -> Option<Millis> {
        let before = std::mem::replace(self, Self::start());
        let jump = self.0 - before.0 - (self.1 - before.1).as_millis() as Millis;
        (jump.abs() >= Self::SMALLEST).then_some(jump)
    }
}
