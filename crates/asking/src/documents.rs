//! Getting a call's reviews ready: copying their files, and finding their earlier rounds.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use querent_answering::Asker;
use querent_core::{CallError, Kind, Problem, Request, limits, text};
use querent_store::Store;
use querent_system::{OrLog, paths};

/// Why a document cannot be reviewed. Its name goes before this.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is outside the project; give its text in \"context\" instead")]
    Outside,
    #[error("is not a file")]
    NotAFile,
    #[error("is empty, so there is nothing to review")]
    Empty,
    #[error("is past the limit of {} MiB of documents a call", limits::DOCUMENT_BYTES >> 20)]
    TooLarge,
    #[error("is {0}")]
    NotText(#[from] text::DecodeError),
    #[error("is a binary file")]
    Binary,
}

pub fn read_document(source: impl Read) -> Result<String, DocumentError> {
    read_within(source, limits::DOCUMENT_BYTES)
}

fn read_within(source: impl Read, most: usize) -> Result<String, DocumentError> {
    let mut bytes = Vec::new();
    if source.take(most as u64 + 1).read_to_end(&mut bytes)? > most {
        return Err(DocumentError::TooLarge);
    }
    match text::decode(&bytes)? {
        text if text.trim().is_empty() => Err(DocumentError::Empty),
        text if text.contains('\0') => Err(DocumentError::Binary),
        text => Ok(text.into_owned()),
    }
}

/// Copies each review's `file`, which is relative to `folder`, into its question.
pub fn copy_files(request: &mut Request, folder: &Path) -> Result<(), CallError> {
    let (mut problems, mut room) = (Vec::new(), limits::DOCUMENT_BYTES);
    for (index, question) in request.questions.iter_mut().enumerate() {
        let review = &question.review;
        let Some(file) = review.file.as_ref().filter(|_| review.copy.is_none()) else { continue };
        match open_in_project(file, folder).and_then(|file| read_within(file, room)) {
            Ok(contents) => {
                room = room.saturating_sub(contents.len());
                Arc::make_mut(question).review.set_copy(&contents);
            }
            Err(why) => problems.push(Problem {
                path: format!("questions[{index}].file"),
                message: format!("{} {why}", text::excerpt(file)),
            }),
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
}

/// The project is the repository around `folder`, or else that folder. Links are followed first.
fn open_in_project(file: &str, folder: &Path) -> Result<File, DocumentError> {
    let root = paths::repository_of(folder).unwrap_or(folder).canonicalize()?;
    let path = folder.join(file).canonicalize()?;
    if !path.starts_with(root) {
        return Err(DocumentError::Outside);
    }
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(DocumentError::NotAFile);
    }
    Ok(File::open(path)?)
}

pub fn has_review(request: &Request) -> bool {
    request.questions.iter().any(|question| question.kind == Kind::Review)
}

pub fn find_rounds(request: &mut Request, store: &Store, asker: &Asker) {
    let earlier = store.earlier_reviews(asker).or_log("find earlier reviews").unwrap_or_default();
    for question in request.questions.iter_mut().filter(|it| it.kind == Kind::Review) {
        Arc::make_mut(question).find_round(&earlier);
    }
}
