//! `querent mcp`. Hosts end a call long before a person has answered, so a question outlives its
//! call: the call returns an id, and `wait_for_answers` takes up the wait.

mod client;
mod conversation;
#[cfg(target_os = "linux")]
mod environment;
mod exchange;
mod handover;
mod held;
mod protocol;
mod tools;

use anyhow::Result;
use querent_core::Millis;

use self::exchange::Exchange;
use crate::cli;
use crate::surfaces::Events;

#[derive(clap::Args)]
pub struct Options {
    /// Return a pending result after this long [default: 45, or more where the host allows it]
    #[arg(long, value_name = "SECS", value_parser = cli::seconds)]
    max_wait: Option<f64>,
}

pub fn serve(options: &Options) -> Result<()> {
    #[cfg(target_os = "linux")]
    environment::recover();
    let max_wait = options.max_wait.map(|seconds| (seconds * 1000.0) as Millis);
    let events = Events::listen()?;
    let (exchange, mailbox) = Exchange::new(&events);
    protocol::start(mailbox, max_wait)?;
    exchange.run()
}
