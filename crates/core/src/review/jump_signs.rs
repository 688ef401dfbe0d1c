//! Some of the keys that jump in a document also begin comments, as in `[nit] rename it` and
//! `> why?`. When text follows one at once, the jump is taken back and the sign begins the comment.

use crate::Millis;

pub const COMMENT_SIGNS: &str = "([{<>";

/// Nobody reads the line that a jump led to, and begins a comment on it, in less time. A sign that
/// follows another jump this soon is only a jump.
pub const COMMENT_SIGN_GAP: Millis = 700;
