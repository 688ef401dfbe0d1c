//! The agent's side of a live interview, the same on every host.

mod feed;
pub mod grill;

use querent_core::{Report, live};
use querent_tui::Desk;

pub use self::feed::{Bookmark, Feed};
use crate::session::Session;

/// What one call did to a live interview. Such a call returns at once.
pub struct Receipt {
    /// The ids of its questions.
    pub asked: Vec<String>,
    pub withdrawn: Vec<String>,
    pub repairs: Vec<String>,
    /// Whether it brought the plan.
    pub ends: bool,
}

impl Receipt {
    /// What the model reads. `follow_up` says how the answers will come.
    pub fn text(&self, session: &Session, follow_up: &str) -> String {
        live::receipt(session.id(), session.interview(), (&self.asked, &self.repairs), follow_up)
    }

    pub fn report(&self, session: &Session) -> Report {
        Report { asked: self.asked.clone(), repairs: self.repairs.clone(), ..session.report() }
    }
}
