//! Model help. A [`Job`] takes one task to a model, on a thread of its own, and applies the reply.
//! The model is the asking agent's if that lends its own, and otherwise the person's endpoint.

mod endpoint;
mod job;
mod lending;
mod relay;

use std::time::Duration;

use querent_core::assist::Prompt;
use querent_store::{Record, Role, Store};

pub use crate::job::{Job, Progress};
pub use crate::lending::Catalogue;
pub use crate::relay::Errand;

/// The settings under `assist`.
#[derive(Debug, Clone, PartialEq)]
pub struct Assist {
    pub base_url: Option<String>,
    pub model: Option<String>,
    /// The name of the environment variable that holds the key.
    pub api_key_env: Option<String>,
    /// As `provider/model`, for interviews asked from pi.
    pub pi_model: Option<String>,
    pub time_limit: Duration,
}

/// What a model hands over as it replies: all of its text so far. `false` means stop.
type Listener<'a> = &'a mut dyn FnMut(&str) -> bool;

impl Default for Assist {
    fn default() -> Self {
        let time_limit = Duration::from_secs(120);
        Self { base_url: None, model: None, api_key_env: None, pi_model: None, time_limit }
    }
}

impl Assist {
    /// Whether there is a model to help with this interview.
    pub fn is_offered(&self, store: &Store, record: &Record) -> bool {
        store.is_present(Role::Lender(&record.id)) || self.why_no_endpoint().is_none()
    }

    /// What keeps the endpoint from being used, and how to mend it.
    pub fn why_no_endpoint(&self) -> Option<String> {
        endpoint::Endpoint::of(self).err()
    }

    /// The models that the person can choose among, the usual one first. Any other name may work.
    pub fn models(&self, store: &Store, record: &Record) -> Vec<String> {
        let lent = relay::models(store, record, self.pi_model.clone());
        lent.unwrap_or_else(|| self.model.iter().cloned().collect())
    }

    /// The whole reply, or a sentence for the person.
    fn complete(
        &self,
        store: &Store,
        record: &Record,
        prompt: Prompt,
        model: Option<String>,
        listener: Listener<'_>,
    ) -> Result<String, String> {
        if store.is_present(Role::Lender(&record.id)) {
            let errand = Errand::Complete { prompt, chosen: model, usual: self.pi_model.clone() };
            return relay::send(store, record, &errand, listener);
        }
        endpoint::Endpoint::of(self)?.complete(&prompt, model.as_deref(), listener)
    }
}
