//! Why a request changed nothing, in sentences for the person.

use std::sync::Arc;

use querent_core::assist::ReplyError;
use querent_core::{RuleError, text};

#[derive(Debug, Clone, thiserror::Error)]
pub enum AssistError {
    #[error("No model is set up: set assist.base_url and assist.model.")]
    NoEndpoint,
    #[error("The variable that assist.api_key_env names is not set.")]
    NoKey,
    #[error("The agent has no model.")]
    NoHostModel,
    #[error("The agent has no model named {0}.")]
    NoSuchHostModel(String),
    #[error("There is no such question.")]
    NoSuchQuestion,
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("Model help needs the store: {0}.")]
    NoStore(Arc<querent_answering::Error>),
    /// The relay or the edit failed. The message may quote the agent, so it is cleaned.
    #[error("{}", text::clean(&.0.to_string()))]
    Answering(Arc<querent_answering::Error>),
    /// Only the message is kept, without the key: the error itself may quote the key.
    #[error("{0}")]
    Endpoint(String),
    #[error(transparent)]
    Reply(#[from] ReplyError),
    #[error("The model's reply is too long.")]
    TooLong,
    #[error("The model took more than {seconds} s, so nothing was changed.")]
    TimedOut { seconds: u64 },
    #[error("Cancelled.")]
    Cancelled,
}

impl From<querent_answering::Error> for AssistError {
    fn from(error: querent_answering::Error) -> Self {
        Self::Answering(Arc::new(error))
    }
}
