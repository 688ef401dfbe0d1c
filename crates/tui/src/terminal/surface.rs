//! What the panel and plain prompts both do, once they have a terminal.

use anyhow::Result;
use querent_answering::Session;
use querent_system::events::Events;

use super::inbox_watcher::InboxWatcher;
use crate::inbox::{InboxAction, Item};

pub trait Surface {
    /// Asks until the interview ends or the person interrupts.
    fn ask(&mut self, session: &mut Session, events: &Events) -> Result<ExitReason>;

    /// Shows the inbox until the person chooses, or an interview comes up by itself.
    fn choose(&mut self, watcher: &mut InboxWatcher, events: &Events) -> Result<InboxAction>;

    /// Asks an interview of the inbox. If it is left open, the person went back to the list.
    fn ask_from_inbox(
        &mut self,
        session: &mut Session,
        from_inbox: FromInbox<'_>,
        events: &Events,
    ) -> Result<ExitReason>;

    /// Leaves a line in the terminal's history.
    fn say(&mut self, line: &str) -> Result<()>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExitReason {
    Left,
    /// Ctrl+C, or the end of input.
    Interrupted,
}

/// The inbox behind an interview that is on screen.
pub struct FromInbox<'a> {
    pub(super) watcher: &'a mut InboxWatcher,
    pub(super) item: &'a Item,
}

impl<'a> FromInbox<'a> {
    pub fn new(watcher: &'a mut InboxWatcher, item: &'a Item) -> Self {
        Self { watcher, item }
    }

    /// A live interview gives way when it runs out of questions, unless it was opened with none.
    pub(super) fn is_over(&self, session: &Session) -> bool {
        !self.item.is_resting && !session.interview().wants_person()
    }
}
