//! The status of each question of a live interview. A premise is a question that another depends on.

use std::collections::{HashMap, HashSet};

use crate::AnswerStatus::{self, *};
use crate::{Entry, Event, Interview, RuleError, Verdict};

impl Interview {
    /// The status of every entry, in order. An `info` counts as answered once it is read.
    pub fn statuses(&self) -> Vec<AnswerStatus> {
        let mut statuses: Vec<AnswerStatus> = self.entries.iter().map(own_status).collect();
        let positions = self.positions();
        // A `when` names an earlier question, so one pass settles chains of them.
        for (position, entry) in self.entries.iter().enumerate() {
            let Some(when) = entry.question.when.as_ref() else { continue };
            let Some(&premise) = positions.get(when.id.as_str()) else { continue };
            statuses[position] = match statuses[premise] {
                _ if statuses[position] == Withdrawn => Withdrawn,
                Unanswered | Discuss | Waiting => Waiting,
                Answered | Stale if self.entries[premise].meets(when) => statuses[position],
                _ => NotAsked,
            };
        }
        let is_settled =
            |id: &String| positions.get(&**id).is_none_or(|at| statuses[*at].settles_premise());
        let waiting: Vec<usize> = (0..self.entries.len())
            .filter(|at| statuses[*at] == Unanswered)
            .filter(|at| !self.entries[*at].question.premises().all(is_settled))
            .collect();
        for position in waiting {
            statuses[position] = Waiting;
        }
        if let Some(last) = self.confirmation().filter(|at| statuses[*at].is_open())
            && self.blockers(&statuses).any(|position| position != last)
        {
            statuses[last] = Waiting;
        }
        statuses
    }

    /// Positions of the questions that the person can act on, and has yet to.
    pub fn open_questions(&self) -> Vec<usize> {
        let statuses = self.statuses().into_iter().enumerate();
        statuses.filter(|(_, it)| it.is_open()).map(|(position, _)| position).collect()
    }

    /// How many questions are answered or skipped, and how many count.
    pub fn tally(&self) -> (usize, usize) {
        let statuses = self.entries.iter().zip(self.statuses());
        let counted = statuses.filter(|(entry, status)| {
            entry.takes_answer() && !matches!(status, Withdrawn | NotAsked)
        });
        counted.fold((0, 0), |(done, all), (_, it)| {
            (done + usize::from(it.settles_premise()), all + 1)
        })
    }

    /// Positions of the questions that stand in the way of a plan.
    pub(super) fn blockers(&self, statuses: &[AnswerStatus]) -> impl Iterator<Item = usize> {
        let blocks = |at: &usize| {
            statuses[*at].is_open() || matches!(statuses[*at], Waiting | AnswerStatus::Discuss)
        };
        (0..statuses.len()).filter(blocks).filter(|at| self.entries[*at].takes_answer())
    }

    pub(crate) fn live_obstacle(&self, position: usize) -> Option<RuleError> {
        let statuses = self.statuses();
        match statuses[position] {
            Withdrawn => Some(RuleError::Withdrawn),
            NotAsked => Some(RuleError::NotAsked),
            Waiting => {
                let premises = self.entries[position].question.premises();
                let unsettled = premises.filter_map(|id| self.position(id));
                let names: Vec<String> = unsettled
                    .filter(|at| !statuses[*at].settles_premise())
                    .map(|at| format!("“{}”", self.entries[at].question.shown_name()))
                    .collect();
                let names = Some(names.join(" and ")).filter(|names| !names.is_empty());
                Some(RuleError::Waiting(names.unwrap_or_else(|| "all the others".into())))
            }
            _ => None,
        }
    }

    /// Marks as stale every answer that depends on this question, directly or not.
    pub(crate) fn mark_dependents_stale(&mut self, position: usize) -> Vec<Event> {
        let premise = self.entries[position].question.id.clone();
        let mut changed = HashSet::from([premise.clone()]);
        let mut above: Vec<usize> = Vec::new();
        loop {
            let rests_on_changed = |(_, Entry { question, .. }): &(usize, &Entry)| {
                !changed.contains(&question.id)
                    && question.premises().any(|it| changed.contains(it))
            };
            let found = self.entries.iter().enumerate().filter(rests_on_changed);
            let found: Vec<usize> = found.map(|(at, _)| at).collect();
            if found.is_empty() {
                break;
            }
            changed.extend(found.iter().map(|at| self.entries[*at].question.id.clone()));
            above.extend(found);
        }
        // A "yes" to the plan depends on every answer. A "no" stays, so it is not asked again.
        above.extend(self.confirmation().filter(|at| *at != position && self.is_go_ahead(*at)));
        let mark = |at: usize| {
            let entry = &mut self.entries[at];
            let is_answered = own_status(entry) == Answered && entry.takes_answer();
            let flags = &mut entry.response.flags;
            flags.stale |= is_answered;
            if flags.stale && !flags.changed_premises.contains(&premise) {
                flags.changed_premises.push(premise.clone());
            }
            is_answered.then(|| Event::Staled { question: entry.question.id.clone() })
        };
        above.into_iter().filter_map(mark).collect()
    }

    fn positions(&self) -> HashMap<&str, usize> {
        self.entries.iter().enumerate().map(|(at, it)| (it.question.id.as_str(), at)).collect()
    }
}

/// The status that an entry would have if it had no premises.
fn own_status(entry: &Entry) -> AnswerStatus {
    let flags = &entry.response.flags;
    match entry.response.decision.as_ref().map(|decision| &decision.verdict) {
        _ if flags.withdrawn => Withdrawn,
        None if flags.read && !entry.takes_answer() => Answered,
        None => Unanswered,
        Some(_) if flags.stale => Stale,
        Some(Verdict::Answered(_)) => Answered,
        Some(Verdict::Skipped) => Skipped,
        Some(Verdict::Discuss) => Discuss,
    }
}
