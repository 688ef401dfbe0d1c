//! Numbered names that a process holds for as long as it lives.

use std::collections::HashSet;

use crate::error::Result;
use crate::presence::{Presence, PresenceDir};
use crate::store::Store;

impl Store {
    /// Takes the first of the names `{group}-0`, `{group}-1` and so on that no living process has.
    pub fn take_slot(&self, group: &str) -> Result<(String, Presence)> {
        let slots = self.slots();
        // Under the write lock, so that two processes cannot take the same one.
        self.write(|_| {
            let taken: HashSet<String> = slots.names_starting_with(&format!("{group}-")).collect();
            let mut names = (0..).map(|number: u32| format!("{group}-{number}"));
            let name = names.find(|name| !taken.contains(name)).expect("the names do not end");
            let presence = slots.announce_as(&format!("{name}-"), None);
            Ok((name, presence))
        })
    }

    /// Whether a living process has this name from [`Store::take_slot`].
    pub fn is_slot_taken(&self, name: &str) -> bool {
        self.slots().names_starting_with(&format!("{name}-")).next().is_some()
    }

    /// Whether this is a name from [`Store::take_slot`] whose process has ended.
    pub(crate) fn is_slot_left(&self, name: &str) -> bool {
        let is_slot = name.rsplit_once('-').is_some_and(|(_, end)| end.parse::<u16>().is_ok());
        is_slot && !self.is_slot_taken(name)
    }

    /// A folder of their own, since every write lists the other one.
    fn slots(&self) -> PresenceDir {
        self.folder().map(|folder| PresenceDir::at(folder.join("slots"))).unwrap_or_default()
    }
}
