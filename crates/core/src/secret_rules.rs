//! What a secret question takes, and what becomes of a secret that was saved.

use crate::secret::{GivenSecret, SavedSecret, SecretReport};
use crate::{Answer, Draft, Edit, Entry, Event, Interview, Kind, Question, RuleError, State};

impl GivenSecret<'_> {
    /// The edit that goes with writing it.
    pub fn edit(&self, saved: SavedSecret) -> Result<Edit, RuleError> {
        if self.value.expose().trim().is_empty() {
            return Err(RuleError::Empty);
        }
        let (question, question_version) = (self.question.to_owned(), self.question_version);
        Ok(Edit::SaveSecret { question, question_version, saved })
    }
}

impl Question {
    pub fn is_secret(&self) -> bool {
        self.kind == Kind::Secret
    }

    pub(crate) fn check_secret(&self, draft: &Draft) -> Result<Answer, RuleError> {
        match &draft.secret {
            _ if !draft.text.is_empty() => Err(RuleError::OnlySecret),
            None => Err(RuleError::Empty),
            secret => Ok(Answer { secret: secret.clone(), ..Answer::default() }),
        }
    }
}

impl Entry {
    pub(crate) fn answered_secret(&self) -> Option<&SavedSecret> {
        self.answer()?.secret.as_deref()
    }
}

impl Interview {
    /// A secret question stores no text and no image, since either could hold the value.
    pub(crate) fn require_no_text_on_secret(&self, edit: &Edit) -> Result<(), RuleError> {
        let entry = edit.question().and_then(|id| self.position(id)).map(|at| &self.entries[at]);
        let Some(Entry { response, .. }) = entry.filter(|it| it.question.is_secret()) else {
            return Ok(());
        };
        let is_refused = match edit {
            // Text for the question that this one replaced is set aside as usual.
            Edit::Type { text, question_version, .. } => {
                !text.is_empty() && *question_version >= response.options_since
            }
            Edit::Note { text, .. } | Edit::TypePath { text, .. } => !text.is_empty(),
            Edit::SendNoteText { text, .. } => *text != response.note,
            Edit::Nudge { .. } | Edit::Attach { .. } | Edit::StartUpload { .. } => true,
            _ => false,
        };
        if is_refused { Err(RuleError::OnlySecret) } else { Ok(()) }
    }

    /// A sentence for each secret that is in its file although it is no answer. While the interview
    /// is open, those that a submit would leave so.
    pub fn secrets_left(&self) -> Vec<String> {
        let saved = self.entries.iter().enumerate();
        let saved =
            saved.filter_map(|(at, entry)| Some((at, entry.response.draft.secret.as_deref()?)));
        let sends = self.is_live() || matches!(self.state, State::Open | State::Submitted(_));
        let is_left = |(at, saved): &(usize, &SavedSecret)| {
            let answer = match self.sent_entry(*at) {
                _ if sends => Some(&self.entries[*at]).filter(|_| self.asked().contains(at)),
                sent_before => sent_before,
            };
            answer.and_then(Entry::answered_secret) != Some(saved)
        };
        let sentence = |(_, saved): (usize, &SavedSecret)| {
            let words = SecretReport::from(saved).in_words();
            format!("The secret {words}, stays there although it is not sent as an answer.")
        };
        saved.filter(is_left).map(sentence).collect()
    }

    pub fn has_saved_secret(&self) -> bool {
        self.entries.iter().any(|entry| entry.response.draft.secret.is_some())
    }

    /// Asks again for a secret whose file has expired before the asker was told of it.
    pub fn expire_secret(&mut self, is_expired: impl Fn(&SavedSecret) -> bool) -> Vec<Event> {
        let mut events = Vec::new();
        if self.is_live() || self.corrects().is_some() || matches!(self.state, State::Submitted(_))
        {
            return events;
        }
        for entry in &mut self.entries {
            if entry.response.draft.secret.take_if(|it| is_expired(it)).is_some()
                && entry.answer().is_some()
            {
                entry.response.decision = None;
                events.push(Event::Undecided { question: entry.question.id.clone() });
            }
        }
        events
    }
}
