//! `querent wait`, and the printing that `querent ask` shares with it.

use anyhow::Result;
use querent_answering::InterviewId;
use querent_asking::{Delivery, Engine, Started};
use querent_config::folders;
use querent_core::Millis;
use querent_hosts::shell::{self, Run};
use querent_system::events::Events;
use querent_system::now;

use crate::args::{self, OutputArgs};
use crate::exit::Exit;
use crate::output;

pub fn run(id: &InterviewId, max_wait: Option<Millis>, output: OutputArgs) -> Result<Exit> {
    let run = Run::Collect { max_wait };
    let events = Events::listen()?;
    // The id is enough, so a working folder that has been deleted is no obstacle.
    let caller = shell::asker(shell::HOST, &folders::current().unwrap_or_default());
    let mut engine = Engine::new(run.capabilities(), events.waker());
    let started = engine.collect(&caller, id, run.wait(now()), &args::settings(), now())?;
    engine.update_alerts(|_| true);
    let delivery = run.until_returned(&mut engine, &started, &events)?;
    print(&mut engine, &started, &delivery, output)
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
