//! An interview that this server awaits, during calls and between them.

use querent_core::Millis;
use tokio::sync::oneshot;

use super::protocol::CallId;
use super::tools::Outcome;
use crate::browser::{self, Window};
use crate::cli::Ui;
use crate::session::Session;
use crate::settings::Settings;
use crate::{console, now};

pub struct Held {
    pub session: Session,
    pub waiters: Vec<Waiter>,
    /// Looking at another agent's interview must not keep the answers from that agent.
    pub is_own: bool,
    /// Until when somebody is expected, though no surface is open yet.
    expected_until: Millis,
    /// A window that the person has closed stays closed.
    has_had_window: bool,
}

/// A call that has yet to return.
pub struct Waiter {
    pub id: CallId,
    pub reply: oneshot::Sender<Outcome>,
    /// When it returns in any case.
    pub deadline: Millis,
    /// From when it returns if nobody is there to answer.
    pub alone_until: Millis,
    /// Whether the model means to wait for the answers.
    pub is_waiting: bool,
}

impl Held {
    pub fn new(session: Session, is_own: bool) -> Self {
        Self { session, waiters: Vec::new(), is_own, expected_until: 0, has_had_window: false }
    }

    /// Opens the form, unless the person has an inbox open or has asked for one.
    pub fn reach_person(&mut self, settings: &Settings) {
        if settings.ui == Some(Ui::Inbox) {
            self.expected_until = Millis::MAX;
            return;
        }
        let is_attended = self.session.is_attended();
        let can_open = browser::has_desktop() || settings.ui == Some(Ui::Browser);
        // An open page is not relied on, since it may be about to close.
        let needs_form = || !is_attended || browser::is_serving();
        if !can_open || self.has_had_window || !self.session.is_open() || !needs_form() {
            return;
        }
        match browser::open(Some(self.session.id()), Window::IfNoneIsOpen, &settings.web) {
            Ok(_) => {
                self.session.keep_serving(&settings.web);
                self.expected_until = now() + browser::OPENING;
                self.has_had_window = !is_attended;
            }
            Err(error) => console::warn(&format!("{error:#}")),
        }
    }

    /// Catches up with the store and lets the calls that are due return. Gives their ids.
    pub fn settle(&mut self) -> Vec<CallId> {
        self.waiters.retain(|waiter| !waiter.reply.is_closed());
        // Judged before the tick, so that a submit just before the inbox closed is not missed.
        let is_alone = now() >= self.expected_until && !self.session.is_attended();
        self.session.tick();
        let is_open = self.session.is_open();
        let is_due = |waiter: &mut Waiter| {
            !is_open || now() >= waiter.deadline || (is_alone && now() >= waiter.alone_until)
        };
        let release = |waiter: Waiter| {
            let report = self.session.report();
            let report = if is_open && is_alone { report.unavailable() } else { report };
            waiter.reply.send(Outcome::of(&report, waiter.is_waiting)).ok().map(|()| waiter.id)
        };
        self.waiters.extract_if(.., is_due).filter_map(release).collect()
    }

    pub fn is_needed(&self) -> bool {
        self.session.is_open() && (self.is_own || !self.waiters.is_empty())
    }

    pub fn next_tick(&self) -> Millis {
        let deadlines = self.waiters.iter().map(|waiter| waiter.deadline);
        deadlines.fold(self.session.next_tick(), Millis::min)
    }
}
