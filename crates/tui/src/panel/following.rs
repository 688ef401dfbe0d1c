//! Keeping up with what the agent, a model and other surfaces do, without taking anyone's keys.

use std::sync::Arc;

use querent_core::live::Closing;
use querent_core::{Interview, Millis, Question};

use super::{Aid, Layer, Page, Panel, Purpose, Row, first_row};
use crate::{Arming, InterviewHandle, Tone, course};

/// How long after a key the person may still be in the middle of something.
const QUIET: Millis = 1500;

#[derive(Default)]
pub(super) struct Watch {
    now: Millis,
    /// This page's question as last seen, with its version.
    wording: Option<(u32, Arc<Question>)>,
    /// Whether the question changed under an answer that was being typed.
    pub is_unread: bool,
    /// How many questions there were when the panel last looked.
    known: usize,
    /// Of the questions that there were at the first press of "accept all".
    pub question_versions: Vec<u32>,
    /// Whether to go to the next open question unasked. Not from a page that the person chose
    /// although nothing was open on it.
    pub follows: bool,
    /// The last key, unless it finished something.
    pub key_at: Option<Millis>,
    /// The drafts that the review has shown as not confirmed.
    left_behind: Vec<usize>,
}

impl Panel {
    pub(crate) fn catch_up(&mut self, desk: &dyn InterviewHandle, now: Millis) {
        let interview = desk.interview();
        self.watch.now = now;
        self.follow_wording(interview);
        self.follow_help(desk);
        if interview.is_live() {
            self.follow_open_questions(interview);
        } else if self.position().is_some_and(|at| !interview.asked().contains(&at)) {
            self.open(course::after(self.page, interview), interview);
        }
        self.adopt_stored_text(interview);
        if self.page == Page::Review && !interview.is_live() {
            self.stop_at_new_drafts(interview);
        }
        self.watch.known = interview.entries.len();
    }

    /// Starts to watch the page that was just opened.
    pub(super) fn watch_page(&mut self, interview: &Interview) {
        self.watch.wording = self.wording(interview);
        self.watch.is_unread = false;
        self.watch.follows = course::is_at_front(self.page, interview);
        self.watch.left_behind.clear();
    }

    /// Goes where an answer led. A question that came with that very answer waits for quiet.
    pub(super) fn arrive(&mut self, page: Page, interview: &Interview) {
        self.watch.key_at = None;
        let left = self.position();
        self.open(page, interview);
        // Whoever has declined the plan finds the way back to it under the cursor.
        if page == Page::Review && interview.closing() == Closing::Declined {
            left.into_iter().for_each(|position| self.highlight(Row::Summary(position)));
        }
        if self.position().is_some_and(|position| position >= self.watch.known) {
            self.rearm(false);
        }
    }

    fn follow_open_questions(&mut self, interview: &Interview) {
        let Watch { now, key_at, .. } = self.watch;
        let is_busy = !matches!(self.layer, Layer::None)
            || key_at.is_some_and(|at| (0..QUIET).contains(&(now - at)));
        if course::is_at_front(self.page, interview) {
            self.watch.follows = true;
        } else if self.watch.follows && !is_busy {
            if let Some(entry) = self.entry(interview)
                && let Some(why) = self.position().and_then(|at| course::caveat(interview, at))
                && !entry.response.flags.ours
            {
                self.notice = Some((Tone::Muted, format!("“{}” · {why}", entry.question.name())));
            }
            self.open(course::after(self.page, interview), interview);
            if self.page != Page::Review {
                self.rearm(false);
            }
        }
    }

    /// What is being typed stays where it is. A highlight stays only on the same option.
    pub(super) fn follow_wording(&mut self, interview: &Interview) {
        let wording = self.wording(interview);
        let earlier = std::mem::replace(&mut self.watch.wording, wording);
        let (Some(entry), Some((question_version, old))) = (self.entry(interview), earlier) else {
            return;
        };
        if question_version == entry.response.draft.question_version {
            return;
        }
        let new = &entry.question;
        let is_kept = |at: usize| {
            let pair = old.choices().get(at).zip(new.choices().get(at));
            pair.is_some_and(|(old, new)| old.value == new.value)
        };
        let has_choices = new.kind.has_choices();
        let was_typing = matches!(self.layer, Layer::Typing(..));
        self.is_field = entry.takes_answer() && !has_choices;
        match &mut self.layer {
            Layer::Typing(Purpose::WordsFor(at), _)
                if is_kept(*at) && new.requires_text(&[*at]) =>
            {
                self.watch.is_unread = true;
            }
            Layer::Typing(purpose @ (Purpose::Words | Purpose::WordsFor(_)), _)
                if self.is_field || has_choices && new.allow_other =>
            {
                (*purpose, self.cursor) = (Purpose::Words, Some(Row::Words));
                self.watch.is_unread = true;
            }
            Layer::Typing(Purpose::Note, _) if entry.takes_answer() => {}
            Layer::Typing(Purpose::WholeNote, _) => {}
            Layer::Aid(Aid::Asking(at)) if is_kept(*at) => {}
            _ => {
                self.set_layer(Layer::None);
                self.rearm(was_typing);
            }
        }
        self.filter.clear();
        let stays = |row: Row| match row {
            Row::Choice(at) => is_kept(at),
            _ => self.rows(interview).contains(&row),
        };
        if !self.cursor.is_some_and(stays) {
            self.cursor = first_row(entry);
        }
        self.notice = Some((Tone::Warning, "This question has changed.".into()));
    }

    fn wording(&self, interview: &Interview) -> Option<(u32, Arc<Question>)> {
        self.entry(interview)
            .map(|entry| (entry.response.draft.question_version, entry.question.clone()))
    }

    /// Enter must not send while something entered would be left behind unnoticed.
    fn stop_at_new_drafts(&mut self, interview: &Interview) {
        let mut unconfirmed = interview.asked();
        unconfirmed.retain(|at| interview.entries[*at].has_unconfirmed_draft());
        if let Some(new) = unconfirmed.iter().find(|at| !self.watch.left_behind.contains(at)) {
            self.cursor = Some(Row::Summary(*new));
        } else if self.cursor.is_none_or(|row| !self.rows(interview).contains(&row)) {
            self.cursor = Some(Row::Submit);
        }
        self.watch.left_behind = unconfirmed;
    }

    /// A longer wait that the host has set stays.
    fn rearm(&mut self, was_typing: bool) {
        let now = self.watch.now;
        if self.arming.ready_at(now).is_none() {
            self.arming = Arming::new(now, was_typing.then_some(now));
            self.early_text.clear();
        }
    }
}
