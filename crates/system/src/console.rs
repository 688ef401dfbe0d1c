//! Messages for the person, on standard error.

use std::io::{self, Write};

use querent_core::text;

use crate::OrLog;

/// Cleaned, because messages quote file names and settings that a stranger may have written.
pub fn tell(message: &str) {
    writeln!(io::stderr(), "{}", text::clean(message)).or_log("write to standard error");
}

pub fn warn(message: &str) {
    tell(&format!("querent: {message}"));
}

pub fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
