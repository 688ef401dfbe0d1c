//! What the reader and the rules keep true of every interview, and surfaces rely on. One that comes
//! from another machine is held to it before it is shown.

use std::collections::HashSet;

use crate::document::LineRange;
use crate::{Answer, Entry, Interview, Kind, Question, Response, limits};

/// Far above any real count, and far enough below the type's end that counting on is safe.
const HIGHEST_VERSION: u32 = u32::MAX / 2;

impl Interview {
    /// Whether it is within the limits, and every position and line in it names something.
    pub fn is_consistent(&self) -> bool {
        let (counts, most_options) = if self.is_from_script() {
            (1..=1, limits::SCRIPT_OPTIONS)
        } else if self.is_live() || self.corrects().is_some() {
            (usize::from(!self.is_live())..=limits::LIVE_QUESTIONS, limits::OPTIONS)
        } else {
            (1..=limits::QUESTIONS, limits::OPTIONS)
        };
        let fits = |it: &Entry| it.question.options.len() <= most_options && it.is_consistent();
        let mut ids = HashSet::new();
        let sent = self.meta.corrects.as_ref().map(|corrects| &corrects.sent);
        let is_same_question = |(a, b): (&Entry, &Entry)| a.question.id == b.question.id;
        counts.contains(&self.entries.len())
            && self.entries.iter().all(|entry| ids.insert(&entry.question.id))
            && self.entries.iter().chain(sent.into_iter().flatten()).all(fits)
            && sent.is_none_or(|sent| sent.iter().zip(&self.entries).all(is_same_question))
    }
}

impl Entry {
    fn is_consistent(&self) -> bool {
        let (question, Response { draft, decision, unfinished, analyses, original, .. }) =
            (&self.question, &self.response);
        let to_discuss = decision.as_ref().and_then(|decision| decision.to_discuss.as_ref());
        let answers =
            Vec::from_iter(self.answer().into_iter().chain(to_discuss).map(Answer::as_draft));
        let is_option = |position: usize| position < question.choices().len();
        let fits = answers.iter().chain([draft]).all(|draft| {
            draft.selected.iter().copied().all(is_option)
                && draft.clarifications.iter().all(|it| is_option(it.option))
                && draft.comments.iter().all(|it| question.check_lines(it.lines).is_ok())
        });
        let is_earlier_wording = |it: &Question| {
            it.is_consistent()
                && it.kind == question.kind
                && it.options.len() <= question.options.len()
        };
        fits && question.is_consistent()
            && original.as_deref().is_none_or(is_earlier_wording)
            && analyses.iter().all(|it| is_option(it.option))
            && unfinished.prompts.iter().all(|it| is_option(it.option))
            && draft.question_version <= HIGHEST_VERSION
    }
}

impl Question {
    fn is_consistent(&self) -> bool {
        // A default for an image would be a path that the person never typed.
        let takes_default =
            !matches!(self.kind, Kind::Image | Kind::Info | Kind::Review | Kind::Secret);
        self.kind.has_choices() != self.choices().is_empty()
            && (takes_default || self.default.is_none())
            && (self.kind == Kind::Review) == self.document().is_some()
            && self.is_secret() == self.secret_name.is_some()
            && self.has_consistent_round()
    }

    fn has_consistent_round(&self) -> bool {
        let Some(round) = &self.review.round else { return true };
        let end = self.document().map_or(0, |document| document.lines.len() + 1);
        let has_lines = |lines: LineRange| self.check_lines(lines).is_ok();
        round.number <= HIGHEST_VERSION
            && round.comments.iter().all(|it| has_lines(it.lines))
            && round
                .changes
                .iter()
                .all(|it| it.line >= 1 && it.line.saturating_add(it.added) <= end)
    }
}
