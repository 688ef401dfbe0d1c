//! The browser form, as an asker opens it in place of a surface of its own.

use anyhow::Result;
use querent_core::Millis;
use querent_tui::InterviewHandle;

use crate::browser::{self, WayIn, Window};
use crate::cli::Ui;
use crate::now;
use crate::session::Session;
use crate::settings::{Settings, Web};

#[derive(Default)]
pub struct Form {
    /// By when its window should be up.
    due: Millis,
}

impl Form {
    /// Whether it is the way to reach the person: they chose it, or have a desktop and no inbox.
    pub fn is_called_for(session: &Session, settings: &Settings) -> bool {
        // An open page is not relied on, since it may be about to close.
        let lacks_inbox = || !session.is_attended() || browser::is_serving();
        session.interview().wants_person()
            && match settings.ui {
                Some(Ui::Browser) => true,
                Some(Ui::Inbox) => false,
                _ => browser::has_desktop() && lacks_inbox(),
            }
    }

    pub fn open(&mut self, session: &mut Session, web: &Web) -> Result<WayIn> {
        let way_in = browser::open(Some(session.id()), Window::IfNoneIsOpen, web)?;
        session.keep_serving(web);
        self.due = now() + browser::OPENING;
        Ok(way_in)
    }

    /// Whether nobody is there to answer, and no window is on its way.
    pub fn is_deserted(&self, session: &Session) -> bool {
        now() >= self.due && !session.is_attended()
    }
}
