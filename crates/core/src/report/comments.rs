//! A review's comments, in the text form.

use super::{AnswerReport, AnswerStatus, Content, Selected};
use crate::review::APPROVE;
use crate::text::quote;

/// A longer quote loses its middle in the text form. Its line numbers say what it was.
const LONGEST_QUOTE: usize = 400;

impl Content {
    /// Two lines for each comment, numbered, each after a line break. They go under a summary.
    pub fn comment_lines(&self) -> String {
        let lines = (1..).zip(self.comments.iter().flatten()).map(|(number, it)| {
            let (place, quoted) = (it.place.in_words(), quote(&shortened(&it.place.quote)));
            format!("\n  {number}. {place}: {quoted}\n     Comment: {}", quote(&it.text))
        });
        lines.collect()
    }
}

impl AnswerReport {
    /// Whether this is a review that the person approved, and whose premises still hold.
    pub fn is_approval(&self) -> bool {
        self.status == AnswerStatus::Answered
            && self.content.comments.is_some()
            && matches!(self.content.selected.as_deref(), Some([Selected { index, .. }]) if *index == APPROVE + 1)
    }

    /// The [summary](Self::summary), and under it a review's comments and what to do about them.
    pub fn in_full(&self) -> String {
        self.summary() + &self.review_lines()
    }

    /// What [`AnswerReport::in_full`] adds to the summary.
    pub fn review_lines(&self) -> String {
        let Content { comments, text, .. } = &self.content;
        let has_comments = text.is_some() || comments.as_ref().is_some_and(|it| !it.is_empty());
        let advice = match self.status {
            _ if comments.is_none() && !self.is_review => "",
            AnswerStatus::Answered if !self.is_approval() => {
                "\n  Do not go ahead yet. Make the changes, and send it for review again."
            }
            AnswerStatus::Answered if has_comments => "\n  Go ahead, and act on the comments.",
            AnswerStatus::Answered | AnswerStatus::Withdrawn | AnswerStatus::NotAsked => "",
            _ => "\n  There is no verdict, so do not go ahead.",
        };
        self.content.comment_lines() + advice
    }
}

fn shortened(quote: &str) -> String {
    if quote.len() <= LONGEST_QUOTE {
        return quote.to_owned();
    }
    let start = &quote[..quote.floor_char_boundary(LONGEST_QUOTE / 2)];
    format!("{start} … {}", &quote[quote.ceil_char_boundary(quote.len() - LONGEST_QUOTE / 2)..])
}
