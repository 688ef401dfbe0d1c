//! Carrying on an interview that pi-grill began, from its state file.

use std::io;
use std::path::{Path, PathBuf};

use querent_core::text::{self, DecodeError};
use querent_core::{
    CallError, Decision, Draft, Entry, Interview, RuleError, Verdict, Via, limits, read_within,
};
use querent_system::{files, ids};
use serde::Deserialize;
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::grill_state::{OWN_WORDS, SKIPPED, VERSION};

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it belongs to another user")]
    NotOurs,
    #[error("it is larger than the limit of 16 MiB")]
    TooLarge,
    #[error("it is {0}")]
    NotText(#[from] DecodeError),
    #[error("it is not valid JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("its schemaVersion is not {VERSION}")]
    Version,
    #[error(transparent)]
    Shape(serde_json::Error),
    #[error("it is about another idea")]
    OtherIdea,
    #[error("{}", problems(.0))]
    Questions(CallError),
    #[error("two questions have one id")]
    DuplicateId,
    #[error("question {0}: {1}")]
    Answer(String, RuleError),
    #[error("question {0}: it is answered, but has no userChoice")]
    NoChoice(String),
}

#[derive(Deserialize)]
struct Stored {
    content: String,
    questions: Vec<StoredQuestion>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredQuestion {
    id: String,
    status: GrillStatus,
    user_choice: Option<String>,
    reason: Option<String>,
    status_note: Option<String>,
    #[serde(flatten)]
    wording: serde_json::Map<String, Value>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum GrillStatus {
    Pending,
    Current,
    Answered,
    Skipped,
    Deprecated,
    Removed,
}

/// Where pi-grill keeps its state about this idea.
pub fn state_path(idea: &str, folder: &Path) -> PathBuf {
    let sha1 = |text: &str| ids::hex(&Sha1::digest(text));
    let name = folder.file_name().map_or("root".into(), |it| it.to_string_lossy());
    let project = format!("{name}-{}", &sha1(&folder.to_string_lossy())[..8]);
    std::env::temp_dir().join("grill").join(project).join(format!("{}.json", sha1(idea.trim())))
}

/// `None` if there is no such file.
pub fn import_file(path: &Path, interview: Interview) -> Result<Option<Interview>, ImportError> {
    match files::is_own(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
        // The folder for temporary files is shared, and a stranger's file must not pass for answers.
        Ok(false) => Err(ImportError::NotOurs),
        Ok(true) => import(&files::read_up_to(path, limits::STATE_BYTES)?, interview).map(Some),
    }
}

/// Fills an empty design interview from a state file, or says what is wrong with the file.
pub fn import(bytes: &[u8], mut interview: Interview) -> Result<Interview, ImportError> {
    if bytes.len() > limits::STATE_BYTES {
        return Err(ImportError::TooLarge);
    }
    let value: Value = serde_json::from_str(&text::decode(bytes)?).map_err(ImportError::NotJson)?;
    if value["schemaVersion"] != VERSION {
        return Err(ImportError::Version);
    }
    let stored: Stored = serde_json::from_value(value).map_err(ImportError::Shape)?;
    if Some(text::clean_typed(stored.content.trim()).as_str()) != interview.idea() {
        return Err(ImportError::OtherIdea);
    }
    for batch in stored.questions.chunks(limits::QUESTIONS) {
        let questions: Vec<Value> = batch.iter().map(StoredQuestion::as_asked).collect();
        let (before, now) = (interview.entries.len(), interview.active_at);
        read_within(json!(questions).to_string().as_bytes(), Some(""))
            .and_then(|call| interview.apply_call(&call.request, None, now))
            .map_err(ImportError::Questions)?;
        if interview.entries.len() != before + batch.len() {
            return Err(ImportError::DuplicateId);
        }
    }
    for (entry, stored) in interview.entries.iter_mut().zip(&stored.questions) {
        stored.restore(entry)?;
    }
    let notes = stored.notes.iter().map(|note| text::clean_typed(note)).collect();
    interview.live.get_or_insert_default().notes = notes;
    Ok(interview)
}

impl StoredQuestion {
    /// The wording that the person answered, if pi-grill recorded it.
    fn as_asked(&self) -> Value {
        let mut wording = self.wording.clone();
        if let Some(Value::Object(pinned)) = wording.remove("pinned") {
            wording.extend(pinned);
        }
        wording.insert("id".into(), self.id.clone().into());
        wording.into()
    }

    fn restore(&self, Entry { question, response }: &mut Entry) -> Result<(), ImportError> {
        let name = text::excerpt(&self.id);
        let reason = self.reason.as_deref().map(text::clean_typed).unwrap_or_default();
        let verdict = match (self.status, &self.user_choice) {
            (GrillStatus::Answered | GrillStatus::Deprecated, Some(label)) => {
                let label = text::clean(label);
                let mut draft = match question.choices_named(label.trim())[..] {
                    [first, ..] => Draft::choosing(vec![first]),
                    [] if label == OWN_WORDS => Draft::default(),
                    [] => Draft::saying(label),
                };
                if let Some(option) = question.option_lacking_text(&draft) {
                    draft.clarify(option, reason);
                } else if draft.is_empty() {
                    draft.text = reason;
                } else {
                    (response.note, response.flags.sent_note) = (reason.clone(), reason);
                }
                let answer =
                    question.check(&draft).map_err(|why| ImportError::Answer(name, why))?;
                response.draft = draft;
                Some(Verdict::Answered(answer))
            }
            (GrillStatus::Answered, None) => return Err(ImportError::NoChoice(name)),
            (GrillStatus::Skipped, _) => Some(Verdict::Skipped),
            _ => None,
        };
        response.decision = verdict.map(|verdict| Decision {
            verdict,
            via: Via::Terminal,
            by: None,
            at: None,
            question_version: 0,
            preselected: false,
            to_discuss: None,
        });
        response.flags.withdrawn =
            matches!(self.status, GrillStatus::Deprecated | GrillStatus::Removed);
        response.flags.remark =
            self.status_note.as_deref().filter(|it| *it != SKIPPED).map(text::clean);
        Ok(())
    }
}

fn problems(error: &CallError) -> String {
    let problems = error.problems.iter().map(|it| format!("{}: {}", it.path, it.message));
    problems.collect::<Vec<_>>().join("; ")
}
