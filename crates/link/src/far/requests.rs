//! Carrying out what the near side asks for.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::{slice, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_answering::{Answering, Error, InterviewId, RecentFilter, Result, Search, Summary};
use querent_core::secret::{GivenSecret, SecretValue};
use querent_core::{Actor, Edit, Origin, RuleError, limits};
use querent_system::now;

use super::output::Output;
use super::publisher::Publisher;
use crate::update::with_folder_as_text;
use crate::wire::{IMAGE_PART_BYTES, Reply, Request, SentDraft, SentSecret, ToNear};

/// With more, one reply could be too large.
const MOST_RECENT: u32 = 1000;

pub struct Requests<'a> {
    api: &'a dyn Answering,
    output: Output,
    /// The number of each interview's latest draft. One that comes again must not undo what has
    /// followed it.
    latest_drafts: HashMap<InterviewId, u64>,
    refused_drafts: HashMap<u64, RuleError>,
    uploads: HashMap<u64, Vec<u8>>,
    /// The image that is being sent, so that it is not read again for each part.
    download: Option<((InterviewId, String), Vec<u8>)>,
    /// A model request runs for as long as its entry is here.
    model_requests: HashMap<u64, Arc<()>>,
}

impl<'a> Requests<'a> {
    pub fn new(api: &'a dyn Answering, output: Output) -> Self {
        Self {
            api,
            output,
            latest_drafts: HashMap::new(),
            refused_drafts: HashMap::new(),
            uploads: HashMap::new(),
            download: None,
            model_requests: HashMap::new(),
        }
    }

    pub fn handle(&mut self, number: u64, request: Request, publisher: &mut Publisher<'_>) {
        if let Some(outcome) = self.carry_out(number, request, publisher).transpose() {
            self.output.send(&ToNear::Reply(number, outcome.map_err(Into::into)));
        }
    }

    pub fn stop(&mut self, number: u64) {
        self.model_requests.remove(&number);
    }

    /// `None` if a thread will reply.
    fn carry_out(
        &mut self,
        number: u64,
        request: Request,
        publisher: &mut Publisher<'_>,
    ) -> Result<Option<Reply>> {
        let reply = match request {
            Request::Read(id) => publisher.publish(&id).map(|_| Reply::Done)?,
            Request::Edit { id, drafts, edits, actor } => {
                let edits: Vec<Edit> = edits.into_iter().map(Edit::from).collect();
                self.edit(&id, drafts, (&edits, &actor), publisher).map(|()| Reply::Done)?
            }
            Request::StartCorrection(id) => {
                let copy = self.api.start_correction(&id, now())?;
                Reply::Id(publisher.publish(&copy.id)?.id)
            }
            Request::CorrectionDelivery(id) => Reply::Delivery(self.api.correction_delivery(&id)?),
            Request::Image { id, path, offset } => self.image_part((id, path), offset)?,
            Request::ImagePart { upload, data, completes } => {
                let mut bytes = self.uploads.remove(&upload).unwrap_or_default();
                let decoded = BASE64_STANDARD.decode_vec(data, &mut bytes);
                decoded.map_err(|cause| Error::Unavailable(cause.into()))?;
                // One byte too many is enough to have it refused.
                bytes.truncate(limits::UPLOAD_BYTES + 1);
                if let Some((id, name)) = completes {
                    publisher.known(&id)?;
                    return self.in_background(number, move |api| {
                        api.add_image(&id, &name, &bytes).map(Reply::Added)
                    });
                }
                self.uploads.insert(upload, bytes);
                Reply::Done
            }
            Request::Recent { was_sent, limit } => {
                let filter = RecentFilter { asker: None, was_sent, limit: limit.min(MOST_RECENT) };
                return self.in_background(number, move |api| {
                    Ok(Reply::Summaries(
                        api.recent(&filter)?.items.into_iter().map(shorten).collect(),
                    ))
                });
            }
            Request::Search { words, project, limit } => {
                let search = Search { words, project: Some(project), limit };
                return self.in_background(number, move |api| {
                    Ok(Reply::Decisions(api.search(&search)?.items))
                });
            }
            Request::SecretDestination { id, question } => {
                Reply::Destination(self.api.secret_destination(&id, &question)?)
            }
            Request::GiveSecret { id, secret, actor } => {
                let SentSecret { question, question_version, file, value } = secret;
                let (value, mut record) = (SecretValue::from(value), publisher.known(&id)?);
                let given = GivenSecret {
                    question: &question,
                    question_version,
                    file: &file,
                    value: &value,
                };
                let outcome = self.api.give_secret(&mut record, &given, &actor, now());
                publisher.publish_edited(record);
                outcome.map(|()| Reply::Done)?
            }
            Request::AskModel { id, request } => {
                publisher.known(&id)?;
                return self.ask_model(number, id, request);
            }
        };
        Ok(Some(reply))
    }

