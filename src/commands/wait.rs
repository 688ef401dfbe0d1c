//! `querent wait`, and the waiting that `querent ask` shares with it.

use anyhow::Result;
use querent_answering::InterviewId;
use querent_asking::{Delivery, Engine, Error, ReturnReason, Started, Wait};
use querent_config::folders;
use querent_core::Millis;
use querent_hosts::shell;
use querent_system::events::{Event, Events};
use querent_system::now;

use crate::args::{self, OutputArgs};
use crate::exit::Exit;
use crate::output;

/// What Ctrl+C does to the interview.
#[derive(Clone, Copy, PartialEq)]
pub enum OnInterrupt {
    Cancel,
    LeaveOpen,
}

pub fn run(id: &InterviewId, max_wait: Option<Millis>, output: OutputArgs) -> Result<Exit> {
    let wait = Wait { until: max_wait.map(|span| now() + span), alone_until: None };
    let events = Events::listen()?;
    // The id is enough, so a working folder that has been deleted is no obstacle.
    let caller = shell::asker(shell::HOST, &folders::current().unwrap_or_default());
    let mut engine = Engine::new(shell::CAPABILITIES, events.waker());
    let started = engine.collect(&caller, id, wait, &args::settings(), now())?;
    engine.update_alerts(|_| true);
    let delivery = for_delivery(&mut engine, &started, &events, OnInterrupt::LeaveOpen)?;
    print(&mut engine, &started, &delivery, output)
}

pub fn for_delivery(
    engine: &mut Engine,
    started: &Started,
    events: &Events,
    on_interrupt: OnInterrupt,
) -> Result<Delivery> {
    loop {
        match engine.poll(now()).pop() {
            Some(delivery) if delivery.reason == ReturnReason::StoreLost => {
                return Err(Error::StoreLost.into());
            }
            Some(delivery) => return Ok(delivery),
            None => {}
        }
        if let Some(Event::Interrupt) =
            events.next(engine.next_tick(now()).unwrap_or(Millis::MAX))?
        {
            if let Some(session) =
                engine.session_mut(&started.id).filter(|_| on_interrupt == OnInterrupt::Cancel)
            {
                session.cancel();
            }
            engine.release(started.call, now());
        }
    }
}

/// Prints a delivery, and tells the engine whether that worked.
pub fn print(
    engine: &mut Engine,
    started: &Started,
    delivery: &Delivery,
    output: OutputArgs,
) -> Result<Exit> {
    let report = delivery.report();
    let printed =
        output::print_result(&report, &delivery.record, delivery.mirror.as_deref(), output);
    match printed {
        Ok(()) => engine.acknowledge_call(started.call, now()),
        Err(_) => engine.disconnect(started.call, now()),
    }
    printed.map(|()| report.status.into())
}
