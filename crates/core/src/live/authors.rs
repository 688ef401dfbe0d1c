//! Whose each question is, so that one agent does not replace another's by using its id.
//!
//! An author is any text that stays the same from call to call. A script may have none.

use crate::read::Findings;
use crate::{Entry, Interview, text};

impl Interview {
    /// Makes every question this author's, or nobody's.
    pub fn credit_to(&mut self, author: Option<&str>) {
        for entry in &mut self.entries {
            entry.credit_to(author);
        }
    }
}

impl Entry {
    pub(super) fn credit_to(&mut self, author: Option<&str>) {
        self.response.flags.author = author.map(String::from);
    }

    /// Refuses a call that replaces another agent's question without a reason. If the author is
    /// unknown, the call goes through with a remark.
    pub(super) fn check_replacer(&self, caller: Option<&str>, path: &str, findings: &Findings) {
        let flags = &self.response.flags;
        let (id, asks) = (text::excerpt(&self.question.id), text::excerpt(&self.as_asked().text));
        match flags.author.as_deref() {
            _ if flags.withdrawn => {}
            None => findings.repair(path, &format!("{id} was in use, so this replaced {asks}")),
            author if author == caller => {}
            Some(_) => findings.problem(
                path,
                format!(
                    "{id} is another agent's question, {asks}; use another id, or to replace it \
                     send \"withdraw\" with this id and a reason as well"
                ),
            ),
        }
    }
}
