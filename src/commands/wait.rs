//! `querent wait`

use anyhow::Result;
use querent_core::Millis;
use querent_store::Jumps;
use querent_tui::InterviewHandle;

use super::{ask, load_settings};
use crate::alerts::Alert;
use crate::cli::Format;
use crate::exit::Exit;
use crate::hosts::identity;
use crate::session::Session;
use crate::surfaces::{Event, Events, Parting};
use crate::{console, folders, now};

pub fn run(id: &str, max_wait: Option<f64>, format: Format) -> Result<Exit> {
    let deadline = max_wait.map(|seconds| now() + (seconds * 1000.0) as Millis);
    let events = Events::listen()?;
    let store = folders::open_store()?;
    let record = store.get(id)?;
    let settings = load_settings()?;
    let caller = ask::caller(ask::HOST)?;
    let mut session = Session::collect(store, record, &settings, events.waker());
    let mut alert = None;
    // Another asker's interview is that asker's to announce.
    if identity::stands_for(&caller, &session.record().asker) {
        Alert::follow(&mut alert, session.record(), None, &settings);
    }
    until(&mut session, &events, deadline, |_| false)?;
    drop(alert);

    let report = session.report();
    console::print_result(&report, (session.store(), session.record()), format)?;
    session.mark_read_by(&caller);
    Ok(report.status.into())
}

/// Waits until the person has nothing left to do, the deadline passes or `gives_up`.
pub fn until(
    session: &mut Session,
    events: &Events,
    mut deadline: Option<Millis>,
    gives_up: impl Fn(&Session) -> bool,
) -> Result<Parting> {
    let mut jumps = Jumps::watch();
    loop {
        deadline = deadline.map(|deadline| deadline + jumps.take().unwrap_or(0));
        // Judged before the tick, so that a submit just before the inbox closed is not missed.
        let is_over = deadline.is_some_and(|deadline| deadline <= now()) || gives_up(session);
        session.tick();
        if is_over || !session.interview().wants_person() {
            return Ok(Parting::Left);
        }
        let due = session.next_tick().min(deadline.unwrap_or(Millis::MAX));
        if let Some(Event::Interrupt) = events.next(due)? {
            return Ok(Parting::Interrupted);
        }
    }
}
