//! One request, from the person's asking to its edit.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use querent_answering::{Answering, Record};
use querent_config::Assist;
use querent_core::assist::{Task, without_reasoning};
use querent_core::{Edit, Via, limits, text};
use querent_system::now;

use crate::error::AssistError;
use crate::model;

/// A running request. Dropping it cancels it, and then it changes nothing.
pub struct Job(Arc<SharedJob>);

#[derive(Debug, Clone, Default)]
pub struct JobState {
    /// The reply so far, cleaned.
    pub text: String,
    /// Set at the end: the reply has been applied, or else why not.
    pub outcome: Option<Result<(), AssistError>>,
}

struct SharedJob {
    progress: Mutex<JobState>,
    started: Instant,
    time_limit: Duration,
}

impl Job {
    /// `model` overrides the usual one. `wake` is called from another thread at every change.
    pub fn start(
        assist: &Assist,
        api: &dyn Answering,
        record: &Record,
        (question, task): (&str, Task),
        (model, via): (Option<String>, Via),
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, AssistError> {
        let position = record.interview.position(question).ok_or(AssistError::NoSuchQuestion)?;
        let prompt = task.prompt(&record.interview, position)?;
        let api = api.connect().map_err(|error| AssistError::NoStore(Arc::new(error)))?;
        let (assist, mut record) = (assist.clone(), record.clone());
        let model = model.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let (started, time_limit) = (Instant::now(), assist.time_limit);
        let shared = Arc::new(SharedJob { progress: Mutex::default(), started, time_limit });
        let job = Self(shared.clone());
        std::thread::spawn(move || {
            let mut listen = |so_far: &str| {
                let (goes_on, has_changed) = shared.record_progress(so_far);
                if has_changed {
                    wake();
                }
                goes_on
            };
            let reply = model::complete(&assist, (&*api, &record.id), prompt, model, &mut listen);
            let edit =
                reply.and_then(|it| Ok(task.read_reply(&record.interview.entries[position], &it)?));
            shared.conclude(edit, |edit| Ok(api.edit(&mut record, &[edit], &via.into(), now())?));
            wake();
        });
        Ok(job)
    }

    pub fn progress(&self) -> JobState {
        self.0.lock().clone()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.lock().outcome.get_or_insert(Err(AssistError::Cancelled));
    }
}

impl SharedJob {
    /// Every reader checks the time limit, since the request's thread may be stuck in a read.
    fn lock(&self) -> MutexGuard<'_, JobState> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if self.started.elapsed() >= self.time_limit {
            let seconds = self.time_limit.as_secs();
            progress.outcome.get_or_insert(Err(AssistError::TimedOut { seconds }));
        }
        progress
    }

    /// Whether the request should go on, and whether anything is new.
    fn record_progress(&self, so_far: &str) -> (bool, bool) {
        let mut progress = self.lock();
        if so_far.len() > limits::ANSWER_BYTES {
            progress.outcome.get_or_insert(Err(AssistError::TooLong));
        }
        if progress.outcome.is_some() {
            return (false, true);
        }
        let cleaned = text::clean_typed(without_reasoning(so_far));
        let has_changed = cleaned != progress.text;
        progress.text = cleaned;
        (true, has_changed)
    }

    /// Holds the lock while it applies, so that a cancel comes before the edit or after it.
    fn conclude(
        &self,
        edit: Result<Edit, AssistError>,
        apply: impl FnOnce(Edit) -> Result<(), AssistError>,
    ) {
        let mut progress = self.lock();
        if progress.outcome.is_none() {
            progress.outcome = Some(edit.and_then(apply));
        }
    }
}
