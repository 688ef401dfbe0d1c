//! The inbox, kept up to date from the store.
//!
//! A thread does the reading: with hundreds pending it takes longer than a key may.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use querent_core::{Interview, text};
use querent_store::{Presence, Record, Role, SAFETY_POLL, Store};
use querent_tui::inbox::{Inbox, Item};

use super::Events;
use crate::settings::Settings;
use crate::{folders, now};

/// The least time between readings, since every saved draft of every interview asks for one.
const REST: Duration = Duration::from_millis(50);
/// More than any screen shows of a title, which may be a very long first question.
const TITLE_LENGTH: usize = 300;

pub struct Lobby {
    pub inbox: Inbox,
    /// Whether the bell rings for an arrival.
    pub rings: bool,
    /// Each with the moment at which it was begun.
    readings: Receiver<(Instant, querent_store::Result<Reading>)>,
    read_again: SyncSender<()>,
    stale_before: Instant,
    _attended: Presence,
}

struct Reading {
    items: Vec<Item>,
    damage_note: Option<String>,
}

impl Lobby {
    /// From here on askers count on the person, and open no window.
    pub fn open(settings: &Settings, events: &Events) -> Result<Self> {
        let store = folders::open_store()?;
        let (read_again, asked) = sync_channel(1);
        let bell = read_again.clone();
        let attended = store.announce(Role::Inbox, move || _ = bell.try_send(()));
        let stale_before = Instant::now();
        let Reading { items, damage_note } = read(&store)?;
        let mut inbox = Inbox::new(items, settings.keys.clone(), now());
        inbox.footnote = damage_note;
        let ((sender, readings), wake) = (channel(), events.waker());
        std::thread::spawn(move || {
            loop {
                let _ = asked.recv_timeout(SAFETY_POLL);
                if sender.send((Instant::now(), read(&store))).is_err() {
                    return;
                }
                wake();
                std::thread::sleep(REST);
            }
        });
        Ok(Self {
            inbox,
            rings: settings.alerts.bell,
            readings,
            read_again,
            stale_before,
            _attended: attended,
        })
    }

    /// Takes in the latest reading, and returns what has arrived.
    pub fn catch_up(&mut self) -> Vec<Item> {
        match self.readings.try_iter().last().filter(|(begun, _)| *begun >= self.stale_before) {
            Some((_, Ok(Reading { items, damage_note }))) => {
                self.inbox.footnote = damage_note;
                return self.inbox.update(items);
            }
            Some((_, Err(error))) => self.inbox.tell(format!("The list may be behind: {error}.")),
            None => {}
        }
        Vec::new()
    }

    /// Keeps a reading from before this process's own change from bringing an interview back.
    pub fn note_change(&mut self) {
        self.stale_before = Instant::now();
        let _ = self.read_again.try_send(());
    }
}

fn read(store: &Store) -> querent_store::Result<Reading> {
    let (awaited, pending) = (store.awaited(), store.pending()?);
    let items = pending.records.iter().map(|record| item(record, awaited.contains(&record.id)));
    Ok(Reading { items: items.collect(), damage_note: pending.damage_note() })
}

fn item(Record { id, asker, created_at, interview, .. }: &Record, is_awaited: bool) -> Item {
    let line = |words: &str| text::one_line(&text::clean(words));
    let project = Path::new(&asker.folder).file_name().and_then(|name| name.to_str());
    Item {
        id: id.clone(),
        title: interview.name().chars().take(TITLE_LENGTH).collect(),
        agent: line(&asker.host),
        project: line(project.unwrap_or(&asker.folder)),
        branch: line(asker.branch.as_deref().unwrap_or_default()),
        asked_at: *created_at,
        is_awaited,
        has_input: has_unsent_input(interview),
        is_resting: !interview.wants_person(),
    }
}

/// A live interview sends each answer as it is made.
fn has_unsent_input(interview: &Interview) -> bool {
    if !interview.is_live() {
        return interview.has_input();
    }
    interview.open_questions().iter().any(|at| !interview.entries[*at].response.draft.is_empty())
}
