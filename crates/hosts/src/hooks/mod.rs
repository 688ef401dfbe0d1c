//! `querent hook HOST`: a question of the agent's own question tool, shown in the inbox beside the
//! agent's dialog. The first answer wins.
//!
//! A hook prints only when the person has answered in Querent. Otherwise that dialog stays up.

mod claude;
mod claude_plan;
mod opencode;
mod question;
mod replies;

use std::panic;

#[derive(Debug, Clone, Copy)]
pub enum Hook {
    Claude,
    Opencode,
}

pub fn run(hook: Hook) {
    panic::set_hook(Box::new(|panic| tracing::error!(at = ?panic.location(), "the hook panicked")));
    let outcome = panic::catch_unwind(|| match hook {
        Hook::Claude => claude::run(),
        Hook::Opencode => opencode::run(),
    });
    if let Ok(Err(why)) = outcome {
        // Only these words are known to quote nothing of the call.
        let why = why.downcast_ref::<&'static str>().unwrap_or(&"the call cannot be taken");
        tracing::info!(why, "left to the agent's own dialog");
    }
}
