//! What the two sides say, one JSON line each. Ids are those of the far store, without a name.
//!
//! Nothing here implements `Debug`, so that no message can end up in a log.

use std::collections::BTreeSet;
use std::time::Duration;

use querent_answering::{
    AddedImage, CorrectionDelivery, Error, InterviewId, PastDecision, Summary,
};
use querent_core::assist::AssistReply;
use querent_core::secret::Destination;
use querent_core::{Actor, Edit, Millis, RuleError};
use serde::{Deserialize, Serialize};

use crate::update::RecordUpdate;

/// Both sides must have the same. Raise it when either could misread the other, or would leave out
/// a part of a question.
pub const PROTOCOL: u32 = 1;
/// The far side's first line is this, its protocol and its version.
pub const MARKER: &str = "querent-link ";

/// How often each side shows that it is there.
pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this long without a byte, the other side is taken to be gone.
pub const SILENCE: Duration = Duration::from_secs(10);
/// An image goes in parts, so that other messages get through between them.
pub const IMAGE_PART_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToFar {
    /// `client` stays the same when a link reconnects, and `attempt` rises.
    Hello {
        client: String,
        attempt: u64,
        watch: Watch,
    },
    Watch(Watch),
    Heartbeat,
    Call(u64, Request),
    /// Ends the model request that this call made.
    Stop(u64),
    /// The person has left. A link that ends without this has dropped, and may be back at once.
    Goodbye,
}

/// Who is there on the near side.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub has_inbox: bool,
    pub has_device: bool,
    pub viewed: BTreeSet<InterviewId>,
    /// To be kept up to date, also after they have left the list.
    pub followed: BTreeSet<InterviewId>,
}

impl Watch {
    /// Whether the far side's askers wait because of it.
    pub fn has_person(&self) -> bool {
        self.has_inbox || self.has_device || !self.viewed.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// The record itself comes as an update, before the reply. So it does for the next two.
    Read(InterviewId),
    /// Each of the `drafts` stands alone, and may have come before. The `edits` follow them, all or
    /// none.
    Edit {
        id: InterviewId,
        drafts: Vec<SentDraft>,
        edits: Vec<SentEdit>,
        actor: Actor,
    },
    StartCorrection(InterviewId),
    CorrectionDelivery(InterviewId),
    Recent {
        was_sent: Option<bool>,
        limit: u32,
    },
    Search {
        words: String,
        project: String,
        limit: u32,
    },
    /// `data` is in Base64. The last part of an upload says what it is for.
    ImagePart {
        upload: u64,
        data: String,
        completes: Option<(InterviewId, String)>,
    },
    Image {
        id: InterviewId,
        path: String,
        offset: usize,
    },
    SecretDestination {
        id: InterviewId,
        question: String,
    },
    GiveSecret {
        id: InterviewId,
        secret: SentSecret,
        actor: Actor,
    },
    AskModel {
        id: InterviewId,
        request: String,
    },
}

#[derive(Serialize, Deserialize)]
pub struct SentDraft {
    pub number: u64,
    pub edit: Edit,
    pub actor: Actor,
}

/// It is written to the link's pipe and to its destination, and nowhere else.
#[derive(Serialize, Deserialize)]
pub struct SentSecret {
    pub question: String,
    pub question_version: u32,
    pub file: String,
    pub value: String,
}

/// An [`Edit`], including the one that has no JSON form because a page must not send it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SentEdit {
    Plain(Edit),
    Assist(String, AssistReply),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToNear {
    /// With the far side's clock, from which its other times are counted.
    Heartbeat(Millis),
    Record(Box<RecordUpdate>),
    /// It is no longer kept up to date.
    Dropped(InterviewId),
    /// The store has no such interview.
    Missing(InterviewId),
    /// The open interviews, whose records came before. The first one ends the start of a link.
    Listed {
        open: Vec<InterviewId>,
        damaged: Vec<InterviewId>,
    },
    /// The store has dealt with this interview's drafts up to this number.
    Saved {
        id: InterviewId,
        through: u64,
        refused: Vec<u64>,
    },
    /// All of a model's reply so far.
    Progress(u64, String),
    Reply(u64, Result<Reply, Failure>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Done,
    Id(InterviewId),
    Delivery(CorrectionDelivery),
    Summaries(Vec<Summary>),
    Decisions(Vec<PastDecision>),
    Added(AddedImage),
    ImagePart { data: String, is_last: bool },
    Destination(Destination),
    Text(String),
}

/// An [`Error`] on its way.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    NotFound,
    Damaged,
    Rule(RuleError),
    ModelHostLeft,
    ModelCancelled,
    ModelFailed(String),
    /// Trying again may help.
    Unavailable(String),
    Refused(String),
}

/// An id goes into file names and addresses, so neither side takes just any text for one.
pub fn is_valid_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric())
}

impl From<Edit> for SentEdit {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Assist { question, reply } => Self::Assist(question, reply),
            edit => Self::Plain(edit),
        }
    }
}

impl From<SentEdit> for Edit {
    fn from(edit: SentEdit) -> Self {
        match edit {
            SentEdit::Assist(question, reply) => Self::Assist { question, reply },
            SentEdit::Plain(edit) => edit,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound(_) => Self::NotFound,
            Error::Damaged { .. } => Self::Damaged,
            Error::Rule(why) => Self::Rule(why),
            Error::ModelHostLeft => Self::ModelHostLeft,
            Error::ModelCancelled => Self::ModelCancelled,
            Error::ModelFailed(why) => Self::ModelFailed(why),
            Error::Unavailable(_) | Error::StoreReplaced => Self::Unavailable(error.to_string()),
            _ => Self::Refused(error.to_string()),
        }
    }
}
