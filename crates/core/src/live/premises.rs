//! The status of each question of a live interview. A premise is a question that another depends on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::AnswerStatus::{self, *};
use crate::{Entry, Event, Interview, Question, RuleError, Verdict};

type Positions<'a> = HashMap<&'a str, usize>;

/// For each premise's position, those of the questions that depend on it directly.
pub(super) struct Dependents(HashMap<usize, Vec<usize>>);

impl Interview {
    /// The status of every entry, in order. An `info` counts as answered once it is read.
    pub fn statuses(&self) -> Vec<AnswerStatus> {
        let positions = premise_positions(self.entries.iter().map(|it| &it.question));
        let mut statuses: Vec<AnswerStatus> = self.entries.iter().map(own_status).collect();
        // A `when` names an earlier question, so one pass settles chains of them.
        for position in 0..statuses.len() {
            statuses[position] = self.status_given_when(position, &statuses, &positions);
        }
        let waiting: Vec<usize> = (0..self.entries.len())
            .filter(|at| statuses[*at] == Unanswered)
            .filter(|at| !self.has_settled_premises(*at, &statuses, &positions))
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

    fn status_given_when(
        &self,
        position: usize,
        statuses: &[AnswerStatus],
        positions: &Positions<'_>,
    ) -> AnswerStatus {
        let entry = &self.entries[position];
        let own = own_status(entry);
        let Some(when) = &entry.question.when else { return own };
        let Some(&premise) = positions.get(when.id.as_str()) else { return own };
        match statuses[premise] {
            _ if own == Withdrawn => Withdrawn,
            Unanswered | Discuss | Waiting => Waiting,
            Answered | Stale if self.entries[premise].meets(when) => own,
            _ => NotAsked,
        }
    }

    fn has_settled_premises(
        &self,
        position: usize,
        statuses: &[AnswerStatus],
        positions: &Positions<'_>,
    ) -> bool {
        let mut premises = self.entries[position].question.premises();
        premises.all(|id| positions.get(&**id).is_none_or(|at| statuses[*at].settles_premise()))
    }

    /// Visits the agent's unanswered questions in order, with those that a visit's answer brings up
    /// further on.
    pub(crate) fn visit_unanswered(&mut self, mut visit: impl FnMut(usize, &mut Entry)) {
        let questions = Vec::from_iter(self.entries.iter().map(|it| it.question.clone()));
        let (positions, mut statuses) = (premise_positions(questions.iter()), self.statuses());
        for position in 0..statuses.len() {
            statuses[position] = self.status_given_when(position, &statuses, &positions);
            if statuses[position] == Unanswered
                && !self.entries[position].response.flags.ours
                && self.has_settled_premises(position, &statuses, &positions)
            {
                visit(position, &mut self.entries[position]);
                statuses[position] = own_status(&self.entries[position]);
            }
        }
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
        self.mark_stale(position, &self.dependents(), &HashSet::new())
    }

    pub(super) fn dependents(&self) -> Dependents {
        let positions = premise_positions(self.entries.iter().map(|it| &it.question));
        let mut dependents: HashMap<usize, Vec<usize>> = HashMap::new();
        for (position, entry) in self.entries.iter().enumerate() {
            for premise in entry.question.premises().filter_map(|id| positions.get(&**id)) {
                dependents.entry(*premise).or_default().push(position);
            }
        }
        Dependents(dependents)
    }

    /// `fresh` are the questions that were decided after this one, and so with its answer in mind.
    pub(super) fn mark_stale(
        &mut self,
        position: usize,
        Dependents(dependents): &Dependents,
        fresh: &HashSet<usize>,
    ) -> Vec<Event> {
        let premise = self.entries[position].question.id.clone();
        let (mut reached, mut above) = (HashSet::from([position]), Vec::new());
        let mut level = vec![position];
        while !level.is_empty() {
            let next = level.iter().filter_map(|at| dependents.get(at)).flatten().copied();
            level = next.filter(|at| !fresh.contains(at) && reached.insert(*at)).collect();
            level.sort_unstable();
            above.extend(&level);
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
}

/// Enough to look up any premise by its id.
fn premise_positions<'a>(
    questions: impl Iterator<Item = &'a Arc<Question>> + Clone,
) -> Positions<'a> {
    // Every frame asks for the statuses, and many interviews have no premises.
    if questions.clone().all(|question| question.premises().next().is_none()) {
        return Positions::new();
    }
    questions.enumerate().map(|(position, question)| (question.id.as_str(), position)).collect()
}

/// The status that an entry would have if it had no premises.
fn own_status(entry: &Entry) -> AnswerStatus {
    let flags = &entry.response.flags;
    match entry.verdict() {
        _ if flags.withdrawn => Withdrawn,
        None if flags.read && !entry.takes_answer() => Answered,
        None => Unanswered,
        Some(_) if flags.stale => Stale,
        Some(Verdict::Answered(_)) => Answered,
        Some(Verdict::Skipped) => Skipped,
        Some(Verdict::Discuss) => Discuss,
    }
}
