//! What has been on screen. Nothing is sent before it has: the key scrolls to it instead.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use querent_core::view::answer_in_words;
use querent_core::{AnswerReport, Entry, Interview};

use super::{PageRow, Panel};
use crate::Tone;

/// From this many options on, a list need not be read to its end, and is worth filtering.
pub(crate) const LONG_LIST: usize = 10;
/// How many options of a long list must have shown, so that it was plainly a list.
const FEWEST_OF_LONG_LIST: usize = 3;

/// Some lines of a page. It names its content, so that what has changed is unseen again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Passage {
    Question {
        position: usize,
        version: u32,
    },
    Choice {
        position: usize,
        version: u32,
        option: usize,
    },
    /// A question's lines in a list of what would be sent.
    Decision {
        position: usize,
        digest: u64,
    },
    /// The summary's first line, which says how many questions are unanswered.
    SummaryHeadline,
}

impl Passage {
    pub fn question(position: usize, entry: &Entry) -> Self {
        Self::Question { position, version: entry.response.draft.question_version }
    }

    pub fn choice(position: usize, entry: &Entry, option: usize) -> Self {
        Self::Choice { position, version: entry.response.draft.question_version, option }
    }

    pub fn decision(position: usize, entry: &Entry) -> Self {
        let report = AnswerReport::decided(entry);
        let shown = (report.status as u8, answer_in_words(&report.content));
        let digest = BuildHasherDefault::<DefaultHasher>::default()
            .hash_one((entry.response.draft.question_version, shown));
        Self::Decision { position, digest }
    }
}

#[derive(Default)]
pub(crate) struct Seen(HashMap<Passage, Progress>);

/// How many of a passage's lines have shown, counted from its first without a gap.
#[derive(Clone, Copy, Default)]
struct Progress {
    shown: usize,
    lines: usize,
}

impl Seen {
    /// Takes note of a frame. `whole` are the page's lines that it shows uncut, in order.
    pub fn record(
        &mut self,
        passages: &[(Passage, Range<usize>)],
        whole: &[usize],
        pinned: &[usize],
    ) {
        for (passage, lines) in passages {
            let is_in_sight = whole.iter().chain(pinned).any(|line| lines.contains(line));
            if !is_in_sight || self.has(*passage) {
                continue;
            }
            let progress = self.0.entry(*passage).or_default();
            // At another width the lines hold other words.
            if progress.lines != lines.len() {
                *progress = Progress { shown: 0, lines: lines.len() };
            }
            let rest = lines.clone().skip(progress.shown);
            progress.shown += rest.take_while(|line| whole.contains(line)).count();
        }
    }

    /// For what the person has just done themselves.
    pub fn insert(&mut self, passage: Passage) {
        self.0.insert(passage, Progress::default());
    }

    pub fn has(&self, passage: Passage) -> bool {
        self.0.get(&passage).is_some_and(|progress| progress.shown >= progress.lines)
    }

    pub fn has_part_of(&self, passage: Passage) -> bool {
        self.0.contains_key(&passage)
    }

    pub fn first_unseen(&self, passages: impl IntoIterator<Item = Passage>) -> Option<Passage> {
        passages.into_iter().find(|passage| !self.has(*passage))
    }
}

impl Panel {
    /// What has yet to show before an answer to the question at `position` can be sent. `selected`
    /// is `None` for an answer that is no choice among the options, such as own words.
    pub(crate) fn unseen_for_answer(
        &self,
        position: usize,
        entry: &Entry,
        selected: Option<&[usize]>,
    ) -> Option<Passage> {
        let question = self.seen.first_unseen([Passage::question(position, entry)]);
        let Some(selected) = selected.filter(|_| question.is_none()) else { return question };
        let choice = |option: usize| Passage::choice(position, entry, option);
        let count = entry.question.choices().len();
        let at_once = self.most_options.map_or(count, |most| most.clamp(1, count.max(1)));
        let fewest = match count {
            // The person has asked for these options by name.
            _ if !self.filter.trim().is_empty() && self.position() == Some(position) => 0,
            _ if count >= LONG_LIST || at_once < count => FEWEST_OF_LONG_LIST.min(at_once),
            _ => count,
        };
        let seen = (0..count).filter(|option| self.seen.has(choice(*option))).count();
        let others = (0..count).filter(|_| seen < fewest);
        let first = self.viewport.first_option;
        let others = others.clone().skip(first).chain(others.take(first));
        self.seen.first_unseen(others.chain(selected.iter().copied()).map(choice))
    }

    /// What has yet to show before the summary can be submitted.
    pub(crate) fn unseen_for_submit(&self, interview: &Interview) -> Option<Passage> {
        let entries = interview.asked().into_iter().map(|at| (at, &interview.entries[at]));
        let passages =
            entries.filter(|(_, entry)| entry.takes_answer()).map(|(position, entry)| match entry
                .response
                .decision
            {
                Some(_) => Passage::decision(position, entry),
                None => Passage::SummaryHeadline,
            });
        self.seen.first_unseen(passages)
    }

    /// Whether Enter would scroll, and not send.
    pub(crate) fn enter_scrolls(&self, interview: &Interview) -> bool {
        let unseen = match (self.position().zip(self.entry(interview)), self.cursor) {
            (None, Some(PageRow::Submit)) => self.unseen_for_submit(interview),
            (Some((position, entry)), Some(PageRow::Choice(option))) => {
                self.unseen_for_answer(position, entry, Some(&[option]))
            }
            _ => None,
        };
        unseen.is_some()
    }

    /// Scrolls to `unseen`, if there is any, and returns whether there was.
    pub(super) fn scrolls_to(&mut self, unseen: Option<Passage>) -> bool {
        let Some(passage) = unseen else { return false };
        let shown = self.seen.0.get(&passage).map_or(0, |progress| progress.shown);
        self.viewport.reveal_passage(passage, shown);
        self.notice = Some((Tone::Muted, "Read this first. Nothing is sent yet.".into()));
        true
    }
}
