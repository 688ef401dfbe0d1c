//! Whether there is a panel for pi to show, or it has been put away.

use querent_answering::Session;
use querent_core::EventNumber;
use querent_core::live::PlanConfirmation;

#[derive(Default)]
pub struct Visibility {
    pub is_hidden: bool,
    /// Whether the form stands in for the panel.
    pub is_in_form: bool,
    /// The open questions of a live interview, each with its version, as of this event.
    seen: Option<(EventNumber, Vec<(usize, u32)>)>,
    /// A live interview has run out of questions, and the panel has yet to go.
    has_run_out: bool,
}

impl Visibility {
    pub fn is_of_live(&self) -> bool {
        self.seen.is_some()
    }

    /// Brings a hidden panel back, and says whether there was one.
    pub fn reveal(&mut self) -> bool {
        !self.is_in_form && std::mem::take(&mut self.is_hidden)
    }

    /// The panel steps aside while the form has the questions, and comes back if that goes.
    pub fn follow_form(&mut self, is_in_form: bool) {
        let was_in_form = std::mem::replace(&mut self.is_in_form, is_in_form);
        self.is_hidden |= is_in_form && !was_in_form;
        if was_in_form {
            self.reveal();
        }
    }

    /// For another interview. Hiding a blocking one hides those that wait behind it too.
    pub fn turn_to(&mut self, next: Option<&Session>) {
        let was_live = self.seen.take().is_some();
        let is_blocking = next.is_some_and(|next| !next.interview().is_live());
        self.is_hidden &= next.is_some() && (self.is_in_form || is_blocking && !was_live);
        self.has_run_out = false;
    }

    /// A live interview shows for a new question, and hides when none is open, but never under
    /// the hands of someone who `is_busy` in it. Says whether the panel has come back.
    pub fn follow_live(&mut self, session: &Session, is_busy: bool) -> bool {
        let (interview, event) = (session.interview(), session.record().last_event);
        if !interview.is_live() {
            return false;
        }
        let mut has_new = false;
        // Going past an `info` is no event.
        let has_open = self.seen.as_ref().map(|(seen, open)| (*seen, !open.is_empty()));
        if has_open != Some((event, interview.wants_person())) {
            let question_version =
                |at: usize| (at, interview.entries[at].response.draft.question_version);
            let open: Vec<_> =
                interview.open_questions().into_iter().map(question_version).collect();
            let (_, earlier) = self.seen.take().unwrap_or_default();
            has_new = open.iter().any(|question| !earlier.contains(question));
            // Whoever declines the plan has more to say.
            let has_declined =
                !earlier.is_empty() && interview.plan_confirmation() == PlanConfirmation::Declined;
            self.has_run_out = open.is_empty() && !has_declined;
            self.seen = Some((event, open));
        }
        if self.has_run_out && !is_busy {
            (self.is_hidden, self.has_run_out) = (true, false);
        }
        has_new && self.reveal()
    }
}
