//! Design interviews over MCP. Hosts fetch a prompt without being asked to, so `grill` stores
//! nothing: it gives out an id, and the model's first call with that id starts the interview.

use std::collections::HashMap;

use anyhow::Result;
use querent_answering::{Asker, InterviewId};
use querent_asking::design_interview::{DesignInterview, Earlier};
use querent_core::live::interviewing_prompt;
use querent_store::Store;
use querent_system::now;

use super::tools;

/// The idea of each id that a prompt has given out, and that no call has used yet.
#[derive(Default)]
pub struct OfferedInterviews(HashMap<InterviewId, String>);

impl OfferedInterviews {
    /// MCP gives a prompt no way to ask back, so an earlier interview is always carried on.
    pub fn prompt(&mut self, idea: &str, store: &Store, asker: &Asker) -> Result<String> {
        let design = design_interview(idea, store, asker)?;
        let remark = match &design.earlier {
            Some(Earlier::Unreadable(why)) => format!("\n\nFirst tell me this: {why}"),
            _ => String::new(),
        };
        let (id, interview) = design.preview()?;
        let prompt = interviewing_prompt(&id, &interview, &tools::for_design_interview(&id));
        self.0.insert(id, idea.to_owned());
        Ok(prompt + &remark)
    }

    /// Starts or resumes the interview, if this id is on offer. Returns the id to go on with, which
    /// differs if an interview about that idea has been started meanwhile.
    pub fn take(&mut self, id: InterviewId, store: &Store, asker: &Asker) -> Result<InterviewId> {
        let Some(idea) = self.0.get(&id) else { return Ok(id) };
        let record = design_interview(idea, store, asker)?.resume_or_start_as(id.clone())?;
        if record.id == id {
            self.0.remove(&id);
        }
        Ok(record.id)
    }
}

fn design_interview<'a>(
    idea: &str,
    store: &'a Store,
    asker: &'a Asker,
) -> Result<DesignInterview<'a>> {
    let settings = querent_config::load_and_warn(Some(&asker.folder));
    Ok(DesignInterview::about(idea, None, (store, asker), &settings, now())?)
}
