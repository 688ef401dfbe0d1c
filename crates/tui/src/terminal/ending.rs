//! What the person is told when an interview leaves the screen.

use querent_answering::{InterviewId, Session};
use querent_core::{Interview, Millis, State, Via};

use crate::unsent;

pub(super) const SECRET_CUT_SHORT: &str =
    "The question has closed, so the rest of the secret is thrown away. Press Enter.";
/// How long a pause shows that no more of that secret is coming.
pub(super) const SECRET_PAUSE: Millis = 5000;

/// Whether it ended unanswered by none of this person's doing, so that they may not have noticed.
pub(super) fn has_closed_by_itself(session: &Session) -> bool {
    match session.interview().state {
        State::TimedOut => true,
        State::Submitted(_) => false,
        _ => session.ended_elsewhere(),
    }
}

/// How it ended, in one line. `elsewhere` is whether another process ended it.
pub fn ending_line(interview: &Interview, elsewhere: bool) -> String {
    if interview.corrects().is_some() && !matches!(interview.state, State::Submitted(_)) {
        return "Not corrected: what you sent before stands.".to_owned();
    }
    let how = match (interview.state, elsewhere) {
        _ if interview.corrects().is_some() => return "Saved.".to_owned(),
        (State::Submitted(Via::Browser), _) => "Submitted in the browser",
        (State::Submitted(Via::Host), _) => "Answered in the agent's own dialog",
        (State::Submitted(Via::Cli), _) => "Submitted by a script",
        (State::Submitted(Via::Terminal), true) => "Submitted in another terminal",
        (State::Submitted(Via::Terminal), false) => "Sent",
        (State::Cancelled, true) => "Cancelled elsewhere",
        (State::Cancelled, false) => "Cancelled",
        (State::TimedOut, _) => "Timed out",
        (State::TakenOver, _) => "Asked again by another agent",
        (State::Open, _) => "Left open",
    };
    format!("{how}: {}", interview.shown_name())
}

/// Says where to find what was entered and not sent, if there is any.
pub fn unsent_input_line(id: &InterviewId, interview: &Interview) -> Option<String> {
    let is_unsent = matches!(interview.state, State::Cancelled | State::TimedOut);
    (is_unsent && interview.has_input())
        .then(|| format!("What you entered is kept: `querent inbox {id}` reopens it."))
}

/// What was entered and not sent, where the person will not come back to it: after a submit, and in
/// a live interview that has nothing open. Any other interview is reopened with its drafts.
pub fn unsent_lines(interview: &Interview) -> Vec<String> {
    let is_resting = interview.is_open() && !interview.wants_person();
    if !is_resting && !matches!(interview.state, State::Submitted(_)) {
        return if interview.is_open() { Vec::new() } else { interview.secrets_left() };
    }
    unsent::left_behind(interview)
}

/// [`unsent_lines`], or all that was entered if the store does not have it.
pub(super) fn unsent_or_unsaved_lines(session: &mut Session) -> Vec<String> {
    session.save_drafts();
    let interview = session.interview();
    if session.warning().is_none() || matches!(interview.state, State::Submitted(_)) {
        return unsent_lines(interview);
    }
    let entered = Interview { state: State::Cancelled, ..interview.clone() }.unsent();
    [unsent::sentences(&entered, interview), interview.secrets_left()].concat()
}
