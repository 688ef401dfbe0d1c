//! The requests that wait for the far side's reply.

use std::sync::MutexGuard;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_answering::{
    AddedImage, CorrectionDelivery, Error, InterviewId, ModelListener, PastDecision, RecentFilter,
    Record, Result, Search, Summary,
};
use querent_core::image::{ImageError, kind_of};
use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Actor, RuleError, limits};
use querent_system::now;

use super::link::{Link, named};
use super::state::{CallEvent, State};
use super::translation::label;
use crate::frames::FrameError;
use crate::wire::{Failure, IMAGE_PART_BYTES, Reply, Request, SILENCE, SentSecret, ToFar};

/// A part of an image may take long on a slow link, and so may scaling it.
const IMAGE_TIMEOUT: Duration = Duration::from_secs(60);
/// The list of recent interviews does without a machine that is slower.
const RECENT_TIMEOUT: Duration = Duration::from_secs(3);
/// How often a model request looks whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// A request that is on its way.
struct Call<'a> {
    link: &'a Link,
    number: u64,
    events: Receiver<CallEvent>,
}

impl Link {
    /// `about` is the interview that an error may name.
    pub fn call(&self, about: Option<&InterviewId>, request: Request) -> Result<Reply> {
        self.call_within(SILENCE, about, request)
    }

    /// For a request that changes the interview. Without a reply the connection is given up, since
    /// only a new one shows for certain what became of it.
    pub fn call_to_change(
        &self,
        state: MutexGuard<'_, State>,
        id: &InterviewId,
        request: Request,
    ) -> Result<Reply> {
        match self.start_call(state, request)?.wait(SILENCE) {
            Ok(outcome) => outcome.map_err(|failure| self.error(failure, Some(id))),
            Err(why) => {
                if why == RecvTimeoutError::Timeout {
                    self.update(|state| state.go_offline("it has stopped answering".into()));
                }
                Err(Error::Unconfirmed(self.remote.name.clone()))
            }
        }
    }

    pub fn start_correction(&self, id: &InterviewId) -> Result<Record> {
        match self.call(Some(id), Request::StartCorrection(id.unqualified()))? {
            Reply::Id(copy) => {
                let copy = self.state().replica.translation.id(&copy);
                self.read(&copy.ok_or_else(|| self.wrong_reply())?)
            }
            _ => Err(self.wrong_reply()),
        }
    }

    pub fn correction_delivery(&self, id: &InterviewId) -> Result<CorrectionDelivery> {
        match self.call(Some(id), Request::CorrectionDelivery(id.unqualified()))? {
            Reply::Delivery(delivery) => Ok(delivery),
            _ => Err(self.wrong_reply()),
        }
    }

    pub fn recent(
        &self,
        &RecentFilter { was_sent, limit, .. }: &RecentFilter,
    ) -> Result<Vec<Summary>> {
        let request = Request::Recent { was_sent, limit };
        let Reply::Summaries(all) = self.call_within(RECENT_TIMEOUT, None, request)? else {
            return Err(self.wrong_reply());
        };
        let translation = self.state().replica.translation.clone();
        Ok(all.into_iter().filter_map(|it| translation.summary(it, now())).collect())
    }

    /// `project` is a root as the far side knows it.
    pub fn search(&self, project: &str, search: &Search) -> Result<Vec<PastDecision>> {
        let (words, project, limit) = (search.words.clone(), project.to_owned(), search.limit);
        let Reply::Decisions(all) = self.call(None, Request::Search { words, project, limit })?
        else {
            return Err(self.wrong_reply());
        };
        let translation = self.state().replica.translation.clone();
        Ok(all.into_iter().take(limit as usize).filter_map(|it| translation.decision(it)).collect())
    }

    pub fn add_image(&self, id: &InterviewId, name: &str, bytes: &[u8]) -> Result<AddedImage> {
        let refuse = |cause| Err(Error::ImageRefused { name: name.to_owned(), cause });
        // Checked here, so that a file that was named by mistake never leaves this machine.
        if kind_of(bytes).is_none() {
            return refuse(ImageError::Format);
        }
        if bytes.len() > limits::UPLOAD_BYTES {
            return refuse(ImageError::TooLargeToScale);
        }
        let (upload, mut parts) = (self.state().next_number(), bytes.chunks(IMAGE_PART_BYTES));
        while let Some(part) = parts.next() {
            let completes = (parts.len() == 0).then(|| (id.unqualified(), name.to_owned()));
            let request =
                Request::ImagePart { upload, data: BASE64_STANDARD.encode(part), completes };
            if let Reply::Added(image) = self.call_within(IMAGE_TIMEOUT, Some(id), request)? {
                return Ok(image);
            }
        }
        Err(self.wrong_reply())
    }

    pub fn image(&self, id: &InterviewId, path: &str) -> Result<Vec<u8>> {
        let refuse = |cause| Err(Error::ImageRefused { name: label(path), cause });
        let mut bytes = Vec::new();
        for _ in 0..=limits::UPLOAD_BYTES / IMAGE_PART_BYTES {
            let (path, offset) = (path.to_owned(), bytes.len());
            let request = Request::Image { id: id.unqualified(), path, offset };
            let Reply::ImagePart { data, is_last } =
                self.call_within(IMAGE_TIMEOUT, Some(id), request)?
            else {
                return Err(self.wrong_reply());
            };
            BASE64_STANDARD.decode_vec(data, &mut bytes).map_err(|_| self.wrong_reply())?;
            if bytes.len() > limits::UPLOAD_BYTES {
                break;
            }
            if is_last {
                return if kind_of(&bytes).is_some() {
                    Ok(bytes)
                } else {
                    refuse(ImageError::Format)
                };
            }
        }
        refuse(ImageError::TooLargeToScale)
    }

