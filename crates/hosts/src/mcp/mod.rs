//! `querent mcp`. A host may end a call before the person has answered, so a question outlives its
//! call: the call returns an id, and `wait_for_answers` takes up the wait.

mod client;
mod conversation;
mod elicitation;
#[cfg(target_os = "linux")]
mod environment;
mod grill;
mod mailbox;
mod protocol;
mod server;
mod tools;

use anyhow::Result;
use querent_core::Millis;
use querent_system::events::Events;

use self::mailbox::Mailbox;
use self::server::Server;

/// `max_wait` overrides how long every call may take.
pub fn serve(max_wait: Option<Millis>) -> Result<()> {
    #[cfg(target_os = "linux")]
    environment::recover();
    client::remember_folder();
    let events = Events::listen()?;
    let (mailbox, messages) = Mailbox::new(&events);
    protocol::start(mailbox, max_wait)?;
    Server::new(&events).run(&events, &messages)
}
