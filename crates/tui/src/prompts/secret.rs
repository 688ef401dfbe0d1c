//! A secret at a plain prompt. A host's dialogs never take one.

use querent_core::secret::{Destination, GivenSecret, SecretValue};
use querent_core::{Question, RuleError};

use super::{PromptFlow, Step};
use crate::{EditError, InterviewHandle};

/// What a dialog says in place of a field.
pub const ELSEWHERE: &str = "This is a secret, so it is not typed here. Run `querent inbox` in a \
    terminal, or `querent open` for the browser.";

/// Whether a line at a secret's prompt is something else than the value. A mistyped command must
/// not replace a good key.
pub fn is_command(line: &str) -> bool {
    let is_word =
        |word: &str| word.len() <= 10 && word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    let line = line.trim();
    ["", "?"].contains(&line)
        || line.starts_with("/note ")
        || line.strip_prefix('/').is_some_and(is_word)
}

pub fn instruction(destination: &Result<Destination, EditError>) -> String {
    match destination {
        Ok(destination) => {
            let how = "Type or paste the secret. It does not show. /help lists commands.";
            let description = destination.description();
            [vec![description.as_str()], destination.warnings(), vec![how]].concat().join("\n")
        }
        Err(why) => format!("{why} /skip skips this."),
    }
}

impl PromptFlow {
    /// The secret question that the last prompt showed, even if it has been replaced since.
    pub(super) fn shown_secret(&self) -> Option<&Question> {
        self.shown.as_deref().filter(|it| it.is_secret() && matches!(self.step, Step::Question(_)))
    }

    pub(super) fn give_secret(
        &mut self,
        value: &SecretValue,
        destination: &Destination,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let shown = self.shown_secret().zip(self.position());
        let (question, position) = shown.ok_or(RuleError::Reworded)?;
        handle.give_secret(&GivenSecret {
            question: &question.id,
            question_version: self.question_versions[position],
            file: &destination.file,
            value,
        })?;
        self.remark = Some(format!("{} is saved: {}.", destination.name, value.summary()));
        self.advance(handle)
    }
}
