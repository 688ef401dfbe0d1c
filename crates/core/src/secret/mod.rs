//! Secrets: values that go from the person to a file, and never into an interview.
//!
//! The file is written when the person answers the question, and not at the submit, since the value
//! can be kept nowhere in between. The interview holds only a [`SavedSecret`], which says where it
//! went. If that does not end up as an answer, both the person and the asker are told of it.

pub mod dotenv;
mod value;

use serde::{Deserialize, Serialize};

pub use self::value::{SecretError, SecretValue};
use crate::{Millis, text};

/// A secret on its way from a surface to its destination.
#[derive(Debug)]
pub struct GivenSecret<'a> {
    pub question: &'a str,
    /// The [`crate::Draft::question_version`] that the person saw.
    pub question_version: u32,
    /// The [`Destination::file`] that the person saw.
    pub file: &'a str,
    pub value: &'a SecretValue,
}

/// Where a secret will go, as found on the asker's machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    pub name: String,
    /// Absolute, with every link resolved.
    pub file: String,
    /// The same for the person, with `~` for the home folder.
    pub short_file: String,
    /// Whether the file holds only this value, and is no dotenv file.
    pub is_own_file: bool,
    /// Whether there is a value already.
    pub replaces: bool,
    /// Whether the file is in a repository that does not ignore it.
    pub could_be_committed: bool,
}

/// The record that a secret was written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SavedSecret {
    pub name: String,
    pub file: String,
    pub is_own_file: bool,
    /// Tells a new value from the one that it replaced.
    pub at: Millis,
}

/// What a result says of a secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SecretReport {
    pub name: String,
    pub file: String,
    #[serde(skip)]
    is_own_file: bool,
}

impl Destination {
    /// What the person reads before they type.
    pub fn description(&self) -> String {
        let (name, file) = (&self.name, text::clean(&self.short_file));
        match self.is_own_file {
            true => format!(
                "Goes into {file} as soon as you answer. That file is private, and is kept for a day."
            ),
            false => format!("Goes into {file} as {name}, as soon as you answer."),
        }
    }

    pub fn warnings(&self) -> Vec<&'static str> {
        let warnings = [
            (self.replaces, "This replaces the value that is there."),
            (self.could_be_committed, "Git does not ignore that file, so it could be committed."),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text).collect()
    }

    /// Whether the value suits this kind of file.
    pub fn check(&self, value: &SecretValue) -> Result<(), SecretError> {
        let value = value.checked()?;
        if self.is_own_file { Ok(()) } else { dotenv::quote_for(value).map(drop) }
    }

    pub fn saved_at(&self, at: Millis) -> SavedSecret {
        let Self { name, file, is_own_file, .. } = self.clone();
        SavedSecret { name, file, is_own_file, at }
    }
}

impl From<&SavedSecret> for SecretReport {
    fn from(saved: &SavedSecret) -> Self {
        let SavedSecret { name, file, is_own_file, .. } = saved.clone();
        Self { name, file, is_own_file }
    }
}

impl SecretReport {
    /// For the model.
    pub fn summary(&self) -> String {
        let (name, file) = (&self.name, text::quote(&self.file));
        match self.is_own_file {
            true => format!("saved the secret {name} for a day, as the whole content of {file}"),
            false => format!("saved the secret {name} in {file}"),
        }
    }

    /// For the person.
    pub fn in_words(&self) -> String {
        format!("{}, saved in {}", self.name, text::clean(&self.file))
    }
}
