//! Drafts that the far store has not confirmed. They are shown on top of its records. A decision
//! that only a later submit sends counts as a draft here.

use std::collections::BTreeSet;

use querent_answering::InterviewId;
use querent_core::{Actor, Edit, Interview, Millis, RuleError, State};
use querent_system::ids;
use serde::{Deserialize, Serialize};

use crate::wire::SentDraft;

#[derive(Default)]
pub struct Outbox {
    drafts: Vec<QueuedDraft>,
    last_number: u64,
}

/// It sets a value, so sending it twice is harmless.
#[derive(Clone, Serialize, Deserialize)]
pub struct QueuedDraft {
    id: InterviewId,
    edit: Edit,
    actor: Actor,
    at: Millis,
    /// Digests of the stored values that it may overwrite: the one that it was typed over, and any
    /// that were sent from here since.
    bases: Vec<String>,
    #[serde(skip)]
    number: u64,
    /// Set only while it is certain that the far side has never had it.
    #[serde(skip)]
    is_unsent: bool,
    /// Whether it was made on the interview as this connection has it, or has been fitted to that.
    #[serde(skip)]
    is_current: bool,
}

impl Outbox {
    /// Applies a draft edit to `shown`, and queues it.
    pub fn push(
        &mut self,
        (id, shown): (&InterviewId, &mut Interview),
        edit: &Edit,
        actor: &Actor,
        now: Millis,
    ) -> Result<(), RuleError> {
        let edit = as_value(edit, shown);
        let replaced = shown.value_replaced_by(&edit);
        shown.apply(&edit, actor.clone(), now)?;
        let (mut bases, mut is_current) = (Vec::new(), true);
        // A decision builds on the drafts before it, so those stay.
        let decides = |it: &QueuedDraft| it.id == *id && it.edit.is_decision();
        let from = self.drafts.iter().rposition(decides).unwrap_or(0);
        let is_replaced = |it: &mut QueuedDraft| it.id == *id && edit.replaces(&it.edit);
        for earlier in self.drafts.extract_if(from.., is_replaced) {
            bases
                .extend(earlier.edit.value().filter(|_| !earlier.is_unsent).as_deref().map(digest));
            bases.extend(earlier.bases);
            is_current &= earlier.is_current;
        }
        if bases.is_empty() {
            bases.extend(replaced.as_deref().map(digest));
        }
        self.last_number += 1;
        let (id, actor, number) = (id.clone(), actor.clone(), self.last_number);
        self.drafts.push(QueuedDraft {
            id,
            edit,
            actor,
            at: now,
            bases,
            number,
            is_unsent: true,
            is_current,
        });
        Ok(())
    }

    /// Takes over what a process has left behind.
    pub fn adopt(&mut self, drafts: Vec<QueuedDraft>) {
        for draft in drafts.into_iter().filter(|it| it.edit.is_draft() || it.edit.is_decision()) {
            self.last_number += 1;
            self.drafts.push(QueuedDraft { number: self.last_number, ..draft });
        }
    }

    /// Those that should outlive this process.
    pub fn worth_keeping(&self) -> Vec<&QueuedDraft> {
        self.drafts.iter().filter(|it| it.edit != Edit::Touch).collect()
    }

    pub fn ids(&self) -> BTreeSet<InterviewId> {
        self.drafts.iter().map(|it| it.id.clone()).collect()
    }

    pub fn has_any_to_send(&self) -> bool {
        self.drafts.iter().any(|it| !it.stays_here())
    }

    pub fn show_on(&self, id: &InterviewId, interview: &mut Interview) {
        let active_at = interview.active_at;
        for QueuedDraft { edit, actor, at, .. } in self.drafts.iter().filter(|it| it.id == *id) {
            // The far side says so too if it no longer fits, and then its text is put aside.
            let _ = interview.apply(edit, actor.clone(), active_at.max(*at));
        }
    }

    pub fn send(&mut self, id: &InterviewId) -> Vec<SentDraft> {
        let due =
            self.drafts.iter_mut().filter(|it| it.id == *id && it.is_current && !it.stays_here());
        let send = |it: &mut QueuedDraft| {
            it.is_unsent = false;
            SentDraft { number: it.number, edit: it.edit.clone(), actor: it.actor.clone() }
        };
        due.map(send).collect()
    }

