//! `querent ask`

use anyhow::Result;
use querent_core::{Call, Edit, Format, Status};
use querent_store::Asker;
use querent_tui::{InterviewHandle, PanelMode};

use super::{load_settings, wait};
use crate::alerts::Alert;
use crate::cli::{AskOptions, Ui};
use crate::exit::Exit;
use crate::session::Session;
use crate::settings::Settings;
use crate::surfaces::{self, Events, Form, Parting};
use crate::{browser, calls, console, folders, hosts};

pub const HOST: &str = "shell";

pub fn run(mut call: Call, host: &str, options: &AskOptions, stdin_is_spent: bool) -> Result<Exit> {
    let mut settings = load_settings()?;
    settings.ui = options.ui.or(settings.ui);
    if let Some(seconds) = options.timeout {
        settings.policy.timeout = Some(seconds).filter(|seconds| *seconds > 0);
        settings.policy.allow_call_timeout = false;
    }
    call.format = options.format.shape.unwrap_or(call.format);
    call.request.wait &= call.format != Format::Grill;
    let waits = call.request.wait && !options.no_wait;
    // Only the flag takes answers from a pipe. Otherwise whatever is piped in is not the person.
    let reads_stdin = options.ui == Some(Ui::Plain) && !stdin_is_spent;
    let own_ui = match settings.ui {
        Some(Ui::Inbox | Ui::Browser) => None,
        _ if !waits => None,
        _ if options.ui == Some(Ui::Plain) => options.ui,
        preferred => surfaces::usable_here(preferred),
    };
    let events = Events::listen()?;
    let asker = caller(host)?;
    let (mut session, receipt) =
        calls::take(call, &asker, own_ui.is_some(), &settings, events.waker())?;

    let alert =
        (waits && session.is_open()).then(|| Alert::raise(session.record(), None, &settings));
    let count = session.interview().entries.len();
    if own_ui.is_some() && session.is_open() && settings.alerts.opens_browser_for(count) {
        browser::open_unasked(session.id(), &settings.web);
    }
    let surface = own_ui.filter(|_| session.is_open()).and_then(|ui| {
        let opened = surfaces::open(ui, PanelMode::Standalone, reads_stdin, &settings, &events);
        opened.map_err(|why| console::warn(&format!("{why:#}"))).ok()
    });
    let parting = match surface {
        Some(mut surface) => surface.attend(&mut session, &events)?,
        None if session.interview().wants_person() => {
            ask_elsewhere(&mut session, waits, &settings, &events)?
        }
        None => Parting::Left,
    };
    drop(alert);
    if parting == Parting::Interrupted {
        let _ = session.edit(Edit::Cancel);
    }

    let report = match receipt.map_or_else(|| session.report(), |it| it.report(&session)) {
        report if waits && report.status == Status::Pending => report.unavailable(),
        report => report,
    };
    if own_ui.is_some() && session.ended_elsewhere() {
        console::tell(&surfaces::ending(&session));
    }
    console::print_result(&report, (session.store(), session.record()), options.format)?;
    session.mark_read_by(&asker);
    surfaces::mention_leftovers(&session);
    Ok(if waits { report.status.into() } else { Exit::Success })
}

/// Waits while the person has a surface open or one is opening, or in any case if one was asked for.
fn ask_elsewhere(
    session: &mut Session,
    waits: bool,
    settings: &Settings,
    events: &Events,
) -> Result<Parting> {
    let was_asked_for = matches!(settings.ui, Some(Ui::Inbox | Ui::Browser));
    let wants_form = settings.ui == Some(Ui::Browser);
    let is_needed_now = waits || wants_form || session.interview().is_live();
    let mut form = Form::default();
    if is_needed_now && Form::is_called_for(session, settings) {
        match form.open(session, &settings.web) {
            Ok(way_in) => {
                console::tell_link(&way_in.link, Some(session.id()));
                way_in.advice.iter().for_each(|line| console::tell(line));
            }
            Err(error) if wants_form => return Err(error),
            Err(error) => console::warn(&format!("{error:#}")),
        }
    } else if waits && (was_asked_for || session.is_attended()) {
        console::tell(&format!("Waiting for an answer in `querent inbox {}`.", session.id()));
    }
    if !waits {
        return Ok(Parting::Left);
    }
    wait::until(session, events, None, |session| !was_asked_for && form.is_deserted(session))
}

/// Who is running this command.
pub fn caller(host: &str) -> Result<Asker> {
    Ok(hosts::asker(host, hosts::identity::shell_conversation(), &folders::current()?))
}
