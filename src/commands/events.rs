//! `querent events`

use anyhow::Result;
use querent_core::live::describe;
use querent_core::{Event, Status};
use serde_json::{Value, json};

use super::load_settings;
use crate::exit::Exit;
use crate::session::Session;
use crate::surfaces::{self, Events};
use crate::{console, folders};

#[derive(clap::Args)]
pub struct Options {
    id: String,
    /// Start after the event with this number
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    after: i64,
    /// Print what has happened so far, and end
    #[arg(long)]
    no_follow: bool,
}

pub fn run(Options { id, after, no_follow }: &Options) -> Result<Exit> {
    let events = Events::listen()?;
    let store = folders::open_store()?;
    let record = store.get(id)?;
    let mut session = Session::follow(store, record, &load_settings()?, events.waker());
    let mut printed = *after;
    loop {
        printed = print_after(printed, &session)?;
        let is_over = *no_follow
            || !session.is_open()
            || matches!(events.next(session.next_tick())?, Some(surfaces::Event::Interrupt));
        match session.report().status {
            Status::Pending if *no_follow => return Ok(Exit::Success),
            status if is_over && session.record().last_event() <= printed => {
                return Ok(status.into());
            }
            _ => session.tick(),
        }
    }
}

/// Returns the number of the last event that was looked at.
fn print_after(number: i64, session: &Session) -> Result<i64> {
    let record = session.record();
    let log = session.store().events(record, number)?;
    let all: Vec<Event> = log.iter().map(|logged| logged.event.clone()).collect();
    for (index, logged) in log.iter().enumerate() {
        let described = describe(&record.id, &record.interview, &logged.event, &all[index + 1..]);
        if let Some(Value::Object(fields)) = described {
            let mut line = json!({"number": logged.number, "at": logged.at});
            fields.into_iter().for_each(|(name, value)| line[name] = value);
            console::print(&line.to_string())?;
        }
    }
    Ok(record.last_event().max(number))
}
