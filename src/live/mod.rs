//! The agent's side of a live interview, the same on every host.

mod feed;
pub mod grill;

use anyhow::Result;
use querent_core::{Call, Interview, Report, live};
use querent_store::{Asker, Error};
use querent_tui::Desk;

pub use self::feed::{Bookmark, Feed};
use crate::session::{Session, Wake};
use crate::settings::Settings;
use crate::{folders, now};

/// What one call did to a live interview. Such a call returns at once.
pub struct Receipt {
    /// The ids of its questions.
    pub asked: Vec<String>,
    pub repairs: Vec<String>,
}

/// Starts, joins or adds to the interview that a call is for. With `asks_itself`, this process has
/// a surface, and can ask even if the store cannot be used.
pub fn take(
    call: Call,
    asker: &Asker,
    asks_itself: bool,
    settings: &Settings,
    wake: impl Wake,
) -> Result<(Session, Option<Receipt>)> {
    let Some(id) = &call.request.interview else {
        let interview = Interview::new(call, settings.policy, now());
        let receipt = interview.is_live().then(|| Receipt {
            asked: interview.entries.iter().map(|entry| entry.question.id.clone()).collect(),
            repairs: interview.brief.repairs.clone(),
        });
        return Ok((Session::ask(asker, interview, asks_itself, settings, wake)?, receipt));
    };
    let store = folders::open_store()?;
    let (record, asked) = match store.amend(id, &call.request, &settings.converge_keywords, now()) {
        Err(Error::Refused(refusal)) => return Err(refusal.into()),
        amended => amended?,
    };
    let session = Session::collect(store, record, settings, wake);
    if call.request.plan.is_some() {
        // The receipt tells this agent of the ending.
        Bookmark::at_end(&session, asker).keep(session.store(), session.record());
        session.keep_copies();
    }
    Ok((session, Some(Receipt { asked, repairs: call.repairs })))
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
