//! `querent inbox` and `querent amend`: answering other processes' questions in this terminal.

use std::rc::Rc;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use querent_answering::{
    Answering, Error, FORGOTTEN, InterviewId, RecentFilter, Record, Session, SessionRole,
    delivery_notice, open_again, why_not_correctable,
};
use querent_asking::open_store;
use querent_config::{Settings, Ui};
use querent_core::{Edit, Millis, RuleError, Status, Via};
use querent_desktop::browser::BookmarkServer;
use querent_link::Links;
use querent_system::events::Events;
use querent_system::{OrLog, console, now};
use querent_tui::PanelMode;
use querent_tui::inbox::{InboxAction, Item};
use querent_tui::terminal::{self, ExitReason, FromInbox, InboxWatcher};

use crate::exit::{Exit, NoTerminal};
use crate::{args, machines};

/// How many ended interviews the inbox lists.
const RECENT: u32 = 100;
/// How long pi gets to take late answers, before the person is told that it has not.
const DELIVERY_WAIT: Millis = 1500;

pub fn run(id: Option<&InterviewId>) -> Result<Exit> {
    let ((settings, ui, events), links) = (prepare()?, &machines::links()?);
    let Some(id) = id else {
        return answer_all(links, ui, &settings, &events).map(|()| Exit::Success);
    };
    let session = open_session(links, id, Edit::Reopen, &settings, &events).map_err(|error| {
        match error.downcast_ref() {
            Some(Error::Rule(why @ RuleError::AlreadySubmitted)) => {
                anyhow!("{why} `querent amend {id}` corrects the answers.")
            }
            _ => error,
        }
    })?;
    answer_one(session, ui, &settings, &events)
}

/// `querent amend`
pub fn amend(id: &InterviewId) -> Result<Exit> {
    let links = &machines::links()?;
    if let Some(why) = why_not_correctable(&links.with(open_store()?).read(id)?.interview) {
        bail!("{id} {why}; `querent inbox {id}` opens it");
    }
    let (settings, ui, events) = prepare()?;
    answer_one(open_ended(links, id, &settings, &events)?, ui, &settings, &events)
}

fn prepare() -> Result<(Settings, Ui, Events)> {
    let settings = args::settings();
    let ui = terminal::usable_here(settings.ui).ok_or(NoTerminal)?;
    // After a restart, no question of this machine may come to start the server for a phone.
    BookmarkServer::default().keep_up(&settings, false, now());
    Ok((settings, ui, Events::listen()?))
}

fn answer_one(mut session: Session, ui: Ui, settings: &Settings, events: &Events) -> Result<Exit> {
    let reason = terminal::open(ui, PanelMode::Standalone, false, settings, events)?
        .ask(&mut session, events)?;
    if reason == ExitReason::Interrupted {
        session.cancel();
    }
    console::tell(&ending_line(&session));
    session.api().notices().iter().for_each(|notice| console::warn(notice));
    Ok(Status::from(session.interview().state).into())
}

fn answer_all(links: &Links, ui: Ui, settings: &Settings, events: &Events) -> Result<()> {
    let mut watcher = InboxWatcher::open(Box::new(links.with(open_store()?)), settings, events)?;
    let mut surface = terminal::open(ui, PanelMode::Inbox, false, settings, events)?;
    loop {
        let (item, first_edit) = match surface.choose(&mut watcher, events)? {
            InboxAction::Leave => return Ok(()),
            InboxAction::ListRecent => {
                match links
                    .with(open_store()?)
                    .recent(&RecentFilter { limit: RECENT, ..Default::default() })
                {
                    Ok(ended) => {
                        watcher.inbox.show_recent(Some(ended.items.iter().map(Item::of).collect()))
                    }
                    Err(error) => surface.say(&format!("Cannot list them: {error}."))?,
                }
                continue;
            }
            // The surface does that, since it shows the outcome in the list.
            InboxAction::Jump(_) => continue,
            InboxAction::Open(item) => (item, Edit::Touch),
            InboxAction::Dismiss(item) => (item, Edit::Cancel),
        };
        let dismisses = first_edit == Edit::Cancel;
        let mut rests = false;
        let id = item.id.as_str().into();
        let opened = match item.ending {
            Some(_) if !dismisses => open_ended(links, &id, settings, events),
            _ => open_session(links, &id, first_edit, settings, events),
        };
        let outcome = match opened {
            Ok(session) if dismisses && session.interview().is_from_script() => {
                ending_line(&session)
            }
            Ok(_) if dismisses => dismissal(&item),
            Ok(mut session) => {
                match surface.ask_from_inbox(
                    &mut session,
                    FromInbox::new(&mut watcher, &item),
                    events,
                )? {
                    ExitReason::Interrupted => return Ok(()),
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
            Err(error) if has_ended(&error) && item.ending.is_none() => {
                format!("Ended elsewhere: {}", item.title)
            }
            Err(error) => {
                surface.say(&format!("{}: {error:#}", item.title))?;
                // Counted as a visit, or it would come up and fail again at once.
                watcher.inbox.enter(&item.id, now());
                continue;
            }
        };
        outcome.lines().try_for_each(|line| surface.say(line))?;
        watcher.note_change();
        watcher.inbox.move_on(&item.id, rests, now());
    }
}

/// How the interview ended, and whether an agent that was not waiting for it has heard.
fn ending_line(session: &Session) -> String {
    if session.is_forgotten() && session.interview().corrects().is_some() {
        return FORGOTTEN.to_owned();
    }
    let ending = terminal::ending_line(session.interview(), session.ended_elsewhere());
    let deadline = now() + DELIVERY_WAIT;
    loop {
        match delivery_notice(session.api(), session.record()).or_log("check a delivery").flatten()
        {
            Some(notice) if notice.is_imminent && now() < deadline => {
                sleep(Duration::from_millis(25))
            }
            Some(notice) => return format!("{ending}\n{}", notice.text),
            None => return ending,
        }
    }
}

fn dismissal(Item { id, title, .. }: &Item) -> String {
    format!("Dismissed: {title} (`querent inbox {id}` reopens it)")
}

fn has_ended(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::NotFound(_) | Error::Rule(_)))
}

fn open_session(
    links: &Links,
    id: &InterviewId,
    first_edit: Edit,
    settings: &Settings,
    events: &Events,
) -> Result<Session> {
    let store = links.with(open_store()?);
    let mut record = store.read(id)?;
    store.edit(&mut record, &[first_edit], &Via::Terminal.into(), now())?;
    Ok(view(store, record, settings, events))
}

fn open_ended(
    links: &Links,
    id: &InterviewId,
    settings: &Settings,
    events: &Events,
) -> Result<Session> {
    let store = links.with(open_store()?);
    let record = open_again(&store, id, Via::Terminal, now())?;
    Ok(view(store, record, settings, events))
}

fn view(
    api: impl Answering + 'static,
    record: Record,
    settings: &Settings,
    events: &Events,
) -> Session {
    let debounce = settings.debounce_ms.into();
    Session::open(Rc::new(api), record, SessionRole::Viewer, debounce, events.waker())
}
