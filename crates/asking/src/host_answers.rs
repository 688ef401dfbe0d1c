//! Answers that the person gave in the agent's own dialog, while Querent showed the questions too.

use querent_answering::{Answering, AskerId, RecentFilter, Record};
use querent_core::{Call, Draft, Edit, Millis, Question, State, Via};

use crate::engine::Engine;
use crate::error::Result;

/// One turn of a model can hold several calls, each with a dialog.
const RECENT_CALLS: u32 = 8;

impl Engine {
    /// Submits the interview of this `call` with what `answer_to` gives for the question at each
    /// position. Nothing is delivered, since the agent has the answers.
    pub fn record_host_answers(
        &mut self,
        asker: &AskerId,
        call: &Call,
        answer_to: impl Fn(usize, &Question) -> Option<Draft>,
        now: Millis,
    ) -> Result<()> {
        let store = self.store()?;
        let filter =
            RecentFilter { asker: Some(asker.clone()), limit: RECENT_CALLS, was_sent: None };
        let mut own = store.outstanding(asker)?;
        for ended in store.recent(&filter)?.items {
            own.push(store.get(&ended.id)?);
        }
        let is_it = |record: &Record| {
            let asked = record.interview.entries.iter().map(|entry| &entry.as_asked().text);
            asked.eq(call.request.questions.iter().map(|question| &question.text))
        };
        let Some(mut record) = own.into_iter().filter(is_it).max_by_key(|record| record.created_at)
        else {
            return Ok(());
        };
        // Querent's own answers come back this way too.
        if matches!(record.interview.state, State::Submitted(_) | State::TakenOver) {
            return Ok(());
        }
        let mut edits = vec![Edit::Reopen];
        for (position, entry) in record.interview.entries.iter().enumerate() {
            let question_version = entry.response.draft.question_version;
            edits.extend(answer_to(position, entry.as_asked()).map(|draft| Edit::Answer {
                question: entry.question.id.clone(),
                draft: Draft { question_version, ..draft },
                phrase: None,
            }));
        }
        edits.push(Edit::Submit);
        store.edit(&mut record, &edits, &Via::Host.into(), now)?;
        Ok(store.mark_read(&record.id, asker, record.last_event)?)
    }
}