    fn edit(
        &mut self,
        id: &InterviewId,
        drafts: Vec<SentDraft>,
        (edits, actor): (&[Edit], &Actor),
        publisher: &mut Publisher<'_>,
    ) -> Result<()> {
        let mut record = publisher.known(id)?;
        let (through, mut refused) = (drafts.iter().map(|it| it.number).max(), Vec::new());
        let (latest, mut refused_decision) =
            (self.latest_drafts.entry(id.clone()).or_default(), None);
        for SentDraft { number, edit, actor } in drafts {
            if number > *latest {
                match self.api.edit(&mut record, slice::from_ref(&edit), &actor, now()) {
                    Err(Error::Rule(why)) => drop(self.refused_drafts.insert(number, why)),
                    saved => saved?,
                }
                *latest = number;
            }
            if let Some(why) = self.refused_drafts.get(&number) {
                refused.push(number);
                refused_decision = refused_decision.or((!edit.is_draft()).then(|| why.clone()));
            }
        }
        let outcome = match (edits, refused_decision) {
            ([], _) => Ok(()),
            // It would send something else than the person saw.
            (_, Some(why)) if edits.contains(&Edit::Submit) => Err(why.into()),
            _ => self.api.edit(&mut record, edits, actor, now()),
        };
        publisher.publish_edited(record);
        if let Some(through) = through {
            self.output.send(&ToNear::Saved { id: id.clone(), through, refused });
        }
        outcome
    }

    fn image_part(&mut self, image: (InterviewId, String), offset: usize) -> Result<Reply> {
        let bytes = match self.download.take() {
            Some((known, bytes)) if known == image && offset > 0 => bytes,
            _ => self.api.image(&image.0, &image.1)?,
        };
        let rest = bytes.get(offset..).unwrap_or_default();
        let data = BASE64_STANDARD.encode(&rest[..rest.len().min(IMAGE_PART_BYTES)]);
        let is_last = rest.len() <= IMAGE_PART_BYTES;
        self.download = (!is_last).then_some((image, bytes));
        Ok(Reply::ImagePart { data, is_last })
    }

    fn ask_model(
        &mut self,
        number: u64,
        id: InterviewId,
        request: String,
    ) -> Result<Option<Reply>> {
        let wanted: Weak<()> = Arc::downgrade(self.model_requests.entry(number).or_default());
        let output = self.output.clone();
        self.in_background(number, move |api| {
            let mut told = 0;
            let mut listen = |so_far: &str| {
                if std::mem::replace(&mut told, so_far.len()) != so_far.len() {
                    output.send(&ToNear::Progress(number, so_far.to_owned()));
                }
                wanted.strong_count() > 0
            };
            api.ask_host_model(&id, &request, &mut listen).map(Reply::Text)
        })
    }

    /// For slow work, which must hold up neither drafts nor heartbeats.
    fn in_background(
        &self,
        number: u64,
        work: impl FnOnce(&dyn Answering) -> Result<Reply> + Send + 'static,
    ) -> Result<Option<Reply>> {
        let (api, output) = (self.api.connect()?, self.output.clone());
        thread::spawn(move || output.send(&ToNear::Reply(number, work(&*api).map_err(Into::into))));
        Ok(None)
    }
}

/// A list shows only the start of a title, which may be a whole question.
fn shorten(summary: Summary) -> Summary {
    Summary {
        asker: with_folder_as_text(&summary.asker),
        title: summary.title.chars().take(1000).collect(),
        origin: Origin { pane: None, ..summary.origin },
        ..summary
    }
}
