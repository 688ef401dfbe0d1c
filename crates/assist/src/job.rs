//! One request, from the person's asking to its edit.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use querent_answering::{Answering, Record};
use querent_config::Assist;
use querent_core::assist::Task;
use querent_core::{Edit, Via, limits, text};
use querent_system::now;

use crate::model;

/// A running request. Dropping it cancels it, and then it changes nothing.
pub struct Job(Arc<Shared>);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct JobState {
    /// The reply so far, cleaned.
    pub text: String,
    /// Set at the end: the reply has been applied, or else why not, in a sentence.
    pub outcome: Option<Result<(), String>>,
}

struct Shared {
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
    ) -> Result<Self, String> {
        let position = record.interview.position(question).ok_or("There is no such question.")?;
        let prompt = task.prompt(&record.interview, position).map_err(|why| why.to_string())?;
        let api = api.connect().map_err(|error| format!("Model help needs the store: {error}."))?;
        let (assist, mut record) = (assist.clone(), record.clone());
        let model = model.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let (started, time_limit) = (Instant::now(), assist.time_limit);
        let shared = Arc::new(Shared { progress: Mutex::default(), started, time_limit });
        let job = Self(shared.clone());
        std::thread::spawn(move || {
            let mut listen = |so_far: &str| {
                let (goes_on, is_news) = shared.hear(so_far);
                if is_news {
                    wake();
                }
                goes_on
            };
            let reply = model::complete(&assist, (&*api, &record.id), prompt, model, &mut listen);
            let edit =
                reply.and_then(|it| task.read_reply(&record.interview.entries[position], &it));
            shared.conclude(edit, |edit| {
                api.edit(&mut record, &[edit], &via.into(), now()).map_err(|why| why.to_string())
            });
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
        self.0.lock().outcome.get_or_insert(Err("Cancelled.".into()));
    }
}

impl Shared {
    /// The limit is applied by whoever looks, since the thread may be stuck in a read.
    fn lock(&self) -> MutexGuard<'_, JobState> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if self.started.elapsed() >= self.time_limit {
            let seconds = self.time_limit.as_secs();
            let late = format!("The model took more than {seconds} s, so nothing was changed.");
            progress.outcome.get_or_insert(Err(late));
        }
        progress
    }

    /// Whether the request should go on, and whether anything is new.
    fn hear(&self, so_far: &str) -> (bool, bool) {
        let mut progress = self.lock();
        if so_far.len() > limits::ANSWER_BYTES {
            progress.outcome.get_or_insert(Err("The model's reply is too long.".into()));
        }
        if progress.outcome.is_some() {
            return (false, true);
        }
        let cleaned = text::clean_typed(so_far);
        let is_news = cleaned != progress.text;
        progress.text = cleaned;
        (true, is_news)
    }

    /// Holds the lock while it applies, so that a cancel comes before the edit or after it.
    fn conclude(&self, edit: Result<Edit, String>, apply: impl FnOnce(Edit) -> Result<(), String>) {
        let mut progress = self.lock();
        if progress.outcome.is_none() {
            progress.outcome = Some(edit.and_then(apply).map_err(|why| text::clean(&why)));
        }
    }
}
