//! Who in this process watches other machines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use querent_answering::{InterviewId, Role};
use querent_system::events::Waker;

use crate::mutex::lock;
use crate::wire::Watch;

#[derive(Default)]
pub struct Watchers(Mutex<BTreeMap<u64, (Interest, Waker)>>);

#[derive(PartialEq)]
pub enum Interest {
    Inbox,
    Observer,
    Device,
    Viewer(InterviewId),
    Follower(InterviewId),
}

impl Interest {
    /// `None` for a role that concerns only this machine.
    pub fn of(role: Role<'_>) -> Option<Self> {
        match role {
            Role::Inbox => Some(Self::Inbox),
            Role::Observer => Some(Self::Observer),
            Role::Device => Some(Self::Device),
            Role::Viewer(id) => id.machine().map(|_| Self::Viewer(id.clone())),
            Role::Follower(id) => id.machine().map(|_| Self::Follower(id.clone())),
            Role::Asker(_) | Role::ModelHost(_) | Role::ModelClient(_) => None,
        }
    }

    pub fn id(&self) -> Option<&InterviewId> {
        match self {
            Self::Viewer(id) | Self::Follower(id) => Some(id),
            Self::Inbox | Self::Observer | Self::Device => None,
        }
    }
}

impl Watchers {
    /// Returns the key that removes it.
    pub fn add(&self, interest: Interest, wake: Waker) -> u64 {
        let mut watchers = lock(&self.0);
        let key = watchers.keys().next_back().map_or(0, |last| last + 1);
        watchers.insert(key, (interest, wake));
        key
    }

    pub fn remove(&self, key: u64) {
        lock(&self.0).remove(&key);
    }

    pub fn has(&self, wanted: &Interest) -> bool {
        lock(&self.0).values().any(|(interest, _)| interest == wanted)
    }

    /// What this machine is told, which is nothing of any other.
    pub fn watch_of(&self, machine: &str) -> Watch {
        let mut watch = Watch::default();
        for (interest, _) in lock(&self.0).values() {
            watch.has_inbox |= *interest == Interest::Inbox;
            watch.has_device |= *interest == Interest::Device;
            let id = interest.id().filter(|id| id.machine() == Some(machine));
            let id = id.map(InterviewId::unqualified);
            watch.viewed.extend(id.clone().filter(|_| matches!(interest, Interest::Viewer(_))));
            watch.followed.extend(id);
        }
        watch
    }

    /// Wakes those who watch these interviews, or everything.
    pub fn wake(&self, ids: &BTreeSet<InterviewId>) {
        let is_concerned = |it: &&(Interest, Waker)| it.0.id().is_none_or(|id| ids.contains(id));
        let wakers: Vec<Waker> =
            lock(&self.0).values().filter(is_concerned).map(|it| it.1.clone()).collect();
        wakers.iter().for_each(|wake| wake());
    }
}
