//! One interview in the bridge's queue, and the calls that wait for it.

use querent_core::formats::{Outcome, Unasked};
use querent_core::live::News;
use querent_core::{Format, Millis, Report, Status};
use querent_store::{Asker, Presence, Role};
use querent_tui::InterviewHandle;

use super::lending::Lending;
use super::protocol::{Details, FromBridge};
use super::{grill, transcript};
use crate::hosts::images;
use crate::live::{Bookmark, Feed, Receipt, Told};
use crate::session::{Session, Wake};
use crate::settings::Web;
use crate::surfaces::Form;
use crate::{browser, console};

const FOLLOW_UP: &str = "The answers will reach you as a message; do not ask again.";
const STOPPED: &str = "Cancelled: the run was stopped before the person answered. \
    Nothing was chosen; do not assume an answer.";

pub struct Open {
    pub session: Session,
    /// The tool calls that wait for it, each with the format of its tool.
    pub calls: Vec<(u32, Format)>,
    /// The latest call as the model wrote it.
    pub arguments: Option<String>,
    /// The form's address without its token, once it was opened.
    pub url: String,
    /// Set while the form stands in for the panel.
    form: Option<Form>,
    /// Set for a live interview.
    feed: Option<Feed>,
    pub called_at: Millis,
    pub lending: Lending,
    _lender: Option<Presence>,
}

impl Open {
    /// `lender` wakes a bridge that lends pi's models.
    pub fn new(
        session: Session,
        reader: &Asker,
        lender: Option<impl Wake>,
    ) -> anyhow::Result<Self> {
        let feed = session.interview().is_live().then(|| Feed::open(&session, reader));
        Ok(Self {
            calls: Vec::new(),
            arguments: None,
            url: String::new(),
            form: None,
            feed: feed.transpose()?,
            called_at: session.record().created_at,
            lending: Lending::default(),
            _lender: lender.map(|wake| session.store().announce(Role::Lender(session.id()), wake)),
            session,
        })
    }

    pub fn is_live(&self) -> bool {
        self.feed.is_some()
    }

    pub fn is_grill(&self) -> bool {
        self.session.is_open() && self.session.interview().idea().is_some()
    }

    pub fn next_tick(&self) -> Millis {
        self.feed.iter().filter_map(Feed::due_at).fold(self.session.next_tick(), Millis::min)
    }

    /// Asks in the browser instead of the panel, if one can be opened.
    pub fn move_to_form(&mut self, web: &Web) -> anyhow::Result<()> {
        let is_stored = self.session.warning().is_none();
        if browser::can_open_window() && is_stored && self.session.is_open() {
            let mut form = Form::default();
            self.url = form.open(&mut self.session, web)?.address();
            self.form = Some(form);
        }
        Ok(())
    }

    pub fn is_in_form(&self) -> bool {
        self.form.is_some()
    }

    /// Gives the form up if its window never came, or was closed.
    pub fn check_form(&mut self) {
        self.form.take_if(|form| form.is_deserted(&self.session));
    }

    /// Lets every waiting call return with this report.
    pub fn release(&mut self, report: &Report) -> Vec<FromBridge> {
        // With nobody there, the run is likely over before any answer comes.
        let follow_up = match report.status {
            Status::Unavailable => console::how_to_collect(&report.id),
            _ => FOLLOW_UP.to_owned(),
        };
        let calls = std::mem::take(&mut self.calls);
        let outcome = self.outcome(report, &follow_up);
        let returned = |(call, format): (u32, Format)| FromBridge::Returned {
            call,
            text: format.text(outcome),
            images: images(&report.answers),
            is_error: false,
            details: transcript::result(&self.session, report),
            shaped: (format != Format::Native).then(|| format.details(outcome)),
        };
        calls.into_iter().map(returned).collect()
    }

    /// Lets every waiting call return because the run was aborted.
    pub fn stop(&mut self) -> Vec<FromBridge> {
        let returned = |(call, format): (u32, Format)| {
            let shaped = (format != Format::Native).then(|| format.unasked(Unasked::Aborted));
            FromBridge::Returned {
                call,
                text: format.unasked_text(Unasked::Aborted).unwrap_or_else(|| STOPPED.to_owned()),
                images: Vec::new(),
                is_error: false,
                details: transcript::stopped(&self.session),
                shaped,
            }
        };
        self.calls.drain(..).map(returned).collect()
    }

    /// The ending as a message, for when no call waits for it any more.
    pub fn message(&self, report: &Report, wakes: bool) -> FromBridge {
        let format = self.session.interview().meta.format;
        let tool = format.tool_name().unwrap_or(querent_core::tool::NAME);
        let text = format.text(self.outcome(report, FOLLOW_UP));
        FromBridge::Message {
            text: format!("About your earlier {tool} call (id {}):\n{text}", report.id),
            images: images(&report.answers),
            wakes,
            details: transcript::result(&self.session, report),
            shaped: None,
        }
    }

    /// What a call on a live interview returns, at once.
    pub fn receipt(&mut self, call: u32, format: Format, receipt: &Receipt) -> FromBridge {
        let session = &self.session;
        let shape = || session.store().grill_result(session.record(), &receipt.report(session));
        let Told { text, images, .. } = receipt.tell(session, self.feed.as_mut(), FOLLOW_UP);
        FromBridge::Returned {
            call,
            text,
            images,
            is_error: false,
            details: transcript::receipt(session, receipt),
            shaped: (format == Format::Grill).then(shape),
        }
    }

    /// What has happened in a live interview since the model last heard, if that is due.
    pub fn news(&mut self, may_wake: bool) -> Vec<FromBridge> {
        let (session, Some(feed)) = (&self.session, &mut self.feed) else { return Vec::new() };
        let message = |(bookmark, news): (Bookmark, News)| FromBridge::Message {
            images: images(news.answers()),
            wakes: may_wake && news != News::Ended,
            details: Details {
                receipt: Some(format!("{}@{}", session.id(), bookmark.through)),
                ..transcript::news(session, &news)
            },
            shaped: Some(grill::shape(&news, session)),
            text: News::all_to_text(&[news], session.id(), session.interview()),
        };
        let taken = if session.is_open() { feed.take(session) } else { feed.drain(session) };
        taken.into_iter().map(message).collect()
    }

    fn outcome<'a>(&'a self, report: &'a Report, follow_up: &'a str) -> Outcome<'a> {
        Outcome { report, interview: self.session.interview(), follow_up, url: &self.url }
    }
}

/// What a call returns that could not be asked.
pub fn refused(call: u32, format: Format, error: &anyhow::Error) -> FromBridge {
    let text = format!("{error:#}");
    FromBridge::Returned {
        call,
        images: Vec::new(),
        is_error: true,
        details: transcript::failure(error),
        shaped: (format != Format::Native).then(|| format.unasked(Unasked::Failed(&text))),
        text,
    }
}
