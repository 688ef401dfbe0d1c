//! `querent inbox`: answering other processes' questions in this terminal.

use anyhow::Result;
use querent_core::{Edit, Millis, Via};
use querent_store::{Role, SAFETY_POLL};
use querent_tui::{Desk, Host};

use super::{list, load_settings};
use crate::cli::Ui;
use crate::exit::{Exit, Stop};
use crate::session::Session;
use crate::settings::Settings;
use crate::surfaces::{self, Events, Parting};
use crate::{console, folders, now};

pub fn run(id: Option<&str>) -> Result<Exit> {
    let settings = load_settings()?;
    let needs_terminal = "the inbox needs a terminal; `querent list` works without one";
    let ui = surfaces::usable_here(settings.ui);
    let ui = ui.ok_or_else(|| Stop(Exit::Unavailable, needs_terminal.into()))?;
    let events = Events::listen()?;
    match id {
        Some(id) => answer_one(id, ui, &settings, &events),
        None => answer_all(ui, &settings, &events).map(|()| Exit::Success),
    }
}

fn answer_one(id: &str, ui: Ui, settings: &Settings, events: &Events) -> Result<Exit> {
    let mut session = take_up(id, Edit::Reopen, settings, events)?;
    let parting = surfaces::open(ui, Host::Standalone, false, settings, events)?
        .attend(&mut session, events)?;
    if parting == Parting::Interrupted {
        let _ = session.edit(Edit::Cancel);
    }
    console::tell(&surfaces::ending(&session));
    Ok(session.report().status.into())
}

/// Those whose asker is waiting come first, each group oldest first.
fn answer_all(ui: Ui, settings: &Settings, events: &Events) -> Result<()> {
    let store = folders::open_store()?;
    let _attended = store.announce(Role::Inbox, events.waker());
    let mut surface = surfaces::open(ui, Host::Inbox, false, settings, events)?;
    loop {
        let pending = store.pending()?;
        let awaited = pending.iter().find(|record| store.is_present(Role::Asker(&record.id)));
        let parting = match awaited.or(pending.first()) {
            None => surface.idle(events, now() + SAFETY_POLL.as_millis() as Millis)?,
            Some(record) => {
                // It may have ended since it was listed.
                let mut session = match take_up(&record.id, Edit::Touch, settings, events) {
                    Err(_) if !store.get(&record.id)?.interview.is_open() => continue,
                    taken => taken?,
                };
                surface.say(&list::heading(record, awaited.is_some()))?;
                let parting = surface.attend(&mut session, events)?;
                surface.say(&surfaces::ending(&session))?;
                parting
            }
        };
        if parting == Parting::Interrupted {
            return Ok(());
        }
    }
}

fn take_up(id: &str, greeting: Edit, settings: &Settings, events: &Events) -> Result<Session> {
    let store = folders::open_store()?;
    let mut record = store.get(id)?;
    store.edit(&mut record, &[greeting], Via::Terminal, now())?;
    Ok(Session::view(store, record, settings, events.waker()))
}
