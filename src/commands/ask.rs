//! `querent ask`

use anyhow::Result;
use querent_asking::{CallOptions, Engine, Origin, Place, Started, has_device};
use querent_compat::ResultFormat;
use querent_config::{Settings, Ui, folders};
use querent_core::{Call, Report};
use querent_desktop::tmux;
use querent_hosts::shell::{self, Run};
use querent_system::events::Events;
use querent_system::{console, now};
use querent_tui::PanelMode;
use querent_tui::terminal::{self, ExitReason};

use super::wait;
use crate::args::AskOptions;
use crate::exit::Exit;
use crate::output;

pub fn run(call: Call, host: &str, options: &AskOptions, stdin_is_spent: bool) -> Result<Exit> {
    run_judging(call, host, options, stdin_is_spent, |report| report.status.into())
}

/// Like [`run`], for a command whose exit code depends on the answers.
pub fn run_judging(
    mut call: Call,
    host: &str,
    options: &AskOptions,
    stdin_is_spent: bool,
    exit_for: fn(&Report) -> Exit,
) -> Result<Exit> {
    let settings = options.wait.settings();
    call.request.wait &= options.output.format != Some(ResultFormat::Grill);
    let is_live = !call.request.wait || call.request.interview.is_some();
    let waits = !is_live && !options.no_wait;
    // Only the flag takes answers from a pipe. Otherwise whatever is piped in is not the person.
    let is_plain_forced = options.wait.ui == Some(Ui::Plain);
    let ui = if is_plain_forced { options.wait.ui } else { terminal::usable_here(settings.ui) };
    let run = match (is_live, options.no_wait) {
        (true, _) => Run::AskLive,
        (false, true) => Run::AskAndLeave,
        (false, false) => Run::Ask { has_terminal: ui.is_some() },
    };
    let result_format = options.output.format.map(ResultFormat::name);
    let (events, asker) = (Events::listen()?, shell::asker(host, &folders::current()?));
    let mut engine = Engine::new(run.capabilities(), events.waker());
    let origin = Origin { pane: tmux::current_pane(), ..Origin::default() };
    let call_options =
        CallOptions { wait: run.wait(now()), result_format, origin, ..CallOptions::default() };
    let mut started = engine.ask(&asker, call, call_options, &settings, now())?;
    engine.update_alerts(|_| waits);

    let is_open = |engine: &Engine, started: &Started| {
        engine.session(&started.id).is_some_and(|session| session.interview().wants_person())
    };
    if let Some(ui) = ui.filter(|_| started.place == Place::Host && is_open(&engine, &started)) {
        let reads_stdin = is_plain_forced && !stdin_is_spent;
        ask_here(ui, reads_stdin, &mut started, &mut engine, &settings, &events)?;
    }
    if is_open(&engine, &started) {
        tell_place(&mut started, &engine, &settings, waits)?;
    }

    let delivery = run.until_returned(&mut engine, &started, &events)?;
    let interview = &delivery.record.interview;
    if started.place == Place::Host && delivery.ended_elsewhere {
        console::tell(&terminal::ending_line(interview, true));
    }
    wait::print(&mut engine, &started, &delivery, options.output)?;
    if let Some(warning) = &delivery.save_warning {
        console::warn(warning);
    } else if let Some(line) = terminal::unsent_input_line(&started.id, interview) {
        console::tell(&line);
    }
    Ok(if waits { exit_for(&delivery.report()) } else { Exit::Success })
}

/// Asks in this process's terminal, or finds another place if that cannot be used.
pub fn ask_here(
    ui: Ui,
    reads_stdin: bool,
    started: &mut Started,
    engine: &mut Engine,
    settings: &Settings,
    events: &Events,
) -> Result<()> {
    match terminal::open(ui, PanelMode::Standalone, reads_stdin, settings, events) {
        Ok(mut surface) => {
            let session = engine.session_mut(&started.id).expect("its call is waiting");
            if surface.ask(session, events)? == ExitReason::Interrupted {
                session.cancel();
            }
        }
        Err(why) => {
            console::warn(&format!("{why:#}"));
            engine.move_off_host(started, now());
        }
    }
    Ok(())
}

/// Says where the person can answer.
pub fn tell_place(
    started: &mut Started,
    engine: &Engine,
    settings: &Settings,
    waits: bool,
) -> Result<()> {
    let id = &started.id;
    let is_attended = || engine.session(id).is_some_and(|session| session.api().is_attended(id));
    let has_phone = || engine.session(id).is_some_and(|session| has_device(session, settings));
    match (started.form.take(), started.place) {
        (Some(Ok(form)), _) => {
            output::tell_link(&form.link, Some(id));
            form.advice.iter().for_each(|line| console::tell(line));
        }
        (Some(Err(error)), Place::Form { is_chosen: true }) => return Err(error),
        (Some(Err(error)), _) => console::warn(&format!("{error:#}")),
        (None, Place::Inbox { .. }) if waits && has_phone() => console::tell(&format!(
            "Waiting for an answer in `querent inbox {id}`, or on a paired device."
        )),
        (None, Place::Inbox { is_chosen }) if waits && (is_chosen || is_attended()) => {
            console::tell(&format!("Waiting for an answer in `querent inbox {id}`."));
        }
        (None, _) => {}
    }
    Ok(())
}
