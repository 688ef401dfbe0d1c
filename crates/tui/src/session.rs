//! An [`InterviewHandle`] on a real session, with assist, the clipboard and opening the form.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use querent_answering::{Answering, Error, InterviewId, Session, SessionRole, add_image_files};
use querent_assist::{AssistError, Job, JobState};
use querent_config::{Assist, Web, folders};
use querent_core::assist::Task;
use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Edit, Interview, Millis, Upload, Via};
use querent_desktop::browser::{self, server::KeepAlive};
use querent_desktop::clipboard;
use querent_system::events::Waker;
use querent_system::{OrLog, now};

use crate::handle::{AssistHandle, ClipboardHandle, EditError, InterviewHandle};

type PasteOutcome = Result<Option<String>, EditError>;

pub struct SessionHandle<'a> {
    pub session: &'a mut Session,
    pub tasks: &'a mut SessionTasks,
}

/// What runs in the background for an interview that is on screen.
pub struct SessionTasks {
    assist: Assist,
    wake: Waker,
    job: Option<Job>,
    /// As of the last [`SessionTasks::tick`].
    job_state: JobState,
    /// Every frame asks, and finding out reads a folder.
    has_model: OnceCell<bool>,
    model_listing: Option<Receiver<Vec<String>>>,
    models: Vec<String>,
    paste: Option<Receiver<PasteOutcome>>,
    paste_outcome: Option<PasteOutcome>,
    /// Set once the person has opened the form.
    server: Option<KeepAlive>,
}

impl SessionTasks {
    pub fn new(assist: &Assist, wake: Waker) -> Self {
        Self {
            assist: assist.clone(),
            wake,
            job: None,
            job_state: JobState::default(),
            has_model: OnceCell::new(),
            model_listing: None,
            models: Vec::new(),
            paste: None,
            paste_outcome: None,
            server: None,
        }
    }

    /// Must come before the session's tick, so that a job's outcome never shows before its edit.
    pub fn tick(&mut self, now: Millis) {
        self.has_model.take();
        if let Some(job) = &self.job {
            self.job_state = job.progress();
            self.job.take_if(|_| self.job_state.outcome.is_some());
        }
        if let Some(models) = self.model_listing.as_ref().and_then(|it| it.try_recv().ok()) {
            (self.models, self.model_listing) = (models, None);
        }
        if let Some(outcome) = self.paste.as_ref().and_then(|it| it.try_recv().ok()) {
            (self.paste_outcome, self.paste) = (Some(outcome), None);
        }
        if let Some(server) = &mut self.server {
            server.tick(now);
        }
    }
}

impl SessionHandle<'_> {
    pub fn tick(&mut self, now: Millis) {
        self.tasks.tick(now);
        self.session.tick(now);
    }

    /// Opens the form, and returns what to tell the person.
    pub fn open_in_browser(&mut self, web: &Web) -> String {
        if self.session.has_private_store() {
            return "The form needs the store, which cannot be used.".into();
        }
        self.session.save_drafts();
        self.tasks.server = web.beside_panel.then(|| KeepAlive::new(web, now()));
        browser::open_from_panel(self.session.id(), web)
    }
}

impl InterviewHandle for SessionHandle<'_> {
    fn interview(&self) -> &Interview {
        self.session.interview()
    }

    fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        self.session.edit(edit).map_err(|error| match error {
            Error::Rule(why) => why.into(),
            error @ Error::Unconfirmed(_) => EditError::Failure(error.to_string()),
            Error::Offline { machine, .. } => {
                EditError::Failure(format!("Not sent, because {machine} is offline."))
            }
            error => EditError::Failure(format!("Not saved, so not taken: {error}.")),
        })
    }

    fn attach(&mut self, question: &str, paths: &str) -> Result<Option<String>, EditError> {
        let session = &*self.session;
        // In an inbox, a relative path starts where the person started it. If that folder is gone,
        // the asker's is used.
        let here = folders::current().ok().filter(|_| session.role() != SessionRole::Asker);
        let folder = here.as_deref().or(session.record().local_folder()).unwrap_or(Path::new(""));
        let files = add_image_files(session.api(), session.id(), paths, folder);
        let (refusal, mut remarks) = (files.refusal(), Vec::new());
        for image in files.added {
            self.edit(Edit::Attach { question: question.into(), path: image.path })?;
            remarks.extend(image.remark);
        }
        if let Some(refusal) = refusal {
            return Err(EditError::Failure(refusal));
        }
        Ok((!remarks.is_empty()).then(|| remarks.join(" ")))
    }

    fn secret_destination(&self, question: &str) -> Result<Destination, EditError> {
        let found = self.session.api().secret_destination(self.session.id(), question);
        found.map_err(|error| match error {
            Error::Offline { machine, .. } => EditError::Offline(machine),
            error => EditError::Failure(error.to_string()),
        })
    }

    fn give_secret(&mut self, given: &GivenSecret<'_>) -> Result<(), EditError> {
        self.session.give_secret(given).map_err(|error| match error {
            Error::Rule(why) => why.into(),
            Error::Offline { machine, .. } => EditError::Offline(machine),
            error @ (Error::SecretNotRecorded { .. }
            | Error::Unconfirmed(_)
            | Error::RefusedThere(_)) => EditError::Failure(error.to_string()),
            error => EditError::Failure(format!("Not saved. {error}")),
        })
    }

    fn warning(&self) -> Option<&str> {
        self.session.warning().or(self.session.offline_notice())
    }

    fn image_size(&self, path: &str) -> Option<(usize, usize)> {
        // A frame does not wait for an image on another machine.
        self.session.record().local_folder()?;
        let bytes = self.session.api().image(self.session.id(), path).or_log("measure an image")?;
        imagesize::blob_size(&bytes).ok().map(|size| (size.width, size.height))
    }

    fn assist(&self) -> Option<&dyn AssistHandle> {
        Some(self)
    }

    fn assist_mut(&mut self) -> Option<&mut dyn AssistHandle> {
        Some(self)
    }

    fn clipboard(&self) -> Option<&dyn ClipboardHandle> {
        Some(self)
    }

    fn clipboard_mut(&mut self) -> Option<&mut dyn ClipboardHandle> {
        Some(self)
    }
}

