//! `querent inbox`: answering other processes' questions in this terminal.

use anyhow::Result;
use querent_core::{Edit, State, Via};
use querent_store::Role;
use querent_tui::inbox::{InboxAction, Item};
use querent_tui::{InterviewHandle, PanelMode};

use super::load_settings;
use crate::cli::Ui;
use crate::exit::{Exit, Stop};
use crate::hosts::identity;
use crate::session::Session;
use crate::settings::Settings;
use crate::surfaces::{self, Events, Lobby, Parting, Visit};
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
    let parting = surfaces::open(ui, PanelMode::Standalone, false, settings, events)?
        .attend(&mut session, events)?;
    if parting == Parting::Interrupted {
        let _ = session.edit(Edit::Cancel);
    }
    console::tell(&surfaces::ending(&session));
    delay(&session).inspect(|line| console::tell(line));
    Ok(session.report().status.into())
}

fn answer_all(ui: Ui, settings: &Settings, events: &Events) -> Result<()> {
    let mut lobby = Lobby::open(settings, events)?;
    let mut surface = surfaces::open(ui, PanelMode::Inbox, false, settings, events)?;
    loop {
        let (item, greeting) = match surface.choose(&mut lobby, events)? {
            InboxAction::Leave => return Ok(()),
            InboxAction::Open(item) => (item, Edit::Touch),
            InboxAction::Dismiss(item) => (item, Edit::Cancel),
        };
        let dismisses = greeting == Edit::Cancel;
        let mut rests = false;
        let outcome = match take_up(&item.id, greeting, settings, events) {
            Ok(_) if dismisses => dismissal(&item),
            Ok(mut session) => {
                match surface.visit(&mut session, Visit::new(&mut lobby, &item), events)? {
                    Parting::Interrupted => return Ok(()),
                    _ if let Some(delay) = delay(&session) => {
                        surface.say(&surfaces::ending(&session))?;
                        delay.to_owned()
                    }
                    _ if !session.is_open() => surfaces::ending(&session),
                    _ if !item.is_resting && !session.interview().wants_person() => {
                        rests = true;
                        format!("Answered so far: {}", item.title)
                    }
                    _ => {
                        lobby.inbox.come_back(now());
                        continue;
                    }
                }
            }
            Err(error) if has_ended(&error) => format!("Ended elsewhere: {}", item.title),
            Err(error) => {
                surface.say(&format!("{}: {error:#}", item.title))?;
                // Counted as a visit, or it would come up and fail again at once.
                lobby.inbox.enter(&item.id, now());
                continue;
            }
        };
        surface.say(&outcome)?;
        lobby.note_change();
        lobby.inbox.move_on(&item.id, rests, now());
    }
}

/// pi listens only while it waits for something, so it does not hear of a submit after a cancel.
fn delay(session: &Session) -> Option<&'static str> {
    let (store, id, asker) = (session.store(), session.id(), &session.record().asker);
    // In this order, since pi marks the answers as read before it stops waiting.
    let is_unheard = matches!(session.interview().state, State::Submitted(_))
        && asker.host == "pi"
        && !identity::is_over_mcp(asker)
        && !store.is_present(Role::Asker(id))
        && store.get(id).is_ok_and(|record| !record.is_delivered());
    is_unheard.then_some("pi is not waiting. It gets this after /reload there, or `pi -c`.")
}

fn dismissal(Item { id, title, .. }: &Item) -> String {
    format!("Dismissed: {title} (`querent inbox {id}` reopens it)")
}

fn has_ended(error: &anyhow::Error) -> bool {
    use querent_store::Error::{NotFound, Rejected};
    matches!(error.downcast_ref(), Some(NotFound(_) | Rejected(_)))
}

fn take_up(id: &str, greeting: Edit, settings: &Settings, events: &Events) -> Result<Session> {
    let store = folders::open_store()?;
    let mut record = store.get(id)?;
    store.edit(&mut record, &[greeting], Via::Terminal, now())?;
    Ok(Session::view(store, record, settings, events.waker()))
}
