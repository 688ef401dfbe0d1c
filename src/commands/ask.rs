//! `querent ask`

use anyhow::Result;
use querent_core::{Call, Edit, Interview, Status};
use querent_store::{Asker, random_id};
use querent_tui::{Desk, Host};

use super::{load_settings, wait};
use crate::cli::{AskOptions, Ui};
use crate::exit::Exit;
use crate::session::Session;
use crate::surfaces::{self, Events, Parting};
use crate::{console, folders, now};

pub const HOST: &str = "shell";

pub fn run(call: Call, options: &AskOptions, stdin_is_spent: bool) -> Result<Exit> {
    let mut settings = load_settings()?;
    settings.ui = options.ui.or(settings.ui);
    if let Some(seconds) = options.timeout {
        settings.policy.timeout = Some(seconds).filter(|seconds| *seconds > 0);
        settings.policy.allow_call_timeout = false;
    }
    let waits = call.request.wait && !options.no_wait;
    let events = Events::listen()?;
    let ui = match settings.ui {
        Some(Ui::Inbox) => None,
        _ if !waits => None,
        // Only the flag reads prompts from a pipe: a setting would swallow an agent's empty input.
        _ if options.ui == Some(Ui::Plain) => options.ui,
        preferred => surfaces::usable_here(preferred),
    };
    let interview = Interview::new(call, settings.policy, now());
    let mut session = Session::ask(&asker()?, interview, ui.is_some(), &settings, events.waker())?;

    let surface = ui.filter(|_| session.is_open());
    let surface =
        surface.map(|ui| surfaces::open(ui, Host::Standalone, stdin_is_spent, &settings, &events));
    let surface =
        surface.and_then(|opened| opened.map_err(|why| console::warn(&format!("{why:#}"))).ok());
    let parting = match surface {
        Some(mut surface) => surface.attend(&mut session, &events)?,
        None if !waits || !session.is_open() => Parting::Left,
        None => wait_elsewhere(&mut session, settings.ui == Some(Ui::Inbox), &events)?,
    };
    if parting == Parting::Interrupted {
        let _ = session.edit(Edit::Cancel);
    }

    let report = match session.report() {
        report if waits && report.status == Status::Pending => report.unavailable(),
        report => report,
    };
    console::print_report(&report, options.format)?;
    session.mark_delivered();
    surfaces::mention_reopening(&session);
    Ok(if waits { report.status.into() } else { Exit::Success })
}

/// Waits while the person has a surface open, or in any case if the inbox was asked for.
fn wait_elsewhere(session: &mut Session, regardless: bool, events: &Events) -> Result<Parting> {
    if regardless || session.is_attended() {
        console::tell(&format!("Waiting for an answer in `querent inbox {}`.", session.id()));
    }
    wait::until(session, events, None, |session| !regardless && !session.is_attended())
}

/// A shell has no conversations, so each run is its own asker unless it is given a name.
fn asker() -> Result<Asker> {
    let named = std::env::var("QUERENT_ASKER").ok().filter(|name| !name.is_empty());
    Ok(Asker {
        host: HOST.to_owned(),
        conversation: named.unwrap_or_else(|| random_id(16)),
        folder: folders::current()?.to_string_lossy().into_owned(),
    })
}