impl ClipboardHandle for SessionHandle<'_> {
    fn copy(&self, text: &str) {
        clipboard::copy(text);
    }

    fn start_paste(&mut self, question: &str, upload: &Upload) {
        let (api, id) = (self.session.api().connect(), self.session.id().clone());
        let (question, upload, wake) =
            (question.to_owned(), upload.clone(), self.tasks.wake.clone());
        let (sender, paste) = channel();
        (self.tasks.paste, self.tasks.paste_outcome) = (Some(paste), None);
        std::thread::spawn(move || {
            let outcome =
                api.map_err(Into::into).and_then(|api| paste_image(&*api, &id, question, upload));
            if sender.send(outcome.map_err(|error| EditError::Failure(error.to_string()))).is_ok() {
                wake();
            }
        });
    }

    fn paste_outcome(&self) -> Option<PasteOutcome> {
        self.tasks.paste_outcome.clone()
    }
}

fn paste_image(
    api: &dyn Answering,
    id: &InterviewId,
    question: String,
    upload: Upload,
) -> anyhow::Result<Option<String>> {
    let bytes = clipboard::read_image().map_err(anyhow::Error::from);
    let image = bytes.and_then(|bytes| Ok(api.add_image(id, &upload.name, &bytes)?));
    let path = image.as_ref().ok().map(|image| image.path.clone());
    let end = Edit::EndUpload { question, id: upload.id, path };
    api.edit(&mut api.read(id)?, &[end], &Via::Terminal.into(), now())?;
    Ok(image?.remark)
}

impl AssistHandle for SessionHandle<'_> {
    fn has_model(&self) -> bool {
        let (session, tasks) = (&*self.session, &*self.tasks);
        *tasks
            .has_model
            .get_or_init(|| querent_assist::is_offered(&tasks.assist, session.api(), session.id()))
    }

    fn start_request(
        &mut self,
        question: &str,
        task: Task,
        model: Option<String>,
    ) -> Result<(), EditError> {
        self.stop_request();
        let (session, wake) = (&*self.session, self.tasks.wake.clone());
        let (about, how) = ((question, task), (model, Via::Terminal));
        let job = Job::start(
            &self.tasks.assist,
            session.api(),
            session.record(),
            about,
            how,
            move || wake(),
        );
        self.tasks.job = Some(job.map_err(|error| EditError::Failure(error.to_string()))?);
        Ok(())
    }

    fn stop_request(&mut self) {
        (self.tasks.job, self.tasks.job_state) = (None, JobState::default());
    }

    fn reply_so_far(&self) -> &str {
        &self.tasks.job_state.text
    }

    fn outcome(&self) -> Option<Result<(), AssistError>> {
        self.tasks.job_state.outcome.clone()
    }

    /// On a thread, since this very process may be the one that relays the request.
    fn list_models(&mut self) {
        let Some(api) = self.session.api().connect().or_log("connect to list models") else {
            return;
        };
        let (id, assist, wake) =
            (self.session.id().clone(), self.tasks.assist.clone(), self.tasks.wake.clone());
        let (sender, listing) = channel();
        self.tasks.model_listing = Some(listing);
        std::thread::spawn(move || {
            if sender.send(querent_assist::models(&assist, &*api, &id)).is_ok() {
                wake();
            }
        });
    }

    fn models(&self) -> &[String] {
        &self.tasks.models
    }
}
