//! A secret's value in memory.

use std::fmt;

use zeroize::Zeroizing;

use crate::{limits, text};

/// It cannot be serialised, displayed or cloned, and is overwritten when it is dropped.
///
/// ```compile_fail
/// serde_json::to_string(&querent_core::secret::SecretValue::default());
/// ```
#[derive(Default)]
pub struct SecretValue(Zeroizing<String>);

/// Why a value cannot be saved. No message quotes it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SecretError {
    #[error("A secret holds at most {} KiB.", limits::SECRET_BYTES >> 10)]
    TooLong,
    #[error("It holds a control character, such as an arrow key sends. Enter it again.")]
    ControlCharacter,
    #[error("It has several lines, and a dotenv file takes one. The agent can ask without `into`.")]
    SeveralLines,
    #[error(
        "Dotenv readers would not all read this value back as it is, because of {0}. The agent \
         can ask without `into`."
    )]
    Unquotable(&'static str),
}

impl SecretValue {
    pub fn push(&mut self, text: &str) {
        self.0.push_str(text);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn is_empty(&self) -> bool {
        self.expose().is_empty()
    }

    /// The value, without the line breaks that copying leaves around it.
    pub fn expose(&self) -> &str {
        self.0.trim_matches(['\r', '\n'])
    }

    /// Whether `text` holds it. A short secret may well be part of innocent text, and is not looked for.
    pub fn is_in(&self, text: &str) -> bool {
        const SHORTEST: usize = 8;
        let value = self.expose().trim();
        value.len() >= SHORTEST && text.contains(value)
    }

    /// Whether it is a key in PEM form whose last line has yet to come.
    pub fn is_unfinished(&self) -> bool {
        self.expose().starts_with("-----BEGIN ") && !self.expose().contains("-----END ")
    }

    /// All that a surface shows of it, such as `32 characters`.
    pub fn summary(&self) -> String {
        let value = self.expose();
        match (value.lines().count(), value.trim() == value) {
            (lines @ 2.., _) => text::count(lines, "line"),
            (_, true) => text::count(value.chars().count(), "character"),
            (_, false) => {
                text::count(value.chars().count(), "character") + ", with a space at an end"
            }
        }
    }

    /// What a file of its own holds. Tools want a line break after a key of several lines, and
    /// none after a token.
    pub fn as_own_file(&self) -> Result<Zeroizing<String>, SecretError> {
        let value = self.checked()?;
        Ok(Zeroizing::new([value, if value.contains('\n') { "\n" } else { "" }].concat()))
    }

    pub(super) fn checked(&self) -> Result<&str, SecretError> {
        match self.expose() {
            value if value.len() > limits::SECRET_BYTES => Err(SecretError::TooLong),
            value if value.contains(|c: char| c.is_control() && !"\t\r\n".contains(c)) => {
                Err(SecretError::ControlCharacter)
            }
            value => Ok(value),
        }
    }
}

impl From<String> for SecretValue {
    fn from(value: String) -> Self {
        Self(Zeroizing::new(value))
    }
}

impl fmt::Debug for SecretValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretValue(..)")
    }
}
