//! The agent's side of a live interview, the same on every host.

mod feed;
pub mod grill;

use querent_core::live::News;
use querent_core::{Report, live};
use querent_tui::InterviewHandle;

pub use self::feed::{Bookmark, Feed};
use crate::hosts::{Image, images};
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

/// A receipt as the model reads it.
pub struct Told {
    pub text: String,
    pub images: Vec<Image>,
    /// To keep once the model has it.
    pub bookmark: Option<Bookmark>,
}

impl Receipt {
    /// `follow_up` says how the answers will come. No news can follow the plan, so what is left in
    /// `feed` goes with it.
    pub fn tell(&self, session: &Session, feed: Option<&mut Feed>, follow_up: &str) -> Told {
        let left = feed.filter(|_| self.ends).map(|feed| feed.drain(session)).unwrap_or_default();
        let (mut bookmarks, missed): (Vec<_>, Vec<_>) = left.into_iter().unzip();
        let (interview, done) = (session.interview(), (&self.asked[..], &self.repairs[..]));
        let mut text = live::receipt(session.id(), interview, done, follow_up);
        text.extend(News::missed_by_plan(&missed, interview).map(|it| format!("\n\n{it}")));
        let images = missed.iter().flat_map(|news| images(news.answers())).collect();
        Told { text, images, bookmark: bookmarks.pop() }
    }

    pub fn report(&self, session: &Session) -> Report {
        Report { asked: self.asked.clone(), repairs: self.repairs.clone(), ..session.report() }
    }
}