    /// Takes the far side's word on the drafts up to `through`, and returns the refused ones' texts.
    pub fn confirm(
        &mut self,
        (id, stored): (&InterviewId, &Interview),
        through: u64,
        refused: &[u64],
    ) -> Vec<String> {
        let is_done = |it: &mut QueuedDraft| {
            it.id == *id && it.number <= through && it.is_current && !it.stays_here()
        };
        let done: Vec<QueuedDraft> = self.drafts.extract_if(.., is_done).collect();
        for later in self.drafts.iter_mut().filter(|it| it.id == *id && it.is_unsent) {
            // The newest stay, since another batch may still be on its way.
            later.bases.truncate(4);
        }
        let refused = done.into_iter().filter(|it| refused.contains(&it.number));
        refused.filter_map(|it| it.text_missing_from(Some(stored))).collect()
    }

    /// After this, each draft must be fitted to its interview again before it is sent.
    pub fn mark_outdated(&mut self) {
        self.drafts.iter_mut().for_each(|it| it.is_current = false);
    }

    /// Fits outdated drafts to what others have stored meanwhile, and returns the texts that have no
    /// place any more. Text goes after newer text, and a choice gives way to a newer one.
    pub fn rebase(&mut self, id: &InterviewId, stored: &Interview) -> Vec<String> {
        let is_settled = |it: &QueuedDraft| it.is_current && (stored.is_open() || !it.stays_here());
        if self.drafts.iter().all(|it| it.id != *id || is_settled(it)) {
            return Vec::new();
        }
        let (mut interview, mut lost, mut outdone) = (stored.clone(), Vec::new(), Vec::new());
        self.drafts.retain_mut(|draft| {
            if draft.id != *id {
                return true;
            }
            if !draft.is_current && matches!(stored.state, State::Submitted(_)) {
                lost.extend(draft.clone().text_missing_from(Some(stored)));
                return false;
            }
            let is_kept = match draft.stays_here() {
                true => stored.is_open(),
                false => draft.is_current || draft.fit_to(&interview),
            };
            if is_kept {
                // If it is refused here, it will be there too, and is put aside then.
                let _ = interview.apply(&draft.edit, draft.actor.clone(), draft.at);
            } else if draft.edit.is_decision() {
                outdone.push(draft.clone());
            }
            draft.is_current = true;
            is_kept
        });
        lost.extend(outdone.into_iter().filter_map(|it| it.text_missing_from(Some(&interview))));
        lost.dedup();
        lost
    }

    /// For an interview that the far store no longer has. Returns its drafts' texts.
    pub fn remove(&mut self, id: &InterviewId) -> Vec<String> {
        let removed = self.drafts.extract_if(.., |it| it.id == *id);
        removed.filter_map(|it| it.text_missing_from(None)).collect()
    }
}

impl QueuedDraft {
    /// A path is one on this machine, and no business of the far side.
    fn stays_here(&self) -> bool {
        matches!(self.edit, Edit::TypePath { .. })
    }

    /// Says whether it still has anything to add.
    fn fit_to(&mut self, interview: &Interview) -> bool {
        if self.edit.is_decision() {
            let stored = interview.value_replaced_by(&self.edit);
            return stored.is_some_and(|stored| self.bases.contains(&digest(&stored)));
        }
        let Some(own) = self.edit.value() else { return false };
        let Some(stored) = interview.value_replaced_by(&self.edit) else { return true };
        let was_sent_as_note = matches!(self.edit, Edit::Note { question: None, .. })
            && !self.is_unsent
            && interview.live.as_ref().is_some_and(|live| live.notes.last() == Some(&own));
        if stored == own || was_sent_as_note {
            return false;
        }
        if self.bases.contains(&digest(&stored)) {
            return true;
        }
        let is_new = !own.trim().is_empty() && !stored.contains(&own);
        let Some(text) = self.edit.text_mut().filter(|_| is_new) else { return false };
        if !own.starts_with(stored.trim_end()) {
            *text = format!("{stored}\n{own}");
        }
        self.bases = vec![digest(&stored)];
        true
    }

    fn text_missing_from(mut self, interview: Option<&Interview>) -> Option<String> {
        // A surface may send words only with their answer.
        if let Edit::Answer { question, draft, .. } | Edit::Fill { question, draft, .. } = self.edit
        {
            let (text, question_version) = (draft.text, draft.question_version);
            self.edit = Edit::Type { question, text, question_version };
        }
        let stored = interview.and_then(|it| it.value_replaced_by(&self.edit)).unwrap_or_default();
        let is_words = !self.stays_here();
        let text = std::mem::take(self.edit.text_mut().filter(|_| is_words)?);
        (!stored.contains(text.trim())).then_some(text)
    }
}

