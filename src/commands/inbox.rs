//! `querent inbox`: answering other processes' questions in this terminal.

use std::rc::Rc;

use anyhow::Result;
use querent_answering::{Answering, AskerKind, Error, InterviewId, Role, Session, SessionRole};
use querent_asking::open_store;
use querent_config::{Settings, Ui};
use querent_core::{Edit, State, Status, Via};
use querent_system::events::Events;
use querent_system::{console, now};
use querent_tui::PanelMode;
use querent_tui::inbox::{InboxAction, Item};
use querent_tui::terminal::{self, ExitReason, FromInbox, InboxWatcher};

use crate::args;
use crate::exit::{Exit, NoTerminal};

pub fn run(id: Option<&InterviewId>) -> Result<Exit> {
    let settings = args::settings();
    let ui = terminal::usable_here(settings.ui).ok_or(NoTerminal)?;
    let events = Events::listen()?;
    match id {
        Some(id) => answer_one(id, ui, &settings, &events),
        None => answer_all(ui, &settings, &events).map(|()| Exit::Success),
    }
}

fn answer_one(id: &InterviewId, ui: Ui, settings: &Settings, events: &Events) -> Result<Exit> {
    let mut session = open_session(id, Edit::Reopen, settings, events)?;
    let reason = terminal::open(ui, PanelMode::Standalone, false, settings, events)?
        .ask(&mut session, events)?;
    if reason == ExitReason::Interrupted {
        session.cancel();
    }
    console::tell(&ending_line(&session));
    delay_notice(&session).inspect(|line| console::tell(line));
    Ok(Status::from(session.interview().state).into())
}

fn answer_all(ui: Ui, settings: &Settings, events: &Events) -> Result<()> {
    let mut watcher = InboxWatcher::open(Box::new(open_store()?), settings, events)?;
    let mut surface = terminal::open(ui, PanelMode::Inbox, false, settings, events)?;
    loop {
        let (item, first_edit) = match surface.choose(&mut watcher, events)? {
            InboxAction::Leave => return Ok(()),
            InboxAction::Open(item) => (item, Edit::Touch),
            InboxAction::Dismiss(item) => (item, Edit::Cancel),
        };
        let dismisses = first_edit == Edit::Cancel;
        let mut rests = false;
        let outcome = match open_session(&item.id.as_str().into(), first_edit, settings, events) {
            Ok(_) if dismisses => dismissal(&item),
            Ok(mut session) => {
                match surface.ask_from_inbox(
                    &mut session,
                    FromInbox::new(&mut watcher, &item),
                    events,
                )? {
                    ExitReason::Interrupted => return Ok(()),
                    _ if let Some(delay_notice) = delay_notice(&session) => {
                        surface.say(&ending_line(&session))?;
                        delay_notice.to_owned()
                    }
                    _ if !session.is_open() => ending_line(&session),
                    _ if !item.is_resting && !session.interview().wants_person() => {
                        rests = true;
                        format!("Answered so far: {}", item.title)
                    }
                    _ => {
                        watcher.inbox.come_back(now());
                        continue;
                    }
                }
            }
            Err(error) if has_ended(&error) => format!("Ended elsewhere: {}", item.title),
            Err(error) => {
                surface.say(&format!("{}: {error:#}", item.title))?;
                // Counted as a visit, or it would come up and fail again at once.
                watcher.inbox.enter(&item.id, now());
                continue;
            }
        };
        surface.say(&outcome)?;
        watcher.note_change();
        watcher.inbox.move_on(&item.id, rests, now());
    }
}

/// pi listens only while it waits for something, so it does not hear of a submit after a cancel.
fn delay_notice(session: &Session) -> Option<&'static str> {
    let (api, id, asker) = (session.api(), session.id(), &session.record().asker);
    // In this order, since pi marks the answers as read before it stops waiting.
    let is_unheard = matches!(session.interview().state, State::Submitted(_))
        && asker.id.kind == AskerKind::Extension
        && !api.is_present(Role::Asker(id))
        && api.read(id).is_ok_and(|record| !record.is_delivered());
    is_unheard.then_some("pi is not waiting. It gets this after /reload there, or `pi -c`.")
}

fn ending_line(session: &Session) -> String {
    terminal::ending_line(session.interview(), session.ended_elsewhere())
}

fn dismissal(Item { id, title, .. }: &Item) -> String {
    format!("Dismissed: {title} (`querent inbox {id}` reopens it)")
}

fn has_ended(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::NotFound(_) | Error::Rule(_)))
}

fn open_session(
    id: &InterviewId,
    first_edit: Edit,
    settings: &Settings,
    events: &Events,
) -> Result<Session> {
    let store = open_store()?;
    let mut record = store.read(id)?;
    store.edit(&mut record, &[first_edit], &Via::Terminal.into(), now())?;
    Ok(Session::open(
        Rc::new(store),
        record,
        SessionRole::Viewer,
        settings.debounce_ms.into(),
        events.waker(),
    ))
}
