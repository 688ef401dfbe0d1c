//! The trait.

use std::any::Any;
use std::path::PathBuf;
use std::time::Duration;

use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Actor, Edit, Millis, SentAnswer};
use querent_system::events::Waker;
use serde::{Deserialize, Serialize};

use crate::asker::AskerId;
use crate::error::Result;
use crate::record::{InterviewId, Record, Summary};

/// How often a watcher looks for changes that it was not woken for.
pub const SAFETY_POLL: Duration = Duration::from_millis(if cfg!(unix) { 3000 } else { 200 });

pub trait Answering: Send {
    /// Every open interview, oldest first, but for live ones that have had nothing open for a day.
    fn list(&self) -> Result<Listing<Summary>>;

    /// The interviews that have ended, the latest first.
    fn recent(&self, filter: &RecentFilter) -> Result<Listing<Summary>>;

    /// The open copy in which the person corrects this sent interview. It is in no list.
    fn start_correction(&self, id: &InterviewId, now: Millis) -> Result<Record>;

    /// Whether the asker of this interview has its corrections, or how it will get them.
    fn correction_delivery(&self, id: &InterviewId) -> Result<CorrectionDelivery>;

    /// Calls `wake` when there may be a change for this role. Others see the role as present for as
    /// long as the result is kept.
    fn watch(&self, role: Role<'_>, wake: Waker) -> Subscription;

    /// Whether any living process watches in this role.
    fn is_present(&self, role: Role<'_>) -> bool;

    fn read(&self, id: &InterviewId) -> Result<Record>;

    /// Brings `record` up to date, and says whether it had fallen behind.
    fn refresh(&self, record: &mut Record) -> Result<bool>;

    /// Applies `edits` to the interview as it now is, all or none, and updates `record`. `now`
    /// is by the caller's clock, for which a store on another machine would use its own.
    ///
    /// After an error `record` is as it was, so [`Answering::refresh`] still reports what it missed.
    fn edit(&self, record: &mut Record, edits: &[Edit], actor: &Actor, now: Millis) -> Result<()>;

    /// Where this question's secret would go now, on the asker's machine.
    fn secret_destination(&self, id: &InterviewId, question: &str) -> Result<Destination>;

    /// Writes a secret to its destination, answers its question with that, and updates `record`.
    /// It is refused if the destination is no longer the one that the person saw.
    fn give_secret(
        &self,
        record: &mut Record,
        given: &GivenSecret<'_>,
        actor: &Actor,
        now: Millis,
    ) -> Result<()>;

    /// Keeps an image with its interview, scaled down if it is past the limits.
    fn add_image(&self, id: &InterviewId, name: &str, bytes: &[u8]) -> Result<AddedImage>;

    /// The image that an interview names by this path, as an attachment or in its Markdown.
    fn image(&self, id: &InterviewId, path: &str) -> Result<Vec<u8>>;

    /// A private folder on this machine that is deleted with the interview. It may not exist yet.
    fn files_folder(&self, id: &InterviewId) -> Option<PathBuf>;

    /// The latest decisions that match, newest first.
    fn search(&self, search: &Search) -> Result<Listing<PastDecision>>;

    /// Passes a request to the models of the agent that asked, and returns the whole reply.
    fn ask_host_model(
        &self,
        id: &InterviewId,
        request: &str,
        listener: ModelListener<'_>,
    ) -> Result<String>;

    /// Another connection, for another thread or after [`crate::Error::StoreReplaced`].
    fn connect(&self) -> Result<Box<dyn Answering>>;

    /// How long a write waits for another writer. `None` is the usual time.
    fn set_write_timeout(&self, timeout: Option<Duration>) -> Result<()>;

    /// Why the machine that has this interview cannot be reached, if it cannot.
    fn why_offline(&self, _id: &InterviewId) -> Option<String> {
        None
    }

    /// Sentences about other machines that belong with [`Answering::list`], such as that one is offline.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether the person has a surface open where they would see this interview.
    fn is_attended(&self, id: &InterviewId) -> bool {
        Role::attending(id).into_iter().any(|role| self.is_present(role))
    }
}

/// Gets all of a model's reply so far, and returns `false` to stop it.
pub type ModelListener<'a> = &'a mut dyn FnMut(&str) -> bool;

#[derive(Debug, Clone, Copy)]
pub enum Role<'a> {
    /// Waits for this interview's answers.
    Asker(&'a InterviewId),
    /// Shows this interview.
    Viewer(&'a InterviewId),
    /// Shows the person whatever arrives.
    Inbox,
    /// Hears of whatever arrives, and is no sign that the person is there.
    Observer,
    /// Serves a paired device. The person can be reached, and may well not be looking.
    Device,
    /// Reads this interview's events, and neither asked it nor shows it.
    Follower(&'a InterviewId),
    /// Runs this interview's model requests on its agent's models.
    ModelHost(&'a InterviewId),
    /// Waits for the reply to one of them.
    ModelClient(&'a InterviewId),
}

impl<'a> Role<'a> {
    /// Those in which a person would see this interview.
    pub fn attending(id: &'a InterviewId) -> [Self; 2] {
        [Self::Inbox, Self::Viewer(id)]
    }
}

/// Ends the watch when it is dropped.
pub type Subscription = Box<dyn Any + Send>;

/// One interview that is damaged does not hide the others.
#[derive(Debug)]
pub struct Listing<T> {
    pub items: Vec<T>,
    pub damaged: Vec<InterviewId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AddedImage {
    /// What [`Edit::Attach`] takes.
    pub path: String,
    /// Says so if the image had to be scaled down.
    pub remark: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CorrectionDelivery {
    Delivered,
    /// It goes out by itself, as a message or with the asker's next result.
    Due,
    /// The asker never took the result, which now holds the corrected answers.
    Uncollected,
    /// No later call can be known as the asker's.
    AskerGone,
}

#[derive(Debug, Clone)]
pub struct RecentFilter {
    /// Without one, every asker's are listed.
    pub asker: Option<AskerId>,
    /// Only those that were submitted, or only those that were not.
    pub was_sent: Option<bool>,
    pub limit: u32,
}

impl Default for RecentFilter {
    fn default() -> Self {
        Self { asker: None, was_sent: None, limit: u32::MAX }
    }
}

#[derive(Debug, Clone)]
pub struct Search {
    /// A decision must hold every one of these.
    pub words: String,
    /// Without one, every project is searched.
    pub project: Option<String>,
    pub limit: u32,
}

/// Serialised, this is an item of `querent log --json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PastDecision {
    pub interview: InterviewId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub project: String,
    pub host: String,
    pub date: String,
    #[serde(flatten)]
    pub sent: SentAnswer,
    /// The answers that it replaced, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<SentAnswer>,
    /// The notes on the whole that its interview sent.
    #[serde(rename = "interviewNotes", skip_serializing_if = "Vec::is_empty")]
    pub interview_notes: Vec<String>,
}

impl<T> Listing<T> {
    /// Tells the person which ones were left out.
    pub fn damage_note(&self) -> Option<String> {
        let ids: Vec<&str> = self.damaged.iter().map(InterviewId::as_str).collect();
        Some(match ids[..] {
            [] => return None,
            [id] => format!("Interview {id} is damaged; `querent forget {id}` deletes it."),
            _ => format!(
                "Interviews {} are damaged; `querent forget ID` deletes one.",
                ids.join(", ")
            ),
        })
    }
}
