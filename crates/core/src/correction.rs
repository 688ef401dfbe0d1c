//! Correcting answers after they were sent.
//!
//! The person edits a copy, which is an interview of its own, so every surface can show it and its
//! drafts are kept like any other. Its submit writes what has changed into the original.

use std::sync::Arc;

use crate::{Corrects, Entry, Event, Interview, InterviewMeta, Millis, Report, RuleError, State};

impl Interview {
    /// The id of the interview that this one corrects.
    pub fn corrects(&self) -> Option<&str> {
        Some(&self.meta.corrects.as_ref()?.interview)
    }

    /// The copy in which the person corrects this interview, which has this `id`.
    pub fn copy_to_correct(&self, id: &str, now: Millis) -> Result<Self, RuleError> {
        if self.is_from_script() {
            return Err(RuleError::ScriptHasGone);
        }
        let statuses = self.statuses();
        // Of a live interview, what was never sent needs no correction.
        let was_sent = |(position, entry): &(usize, &Entry)| {
            let is_decided = statuses[*position].is_decided() || entry.response.flags.stale;
            !self.is_live() || is_decided && entry.takes_answer() && !entry.response.flags.ours
        };
        let copy = |(_, entry): (usize, &Entry)| {
            let mut entry = entry.clone();
            entry.response.unfinished.uploads.clear();
            entry
        };
        let entries: Vec<Entry> =
            self.entries.iter().enumerate().filter(was_sent).map(copy).collect();
        let is_submitted = matches!(self.state, State::Submitted(_));
        if !is_submitted || self.corrects().is_some() || !entries.iter().any(Entry::takes_answer) {
            return Err(RuleError::NothingToCorrect);
        }
        // A round quotes an earlier review, and `forget` does not look for one here.
        let as_sent = |entry: &Entry| Entry {
            question: Arc::new(entry.question.without_round().into_owned()),
            ..entry.as_sent(self.is_live())
        };
        let corrects = Corrects {
            interview: id.to_owned(),
            has_changed: false,
            sent: entries.iter().map(as_sent).collect(),
            sent_note: if self.is_live() { String::new() } else { self.note.clone() },
        };
        let meta = InterviewMeta {
            timeout: None,
            repairs: Vec::new(),
            corrects: Some(corrects),
            ..InterviewMeta::clone(&self.meta)
        };
        let meta = Arc::new(meta);
        let mut copy =
            Self { meta, entries, state: State::Open, active_at: now, live: None, ..self.clone() };
        // The original may hold drafts that were never sent.
        copy.set_changes_aside();
        Ok(copy)
    }

    /// Takes over what differs in `copy`, which has just been submitted.
    pub fn correct(&mut self, copy: &mut Self, now: Millis) -> Vec<Event> {
        let (before, after) = (Report::new("", self), Report::new("", copy));
        let mut changes = Vec::new();
        for answer in &after.answers {
            let was = before.answers.iter().find(|it| it.id == answer.id);
            let positions = self.position(&answer.id).zip(copy.position(&answer.id));
            let (Some(was), Some((own, copied))) = (was, positions) else { continue };
            let (old, new) = (&self.entries[own], &copy.entries[copied]);
            let has_same_verdict = match new.answer() {
                Some(answer) => old.is_answered_with(answer),
                None => old.verdict() == new.verdict(),
            };
            // A stale answer that is left as it was has not been corrected.
            let is_same_status = was.status == answer.status || old.response.flags.stale;
            let is_same_content = was.content == answer.content
                || new.answer().is_some()
                    && has_same_verdict
                    && was.content.note == answer.content.note;
            // A new value for a secret goes to the same place, and so reads the same.
            let is_same_secret = old.answered_secret() == new.answered_secret();
            if !(is_same_status && is_same_content && is_same_secret) {
                changes.push((own, new.clone(), was.clone(), has_same_verdict));
            }
        }
        let mut staled = Vec::new();
        for (position, _, _, has_same_verdict) in &changes {
            if self.is_live() && !has_same_verdict {
                staled.extend(self.mark_dependents_stale(*position));
            }
        }
        let mut events = Vec::new();
        for (position, mut entry, was, _) in changes {
            // An answer that is corrected together with its premise is not stale.
            staled.retain(|event| event.question() != Some(&was.id));
            entry.response.flags.author = self.entries[position].response.flags.author.take();
            entry.response.flags.sent_note.clone_from(&entry.response.note);
            entry.response.corrected = true;
            entry.response.unfinished.abandoned.clear();
            entry.drop_leftovers_of(&self.entries[position]);
            let (question, decision) = (Some(was.id.clone()), entry.response.decision.clone());
            events.push(Event::Corrected { question, decision, was: Some(Box::new(was)) });
            self.entries[position] = entry;
        }
        events.append(&mut staled);
        let sent_note = before.notes.last().filter(|_| !self.is_live());
        if after.notes.last() != sent_note {
            self.note.clone_from(&copy.note);
            if let Some(live) = &mut self.live {
                live.notes.push(std::mem::take(&mut self.note));
            }
            events.push(Event::Corrected { question: None, decision: None, was: None });
        }
        if !events.is_empty() {
            self.active_at = now;
            // After a script's submit, the person's notes have now been sent too.
            self.state = if self.is_live() { self.state } else { copy.state };
        }
        if let Some(corrects) = &mut Arc::make_mut(&mut copy.meta).corrects {
            corrects.has_changed = !events.is_empty();
        }
        events
    }
}
