//! An interview that this server awaits, during calls and between them.

use querent_core::Millis;
use querent_store::Asker;
use querent_tui::InterviewHandle;
use tokio::sync::oneshot;

use super::protocol::CallId;
use super::tools::Outcome;
use crate::alerts::Alert;
use crate::cli::Ui;
use crate::live::{Bookmark, Feed, Receipt};
use crate::session::Session;
use crate::settings::Settings;
use crate::surfaces::Form;
use crate::{console, now};

pub struct Held {
    pub session: Session,
    pub waiters: Vec<Waiter>,
    /// Another agent's interview is that agent's to announce and to await.
    pub is_own: bool,
    /// The person has said that they will come to an inbox.
    expects_inbox: bool,
    form: Form,
    /// A window that the person has closed stays closed.
    has_had_window: bool,
    alert: Option<Alert>,
}

/// A call that has yet to return.
pub struct Waiter {
    pub id: CallId,
    pub reply: oneshot::Sender<Outcome>,
    /// When it returns in any case.
    pub deadline: Millis,
    /// From when it returns if nobody is there to answer.
    pub alone_until: Millis,
    pub wants: Wants,
}

pub enum Wants {
    /// The result of an interview that is submitted whole, for this caller.
    Ending(Asker),
    /// To hear what became of its call on a live interview.
    Receipt(Receipt, Feed),
    News(Feed),
}

impl Held {
    pub fn new(session: Session, is_own: bool) -> Self {
        Self {
            session,
            waiters: Vec::new(),
            is_own,
            expects_inbox: false,
            form: Form::default(),
            has_had_window: false,
            alert: None,
        }
    }

    /// Once for its questions, however many calls wait for them in turn.
    pub fn raise_alert(&mut self, arguments: Option<&str>, settings: &Settings) {
        if self.is_own {
            Alert::follow(&mut self.alert, self.session.record(), arguments, settings);
        }
    }

    /// Opens the form, unless the person has an inbox open or has asked for one.
    pub fn reach_person(&mut self, settings: &Settings) {
        self.expects_inbox = settings.ui == Some(Ui::Inbox);
        if self.has_had_window || !Form::is_called_for(&self.session, settings) {
            return;
        }
        let is_attended = self.session.is_attended();
        match self.form.open(&mut self.session, &settings.web) {
            Ok(_) => self.has_had_window = !is_attended,
            Err(error) => console::warn(&format!("{error:#}")),
        }
    }

    /// Catches up with the store and lets the calls that are due return. Gives the ids of
    /// those that read something, each with how far.
    pub fn settle(&mut self) -> Vec<(CallId, Bookmark)> {
        // Judged before the tick, so that a submit just before the inbox closed is not missed.
        let is_alone = !self.expects_inbox && self.form.is_deserted(&self.session);
        self.session.tick();
        self.alert.take_if(|_| !self.session.interview().wants_person());
        // The next question of a live interview may need a window again.
        self.has_had_window &= self.session.interview().wants_person();
        let mut returned = Vec::new();
        for mut waiter in std::mem::take(&mut self.waiters) {
            if waiter.reply.is_closed() {
                continue;
            }
            match waiter.outcome(&self.session, is_alone) {
                Some((outcome, bookmark)) => {
                    let is_sent = waiter.reply.send(outcome).is_ok();
                    returned.extend(bookmark.filter(|_| is_sent).map(|it| (waiter.id, it)));
                }
                None => self.waiters.push(waiter),
            }
        }
        returned
    }

    pub fn is_needed(&self) -> bool {
        self.session.is_open() && (self.is_own || !self.waiters.is_empty())
    }

    pub fn next_tick(&self) -> Millis {
        self.waiters.iter().map(Waiter::due_at).fold(self.session.next_tick(), Millis::min)
    }
}

impl Waiter {
    /// What the call returns, if it is time.
    fn outcome(
        &mut self,
        session: &Session,
        is_alone: bool,
    ) -> Option<(Outcome, Option<Bookmark>)> {
        let wants_person = session.interview().wants_person();
        let is_alone = is_alone && wants_person;
        let is_due =
            !wants_person || now() >= self.deadline || (is_alone && now() >= self.alone_until);
        match &mut self.wants {
            Wants::Ending(caller) => is_due.then(|| {
                let bookmark = Bookmark::of_result(session, caller);
                (Outcome::result(session, is_alone), bookmark)
            }),
            Wants::Receipt(receipt, feed) => {
                Some(Outcome::receipt(receipt, feed, session, is_alone))
            }
            Wants::News(feed) => {
                let taken = if is_due { feed.drain(session) } else { feed.take(session) };
                let (mut bookmarks, news): (Vec<_>, Vec<_>) = taken.into_iter().unzip();
                (is_due || !news.is_empty())
                    .then(|| (Outcome::news(&news, session, is_alone), bookmarks.pop()))
            }
        }
    }

    fn due_at(&self) -> Millis {
        match &self.wants {
            Wants::News(feed) => feed.due_at().map_or(self.deadline, |at| at.min(self.deadline)),
            _ => self.deadline,
        }
    }
}
