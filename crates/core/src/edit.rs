//! What a surface can do to an interview.

use serde::{Deserialize, Serialize};

use crate::assist::AssistReply;
use crate::document::LineRange;
use crate::secret::SavedSecret;
use crate::{Draft, Stance, TextField, Upload};

/// One change. Each touches a single field of a single question where it can, so that two
/// surfaces editing at once do not overwrite each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "edit", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Edit {
    /// Text for a question that the agent has since replaced is kept in [`crate::Unfinished`].
    Type {
        question: String,
        text: String,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
        question_version: u32,
    },
    /// Positions are among the options of the [`Draft::question_version`] that the person saw.
    Select {
        question: String,
        selected: Vec<usize>,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
        question_version: u32,
    },
    Clarify {
        question: String,
        option: usize,
        text: String,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
        question_version: u32,
    },
    /// A comment on these lines of a review's document. Blank text deletes it.
    Comment {
        question: String,
        lines: LineRange,
        text: String,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
        question_version: u32,
    },
    /// What the person is writing to a model about an option.
    TypePrompt {
        question: String,
        option: usize,
        text: String,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
        question_version: u32,
    },
    /// An image's path, as far as it has been typed.
    TypePath {
        question: String,
        text: String,
    },
    /// Deletes what was written before the agent replaced the question.
    DiscardEarlierText {
        question: String,
        /// Set to delete only this text of an abandoned correction.
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(skip))]
        only: Option<String>,
    },
    /// Moves a number by `step`, within its range.
    Nudge {
        question: String,
        step: i64,
    },
    Attach {
        question: String,
        path: String,
    },
    /// The person has picked an image that takes a while to arrive.
    StartUpload {
        question: String,
        upload: Upload,
    },
    /// Without a path, the image was refused or removed. A removed one is not attached later.
    EndUpload {
        question: String,
        id: String,
        path: Option<String>,
    },
    Detach {
        question: String,
        path: String,
    },
    /// A note on one question, or on the whole.
    Note {
        question: Option<String>,
        text: String,
    },
    /// Commits what the person saw, which may differ from a draft that another surface changed.
    Answer {
        question: String,
        draft: Draft,
        phrase: Option<String>,
    },
    /// Answers a secret question. No surface sends this: it is made where the file is written.
    #[serde(skip)]
    SaveSecret {
        question: String,
        question_version: u32,
        saved: SavedSecret,
    },
    Skip {
        question: String,
        question_version: u32,
    },
    Discuss {
        question: String,
        question_version: u32,
    },
    /// Makes the decision what a form shows for this question, which may be none.
    Fill {
        question: String,
        stance: Stance,
        draft: Draft,
        phrase: Option<String>,
    },
    /// Takes a decision back, and keeps its draft.
    Undecide {
        question: String,
    },
    /// In a live interview, hands the note that has been written to the asker.
    SendNote {
        question: Option<String>,
    },
    /// [`Edit::SendNote`] for a note as it was at the key press. What has been typed since stays a
    /// draft, however slow the link.
    SendNoteText {
        question: Option<String>,
        text: String,
    },
    /// In a live interview, the person has read this `info`.
    Acknowledge {
        question: String,
        #[serde(default)]
        question_version: u32,
    },
    /// Takes a model's rewording back.
    RevertRewording {
        question: String,
    },
    /// Removes the options that a model added.
    RemoveGeneratedOptions {
        question: String,
    },
    /// What a model came up with. No surface sends this: it is made from a model's reply.
    #[serde(skip)]
    Assist {
        question: String,
        reply: AssistReply,
    },
    /// Only of the questions that the person knew of: these are [`crate::Interview::question_versions`] as
    /// they were then.
    AcceptRecommendations {
        question_versions: Vec<u32>,
    },
    /// The person is there; the time-out starts again.
    Touch,
    Submit,
    Cancel,
    /// Ends the interview if its countdown has run out, and otherwise does nothing.
    Expire,
    Reopen,
    /// Closes an abandoned interview, because another asker has been given its drafts.
    TakeOver,
}

impl Edit {
    /// Whether this may wait a moment before it is saved.
    pub fn is_draft(&self) -> bool {
        matches!(
            self,
            Edit::Type { .. }
                | Edit::Select { .. }
                | Edit::Clarify { .. }
                | Edit::Comment { .. }
                | Edit::TypePrompt { .. }
                | Edit::TypePath { .. }
                | Edit::Nudge { .. }
                | Edit::Note { .. }
                | Edit::Touch
        )
    }

    /// Whether this makes the decision on one question, or takes it back.
    pub fn is_decision(&self) -> bool {
        matches!(
            self,
            Edit::Answer { .. }
                | Edit::Skip { .. }
                | Edit::Discuss { .. }
                | Edit::Fill { .. }
                | Edit::Undecide { .. }
        )
    }

    pub fn question(&self) -> Option<&str> {
        match self {
            Edit::Type { question, .. }
            | Edit::Select { question, .. }
            | Edit::Clarify { question, .. }
            | Edit::Comment { question, .. }
            | Edit::TypePrompt { question, .. }
            | Edit::TypePath { question, .. }
            | Edit::DiscardEarlierText { question, .. }
            | Edit::StartUpload { question, .. }
            | Edit::EndUpload { question, .. }
            | Edit::Nudge { question, .. }
            | Edit::Attach { question, .. }
            | Edit::Detach { question, .. }
            | Edit::Answer { question, .. }
            | Edit::SaveSecret { question, .. }
            | Edit::Skip { question, .. }
            | Edit::Discuss { question, .. }
            | Edit::Fill { question, .. }
            | Edit::Acknowledge { question, .. }
            | Edit::RevertRewording { question }
            | Edit::RemoveGeneratedOptions { question }
            | Edit::Assist { question, .. }
            | Edit::Undecide { question } => Some(question),
            Edit::Note { question, .. }
            | Edit::SendNote { question }
            | Edit::SendNoteText { question, .. } => question.as_deref(),
            _ => None,
        }
    }

    /// The question, its version and the field that this types into.
    pub(crate) fn text_field(&self) -> Option<(&str, u32, TextField)> {
        let (question, question_version, field) = match self {
            Edit::Type { question, question_version, .. } => {
                (question, question_version, TextField::OwnWords)
            }
            Edit::Clarify { question, option, question_version, .. } => {
                (question, question_version, TextField::Option(*option))
            }
            Edit::Comment { question, lines, question_version, .. } => {
                (question, question_version, TextField::Comment(*lines))
            }
            Edit::TypePrompt { question, option, question_version, .. } => {
                (question, question_version, TextField::Prompt(*option))
            }
            _ => return None,
        };
        Some((question, *question_version, field))
    }

    /// Whether applying this after `earlier` leaves no trace of `earlier`.
    pub fn replaces(&self, earlier: &Edit) -> bool {
        match (self, earlier) {
            _ if self.text_field().is_some() && self.text_field() == earlier.text_field() => true,
            (Edit::TypePath { question: a, .. }, Edit::TypePath { question: b, .. })
            | (Edit::Select { question: a, .. }, Edit::Select { question: b, .. }) => a == b,
            (Edit::Note { question: a, .. }, Edit::Note { question: b, .. }) => a == b,
            (_, Edit::Touch) => self.is_draft(),
            _ => false,
        }
    }
}
