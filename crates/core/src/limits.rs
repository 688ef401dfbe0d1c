//! Every size that Querent refuses to go past.

pub const REQUEST_BYTES: usize = 2 << 20;
pub const QUESTIONS: usize = 200;
/// Over all the calls of a live interview.
pub const LIVE_QUESTIONS: usize = 2000;
pub const OPTIONS: usize = 500;
/// In one call. That leaves room for every question to have every option.
pub const VALUES: usize = 250_000;
pub const NESTING: usize = 32;
/// For `querent choose`.
pub const SCRIPT_OPTIONS: usize = 10_000;
pub const SCRIPT_BYTES: usize = 4 << 20;
/// A state file to import.
pub const STATE_BYTES: usize = 16 << 20;
/// The files that one call has reviewed, together.
pub const DOCUMENT_BYTES: usize = 4 << 20;
pub const ANSWER_BYTES: usize = 1 << 20;
pub const SECRET_BYTES: usize = 64 << 10;
/// Milliseconds for which a secret's own file is kept.
pub const SECRET_LIFETIME: crate::Millis = 24 * 60 * 60 * 1000;
/// Of what an agent said before it asked, about this much is kept.
pub const SAID_BYTES: usize = 8 << 10;
pub const CONVERSATION_NAME_CHARS: usize = 80;
pub const IMAGES: usize = 12;
pub const IMAGE_BYTES: usize = 5 << 20;
pub const IMAGE_SIDE: usize = 4096;
/// The largest file that is taken in to be scaled down.
pub const UPLOAD_BYTES: usize = 32 << 20;
/// Milliseconds for which answers are fresh. A repeated call gets no older ones, and a result with
/// older ones says how old they are.
pub const FRESH_ANSWERS: crate::Millis = 15 * 60 * 1000;