/// A step that was sent twice would count twice, so it goes as the number that it leads to.
fn as_value(edit: &Edit, shown: &Interview) -> Edit {
    let entry = edit.question().and_then(|id| shown.position(id)).map(|at| &shown.entries[at]);
    match (edit, entry) {
        (Edit::Nudge { question, step }, Some(entry)) => Edit::Type {
            question: question.clone(),
            text: entry.question.nudge(&entry.response.draft.text, *step),
            question_version: entry.response.draft.question_version,
        },
        _ => edit.clone(),
    }
}

fn digest(value: &str) -> String {
    ids::digest(if value.trim().is_empty() { b"" } else { value.as_bytes() })[..16].to_owned()
}

#[cfg(test)]
mod tests {
    use querent_core::{Draft, Policy, Via};

    use super::*;

    fn interview(edits: &[Edit]) -> Interview {
        let call = br#"[{"id": "q", "question": "Which?", "options": ["a", "b"]}]"#;
        let mut interview = Interview::new(querent_core::read(call).unwrap(), Policy::default(), 0);
        edits.iter().for_each(|edit| drop(interview.apply(edit, Via::Terminal, 0).unwrap()));
        interview
    }

    fn words(text: &str) -> Edit {
        Edit::Type { question: "q".into(), text: text.into(), question_version: 0 }
    }

    fn choice(option: usize) -> Edit {
        Edit::Select { question: "q".into(), selected: vec![option], question_version: 0 }
    }

    fn answer(text: &str) -> Edit {
        let draft = Draft { text: text.into(), ..Draft::default() };
        Edit::Answer { question: "q".into(), draft, phrase: None }
    }

    /// The first edit is sent and never confirmed. Returns what goes out once the link is back and
    /// the store has had `there`, and what is put aside.
    fn after_outage(here: &[Edit], there: &[Edit]) -> (Vec<Edit>, Vec<String>) {
        let (id, mut outbox, mut shown) = ("box:a".into(), Outbox::default(), interview(&[]));
        for (count, edit) in here.iter().enumerate() {
            outbox.push((&id, &mut shown), edit, &Via::Terminal.into(), 0).unwrap();
            if count == 0 {
                outbox.send(&id);
            }
        }
        outbox.mark_outdated();
        let lost = outbox.rebase(&id, &interview(there));
        (outbox.send(&id).into_iter().map(|it| it.edit).collect(), lost)
    }

    #[test]
    fn a_draft_that_has_waited_overwrites_only_what_it_was_typed_over() {
        for (here, there, sent) in [
            (vec![words("mine")], vec![], vec![words("mine")]),
            (vec![words("mine")], vec![words("mine")], vec![]),
            (vec![words("first"), words("other")], vec![words("first")], vec![words("other")]),
            (vec![words("mine")], vec![words("theirs")], vec![words("theirs\nmine")]),
            (vec![words("mine")], vec![words("mine, and more")], vec![]),
            (vec![words("mine"), words("")], vec![words("theirs")], vec![]),
            (vec![choice(0)], vec![words("theirs")], vec![choice(0)]),
            (vec![choice(0), Edit::Touch], vec![choice(1)], vec![]),
            (vec![words("a"), answer("a")], vec![], vec![words("a"), answer("a")]),
            (vec![words("a"), answer("a")], vec![words("a")], vec![answer("a")]),
            (vec![words("a"), answer("a")], vec![answer("a")], vec![]),
            (vec![words("a"), answer("a")], vec![answer("b")], vec![words("b\na")]),
        ] {
            assert_eq!(after_outage(&here, &there), (sent, vec![]), "{here:?} over {there:?}");
        }
    }

    #[test]
    fn an_answer_that_is_changed_offline_arrives_as_it_was_left() {
        let edits = vec![words("a"), answer("a"), words("b"), answer("b"), words("c")];
        assert_eq!(after_outage(&edits, &[]), (edits, vec![]));
    }

    #[test]
    fn words_that_come_after_a_submit_or_another_answer_are_put_aside() {
        let outcome = after_outage(&[words("late"), choice(0)], &[Edit::Submit]);
        assert_eq!(outcome, (vec![], vec!["late".to_owned()]));
        let outcome = after_outage(&[answer("late")], &[answer("other")]);
        assert_eq!(outcome, (vec![], vec!["late".to_owned()]));
    }
}
