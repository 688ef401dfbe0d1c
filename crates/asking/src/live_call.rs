//! A later call on a live interview: more questions, withdrawals, and at last the plan.

use querent_answering::{InterviewId, Record};
use querent_core::live::CallChanges;
use querent_core::{Call, EventNumber, Interview, Millis, Origin};
use querent_store::Store;
use querent_system::{OrLog, files};

use crate::error::{Error, Result};
use crate::plan;

/// What one call did to a live interview. Such a call returns at once.
#[derive(Debug, Clone, Default)]
pub struct LiveCallOutcome {
    /// The ids of its questions.
    pub asked: Vec<String>,
    pub withdrawn: Vec<String>,
    pub repairs: Vec<String>,
    pub has_plan: bool,
}

impl LiveCallOutcome {
    /// For the call that starts a live interview.
    pub(crate) fn by_starting(interview: &Interview) -> Self {
        let asked = interview.entries.iter().map(|entry| entry.question.id.clone()).collect();
        Self { asked, repairs: interview.meta.repairs.clone(), ..Self::default() }
    }
}

pub fn apply(
    store: &Store,
    id: &InterviewId,
    Call { request, repairs, .. }: Call,
    (author, keywords): (Option<&str>, &[String]),
    origin: &Origin,
    now: Millis,
) -> Result<(Record, LiveCallOutcome)> {
    let apply = |interview: &mut Interview| {
        if let Some(live) = &mut interview.live {
            live.keywords = keywords.to_vec();
        }
        interview.set_origin(origin);
        Ok(interview.apply_call(&request, author, now)?)
    };
    let (record, done) = match &request.plan {
        Some(body) => finish_with_plan(store, id, body, apply, now)?,
        None => {
            let mut done = CallChanges::default();
            let record = store.update(id, now, |_, interview| {
                done = apply(interview)?;
                Ok::<_, Error>(std::mem::take(&mut done.events))
            })?;
            (record, done)
        }
    };
    tracing::info!(%id, questions = done.asked.len(), has_plan = request.plan.is_some(), "live call applied");
    let outcome = LiveCallOutcome {
        asked: done.asked,
        withdrawn: request.withdraw.iter().map(|it| it.id.clone()).collect(),
        repairs: [repairs, done.repairs].concat(),
        has_plan: request.plan.is_some(),
    };
    Ok((record, outcome))
}

/// The plan is on disk before the interview ends, and is written outside the write lock. If the
/// person sends something meanwhile, it is written again, so that its transcript misses nothing.
fn finish_with_plan(
    store: &Store,
    id: &InterviewId,
    body: &str,
    apply: impl Fn(&mut Interview) -> Result<CallChanges>,
    now: Millis,
) -> Result<(Record, CallChanges)> {
    loop {
        let mut seen = store.get(id)?;
        let log = store.events(&seen, EventNumber::default())?;
        let done = apply(&mut seen.interview)?;
        let path = plan::save(body, &seen.asker.folder, &seen.interview, &log, now)?;
        let finished = store.update(id, now, |stored, interview| {
            if stored.last_event != seen.last_event {
                return Ok(Vec::new());
            }
            let mut events = apply(interview)?.events;
            events.extend(interview.finish(path.to_string_lossy().into_owned()));
            Ok::<_, Error>(events)
        });
        let is_this_plan =
            |record: &Record| record.report().plan.as_deref() == Some(&path.to_string_lossy());
        match finished {
            Ok(record) if is_this_plan(&record) => return Ok((record, done)),
            other => {
                files::remove(&path).or_log("delete a plan that was not taken");
                other?;
            }
        }
    }
}
