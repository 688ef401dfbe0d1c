//! The inbox, kept up to date from the store.
//!
//! A thread does the reading: with hundreds pending it takes longer than a key may.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};

use querent_answering::{Answering, Error, Result, Role, SAFETY_POLL, Subscription, Summary};
use querent_config::Settings;
use querent_desktop::browser::BookmarkServer;
use querent_system::events::Events;
use querent_system::now;

use super::inbox_alerts::InboxAlerts;
use super::remote_alerts::RemoteAlerts;
use crate::inbox::{Inbox, Item};

/// The least time between readings, since every saved draft of every interview asks for one.
const MIN_INTERVAL: Duration = Duration::from_millis(50);

pub struct InboxWatcher {
    pub inbox: Inbox,
    /// Whether the bell rings for an arrival.
    pub rings_bell: bool,
    alerts: InboxAlerts,
    /// Each with the moment at which it was begun.
    listings: Receiver<(Instant, Result<Listed>)>,
    list_again: SyncSender<()>,
    stale_before: Instant,
}

struct Listed {
    summaries: Vec<Summary>,
    /// What is missing from them, and why.
    footnote: Option<String>,
}

/// The listing thread's connection.
struct Connection {
    api: Box<dyn Answering>,
    _watch: Subscription,
}

impl InboxWatcher {
    /// From here on askers count on the person, and open no window.
    pub fn open(api: Box<dyn Answering>, settings: &Settings, events: &Events) -> Result<Self> {
        let (list_again, asked) = sync_channel(1);
        let mut connection = Connection::watching(api, list_again.clone());
        let stale_before = Instant::now();
        let mut remote_alerts = RemoteAlerts::new(&settings.alerts, now());
        let first = connection.list(&list_again)?;
        let mut inbox = Inbox::new(
            first.summaries.iter().map(Item::of).collect(),
            settings.keys.clone(),
            now(),
        );
        inbox.footnote = first.footnote;
        let ((sender, listings), wake, ask) = (channel(), events.waker(), list_again.clone());
        let (mut server, server_settings) = (BookmarkServer::default(), settings.clone());
        std::thread::spawn(move || {
            loop {
                // Asked or timed out, it is time to list again.
                let _ = asked.recv_timeout(SAFETY_POLL);
                let (begun, listed) = (Instant::now(), connection.list(&ask));
                if let Ok(listed) = &listed {
                    remote_alerts.update(&listed.summaries, &*connection.api);
                    // An asker on another machine cannot start the server that a phone needs.
                    if listed.summaries.iter().any(|it| it.id.machine().is_some()) {
                        server.keep_up(&server_settings, false, now());
                    }
                }
                if sender.send((begun, listed)).is_err() {
                    return;
                }
                wake();
                std::thread::sleep(MIN_INTERVAL);
            }
        });
        let (rings_bell, alerts) = (settings.alerts.bell, InboxAlerts::new(&settings.alerts));
        Ok(Self { inbox, rings_bell, alerts, listings, list_again, stale_before })
    }

    /// Takes in the latest listing, and returns what has arrived.
    pub fn catch_up(&mut self) -> Vec<Item> {
        let arrivals = self.take_listing();
        self.alerts.notify(&arrivals, &self.inbox, now());
        arrivals
    }

    pub(super) fn show_count_in_title(&mut self) {
        self.alerts.show_count(&self.inbox);
    }

    fn take_listing(&mut self) -> Vec<Item> {
        match self.listings.try_iter().last().filter(|(begun, _)| *begun >= self.stale_before) {
            Some((_, Ok(listing))) => {
                self.inbox.footnote = listing.footnote;
                return self.inbox.update(listing.summaries.iter().map(Item::of).collect());
            }
            Some((_, Err(error))) => self.inbox.tell(format!("The list may be behind: {error}.")),
            None => {}
        }
        Vec::new()
    }

    /// Keeps a listing from before this process's own change from bringing an interview back.
    pub fn note_change(&mut self) {
        self.stale_before = Instant::now();
        ask_for_listing(&self.list_again);
    }
}

impl Connection {
    fn watching(api: Box<dyn Answering>, list_again: SyncSender<()>) -> Self {
        let watch = api.watch(Role::Inbox, Arc::new(move || ask_for_listing(&list_again)));
        Self { api, _watch: watch }
    }

    /// Moves to the new store if the old one has been deleted or replaced.
    fn list(&mut self, list_again: &SyncSender<()>) -> Result<Listed> {
        let listing = match self.api.list() {
            Err(Error::StoreReplaced) => {
                *self = Self::watching(self.api.connect()?, list_again.clone());
                self.api.list()
            }
            listing => listing,
        }?;
        let notes: Vec<String> =
            listing.damage_note().into_iter().chain(self.api.notices()).collect();
        let footnote = (!notes.is_empty()).then(|| notes.join("\n"));
        Ok(Listed { summaries: listing.items, footnote })
    }
}

fn ask_for_listing(list_again: &SyncSender<()>) {
    // A full channel already holds a request.
    let _ = list_again.try_send(());
}
