//! Answers that the person gave in the agent's own dialog, while Querent showed the questions too.

use querent_answering::{Answering, AskerId, RecentFilter, Record};
use querent_core::{Call, Draft, Edit, Interview, Millis, Policy, Question, State, Via};

use crate::engine::Engine;
use crate::error::Result;
use crate::repeat::fingerprint;

/// One turn of a model can hold several calls, each with a dialog.
const RECENT_CALLS: u32 = 8;

impl Engine {
    /// This asker's open and recent interviews with the questions of `call`, oldest first.
    pub fn equal_calls(&mut self, asker: &AskerId, call: &Call) -> Result<Vec<Record>> {
        let store = self.store()?;
        let filter =
            RecentFilter { asker: Some(asker.clone()), limit: RECENT_CALLS, was_sent: None };
        let mut records = store.outstanding(asker)?;
        records.retain(|record| record.interview.is_open());
        for ended in store.recent(&filter)?.items {
            records.push(store.get(&ended.id)?);
        }
        records.retain(|record| {
            let asked = record.interview.entries.iter().map(|entry| wording(entry.as_asked()));
            asked.eq(call.request.questions.iter().map(|question| wording(question)))
        });
        records.sort_by_key(|record| record.created_at);
        Ok(records)
    }

    /// Submits `record` with the `answers` to its questions. If it was submitted already, with
    /// answers that the agent did not take, these go into a new interview, so that the log ends with
    /// what the agent has. Nothing is delivered.
    pub fn record_host_answers(
        &mut self,
        mut record: Record,
        call: &Call,
        answers: Vec<Option<Draft>>,
        now: Millis,
    ) -> Result<()> {
        let store = self.store()?;
        // With no answer the dialog has merely closed, as when the person was away for long.
        let ending = if answers.iter().any(Option::is_some) { Edit::Submit } else { Edit::Cancel };
        if ending == Edit::Cancel && !record.interview.is_open() {
            return Ok(());
        }
        if matches!(record.interview.state, State::Submitted(_) | State::TakenOver) {
            let interview = Interview::new(call.clone(), Policy::default(), now);
            record = store.insert(&record.asker, &fingerprint(&interview, false), interview)?;
        }
        let mut edits = vec![Edit::Reopen];
        for (entry, answer) in record.interview.entries.iter().zip(answers) {
            let question_version = entry.response.draft.question_version;
            edits.extend(answer.map(|draft| Edit::Answer {
                question: entry.question.id.clone(),
                draft: Draft { question_version, ..draft },
                phrase: None,
            }));
        }
        edits.push(ending);
        store.edit(&mut record, &edits, &Via::Host.into(), now)?;
        Ok(store.mark_read(&record.id, &record.asker.id, record.last_event)?)
    }
}

/// Without the options that a model has added since.
fn wording(question: &Question) -> (&str, Vec<&str>) {
    let own = question.options.iter().filter(|choice| !choice.generated);
    (&question.text, own.map(|choice| choice.label.as_str()).collect())
}
