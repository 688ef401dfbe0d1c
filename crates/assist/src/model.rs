//! Which model a request goes to.

use querent_answering::{Answering, InterviewId, ModelListener, Role};
use querent_config::Assist;
use querent_core::assist::Prompt;

use crate::endpoint::Endpoint;
use crate::error::AssistError;
use crate::relay::{self, ModelRequest};

/// Whether there is a model to ask about this interview.
pub fn is_offered(assist: &Assist, api: &dyn Answering, id: &InterviewId) -> bool {
    api.is_present(Role::ModelHost(id)) || why_no_endpoint(assist).is_none()
}

/// Why the endpoint cannot be used, if it cannot.
pub fn why_no_endpoint(assist: &Assist) -> Option<AssistError> {
    Endpoint::of(assist).err()
}

/// The models that the person can choose among, the usual one first. Any other name may work.
pub fn models(assist: &Assist, api: &dyn Answering, id: &InterviewId) -> Vec<String> {
    let of_host = relay::models(api, id, assist.pi_model.clone());
    of_host.unwrap_or_else(|| assist.model.iter().cloned().collect())
}

/// Waits for the whole reply.
pub fn complete(
    assist: &Assist,
    (api, id): (&dyn Answering, &InterviewId),
    prompt: Prompt,
    model: Option<String>,
    listener: ModelListener<'_>,
) -> Result<String, AssistError> {
    if api.is_present(Role::ModelHost(id)) {
        let request =
            ModelRequest::Complete { prompt, chosen: model, usual: assist.pi_model.clone() };
        return Ok(relay::send(api, id, &request, listener)?);
    }
    Endpoint::of(assist)?.complete(&prompt, model.as_deref(), listener)
}
