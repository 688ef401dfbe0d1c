//! Going back to an interview that has ended, and saying whether its agent has heard.

use querent_core::{Edit, Interview, Millis, State, Via, text};

use crate::api::{Answering, CorrectionDelivery, Role};
use crate::asker::AskerKind;
use crate::error::Result;
use crate::record::{InterviewId, Record};

/// What the person is told when an interview is forgotten while they have it open.
pub const FORGOTTEN: &str = "This interview has been forgotten, so nothing more was sent.";

/// Why `amend` does not open this interview. If it did, leaving would cancel the interview itself.
pub fn why_not_correctable(interview: &Interview) -> Option<&'static str> {
    match interview.state {
        _ if interview.corrects().is_some() => None,
        State::Submitted(_) => None,
        State::Open if interview.is_live() => Some("is still open, so just answer again"),
        State::Open => Some("is not sent yet"),
        _ => Some("was closed without a submit"),
    }
}

/// The open interview in which the person changes this one: a copy to correct if it was sent, and
/// otherwise the interview itself.
pub fn open_again(api: &dyn Answering, id: &InterviewId, via: Via, now: Millis) -> Result<Record> {
    let mut record = api.read(id)?;
    match (record.interview.state, record.interview.corrects()) {
        (State::Submitted(_), original) => {
            api.start_correction(&original.map_or(id.clone(), InterviewId::from), now)
        }
        _ => api.edit(&mut record, &[Edit::Reopen], &via.into(), now).map(|()| record),
    }
}

/// Whether an agent has a correction, or answers that were sent after it had stopped waiting.
#[derive(Debug, Clone, PartialEq)]
pub struct DeliveryNotice {
    pub text: String,
    /// Whether it is likely to have them in a moment, so that it is worth looking again.
    pub is_imminent: bool,
}

/// `None` if there is nothing to say: `record` is not submitted, or its asker was there to take it.
pub fn delivery_notice(api: &dyn Answering, record: &Record) -> Result<Option<DeliveryNotice>> {
    let notice = |text: String, is_imminent| Ok(Some(DeliveryNotice { text, is_imminent }));
    let (asker, is_pi) = (&record.asker.id, record.asker.id.kind == AskerKind::Extension);
    let agent = text::one_line(&text::clean(&asker.host));
    let later = format!("{agent} has not heard yet. It is told as soon as that session runs.");
    if !matches!(record.interview.state, State::Submitted(_)) {
        return Ok(None);
    }
    let Some(corrects) = &record.interview.meta.corrects else {
        let is_script = matches!(asker.kind, AskerKind::Script | AskerKind::NamedScript);
        // In this order, since an asker marks the answers as read before it stops waiting.
        let is_unheard = (is_pi || is_script && !record.interview.is_from_script())
            && !api.is_present(Role::Asker(&record.id))
            && !api.read(&record.id)?.is_delivered();
        let id = record.id.unqualified();
        return match (is_unheard, is_pi) {
            (false, _) => Ok(None),
            (true, true) => notice(later, true),
            (true, false) => notice(
                format!("Its agent is not waiting. `querent wait {id}` gives it the answers."),
                false,
            ),
        };
    };
    if !corrects.has_changed {
        return notice("Nothing was changed, so nothing was sent.".into(), false);
    }
    let id = InterviewId::from(corrects.interview.as_str());
    let own_id = id.unqualified();
    let collect = match asker.kind {
        AskerKind::Mcp => format!("call wait_for_answers with the id {own_id}"),
        _ => format!("run `querent wait {own_id}`"),
    };
    let tell = format!("Tell its agent to {collect}, which gives the corrected answers.");
    let text = match api.correction_delivery(&id)? {
        CorrectionDelivery::Delivered => format!("{agent} has the correction."),
        CorrectionDelivery::Due if is_pi => return notice(later, true),
        CorrectionDelivery::Due => format!(
            "{agent} has not heard yet. It gets the correction with its next result from Querent \
             in that conversation, so tell it yourself if that cannot wait."
        ),
        CorrectionDelivery::Uncollected => {
            format!("{agent} has not collected the answers yet. {tell}")
        }
        CorrectionDelivery::AskerGone if asker.kind == AskerKind::Mcp => format!(
            "{agent} has not heard, and the session that asked is no longer connected. {tell}"
        ),
        CorrectionDelivery::AskerGone => {
            format!("The command that asked has not heard, and cannot be reached. {tell}")
        }
    };
    notice(text, false)
}
