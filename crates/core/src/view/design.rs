//! Naming the questions of a live interview, and the premises that have changed under them.

use super::answer_in_words;
use crate::{AnswerReport, AnswerStatus, Entry, Interview, text};

impl Interview {
    /// The id to show beside a question. In a design interview the agent talks of questions by id.
    pub fn shown_id<'a>(&self, entry: &'a Entry) -> Option<&'a str> {
        (self.idea().is_some() && !entry.response.flags.ours).then_some(&entry.question.id)
    }

    /// A question's name for a person, after any id that is shown.
    pub fn name_with_id(&self, entry: &Entry) -> String {
        let name = entry.question.shown_name();
        match self.shown_id(entry) {
            Some(id) => format!("{} {name}", text::one_line(id)),
            None => name,
        }
    }

    /// Each premise whose change made this question stale, with what became of it, such as
    /// `is now Postgres`.
    pub fn changed_premises(&self, position: usize) -> Vec<(&Entry, String)> {
        let ids = self.entries[position].response.flags.changed_premises.iter();
        let premises = ids.filter_map(|id| self.position(id)).map(|at| &self.entries[at]);
        premises.map(|premise| (premise, what_became_of(premise))).collect()
    }
}

fn what_became_of(premise: &Entry) -> String {
    let report = AnswerReport::decided(premise);
    match report.status {
        _ if premise.response.flags.withdrawn => "was withdrawn".into(),
        AnswerStatus::Answered => {
            format!("is now {}", text::one_line(&answer_in_words(&report.content)))
        }
        AnswerStatus::Skipped => "is now skipped".into(),
        _ => "is open again".into(),
    }
}