    pub fn secret_destination(&self, id: &InterviewId, question: &str) -> Result<Destination> {
        let request =
            Request::SecretDestination { id: id.unqualified(), question: question.into() };
        let Reply::Destination(found) = self.call(Some(id), request)? else {
            return Err(self.wrong_reply());
        };
        // The person must see that the value leaves this machine.
        let short_file = format!("{}:{}", self.remote.name, label(&found.short_file));
        Ok(Destination { name: label(&found.name), short_file, ..found })
    }

    pub fn give_secret(
        &self,
        record: &mut Record,
        given: &GivenSecret<'_>,
        actor: &Actor,
    ) -> Result<()> {
        // A queued answer may be what brings this question up, and a queued skip would undo it.
        self.flush(&record.id, actor)?;
        let secret = SentSecret {
            question: given.question.to_owned(),
            question_version: given.question_version,
            file: given.file.to_owned(),
            value: given.value.expose().to_owned(),
        };
        let request =
            Request::GiveSecret { id: record.id.unqualified(), secret, actor: named(actor) };
        let outcome = self.call_to_change(self.online()?, &record.id, request);
        let refreshed = self.refresh(record);
        outcome.and(refreshed).map(drop)
    }

    pub fn ask_host_model(
        &self,
        id: &InterviewId,
        request: &str,
        listener: ModelListener<'_>,
    ) -> Result<String> {
        let request = Request::AskModel { id: id.unqualified(), request: request.to_owned() };
        let (call, mut so_far) = (self.start_call(self.online()?, request)?, String::new());
        let outcome = loop {
            match call.events.recv_timeout(CHECK_INTERVAL) {
                Ok(CallEvent::Done(Ok(Reply::Text(text)))) => break Ok(text),
                Ok(CallEvent::Done(Ok(_))) => break Err(self.wrong_reply()),
                Ok(CallEvent::Done(Err(failure))) => break Err(self.error(failure, Some(id))),
                Ok(CallEvent::Progress(text)) => so_far = text,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    break Err(self.offline(&self.state().health));
                }
            }
            if !listener(&so_far) {
                break Err(Error::ModelCancelled);
            }
        };
        self.state().send(&ToFar::Stop(call.number));
        outcome
    }

    pub fn unreadable(&self, id: &InterviewId) -> Error {
        let name = &self.remote.name;
        Error::Unavailable(format!("{id} cannot be shown here; run `querent` on {name}").into())
    }

    pub fn wrong_reply(&self) -> Error {
        Error::Unavailable(format!("{} gave a reply that does not fit", self.remote.name).into())
    }

    fn call_within(
        &self,
        timeout: Duration,
        about: Option<&InterviewId>,
        request: Request,
    ) -> Result<Reply> {
        let outcome = self.start_call(self.online()?, request)?.wait(timeout);
        let outcome = outcome.map_err(|why| match why {
            RecvTimeoutError::Disconnected => self.offline(&self.state().health),
            RecvTimeoutError::Timeout => {
                Error::Unavailable(format!("{} is too slow to answer", self.remote.name).into())
            }
        })?;
        outcome.map_err(|failure| self.error(failure, about))
    }

    fn start_call(&self, mut state: MutexGuard<'_, State>, request: Request) -> Result<Call<'_>> {
        let (number, (sender, events)) = (state.next_number(), channel());
        match state.try_send(&ToFar::Call(number, request)) {
            Ok(()) => {}
            Err(FrameError::Ended) => return Err(self.offline(&state.health)),
            Err(_) => return Err(RuleError::TooLong.into()),
        }
        if let Some(connection) = &mut state.connection {
            connection.calls.insert(number, sender);
        }
        Ok(Call { link: self, number, events })
    }

    fn error(&self, failure: Failure, about: Option<&InterviewId>) -> Error {
        match (failure, about) {
            (Failure::NotFound, Some(id)) => Error::NotFound(id.clone()),
            (Failure::Damaged, Some(id)) => self.unreadable(id),
            (Failure::NotFound | Failure::Damaged, None) => self.wrong_reply(),
            (Failure::Rule(why), _) => Error::Rule(why),
            (Failure::ModelHostLeft, _) => Error::ModelHostLeft,
            (Failure::ModelCancelled, _) => Error::ModelCancelled,
            (Failure::ModelFailed(why), _) => Error::ModelFailed(label(&why)),
            (Failure::Refused(why), _) => Error::RefusedThere(label(&why)),
            (Failure::Unavailable(why), _) => {
                Error::Unavailable(format!("on {}, {}", self.remote.name, label(&why)).into())
            }
        }
    }
}

impl Call<'_> {
    fn wait(self, timeout: Duration) -> Result<Result<Reply, Failure>, RecvTimeoutError> {
        let deadline = Instant::now() + timeout;
        loop {
            let left = deadline.checked_duration_since(Instant::now());
            if let CallEvent::Done(outcome) =
                self.events.recv_timeout(left.ok_or(RecvTimeoutError::Timeout)?)?
            {
                return Ok(outcome);
            }
        }
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if let Some(connection) = &mut self.link.state().connection {
            connection.calls.remove(&self.number);
        }
    }
}
