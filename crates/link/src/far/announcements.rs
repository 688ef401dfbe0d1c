//! Making the near side's surfaces count on this machine.

use std::collections::BTreeMap;
use std::sync::Arc;

use querent_answering::{Answering, InterviewId, Role, Subscription};

use crate::wire::{Watch, is_valid_id};

#[derive(Default)]
pub struct Announcements {
    inbox: Option<Subscription>,
    device: Option<Subscription>,
    viewers: BTreeMap<InterviewId, Subscription>,
}

impl Announcements {
    /// Those that go on are kept. An asker that looked while one was being replaced could miss both
    /// the old and the new, and give up on the person.
    pub fn update(&mut self, api: &dyn Answering, watch: &Watch) {
        let announce = |role: Role<'_>| api.watch(role, Arc::new(|| {}));
        let kept = |old: Option<Subscription>, role| old.unwrap_or_else(|| announce(role));
        let mut old = std::mem::take(self);
        self.inbox = watch.has_inbox.then(|| kept(old.inbox.take(), Role::Inbox));
        self.device = watch.has_device.then(|| kept(old.device.take(), Role::Device));
        for id in watch.viewed.iter().filter(|id| is_valid_id(id)) {
            self.viewers.insert(id.clone(), kept(old.viewers.remove(id), Role::Viewer(id)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.inbox.is_none() && self.device.is_none() && self.viewers.is_empty()
    }
}
