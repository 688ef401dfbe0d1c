//! How long the keyboard must be quiet before a question that came up by itself takes keys.

use crate::Millis;

/// After the question appears, and after a key that is not text.
pub const AFTER_ANY_KEY: Millis = 300;

/// After text, since the person may only be pausing in a sentence meant for something else.
pub const AFTER_TYPING: Millis = 1500;
