//! `querent events`

use std::rc::Rc;

use anyhow::Result;
use querent_answering::{InterviewId, Session, SessionRole};
use querent_asking::{Error, open_store};
use querent_core::{EventNumber, Status};
use querent_system::events::{Event, Events};
use querent_system::now;

use crate::exit::Exit;
use crate::output;

#[derive(clap::Args)]
pub struct Options {
    /// The interview, as `querent list` names it
    #[arg(value_parser = crate::machines::local_id)]
    id: InterviewId,
    /// Start after the event with this number
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    after: i64,
    /// Print what has happened so far, and end
    #[arg(long)]
    no_follow: bool,
}

pub fn run(Options { id, after, no_follow }: &Options) -> Result<Exit> {
    let events = Events::listen()?;
    let store = Rc::new(open_store()?);
    let mut session =
        Session::open(store.clone(), store.get(id)?, SessionRole::Follower, 0, events.waker());
    let (mut printed, mut is_interrupted) = (EventNumber(*after), false);
    loop {
        if session.is_store_replaced() {
            return Err(Error::StoreLost.into());
        }
        let record = session.record();
        for logged in store.events(record, printed)? {
            if let Some(line) = logged.to_json(record.interview.is_live()) {
                output::print(&line.to_string())?;
            }
        }
        printed = printed.max(record.last_event);
        match Status::from(session.interview().state) {
            Status::Pending if *no_follow => return Ok(Exit::Success),
            Status::Pending if !is_interrupted => {}
            status => return Ok(status.into()),
        }
        is_interrupted = matches!(events.next(session.next_tick(now()))?, Some(Event::Interrupt));
        session.tick(now());
    }
}
