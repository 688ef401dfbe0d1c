//! Running one interview's model requests on pi's models, for whichever surface shows it.

use std::rc::Rc;

use querent_answering::{Answering, InterviewId, Role, Subscription};
use querent_assist::{HostModels, ModelRequest};
use querent_core::assist::Prompt;
use querent_store::{ModelReply, ModelRequestId, Store};
use querent_system::OrLog;
use querent_system::events::Waker;

use super::protocol::FromBridge;

pub struct ModelRelay {
    store: Rc<Store>,
    interview: InterviewId,
    requests: Vec<(ModelRequestId, Step)>,
    _watch: Subscription,
}

enum Step {
    /// The extension has been asked which models there are.
    Choosing(ModelRequest),
    /// With the models to try if this one fails.
    Running(Prompt, Vec<String>),
}

impl ModelRelay {
    pub fn start(store: Rc<Store>, interview: &InterviewId, wake: Waker) -> Self {
        let watch = store.watch(Role::ModelHost(interview), wake);
        Self { store, interview: interview.clone(), requests: Vec::new(), _watch: watch }
    }

    /// Takes up new requests, and stops those that nobody waits for any more.
    pub fn catch_up(&mut self) -> Vec<FromBridge> {
        let is_dropped =
            |(id, _): &mut (ModelRequestId, Step)| matches!(self.store.model_reply(*id), Ok(None));
        let mut messages: Vec<FromBridge> =
            self.requests.extract_if(.., is_dropped).map(stop).collect();
        let taken = self.store.take_model_requests(&self.interview).or_log("take model requests");
        for (id, request) in taken.unwrap_or_default() {
            match serde_json::from_str(&request) {
                Ok(request) => {
                    self.requests.push((id, Step::Choosing(request)));
                    messages.push(FromBridge::ListModels);
                }
                Err(_) => self.fail(id, "Reload pi: its Querent is too old.".into()),
            }
        }
        messages
    }

    pub fn choose_models(&mut self, models: &HostModels) -> Vec<FromBridge> {
        let mut messages = Vec::new();
        for (id, step) in std::mem::take(&mut self.requests) {
            match step {
                Step::Choosing(ModelRequest::Complete { prompt, chosen, usual }) => {
                    match models.attempts(chosen.as_deref(), usual.as_deref()) {
                        Ok(names) => messages.push(self.attempt(id, prompt, names)),
                        Err(why) => self.fail(id, why.to_string()),
                    }
                }
                Step::Choosing(ModelRequest::Models { usual }) => {
                    let text = models.names(usual.as_deref()).join("\n");
                    self.reply(id, &ModelReply { text, is_done: true, failure: None });
                }
                Step::Running(..) => self.requests.push((id, step)),
            }
        }
        messages
    }

    /// Passes on what the model has said so far.
    pub fn pass_on(&mut self, id: ModelRequestId, reply: &ModelReply) -> Option<FromBridge> {
        let position = self.requests.iter().position(|(known, _)| *known == id)?;
        if reply.is_done
            && let (_, Step::Running(prompt, others)) = self.requests.remove(position)
            && reply.failure.is_some()
            && !others.is_empty()
        {
            return Some(self.attempt(id, prompt, others));
        }
        self.reply(id, reply);
        None
    }

    pub fn stop_all(self) -> Vec<FromBridge> {
        self.requests.into_iter().map(stop).collect()
    }

    fn attempt(
        &mut self,
        id: ModelRequestId,
        prompt: Prompt,
        mut models: Vec<String>,
    ) -> FromBridge {
        let model = models.remove(0);
        self.requests.push((id, Step::Running(prompt.clone(), models)));
        FromBridge::Complete { request: id.0, model, prompt }
    }

    fn fail(&self, id: ModelRequestId, why: String) {
        self.reply(id, &ModelReply { text: String::new(), is_done: true, failure: Some(why) });
    }

    fn reply(&self, id: ModelRequestId, reply: &ModelReply) {
        self.store.set_model_reply(&self.interview, id, reply).or_log("pass on a model's reply");
    }
}

fn stop((id, _): (ModelRequestId, Step)) -> FromBridge {
    FromBridge::StopCompleting { request: id.0 }
}
