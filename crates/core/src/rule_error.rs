//! What the rules say when they decline an edit.

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::limits;

/// Why an edit was not applied, in words for the person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum RuleError {
    #[error("These questions were already submitted.")]
    AlreadySubmitted,
    #[error("These questions were cancelled or timed out.")]
    Closed,
    #[error("No answers were sent for these questions, so there are none to correct.")]
    NothingToCorrect,
    #[error("Only the person can send a correction.")]
    CorrectionFromScript,
    #[error(
        "The interview has changed since this correction began, so it was not sent. Your drafts stay here; start a new correction."
    )]
    CorrectionOutdated,
    #[error("There is no question {0}.")]
    NoSuchQuestion(String),
    #[error("An earlier answer rules this question out.")]
    NotAsked,
    #[error("This is information, and takes no answer.")]
    TakesNoAnswer,
    #[error("There is no such option.")]
    NoSuchOption,
    #[error("Choose only one option.")]
    OnlyOne,
    #[error("This question takes only the options shown.")]
    OnlyOptions,
    #[error("This question does not offer a chat.")]
    NoChat,
    #[error("A script asked this, and it takes only an answer.")]
    OnlyAnAnswer,
    #[error("The script that asked this has gone on. Run it again to answer again.")]
    ScriptHasGone,
    #[error("Nothing is entered yet.")]
    Empty,
    #[error("{0} needs a few words from you.")]
    NeedsText(String),
    #[error("{0} is not a number.")]
    NotANumber(String),
    #[error("{0} is out of range: enter a number {1}.")]
    OutOfRange(Number, String),
    #[error("Choose Approve or Request changes.")]
    NoVerdict,
    #[error("Say what should change.")]
    NoComment,
    #[error("There is no such line; the document has {0}.")]
    NoSuchLine(usize),
    #[error("No image is attached yet.")]
    NoImage,
    #[error("The image {0} has not arrived yet. Wait for it, or remove it.")]
    Uploading(String),
    #[error("This question takes only its secret, and no words or images.")]
    OnlySecret,
    #[error(
        "The secret would now go somewhere else, so it was not saved. Read the question again."
    )]
    SecretMoved,
    #[error("An interview carries at most {} images.", limits::IMAGES)]
    TooManyImages,
    #[error("An answer holds at most 1 MiB of text.")]
    TooLong,
    #[error("This is dangerous. Type \"{0}\" to confirm.")]
    NeedsPhrase(String),
    #[error("A dangerous question needs a person, and cannot be answered from a script.")]
    DangerousFromScript,
    #[error("This question waits for {0}.")]
    Waiting(String),
    #[error("This question was withdrawn.")]
    Withdrawn,
    #[error("This question has just changed. Read it again.")]
    Reworded,
    #[error("Only a choice among options gets this help.")]
    NoAssist,
    #[error("A dangerous question is never rewritten.")]
    DangerousRewrite,
    #[error("The agent already has your answer to this wording, so it stays.")]
    AlreadyDelivered,
    #[error("The model had no new options to offer.")]
    NothingNew,
}
