//! Runs model help for a session, so that every surface on it has the same.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use querent_assist::{Assist, Job, Progress};
use querent_core::Via;
use querent_core::assist::Task;
use querent_store::{Record, Store};
use querent_tui::{AssistHandle, EditError};

use super::{Session, Wake};

pub struct Helping {
    assist: Assist,
    wake: Arc<Mutex<dyn Fn() + Send>>,
    job: Option<Job>,
    /// As of the last [`Helping::poll`].
    progress: Progress,
    /// Every frame asks, and finding out reads a folder.
    is_offered: OnceCell<bool>,
    listing: Option<Receiver<Vec<String>>>,
    models: Vec<String>,
}

impl Helping {
    pub fn new(assist: &Assist, wake: impl Wake) -> Self {
        Self {
            assist: assist.clone(),
            wake: Arc::new(Mutex::new(wake)),
            job: None,
            progress: Progress::default(),
            is_offered: OnceCell::new(),
            listing: None,
            models: Vec::new(),
        }
    }

    /// Comes before the session reads the store, so that an outcome never shows before its edit.
    pub fn poll(&mut self) {
        self.is_offered.take();
        if let Some(job) = &self.job {
            self.progress = job.progress();
            self.job.take_if(|_| self.progress.outcome.is_some());
        }
        if let Some(models) = self.listing.as_ref().and_then(|it| it.try_recv().ok()) {
            (self.models, self.listing) = (models, None);
        }
    }

    /// On a thread, since the agent that lends its models may be served by this very process.
    fn list_models(&mut self, store: Store, record: Record) {
        let (assist, wake) = (self.assist.clone(), self.waker());
        let (sender, listing) = channel();
        self.listing = Some(listing);
        std::thread::spawn(move || {
            let _ = sender.send(assist.models(&store, &record));
            wake();
        });
    }

    fn waker(&self) -> impl Fn() + Send + use<> {
        let wake = self.wake.clone();
        move || drop(wake.lock().map(|wake| wake()))
    }
}

impl AssistHandle for Session {
    fn has_model(&self) -> bool {
        let Helping { is_offered, assist, .. } = &self.helping;
        *is_offered.get_or_init(|| assist.is_offered(self.store(), self.record()))
    }

    fn start_help(
        &mut self,
        question: &str,
        task: Task,
        model: Option<String>,
    ) -> Result<(), EditError> {
        self.stop_help();
        let (assist, wake) = (&self.helping.assist, self.helping.waker());
        let (about, how) = ((question, task), (model, Via::Terminal));
        let job = Job::start(assist, self.store(), self.record(), about, how, wake);
        self.helping.job = Some(job.map_err(EditError::Failure)?);
        Ok(())
    }

    fn stop_help(&mut self) {
        (self.helping.job, self.helping.progress) = (None, Progress::default());
    }

    fn help_text(&self) -> &str {
        &self.helping.progress.text
    }

    fn help_outcome(&self) -> Option<Result<(), String>> {
        self.helping.progress.outcome.clone()
    }

    fn list_models(&mut self) {
        if let Ok(store) = self.store().another() {
            let record = self.record().clone();
            self.helping.list_models(store, record);
        }
    }

    fn models(&self) -> &[String] {
        &self.helping.models
    }
}
